"""A prompt with two nameless answers, and the keys that choose between them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from workbench.data.rows import prompt_text
from workbench.evaluation.blind_test.records import Pair
from workbench.evaluation.blind_test.results import Tally
from workbench.evaluation.blind_test.session import Session
from workbench.system.translation import tr
from workbench.ui.data.parts import Progress, text_pane
from workbench.ui.widgets.basic import Button, ElidedLabel, card, label
from workbench.ui.widgets.layouts import column, row

_MARGINS = (16, 12, 16, 12)
_LONGEST_PROMPT = 20_000


class Choosing(QWidget):
    """Nothing here names a model or shows the score, which would give away whose answer had won."""

    answered = Signal(str)
    undo_requested = Signal()
    result_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._pair: Pair | None = None
        self.prompt = text_pane(tr("Prompt"))
        self.left, self.right = text_pane(tr("Left answer")), text_pane(tr("Right answer"))
        for pane in (self.prompt, self.left, self.right):
            pane.setStyleSheet("font-size: 15px")
        self.progress, self.count = Progress(), ElidedLabel(role="muted")
        self._answers = [
            self._action(text, partial(self.answered.emit, answer), keys, role)
            for answer, text, keys, role in (
                ("left", tr("←  Left is better"), ("Left", "1"), "primary"),
                ("right", tr("Right is better  →"), ("Right", "2"), "primary"),
                ("tie", tr("Tie (T)"), ("T", "3"), ""),
                ("skip", tr("Skip (S)"), ("S",), ""),
            )
        ]
        self.undo = self._action(tr("Undo (Z)"), self.undo_requested.emit, ("Z", "Backspace", "Ctrl+Z"), "")
        result = self._action(tr("See the result (R)"), self.result_requested.emit, ("R",), "")
        prompt = column(label(tr("Prompt"), "caption"), self.prompt, spacing=4, margins=_MARGINS)
        sides = (
            (card(column((pane, 1), button, margins=_MARGINS)), 1)
            for pane, button in zip((self.left, self.right), self._answers, strict=False)
        )
        actions = row(
            (row((self.count, 1), (self.progress, 1)), 1),
            *self._answers[2:],
            self.undo,
            (row(None, result), 1),
        )
        self.setLayout(column((card(prompt), 1), (row(*sides, spacing=12), 3), actions, spacing=12))

    def show_session(self, session: Session, is_writing: bool) -> None:
        pair, tally = session.pair, Tally.of(session.test_store.choices.values())
        self.count.setText(tr("{count:,} judged and saved", count=tally.judged))
        self.progress.say(tr("Writing answers…") if is_writing and not pair else "")
        self.undo.setEnabled(session.can_undo)
        for button in self._answers:
            button.setEnabled(pair is not None)
        if pair != self._pair:
            self._pair = pair
            self.prompt.setPlainText(prompt_text(pair.prompt).strip()[-_LONGEST_PROMPT:] if pair else "")
            # What is asked stands at the end of a long conversation.
            self.prompt.moveCursor(self.prompt.textCursor().MoveOperation.End)
            for pane, name in ((self.left, pair and pair.left), (self.right, pair and pair.right)):
                pane.setPlaceholderText(tr("(empty)") if pair else "")
                pane.setPlainText(pair.answer(name).strip() if pair and name else "")

    def _action(self, text: str, act: Callable[[], None], keys: tuple[str, ...], role: str) -> Button:
        button = Button(text, act, role=role, tip=tr("Keys: {keys}", keys=", ".join(keys)))
        shortcut = QShortcut(self)
        shortcut.activated.connect(button.click)
        shortcut.setKeys([QKeySequence(key) for key in keys])
        # A key that is held down would judge pairs that nobody has read.
        shortcut.setAutoRepeat(False)
        return button
