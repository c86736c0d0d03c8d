"""The button that adds seeds until a verdict is decided, with its budget, and the thread that sees to it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from workbench.analysis.exports.request import Request
from workbench.analysis.statistics.sequential import MOST_SEEDS
from workbench.jobs.deciding import USUAL_BUDGET, Offer, SeedAdder
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.background.workers import Worker
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Button, label, named, tooltip
from workbench.ui.widgets.consent import has_consent
from workbench.ui.widgets.layouts import column, row


class _Adding(Worker):
    """If the window closes, the round in training ends as usual, and no other begins."""

    added = Signal(list)
    """Carries the ids of the runs that have joined the comparison, as each round begins."""
    refused = Signal(str)

    def __init__(self, owner: QObject, begin: Callable[[], SeedAdder]) -> None:
        super().__init__(owner)
        self._begin = begin
        self.is_stopped = False

    def run(self) -> None:
        try:
            adder = self._begin()
            known: set[Run] = set()
            while not (self.is_stopped or self.isInterruptionRequested()):
                jobs = adder.next_round()
                self.added.emit([run.id for run in adder.request.runs if run not in known])
                known = set(adder.request.runs)
                # Asking also launches a job whose turn has come, so each is asked.
                while sum(not job.is_over() for job in jobs) and not self.isInterruptionRequested():
                    if self.is_stopped:
                        for job in jobs:
                            job.steer("stop")
                    self._rest()
                for job in jobs:
                    job.records()
                if not jobs:
                    break
        except (InputError, OSError) as error:
            self.refused.emit(str(error))


class SeedControl(QWidget):
    """Hidden while there is no open verdict that seeds could settle."""

    runs_added = Signal(list)
    failed = Signal(str)

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model = runs_model
        self._offer, self._request = Offer([]), Request(())
        self._worker: _Adding | None = None
        self._began_with: set[Run] = set()
        tip = tr(
            "Train more seeds, a few at a time, until a sequential test decides or the budget is reached. "
            "The risk of a false verdict stays within 5%."
        )
        self.button = Button(tr("Add seeds until decided"), self._start, icon="plus", role="primary", tip=tip)
        self.stop = Button(tr("Stop adding seeds"), self._stop, icon="stop")
        self.budget = named(QSpinBox(maximum=MOST_SEEDS, value=USUAL_BUDGET), tr("Most seeds for each group"))
        self.budget.setToolTip(tooltip(self.budget.accessibleName()))
        self.budget.setStyleSheet("padding: 0 2px; border-radius: 5px; font-size: 12px")
        self.budget.setFixedWidth(30)
        self.budget.valueChanged.connect(self._show)
        self._cost = label(role="caption")
        limit = row(None, label(tr("Up to"), "caption"), self.budget, self._cost, None, spacing=4)
        self.setLayout(column(None, self.button, self.stop, limit, None, spacing=4))
        self.hide()

    def show_offer(self, offer: Offer, request: Request) -> None:
        self._offer, self._request = offer, request
        if not self._worker:
            if self.budget.value() < offer.least_budget:
                self.budget.setValue(offer.least_budget + 9)
            self.budget.setMinimum(min(MOST_SEEDS, offer.least_budget))
        self._show()

    def _show(self) -> None:
        offer, budget, is_adding = self._offer, self.budget.value(), self._worker is not None
        self.button.setVisible(not is_adding)
        self.button.setEnabled(not any(cohort.group.is_active for cohort in offer.cohorts))
        self.stop.setVisible(is_adding)
        self.stop.setEnabled(self._worker is not None and not self._worker.is_stopped)
        self.budget.setEnabled(not is_adding)
        minutes = max(1, round(offer.most_seconds(budget) / 60))
        time = formatting.duration(60 * minutes) if minutes >= 60 else tr("{minutes} min", minutes=minutes)
        self._cost.setText(tr("seeds each") if is_adding else tr("seeds each, {time}", time=time))
        runs = formatting.plural(offer.most_runs(budget), "run")
        self._cost.setToolTip(
            tooltip(tr("At most {runs} more, which take about {time}.", runs=runs, time=time))
        )
        self.setVisible(is_adding or bool(offer.verdicts))

    def _start(self) -> None:
        if has_consent(self, self._offer.runs_to_copy):
            begin = partial(SeedAdder, self._runs_model.store, self._request, self.budget.value())
            worker = self._worker = _Adding(self._runs_model, begin)
            self._began_with = set(self._request.runs)
            worker.added.connect(self._show_added)
            worker.added.connect(self._runs_model.refresh)
            worker.refused.connect(self.failed)
            worker.finished.connect(self._finish)
            worker.start()
            self._show()

    def _show_added(self, run_ids: list[str]) -> None:
        """Unless the user has turned to other runs since."""
        if not self._began_with.isdisjoint(self._request.runs):
            self.runs_added.emit(run_ids)

    def _stop(self) -> None:
        if self._worker:
            self._worker.is_stopped = True
            self._worker.wake()
            self._show()

    def _finish(self) -> None:
        self._worker = None
        self._runs_model.refresh()
        self.show_offer(self._offer, self._request)
