"""One of the two sides: a model and checkpoint, and its answer as it is written."""

import time

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCharFormat, QTextCursor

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
from workbench.ui.widgets.painting import text_style
from workbench.ui.widgets.theme import theme


class Side(Card):
    changed = Signal()

    def __init__(self, runs_model: RunsModel, name: str) -> None:
        super().__init__()
        self.answer: Answer | None = None
        self._prompt, self._began = "", 0.0
        self.box = ChatModelBox(runs_model, name)
        self.checkpoint = self.box.checkpoint
        self.export, self.banner = ExportButton(self.checkpoint), Banner()
        self.export.said.connect(self.banner.say)
        self.text = text_pane(tr("Answer {name}", name=name))
        self.text.setStyleSheet("font-size: 15px")
        self.text.setPlaceholderText(tr("Press Generate, and its answer appears here."))
        self.status, self.reward = ElidedLabel(role="caption"), Pill()
        self.status.setMinimumHeight(22)
        header = row((self.box, 1), self.export)
        footer = row((self.status, 1), self.reward)
        self.setLayout(
            column(header, self.banner, (self.text, 1), footer, spacing=10, margins=(14, 12, 14, 10))
        )
        theme().changed.connect(self._draw)
        self.box.offered.connect(self.export.offer)
        self.box.changed.connect(self._change)
        self.box.choose(ChatModel("starter"))

    def _change(self) -> None:
        self.changed.emit()
        self.begin("", "")

    def begin(self, prompt: str, status: str) -> None:
        self.answer, self._prompt = None, prompt
        self.banner.say("")
        self.status.setText(status)
        self.reward.hide()
        self._draw()

    def take(self, answer: Answer) -> None:
        if self.answer is None:
            self._began = time.monotonic()
        self.answer = answer
        self._draw()
        self.describe("")

    def describe(self, ending: str) -> None:
        parts = [ending]
        if answer := self.answer:
            seconds = time.monotonic() - self._began
            parts.insert(0, plural(answer.tokens, "token"))
            if answer.tokens > 3 and seconds:
                parts.insert(1, tr("{tokens:.0f} a second", tokens=(answer.tokens - 1) / seconds))
            if cut := answer.prompt_tokens_cut:
                parts.append(tr("the prompt's first {count:,} tokens were truncated", count=cut))
        self.status.setText(" · ".join(filter(None, parts)))

    def finish(self) -> None:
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
        faint = text_style(theme().colours.muted)
        self.text.clear()
        cursor = QTextCursor(self.text.document())
        cursor.insertText(self._prompt if len(self._prompt) < 600 else "…" + self._prompt[-600:], faint)
        if self.answer:
            cursor.insertText(f"\n\n{self.answer.text.lstrip(' ')}", QTextCharFormat())
        self.text.setTextCursor(cursor)
