"""Following a benchmark that was just started, so that its results fill in as it trains."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from workbench.jobs.sweeps.index import SweepIndex, SweepListing
from workbench.jobs.sweeps.results import outcomes_of, sweep_status
from workbench.runs.record import ACTIVE, Record
from workbench.system.translation import tr
from workbench.ui.background.polling import Poll
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.widgets.basic import Banner, Button


class BenchmarkBanner(Banner):
    runs_added = Signal(list)
    """Carries the ids of its new runs. Each comes once, so one that the user unticks stays unticked."""

    def __init__(self, runs_model: RunsModel, show_sweep: Callable[[str], None]) -> None:
        tip = tr("See each pair's status, and stop or resume the benchmark")
        super().__init__(
            Button(tr("Details"), lambda: show_sweep(self._id), role="quiet", tip=tip),
            Button("", self.hide, icon="close", role="quiet", tip=tr("Dismiss")),
        )
        self._runs_model, self._id = runs_model, ""
        self._announced: set[str] = set()
        Poll(self, SweepIndex(runs_model.store).read).arrived.connect(self._take)

    def follow(self, sweep_id: str) -> None:
        self._id, self._announced = sweep_id, set()
        self.say(tr("The benchmark is starting…"))

    def _record(self, id: str) -> Record | None:
        return entry.record if (entry := self._runs_model.entries.get(id)) else None

    def _take(self, listing: SweepListing) -> None:
        if self.isHidden() or (log := listing.logs.get(self._id)) is None:
            return
        ids = [id for trial in log.trials for id in trial.runs]
        if new := [id for id in ids if id not in self._announced]:
            self._announced.update(new)
            self.runs_added.emit(new)
        status = sweep_status(log, outcomes_of(log, self._record), self._id in listing.in_queue)
        finished = sum(record.status == "finished" for record in filter(None, map(self._record, ids)))
        count = log.planned * len(log.seeds)
        progress = tr("{finished:,} of {count:,} runs have finished.", finished=finished, count=count)
        if log.error:
            self.say(tr(log.error), "danger")
        elif finished == count:
            self.hide()
        elif status == "queued":
            self.say(tr("The benchmark is waiting in the queue."))
        elif status in ACTIVE:
            self.say(f"{tr('The benchmark is training.')} {progress}")
        else:
            self.say(f"{progress} {tr('The others were stopped, or failed.')}", "warning")
