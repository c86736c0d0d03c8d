"""The picture of a language task: a question, and two answers as the algorithm judges them."""

from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from workbench.data.starter.sets import STARTER_SETS
from workbench.experiment.documents import value_at
from workbench.experiment.registry import find_algorithm
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing
from workbench.system.translation import marked, tr
from workbench.ui.widgets.painting import sized, write
from workbench.ui.widgets.theme import theme

_LINE, _GAP, _MARGIN = 25, 6, 14


@dataclass(frozen=True)
class Conversation:
    question: str
    answers: tuple[str, ...]
    marks: tuple[str, ...] = ("✓", "✗")
    """Beside each answer. The first is the better one."""


_ASKED = marked("Where is my order?")
_MANNERS = (marked("It arrives on Monday."), marked("Not my problem."))


def conversation_for(document: Document) -> Conversation:
    algorithm = find_algorithm(*pairing(document))
    starter = STARTER_SETS.get(str(value_at(document, "task.dataset")))
    if value_at(document, "algorithm.tools"):
        return Conversation(marked("Where was Ana born?"), ('search("Ana")', marked("In Lisbon.")), ("", "✓"))
    if starter and starter.kind == "code":
        return Conversation(marked("Add up a list."), ("return sum(xs)", "return max(xs)"))
    if starter and starter.kind == "qa":
        return Conversation("12 + 7 × 3 = ?", ("12 + 21 = 33", "19 × 3 = 57"))
    if algorithm.capabilities.imitates:
        return Conversation(_ASKED, _MANNERS[:1], ("✓",))
    if algorithm.capabilities.trains_reward_model:
        return Conversation(_ASKED, _MANNERS, ("+1.8", "−0.9"))
    if algorithm.capabilities.samples_responses:
        return Conversation(_ASKED, (marked("Here is a clear answer."), marked("Who knows?")), ("1.0", "0.0"))
    if getattr(algorithm.settings, "data_kind", "") == "feedback":
        return Conversation(_ASKED, _MANNERS, (marked("good"), marked("bad")))
    return Conversation(_ASKED, _MANNERS)


def draw_conversation(painter: QPainter, area: QRect, conversation: Conversation) -> None:
    colours = theme().colours
    painter.setFont(sized(painter.font(), 12))
    lines = 1 + len(conversation.answers)
    top = area.center().y() - (lines * (_LINE + _GAP) - _GAP) // 2
    question = tr(conversation.question)
    width = _width(painter, question)
    _bubble(
        painter,
        QRectF(area.right() - _MARGIN - width, top, width, _LINE),
        question,
        "#ffffff",
        colours.accent,
    )
    for index, (answer, mark) in enumerate(zip(conversation.answers, conversation.marks, strict=True)):
        top += _LINE + _GAP
        box = QRectF(area.left() + _MARGIN, top, _width(painter, tr(answer)), _LINE)
        _bubble(painter, box, tr(answer), colours.text, colours.surface)
        if mark:
            tone = "danger" if index and conversation.marks[0] else "success"
            badge = QRectF(box.right() + 6, top + 2, _width(painter, tr(mark)) - 10, _LINE - 4)
            _bubble(painter, badge, tr(mark), colours.surface, colours.of_tone(tone)[0])


def _width(painter: QPainter, text: str) -> int:
    return painter.fontMetrics().horizontalAdvance(text) + 22


def _bubble(painter: QPainter, box: QRectF, text: str, ink: str, fill: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(box, 10, 10)
    write(painter, box, text, ink)
