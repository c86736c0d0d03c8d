"""Two checkpoints hold a conversation side by side, and a reward scores their last answers."""

from functools import partial
from itertools import cycle

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from workbench.data.layouts.chats import read_chat
from workbench.data.rows import Message
from workbench.evaluation.chat.records import BEFORE_TRAINING, ChatModel, Question
from workbench.rewards.scores import Attempt, Score
from workbench.runs.behaviour.samples import Sample
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Call, Service, in_thread
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.parts import named, whole_number
from workbench.ui.playground.choosers import model_name, temperature_box, trained_runs
from workbench.ui.playground.consent import CodeConsent
from workbench.ui.playground.side import Side
from workbench.ui.widgets.basic import Banner, Button, ComboBox, card, tooltip
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.layouts import column, row
from workbench.ui.widgets.status import run_title


class _MessageBox(QPlainTextEdit):
    sent = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.InsertLineSeparator):  # Shift+Enter
            self.insertPlainText("\n")
        elif not event.matches(QKeySequence.StandardKey.InsertParagraphSeparator):
            super().keyPressEvent(event)
        elif self.toPlainText().strip():  # Or a second Enter would cut off the answer to the first.
            self.sent.emit()


class SideBySide(QWidget):
    def __init__(self, runs_model: RunsModel, service: Service) -> None:
        super().__init__()
        self._runs_model, self._service = runs_model, service
        self._calls: list[Call] = []
        self._examples = cycle([""])
        self._suggested = ""
        self.left, self.right = self._sides = Side(runs_model, "A"), Side(runs_model, "B")
        self.prompt = _MessageBox(tabChangesFocus=True)
        self.prompt.sent.connect(self._ask)
        self.prompt.setAccessibleName(tr("Prompt"))
        self.prompt.setFixedHeight(64)
        self.temperature = temperature_box(0.7)
        self.length, self.seed = whole_number(80, 1, 8192), whole_number(0, 0, 999_999)
        self.scorer = ComboBox(tr("Score with"))
        self.scorer.activated.connect(self._change_scorer)
        self.as_chat = QCheckBox(tr("As a chat turn"))
        self.as_chat.setToolTip(
            tooltip(tr("For a model without a chat template that was trained on conversations."))
        )
        self.allow_code = CodeConsent()
        self.allow_code.clicked.connect(self._ask_again)
        self.banner = Banner(self.allow_code)
        self.example = Button(
            tr("Example"), self._next_example, icon="shuffle", role="quiet", tip=tr("A held-out prompt")
        )
        self.generate = Button(
            tr("Generate"), self._toggle, icon="play", role="primary", tip=tr("Generate (Ctrl+Enter)")
        )
        self.generate.setMinimumWidth(116)
        self.new = Button(tr("New conversation"), self._start_afresh, icon="plus", role="quiet", tip="Ctrl+N")
        for box in (self.temperature, self.length, self.seed):
            box.setFixedWidth(86)
        options = row(
            named(tr("Temperature"), self.temperature),
            named(tr("Max new tokens"), self.length),
            named(tr("Seed"), self.seed),
            (named(tr("Score with"), self.scorer), 1),
            column(None, row(self.as_chat, self.generate, spacing=12, margins=(8, 0, 0, 0))),
            spacing=10,
        )
        composer = card(
            column(
                row((self.prompt, 1), column(self.new, self.example, None, spacing=0)),
                options,
                margins=(14, 14, 14, 12),
            )
        )
        sides = row((self.left, 1), (self.right, 1), spacing=12)
        self.setLayout(column((sides, 1), self.banner, composer, spacing=12))
        QShortcut(QKeySequence("Ctrl+Return"), self, self._ask)
        QShortcut(QKeySequence("Ctrl+N"), self, self.new.click)
        for side in self._sides:
            side.changed.connect(self._change_side)
        runs_model.listed.connect(self._offer_scorers)
        self._offer_scorers()
        self.example.hide()
        self._show_state()

    @property
    def is_busy(self) -> bool:
        return any(call.is_active for call in self._calls)

    @property
    def is_blank(self) -> bool:
        return not (self.prompt.toPlainText() or self.left.conversation.exchanges)

    def open_run(self, run: Run) -> None:
        """Set the model before training against the model after it."""
        name = model_name(self._runs_model, run)
        self.left.box.choose(ChatModel(name, BEFORE_TRAINING))
        self.right.box.choose(ChatModel(name))
        self._offer_scorers(name if self.scorer.findData(name) >= 0 else None)
        in_thread(run.samples).done.connect(self._take_examples)

    def _take_examples(self, samples: list[Sample]) -> None:
        prompts = list(dict.fromkeys(sample.prompt for sample in samples))
        self._examples = cycle(prompts or [""])
        self.example.setVisible(len(prompts) > 1)
        is_untouched = self.prompt.toPlainText() in (
            "",
            self._suggested,
        )  # never overwrite what the user wrote
        if is_untouched and not self.left.conversation.exchanges:
            self._next_example()

    def _next_example(self) -> None:
        text = next(self._examples)
        turns = read_chat(text)
        self.as_chat.setChecked(turns is not None)
        self._suggested = turns[0].content if turns and len(turns) == 1 else text
        self.prompt.setPlainText(self._suggested)
        self.prompt.selectAll()  # Typing replaces it.

    def _offer_scorers(self, wanted: str | None = None) -> None:
        choices = {"": tr("No reward")}
        for entry in trained_runs(
            self._runs_model, lambda each: each.trains_reward_model or each.samples_responses
        ):
            title, is_model = run_title(entry), entry.record.capabilities.trains_reward_model
            choices[entry.run.id] = title if is_model else tr("The reward of {run}", run=title)
        refill(self.scorer, choices, wanted)

    def _change_side(self) -> None:
        self.allow_code.setChecked(False)  # consent to run code is for the models that it was given to
        opening = self.left.conversation.exchanges[:1]
        self._clear(opening[0].typed if opening else "")

    def _start_afresh(self) -> None:
        last = [each for side in self._sides for each in side.conversation.exchanges[-1:]]
        self._clear(next((each.typed for each in last if each.answer is None), ""))
        self.prompt.setFocus()

    def _clear(self, offered: str) -> None:
        """Both sides begin again. A message that may be wanted once more is `offered` in an empty box."""
        self._stop()
        self.banner.say("")
        for side in self._sides:
            side.clear()
        if not self.prompt.toPlainText():
            self.prompt.setPlainText(offered)
        self._show_state()

    def _change_scorer(self) -> None:
        self.allow_code.setChecked(False)
        self.banner.say("")
        self._score()

    def _toggle(self) -> None:
        if self.is_busy:
            self._stop()
        else:
            self._ask()

    def _stop(self) -> None:
        for side, call in zip(self._sides, self._calls, strict=False):
            if call.is_active:
                side.describe(tr("stopped"))
        for call in self._calls:
            call.cancel()
        self._show_state()

    def _ask(self) -> None:
        if (text := self.prompt.toPlainText()).strip():
            asked = (read_chat(text) or (Message("user", text),)) if self.as_chat.isChecked() else text
            self._stop()
            self.prompt.clear()
            for side in self._sides:
                side.conversation.ask(text, asked)
        self._ask_again()

    def _ask_again(self) -> None:
        """Each side answers the last message, after its own earlier answers."""
        self._stop()
        self.banner.say("")
        if not self.left.conversation.exchanges:
            self.prompt.setFocus()
            self.allow_code.hide()
            self.banner.say(tr("Write a prompt first."))
            return
        settings = (self.temperature.value(), self.length.value(), self.seed.value())
        target = "workbench.evaluation.chat.answers:answer"
        self._calls = []
        for side in self._sides:
            side.begin()
            question = Question(side.conversation.so_far(), *settings, self.allow_code.isChecked())
            call = self._service.call(target, self._runs_model.store.folder, side.box.chat_model(), question)
            call.item.connect(side.take)
            call.done.connect(side.finish)
            call.failed.connect(partial(self._fail, side))
            for ending in (call.done, call.failed):
                ending.connect(self._score)
            self._calls.append(call)
        self._show_state()

    def _fail(self, side: Side, error: InputError) -> None:
        side.fail(error)
        if CodeConsent.would_lift(str(error)):
            self.allow_code.show()
            self.banner.say(
                tr("This model brings Python code of its own. Allow it only if you trust it."), "warning"
            )

    def _score(self) -> None:
        """Once both sides have ended."""
        if any(call.is_active for call in self._calls[:2]):
            return
        for call in self._calls[2:]:
            call.cancel()
        del self._calls[2:]
        answered = {side: side.answer.text for side in self._sides if side.answer}
        for side in answered:
            side.reward.hide()
        if answered and (entry := self._runs_model.entries.get(self.scorer.currentData())):
            attempts = [Attempt(side.conversation.so_far(), text) for side, text in answered.items()]
            target = "workbench.rewards.scoring.for_run:score_with_run"
            call = self._service.call(target, entry.run, attempts, self.allow_code.isChecked())
            call.done.connect(partial(self._show_scores, list(answered)))
            call.failed.connect(self._refuse_scorer)
            self._calls.append(call)
        self._show_state()

    def _show_scores(self, sides: list[Side], scores: list[Score]) -> None:
        worst = min(score.total for score in scores)
        for side, score in zip(sides, scores, strict=True):
            side.show_score(score, "success" if score.total > worst else "")
        self._show_state()

    def _refuse_scorer(self, error: InputError) -> None:
        self.allow_code.setVisible(CodeConsent.would_lift(str(error)))
        self.banner.say(error.problems[0].message, "warning")
        self._show_state()

    def _show_state(self) -> None:
        self.generate.setText(tr("Stop") if self.is_busy else tr("Generate"))
        self.generate.set_icon("stop" if self.is_busy else "play")
        has_begun = bool(self.left.conversation.exchanges)
        self.new.setEnabled(has_begun)
        self.prompt.setPlaceholderText(
            tr("Write the next message, or press Generate to answer the last one again")
            if has_begun
            else tr("Write a message. Enter sends it, and Shift+Enter begins a new line.")
        )
