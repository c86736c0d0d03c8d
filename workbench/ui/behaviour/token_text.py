"""A recorded batch as coloured text, which says the numbers of the token under the pointer or the cursor."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from workbench.analysis.inspection.token_quantities import extent, strength
from workbench.runs.behaviour.batches import Batch, Number, Pick, Program, Role, Span, Text
from workbench.system.translation import marked, tr
from workbench.ui.behaviour.heat import heat
from workbench.ui.widgets.basic import named
from workbench.ui.widgets.formatting import number
from workbench.ui.widgets.painting import text_style
from workbench.ui.widgets.theme import theme

SHORT_PROMPT = 280
_MOST_PICKS = 12
_MOST_PIECES = 12_000
_MOST_CHARACTERS = 20_000
_MOST_LINES = 400
_MOST_FIGURES = 24
_RANKS = {
    "best": marked("Best"),
    "typical": marked("Typical"),
    "worst": marked("Worst"),
    "examined": marked("Examined"),
}
_LABELS = {"chosen": marked("Chosen"), "rejected": marked("Rejected")}
_FIGURES = {
    "reward": marked("reward"),
    "margin": marked("margin"),
    "gain": marked("gain"),
    "loss": marked("loss"),
    "kl": marked("KL"),
    "advantage": marked("advantage"),
    "penalised_reward": marked("with the KL penalty"),
    "unfinished_penalty": marked("penalty for not ending"),
}
_ROLES: dict[Role, str] = {
    "prompt": marked("prompt"),
    "demonstration": marked("demonstration"),
    "tool": marked("tool output"),
    "masked": marked("masked"),
}


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    """Places in the document."""
    span: Span
    place: int

    @property
    def text(self) -> str:
        return self.span.pieces[self.place]

    @property
    def values(self) -> dict[str, Number]:
        return {name: values[self.place] for name, values in self.span.values.items()}


class TokenText(QTextEdit):
    pointed = Signal(object)
    """Carries a Token, or None."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        named(self, tr("Samples, token by token")).setProperty("role", "bare")
        flags = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flags.TextSelectableByMouse | flags.TextSelectableByKeyboard)
        self.viewport().setMouseTracking(True)
        self.document().setDocumentMargin(1)
        self.tokens: list[Token] = []
        self.cursorPositionChanged.connect(lambda: self._point_at(self.textCursor().position()))

    def show_batch(self, batch: Batch, quantity: str, whole_prompts: bool) -> None:
        position = self.verticalScrollBar().value()
        self.tokens = []
        self.clear()
        writer = _Writer(QTextCursor(self.document()), quantity, extent(batch, quantity))
        writer.cursor.beginEditBlock()
        for pick in batch.picks[:_MOST_PICKS]:
            writer.pick(pick, batch.ranked_by, whole_prompts)
        writer.legend()
        writer.cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.tokens = writer.tokens
        self.verticalScrollBar().setValue(position)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        point.setY(point.y() + self.verticalScrollBar().value())
        self._point_at(self.document().documentLayout().hitTest(point, Qt.HitTestAccuracy.ExactHit))
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(-1)

    def _point_at(self, position: int) -> None:
        place = bisect_right(self.tokens, position, key=lambda token: token.start) - 1
        self.pointed.emit(self.tokens[place] if place >= 0 and position < self.tokens[place].end else None)


