"""Starting a fault's cures from the window."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.jobs.curing import prepare_cures
from workbench.jobs.supervisor import Job
from workbench.runs.run import Run
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.background.workers import JobWorker
from workbench.ui.widgets.consent import has_consent


class CureStarter(QObject):
    busy = Signal(bool)
    started = Signal(object)
    """Carries the ids of the originals and of their cures, once all are listed."""
    refused = Signal(object)
    """Carries an InputError."""

    def __init__(self, page: QWidget, runs_model: RunsModel) -> None:
        super().__init__(page)
        self._page, self._runs_model = page, runs_model
        self._originals: list[str] = []
        self._awaited: list[str] = []
        runs_model.listed.connect(self._announce)

    def start(self, seeds: Sequence[Run], rule: str) -> None:
        """The first seed is the one whose finding is on show."""
        if not has_consent(self._page, seeds):
            return
        self._originals = [run.id for run in seeds]
        worker = JobWorker(self._runs_model, lambda: Job.enqueue(prepare_cures(seeds, rule).runs))
        worker.launched.connect(self._await)
        worker.refused.connect(self._refuse)
        worker.finished.connect(self._runs_model.refresh)
        self.busy.emit(True)
        worker.start()

    def _await(self, job: Job) -> None:
        self._awaited = [run.id for run in job.runs]
        self._runs_model.refresh()
        self._announce()

    def _announce(self) -> None:
        if self._awaited and all(id in self._runs_model.entries for id in self._awaited):
            ids, self._awaited = [*self._originals, *self._awaited], []
            self.busy.emit(False)
            self.started.emit(ids)

    def _refuse(self, error: Exception) -> None:
        self._awaited = []
        self.busy.emit(False)
        self.refused.emit(error)
