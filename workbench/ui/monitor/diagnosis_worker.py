"""Diagnosing the runs on show as their points arrive, off the event loop."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.analysis.diagnosis.diagnoser import Diagnoser
from workbench.analysis.diagnosis.finding import Finding
from workbench.runs.following import Contents
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.ui.background.calls import in_thread

_MILLISECONDS_BETWEEN = 1000

Subjects = Sequence[tuple[Entry, Contents]]


class DiagnosisWorker(QObject):
    found = Signal()

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self.findings: dict[Run, list[Finding]] = {}
        """Of the runs that have been examined."""
        self._diagnosers: dict[Run, Diagnoser] = {}
        self._waiting: Subjects | None = None
        self._is_busy = False
        self._rest = QTimer(self, singleShot=True, interval=_MILLISECONDS_BETWEEN)
        self._rest.timeout.connect(self._begin)

    def examine(self, subjects: Subjects) -> None:
        self._waiting = [(entry, contents) for entry, contents in subjects if contents.curves]
        if any(entry.run not in self.findings for entry, _ in self._waiting):
            self._rest.stop()
        self._begin()

    def _begin(self) -> None:
        if self._waiting is None or self._is_busy or self._rest.isActive():
            return
        subjects, self._waiting, self._is_busy = self._waiting, None, True
        call = in_thread(partial(self._examine, subjects))
        call.done.connect(self._take)
        call.failed.connect(self._go_on)

    def _examine(self, subjects: Subjects) -> dict[Run, list[Finding]]:
        known, self._diagnosers = self._diagnosers, {}
        for entry, contents in subjects:
            earlier = known.get(entry.run)
            is_current = earlier is not None and earlier.document is contents.document
            self._diagnosers[entry.run] = (
                earlier if earlier and is_current else Diagnoser(entry.record, contents.document)
            )
        return {entry.run: self._diagnosers[entry.run].examine(each.curves) for entry, each in subjects}

    def _take(self, findings: dict[Run, list[Finding]]) -> None:
        before, self.findings = self.findings, findings
        self._go_on()
        if findings != before:
            self.found.emit()

    def _go_on(self) -> None:
        self._is_busy = False
        is_new = any(entry.run not in self.findings for entry, _ in self._waiting or ())
        self._rest.start(0 if is_new else _MILLISECONDS_BETWEEN)