class _Writer:
    def __init__(self, cursor: QTextCursor, quantity: str, extent: float) -> None:
        self.cursor, self._quantity, self._extent = cursor, quantity, extent
        self.tokens: list[Token] = []
        self._colours = theme().colours
        self._caption = text_style(self._colours.muted, size=12)
        self._roles: set[Role] = {"prompt"}

    def pick(self, pick: Pick, ranked_by: str, whole_prompt: bool) -> None:
        colours, write = self._colours, self.cursor.insertText
        self._paragraph(16)
        tone = {"best": colours.success, "worst": colours.danger}.get(pick.rank, colours.accent_text)
        write(f"{tr(_RANKS[pick.rank])}  ", text_style(tone, 13, bold=True))
        write(_figures({ranked_by: pick.score}), text_style(colours.text, 13, bold=True))
        verdict = "" if pick.correct is None else tr("correct") if pick.correct else tr("wrong")
        # A reward of one part would be said twice.
        parts = {} if list(pick.parts.values()) == [pick.score] else pick.parts
        own = [_figures(text.figures) for text in pick.texts[:1] if text.label == "response"]
        row = tr("row {row:,}", row=pick.row).replace(" ", "\xa0")
        details = [_figures(parts), verdict, *own, pick.source[:80], row]
        write("".join(f" · {each}" for each in details if each), self._caption)
        if pick.prompt:
            self._paragraph(3)
            is_cut = not whole_prompt and len(pick.prompt) > SHORT_PROMPT
            prompt = "…" + pick.prompt[-SHORT_PROMPT:] if is_cut else pick.prompt[-_MOST_CHARACTERS:]
            write(prompt.strip().replace("\n", "\u2028"), self._role_style("prompt"))
        for text in pick.texts[:2]:
            self._text(text)
        if pick.note:
            self._paragraph(3)
            write(tr(pick.note[:_MOST_CHARACTERS]).replace("\n", "\u2028"), self._caption)
        if pick.program:
            self._program(pick.program)

    def legend(self) -> None:
        """What the styles of the text above it mean."""
        self._paragraph(16)
        self.cursor.insertText(tr("Not trained on:"), self._caption)
        for role in (role for role in _ROLES if role in self._roles):
            self.cursor.insertText("  ", self._caption)
            self.cursor.insertText(tr(_ROLES[role]), self._role_style(role))

    def _text(self, text: Text) -> None:
        self._paragraph(3)
        if text.label in _LABELS:
            self.cursor.insertText(f"{tr(_LABELS[text.label])} · {_figures(text.figures)}", self._caption)
            self._paragraph(0)
        for span in text.spans:
            self._roles.add(span.role)
            if len(self.tokens) + len(span.pieces) > _MOST_PIECES:
                self.cursor.insertText(tr(" … (the rest is not shown)"), self._caption)
                return
            self._span(span)

    def _span(self, span: Span) -> None:
        style, values = self._role_style(span.role), span.values.get(self._quantity)
        strongest = 0.0
        for place, piece in enumerate(span.pieces):
            if values and span.role == "trained":
                # A character of several tokens takes the strongest of their colours.
                strongest = max(strongest, strength(values[place], self._extent), key=abs)
                style.setBackground(heat(self._quantity, strongest))
            if piece:
                start, strongest = self.cursor.position(), 0.0
                shown = piece[:_MOST_CHARACTERS].replace("\n", "↵\u2028" if span.values else "\u2028")
                self.cursor.insertText(shown, style)
                self.tokens.append(Token(start, self.cursor.position(), span, place))

    def _program(self, program: Program) -> None:
        colours, ran, missed = self._colours, set(program.executed), set(program.unexecuted)
        if not (ran or missed):
            return
        self._paragraph(6)
        title = tr("{ran:,} of {lines:,} lines ran", ran=len(ran), lines=len(ran) + len(missed))
        self.cursor.insertText(title, self._caption)
        for place, line in enumerate(program.source.rstrip().split("\n")[:_MOST_LINES], 1):
            mark, tone = ("✓", colours.success) if place in ran else ("✗", colours.danger)
            style = text_style(colours.text if place in ran else colours.muted, size=12, fixed=True)
            if place in missed:
                style.setBackground(QColor(colours.danger_wash))
            self._paragraph(0)
            mark = mark if place in ran or place in missed else " "
            self.cursor.insertText(f"{mark} ", text_style(tone, size=12, fixed=True))
            self.cursor.insertText(line[:SHORT_PROMPT], style)

    def _role_style(self, role: Role) -> QTextCharFormat:
        colours = self._colours
        is_own = role in ("trained", "tool")
        style = text_style(
            colours.text if is_own else colours.muted, 12 if role == "tool" else 14, role == "tool"
        )
        style.setFontItalic(role == "demonstration")
        style.setFontStrikeOut(role == "masked")
        if role in ("demonstration", "tool"):
            style.setBackground(QColor(colours.sunken if role == "demonstration" else colours.success_wash))
        return style

    def _paragraph(self, gap: int) -> None:
        block = QTextBlockFormat()
        block.setTopMargin(gap)
        if self.cursor.position():
            self.cursor.insertBlock(block, QTextCharFormat())


def _figures(figures: Mapping[str, Number]) -> str:
    return " · ".join(
        f"{tr(_FIGURES[name]) if name in _FIGURES else name[:80]}\xa0{number(value)}"
        for name, value in list(figures.items())[:_MOST_FIGURES]
    )
