"""One of the two sides: a model and checkpoint, and its conversation as it is written."""

import time

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor, QTextFrameFormat

from workbench.evaluation.chat.conversation import Conversation
from workbench.evaluation.chat.records import Answer, ChatModel
from workbench.rewards.scores import Score
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.parts import text_pane
from workbench.ui.playground.choosers import ChatModelBox
from workbench.ui.playground.exporting import ExportButton
from workbench.ui.widgets.basic import Banner, Card, ElidedLabel, Pill, Tone, tooltip
from workbench.ui.widgets.formatting import number, plural
from workbench.ui.widgets.layouts import column, row
from workbench.ui.widgets.theme import theme


class Side(Card):
    changed = Signal()

    def __init__(self, runs_model: RunsModel, name: str) -> None:
        super().__init__()
        self.answer: Answer | None = None
        self.conversation = Conversation()
        self._began, self._answer_start = 0.0, 0
        self.box = ChatModelBox(runs_model, name)
        self.checkpoint = self.box.checkpoint
        self.export, self.banner = ExportButton(self.checkpoint), Banner()
        self.export.said.connect(self.banner.say)
        self.text = text_pane(tr("Answer {name}", name=name))
        self.text.setStyleSheet("font-size: 15px")
        self.text.setPlaceholderText(tr("Press Generate, and its answer appears here."))
        self.status, self.reward = ElidedLabel(role="caption"), Pill()
        self.status.setMinimumHeight(22)
        self.reward.hide()
        header = row((self.box, 1), self.export)
        footer = row((self.status, 1), self.reward)
        self.setLayout(
            column(header, self.banner, (self.text, 1), footer, spacing=10, margins=(14, 12, 14, 10))
        )
        theme().changed.connect(self._draw)
        self.box.offered.connect(self.export.offer)
        self.box.changed.connect(self.changed)
        self.box.choose(ChatModel("starter"))

    def clear(self) -> None:
        self.conversation = Conversation()
        self._restart("")

    def begin(self) -> None:
        """Make room for an answer to the last message."""
        self.conversation.exchanges[-1].answer = None
        self._restart(tr("Loading the model…"))

    def _restart(self, status: str) -> None:
        self.answer = None
        self.banner.say("")
        self.status.setText(status)
        self.reward.hide()
        self._draw()

    def take(self, answer: Answer) -> None:
        if self.answer is None:
            self._began = time.monotonic()
        self.answer = answer
        self.conversation.exchanges[-1].answer = answer.text.lstrip(" ")
        self._draw_answer()
        self.describe("")

    def describe(self, ending: str) -> None:
        parts = [ending]
        if answer := self.answer:
            seconds = time.monotonic() - self._began
            parts.insert(0, plural(answer.tokens, "token"))
            if answer.tokens > 3 and seconds:
                parts.insert(1, tr("{tokens:.0f} tokens/s", tokens=(answer.tokens - 1) / seconds))
            if cut := answer.prompt_tokens_cut:
                parts.append(tr("{count:,} tokens were cut from the middle of the prompt", count=cut))
        self.status.setText(" · ".join(filter(None, parts)))

    def finish(self) -> None:
        if self.answer and self.answer.fills_context:
            self.banner.say(tr("The model's context is full. Start a new conversation."), "warning")
        self.describe(
            tr("ended normally") if self.answer and self.answer.ended else tr("reached the token limit")
        )

    def fail(self, error: InputError) -> None:
        self.status.clear()
        self.banner.say(error.problems[0].message, "danger")

    def show_score(self, score: Score, tone: Tone) -> None:
        self.reward.say(tr("Reward {total}", total=number(score.total)), tone)
        self.reward.setToolTip(
            tooltip("\n".join(f"{name}: {number(value)}" for name, value in score.parts.items()))
        )

    def _draw(self) -> None:
        """As plain text, whatever the model writes."""
        exchanges = self.conversation.exchanges
        self.text.clear()
        cursor = QTextCursor(self.text.document())
        for each in exchanges:
            typed = each.typed if len(each.typed) < 600 else "…" + each.typed[-600:]
            cursor.insertFrame(_message_frame())
            cursor.insertText(typed, QTextCharFormat())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            if each is not exchanges[-1]:
                cursor.insertText(each.answer or "", QTextCharFormat())
        self._answer_start = cursor.position()
        if exchanges:
            self._draw_answer()

    def _draw_answer(self) -> None:
        cursor = QTextCursor(self.text.document())
        cursor.setPosition(self._answer_start)
        cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(self.conversation.exchanges[-1].answer or "", QTextCharFormat())
        self.text.setTextCursor(cursor)


def _message_frame() -> QTextFrameFormat:
    """The user's messages are tinted and set to the right, as in any chat."""
    frame = QTextFrameFormat()
    frame.setBackground(QColor(theme().colours.accent_wash))
    frame.setPadding(8)
    frame.setLeftMargin(72)
    frame.setTopMargin(10)
    frame.setBottomMargin(10)
    return frame
