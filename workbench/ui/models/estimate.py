"""The strip that says, before Start, how much memory and time a language experiment will take."""

from copy import deepcopy
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.experiment.settings import Document
from workbench.jobs.duration import rough_time
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Service, no_call
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.widgets.basic import Button, ElidedLabel, Pill, Tone, label, show_text, tooltip
from workbench.ui.widgets.formatting import size
from workbench.ui.widgets.layouts import column, row

if TYPE_CHECKING:
    from workbench.models.memory.estimate import Estimate

_SETTLE_MS = 400


class EstimateStrip(QWidget):
    answered = Signal()
    changes_requested = Signal(dict)
    """Dotted settings that would make the experiment fit."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs, self.service, self._call = runs_model.store.folder, Service(self), no_call()
        self._document: Document | None = None
        self._estimated: Document | None = None
        self._changes: dict[str, object] = {}
        self._settled = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settled.timeout.connect(self._estimate)
        self.verdict, self.figures = Pill(), ElidedLabel(role="caption")
        self.advice = label("", "caption", wrap=True)
        self.apply = Button(tr("Apply"), lambda: self.changes_requested.emit(self._changes))
        self.seconds: float | None = None
        """For one seed."""
        self.setLayout(
            column(row(self.verdict, (self.figures, 1)), row((self.advice, 1), self.apply), spacing=4)
        )
        self.hide()

    def show_for(self, document: Document | None) -> None:
        """Call it on every edit: the estimate waits until they stop."""
        # The name and the seed cost nothing.
        wanted = document and {
            key: deepcopy(value) for key, value in document.items() if key not in ("name", "seed")
        }
        if wanted != self._document:
            self._document, self._estimated, self.seconds = wanted, None, None
            self._call.cancel()
            self._say(tr("Estimating…"), "", self.figures.text() if wanted else "", "")
            self._settled.start()
        self.setVisible(wanted is not None)

    def showEvent(self, event: QShowEvent) -> None:
        self._settled.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._settled.start()

    def _estimate(self) -> None:
        if not self.isVisible():
            self.service.stop()  # it holds torch, and training may want that memory
        elif self._document != self._estimated and not self._call.is_active:
            self._call = self.service.call(
                "workbench.models.memory.estimate:estimate", self._document, self._runs
            )
            self._call.done.connect(self._present)
            self._call.failed.connect(self._give_up)

    def _present(self, estimate: "Estimate") -> None:
        self._estimated, self.seconds = self._document, estimate.seconds
        self.answered.emit()
        machine, remedy = estimate.machine, estimate.remedy
        figures = tr(
            "{needed} of {memory} · {time} a seed",
            needed=size(estimate.memory),
            memory=size(machine.memory),
            time=rough_time(estimate.seconds),
        )
        if remedy is None:
            notes = [tr("Estimated for {label}.", label=machine.label), *estimate.notes]
            self._say(tr("Fits"), "success", figures, " ".join(notes))
        else:
            advice = remedy.advice
            if remedy.changes:
                advice = tr("{advice} That needs about {memory}.", advice=advice, memory=size(remedy.memory))
            if estimate.memory > machine.memory:
                self._say(tr("Will not fit"), "danger", figures, advice)
            else:
                self._say(tr("May not fit"), "warning", figures, advice)
            self._changes = remedy.changes
            self.apply.setVisible(bool(remedy.changes))
        parts = (f"{name.capitalize()}: {size(count)}" for name, count in estimate.parts.items())
        self.figures.setToolTip(tooltip("\n".join(parts)))

    def _give_up(self, error: InputError) -> None:
        self._estimated = self._document
        self._say(tr("No estimate"), "", "", error.problems[0].message[:300])

    def _say(self, verdict: str, tone: Tone, figures: str, advice: str) -> None:
        self.verdict.say(verdict, tone)
        self.figures.setText(figures)
        show_text(self.advice, advice)
        self.apply.hide()
