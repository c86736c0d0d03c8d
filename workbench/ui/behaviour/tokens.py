"""The token inspector: the best, typical and worst samples of one update."""

from functools import partial
from statistics import fmean

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QStackedLayout, QWidget

from workbench.analysis.inspection.token_quantities import QUANTITIES, extent, meaning, recorded, why_absent
from workbench.runs.behaviour.batch_log import Recording, batches_file, read_nearest
from workbench.runs.behaviour.batches import Batch
from workbench.runs.record import ACTIVE
from workbench.runs.store import Entry
from workbench.system.translation import marked, tr
from workbench.ui.background.calls import in_thread
from workbench.ui.behaviour.heat import HeatScale
from workbench.ui.behaviour.step_slider import StepSlider
from workbench.ui.behaviour.token_text import SHORT_PROMPT, Token, TokenText
from workbench.ui.widgets.basic import ComboBox, EmptyState, label, tooltip
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.formatting import number
from workbench.ui.widgets.layouts import column, holding, row
from workbench.ui.widgets.theme import theme

_LIVE_INTERVAL_MS = 1500
_SUMMARIES = {
    "reward": marked("{count:,} responses, with rewards from {low} to {high} and a mean of {mean}."),
    "margin": marked("{count:,} pairs, with margins from {low} to {high} and a mean of {mean}."),
    "gain": marked("{count:,} answers, which moved as labelled by {low} to {high}, with a mean of {mean}."),
    "loss": marked("{count:,} rows, with losses from {low} to {high} for each token."),
}
_GIVEN = {
    "prompt": marked("The prompt. It is read, and not trained on."),
    "demonstration": marked("A demonstration. It was given to the policy, and is not trained on."),
    "tool": marked("A tool's output. It is read, and not trained on."),
}


class TokenInspector(QWidget):
    drawn = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.batch: Batch | None = None
        self._entry: Entry | None = None
        self._preferred = self._hinted = ""
        self._asked: tuple[Entry | None, float | None] = (None, None)
        self._is_reading = False
        self.steps = StepSlider(tr("Update to show"))
        self.steps.setToolTip(tooltip(tr("The numbers are those that this update trained on.")))
        self.steps.moved.connect(self._read)
        self.quantity = ComboBox(tr("Colour the tokens by"))
        self.quantity.setMinimumContentsLength(12)
        refill(self.quantity, {name: tr(quantity.label) for name, quantity in QUANTITIES.items()})
        self.quantity.activated.connect(self._choose_quantity)
        self._scale = HeatScale()
        self.whole_prompts = QCheckBox(tr("Full prompts"))
        self.whole_prompts.toggled.connect(self._draw)
        self.meaning, self.readout = label(role="caption", wrap=True), label(role="excerpt", wrap=True)
        self.text = TokenText()
        self.text.pointed.connect(self._read_out)
        self.readout.setFixedHeight(48)
        self._empty = EmptyState(tr("No update is recorded"), "")
        self._views = QStackedLayout(self)
        self._views.addWidget(self._empty)
        colouring = row(self.quantity, (self._scale, 100), None, spacing=12)
        explanation = row((self.meaning, 1), self.whole_prompts)
        parts = column(self.steps, colouring, explanation, (self.text, 1), self.readout, spacing=6)
        self._views.addWidget(holding(parts))
        self._pace = QTimer(self, singleShot=True, interval=_LIVE_INTERVAL_MS)
        self._pace.timeout.connect(self._read)
        theme().changed.connect(self._draw)

    def show_run(self, entry: Entry) -> None:
        before, self._entry = self._entry, entry
        if before is None or before.run != entry.run:
            if before is None or before.record.algorithm != entry.record.algorithm:
                self._preferred = self._hinted = ""
            self._read()
        elif before.record != entry.record and not self._pace.isActive():
            self._pace.start()

    def show_step(self, step: float | None) -> None:
        self.steps.go_to(step)
        self._read()

    def colour_for(self, metric: str) -> None:
        """The curves of KL, entropy and value each have their quantity, if the run recorded it."""
        quantity = metric.partition("/")[0]
        if quantity in ("kl", "entropy", "value"):
            self._hinted = quantity
            self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read(self) -> None:
        """One reading at a time, so that dragging the slider builds no queue."""
        if (entry := self._entry) is None or self._is_reading or not self.isVisible():
            return
        if (wanted := (entry, self.steps.wanted)) != self._asked:
            self._asked, self._is_reading = wanted, True
            call = in_thread(partial(read_nearest, batches_file(entry.run), self.steps.wanted))
            call.done.connect(self._take)
            call.failed.connect(self._take_nothing)

    def _take_nothing(self) -> None:
        self._take(Recording())

    def _take(self, recording: Recording) -> None:
        self._is_reading = False
        if self._entry and self._asked[0] and self._asked[0].run != self._entry.run:
            self._read()  # Another run was chosen meanwhile.
            return
        self.steps.offer(recording.steps)
        self._views.setCurrentIndex(int(recording.batch is not None))
        if recording.batch is None:
            self._empty.advice.setText(_why_empty(self._entry))
        if recording.batch != self.batch:
            self.batch = recording.batch
            self._draw()
        self.drawn.emit()
        if not self._pace.isActive() or self._asked[1] != self.steps.wanted:
            self._read()

    def _choose_quantity(self) -> None:
        self._preferred, self._hinted = self.quantity.currentData(), ""
        self._draw()

    def _draw(self) -> None:
        if (batch := self.batch) is None or self._entry is None:
            return
        available = recorded(batch)
        name = self._hinted if self._hinted in available else self._preferred or [*available, "reward"][0]
        self.quantity.setCurrentIndex(self.quantity.findData(name))
        self._scale.show_scale(name if name in available else "", extent(batch, name))
        algorithm = self._entry.record.algorithm
        self.meaning.setText(meaning(algorithm, name) if name in available else why_absent(algorithm, name))
        self.whole_prompts.setVisible(any(len(pick.prompt) > SHORT_PROMPT for pick in batch.picks))
        self.text.show_batch(batch, name, self.whole_prompts.isChecked())
        self._read_out(None)

    def _read_out(self, token: Token | None) -> None:
        if token and token.values:
            known = ((QUANTITIES[name], value) for name, value in token.values.items() if name in QUANTITIES)
            figures = [f"{tr(each.label)} {number(value)}".replace(" ", "\xa0") for each, value in known]
            masked = [tr("masked out of the loss")] if token.span.role == "masked" else []
            self.readout.setText(" · ".join([repr(token.text[:40]), *figures, *masked]))
        elif token and token.span.role in _GIVEN:
            self.readout.setText(tr(_GIVEN[token.span.role]))
        elif self.batch:
            self.readout.setText(_summary(self.batch))


def _summary(batch: Batch) -> str:
    scores = [score for score in batch.scores if score is not None]
    low, high, mean = (number(of(scores) if scores else None) for of in (min, max, fmean))
    summary = tr(_SUMMARIES[batch.ranked_by], count=len(batch.scores), low=low, high=high, mean=mean)
    return f"{summary} {tr('Point at a token for its numbers.')}" if recorded(batch) else summary


def _why_empty(entry: Entry | None) -> str:
    if entry and entry.record.status in ACTIVE and not entry.record.step:
        return tr("The best, typical and worst samples of each update appear here.")
    return tr(
        "This run was imported, is older than recording, or had too low a Recording limit. "
        "Train with a higher one, under Training in Set up."
    )
