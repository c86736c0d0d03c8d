"""Diagnosing the runs on show as their points arrive, off the event loop."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.analysis.diagnosis.diagnoser import Diagnoser, last_step_of
from workbench.analysis.diagnosis.finding import Finding
from workbench.runs.following import Contents
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.ui.background.calls import in_thread

_MILLISECONDS_BETWEEN = 1000

Runs = Sequence[tuple[Entry, Contents]]


class DiagnosisWorker(QObject):
    found = Signal()

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self.findings: dict[Run, list[Finding]] = {}
        """Of the runs that have been diagnosed."""
        self._diagnosers: dict[Run, Diagnoser] = {}
        self._waiting: Runs | None = None
        self._is_busy = False
        self._rest = QTimer(self, singleShot=True, interval=_MILLISECONDS_BETWEEN)
        self._rest.timeout.connect(self._begin)

    def diagnose(self, runs: Runs) -> None:
        self._waiting = [(entry, contents) for entry, contents in runs if contents.curves]
        if any(entry.run not in self.findings for entry, _ in self._waiting):
            self._rest.stop()
        self._begin()

    def _begin(self) -> None:
        if self._waiting is None or self._is_busy or self._rest.isActive():
            return
        runs, self._waiting, self._is_busy = self._waiting, None, True
        call = in_thread(partial(self._diagnose, runs))
        call.done.connect(self._take)
        call.failed.connect(self._schedule_next)

    def _diagnose(self, runs: Runs) -> dict[Run, list[Finding]]:
        known, self._diagnosers = self._diagnosers, {}
        for entry, contents in runs:
            diagnoser = known.get(entry.run)
            if (
                diagnoser is None
                or diagnoser.document is not contents.document
                or diagnoser.history.steps != last_step_of(entry.record)
            ):
                diagnoser = Diagnoser(entry.record, contents.document)
            self._diagnosers[entry.run] = diagnoser
        return {entry.run: self._diagnosers[entry.run].examine(each.curves) for entry, each in runs}

    def _take(self, findings: dict[Run, list[Finding]]) -> None:
        before, self.findings = self.findings, findings
        self._schedule_next()
        if findings != before:
            self.found.emit()

    def _schedule_next(self) -> None:
        self._is_busy = False
        is_new = any(entry.run not in self.findings for entry, _ in self._waiting or ())
        self._rest.start(0 if is_new else _MILLISECONDS_BETWEEN)
