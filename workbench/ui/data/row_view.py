"""One row as the model will see it, token by token, or its solution as a curriculum cuts it."""

from collections.abc import Sequence

from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor

from workbench.data.rows import CodeRow, QaRow, Row, RowProblem, prompt_text, responses
from workbench.data.solutions.demonstrations import Segment, demonstration, segments
from workbench.data.tokens import Piece, RowView
from workbench.experiment.language.online import PpoSettings
from workbench.system.translation import tr
from workbench.ui.data.parts import text_pane, whole_number
from workbench.ui.widgets.basic import Card, Pill, Segments, label, tooltip
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.formatting import plural
from workbench.ui.widgets.layouts import Folding, column, holding, row
from workbench.ui.widgets.painting import text_style
from workbench.ui.widgets.theme import theme

_LONGEST_CUT = 300  # characters shown of what is cut
_LONGEST = 10_000  # characters shown of a text that is not in tokens
_MOST_PIECES = 3000  # shown of one text, so that a huge row cannot stall the window


def _start_title(starts: Sequence[int]) -> str:
    numbers = f"{starts[0]}–{starts[-1]}" if len(starts) > 1 else str(starts[0])
    if starts[0]:
        return tr("Start {numbers} · the text above is given", numbers=numbers)
    return tr("Start {numbers} · only the prompt is given", numbers=numbers)


class RowPanel(Card):
    def __init__(self) -> None:
        super().__init__()
        self.heading, self._key = label("", "heading"), Pill(tr("Trained tokens"), "accent")
        self.text = text_pane(tr("The row as the model sees it"))
        self.views = Segments([tr("Tokens"), tr("Curriculum")])
        self.views.buttons[1].setToolTip(
            tooltip(tr("The points at which the policy starts to write, in a curriculum."))
        )
        self.views.chosen.connect(self._draw)
        self.starts = whole_number(PpoSettings.model_fields["curriculum_starts"].default, 2, 10)
        self.starts.setAccessibleName(tr("Start points"))
        self.starts.valueChanged.connect(self._draw)
        self._how_many = holding(row(label(tr("Start points"), "muted"), self.starts, None))
        self._choices = Folding((holding(row(self.views, None)), 1), (self._how_many, 0))
        header = row(self.heading, None, self._key)
        self.setLayout(column(header, self._choices, (self.text, 1), margins=(14, 12, 14, 10)))
        self._row: Row | None = None
        self._shown: RowView | Row | RowProblem | None = None
        theme().changed.connect(self._draw)
        self._draw()

    def show_row(self, item: Row | RowProblem | None) -> None:
        """A row is shown as plain text until its view comes from the tokenizer."""
        self._shown, self._row = item, None if isinstance(item, RowProblem) else item
        self._draw()

    def present(self, view: RowView) -> None:
        self._shown = view
        if not self._cuts():
            self._draw()

    def show_cuts(self) -> None:
        self.views.select(1)
        self._draw()

    def _cuts(self) -> list[Segment]:
        return segments(self._row, self.starts.value()) if self._row and self.views.current() else []

    def _draw(self) -> None:
        shown, cuts = self._shown, self._cuts()
        self.text.clear()
        self._choices.setVisible(isinstance(self._row, QaRow | CodeRow) and bool(demonstration(self._row)))
        self._how_many.setVisible(bool(cuts) and isinstance(self._row, QaRow))
        self._key.setVisible(isinstance(shown, RowView) and not cuts)
        self.heading.setText(tr("As the model sees it") if isinstance(shown, RowView) else tr("Selected row"))
        cursor = QTextCursor(self.text.document())
        cursor.beginEditBlock()
        if self._row and cuts:
            self.heading.setText(tr("Where the solution is cut"))
            self._section(cursor, tr("Prompt"), [Piece(prompt_text(self._row.prompt)[:_LONGEST], "read")])
            for starts, text in cuts:
                self._section(cursor, _start_title(starts), [Piece(text.rstrip()[:_LONGEST], "read")], True)
        elif isinstance(shown, RowProblem):
            self.heading.setText(tr("Why it is left out"))
            self._section(
                cursor, tr("Broken row") if shown.broken else tr("Cause"), [Piece(f"{shown}.", "read")]
            )
            if shown.excerpt:
                self._section(cursor, tr("Content"), [Piece(shown.excerpt, "read")])
        elif isinstance(shown, RowView):
            if shown.problem:
                self._section(cursor, tr("Left out"), [Piece(f"{shown.problem.capitalize()}.", "read")])
            for name, pieces in {"prompt": shown.prompt, **shown.responses}.items():
                kept, cut = (
                    sum(p.tokens for p in pieces if (p.use == "cut") == gone) for gone in (False, True)
                )
                title = f"{tr(name.capitalize())} · {plural(kept, 'token')}"
                title += tr(" · {cut:,} truncated", cut=cut) if cut else ""
                self._section(cursor, title, pieces)
        elif shown:
            for name, text in {"prompt": prompt_text(shown.prompt), **responses(shown)}.items():
                if text:
                    self._section(cursor, tr(name.capitalize()), [Piece(text[:_LONGEST], "read")])
        cursor.endEditBlock()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _section(self, cursor: QTextCursor, title: str, pieces: list[Piece], is_cut: bool = False) -> None:
        colours = theme().colours
        caption = text_style(colours.accent_text if is_cut else colours.muted, 12, bold=True)
        plain, even, odd = (QTextCharFormat() for _ in range(3))
        cut = text_style(colours.faint)
        cut.setFontStrikeOut(True)
        for style, opacity in ((even, 0.165), (odd, 0.33)):  # two shades show where one token ends
            style.setBackground(faded(colours.accent, opacity))
        above, below = QTextBlockFormat(), QTextBlockFormat()
        above.setTopMargin(10)
        above.setBottomMargin(3)
        if is_cut:
            above.setBackground(QColor(colours.accent_wash))
        if cursor.position():
            cursor.insertBlock()
        cursor.setBlockFormat(above)
        cursor.insertText(title, caption)
        cursor.insertBlock(below)
        for place, (text, use, _) in enumerate(pieces[:_MOST_PIECES]):
            if use == "cut" and len(text) > _LONGEST_CUT:
                text = f"{text[: _LONGEST_CUT // 2]} … {text[-_LONGEST_CUT // 2 :]}"
            style = {"read": plain, "cut": cut, "trained": odd if place % 2 else even}[use]
            # Where a line break would go unseen.
            if not is_cut and (use == "trained" or place == len(pieces) - 1):
                text = text.replace("\n", "↵\n").removesuffix("\n" if place == len(pieces) - 1 else "")
            cursor.insertText(text, style)
        if len(pieces) > _MOST_PIECES:
            cursor.insertText(tr(" … (the rest is not shown)"), caption)
