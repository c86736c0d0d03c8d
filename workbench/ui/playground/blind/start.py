"""Where a blind test begins: two models and their prompts, or an earlier test to continue."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from workbench.evaluation.blind_test.results import Tally
from workbench.evaluation.blind_test.store import BlindTestStore
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.parts import Progress, named, whole_number
from workbench.ui.data.settings import ask_for_file
from workbench.ui.playground.choosers import ChatModelBox, temperature_box
from workbench.ui.widgets.basic import Button, card, confirmed, label, shortcut
from workbench.ui.widgets.formatting import moment
from workbench.ui.widgets.layouts import column, row

_MARGINS = (16, 14, 16, 14)


class StartForm(QWidget):
    start_requested = Signal()
    test_chosen = Signal(object)
    deletion_requested = Signal(object)
    """Both carry a BlindTestStore."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._tests: Sequence[BlindTestStore] = ()
        self.a, self.b = ChatModelBox(runs_model, "A"), ChatModelBox(runs_model, "B")
        self.prompts = QLineEdit(placeholderText=tr("The run's held-out prompts, or a dataset"))
        self.prompts.returnPressed.connect(self.start_requested)
        self.temperature, self.length = temperature_box(1.0), whole_number(80, 1, 8192)
        for box in (self.temperature, self.length):
            box.setFixedWidth(86)
        browse = Button(clicked=self._browse, icon="open", tip=tr("Choose a file of prompts"))
        self.start = Button(tr("Start the test"), self.start_requested.emit, icon="play", role="primary")
        advice = tr(
            "You see two answers to each prompt, in random order and without names, and pick the better. "
            "That gives a win rate, and pairs to train on. One model can also be set against itself."
        )
        options = row(
            (named(tr("Prompts"), self.prompts), 1),
            column(None, browse),
            named(tr("Temperature"), self.temperature),
            named(tr("Max new tokens"), self.length),
            column(None, self.start),
            spacing=10,
        )
        candidates = row((self.a, 1), (self.b, 1), spacing=24)
        heading = column(label(tr("New test"), "heading"), label(advice, "muted", wrap=True), spacing=4)
        self.earlier = QListWidget()
        self.earlier.setAccessibleName(tr("Earlier tests"))
        self.earlier.itemActivated.connect(self._open_chosen)
        self._open = Button(tr("Open"), self._open_chosen, icon="open")
        self._delete = Button(tr("Delete…"), self._ask_to_delete, icon="trash", role="quiet")
        shortcut(QKeySequence.StandardKey.Delete, self.earlier, self._delete.click)
        self._none_yet = label(tr("Each choice is saved at once, and its test is listed here."), "muted")
        earlier = column(
            row(label(tr("Earlier tests"), "heading"), None, self._delete, self._open),
            self._none_yet,
            (self.earlier, 1),
            margins=_MARGINS,
        )
        self._progress = Progress()
        new = card(column(heading, candidates, options, self._progress, spacing=14, margins=_MARGINS))
        self.setLayout(column(new, (card(earlier), 1), spacing=12))
        self.offer(())

    def offer(self, tests: Sequence[BlindTestStore]) -> None:
        self._tests = tests
        self.earlier.clear()
        self.earlier.addItems([_title(test) for test in tests])
        self.earlier.setCurrentRow(0)
        for part in (self.earlier, self._open, self._delete):
            part.setEnabled(bool(tests))
        self._none_yet.setVisible(not tests)

    def show_starting(self, is_starting: bool) -> None:
        self.start.setEnabled(not is_starting)
        self._progress.say(tr("Loading the models…") if is_starting else "")

    def _open_chosen(self) -> None:
        self.test_chosen.emit(self._tests[self.earlier.currentRow()])

    def _ask_to_delete(self) -> None:
        test = self._tests[self.earlier.currentRow()]
        question = f"{tr('Delete this test?')}\n{_title(test)}"
        consequence = tr(
            "Its choices are deleted permanently. Runs that were trained on them keep their pairs."
        )
        if confirmed(self, question, consequence, tr("Delete the test"), tr("Keep it")):
            self.deletion_requested.emit(test)

    def _browse(self) -> None:
        if name := ask_for_file(self):
            self.prompts.setText(name)


def _title(test: BlindTestStore) -> str:
    setup = test.setup
    return tr(
        "{a}  against  {b} · {count:,} judged · {created}",
        a=setup.a.title[:100],
        b=setup.b.title[:100],
        count=Tally.of(test.choices.values()).judged,
        created=moment(setup.created),
    )
