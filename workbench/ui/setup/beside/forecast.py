"""Asking the preview's process which runs a draft can make, and how long they will take."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.experiment.editing.draft import Draft
from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.search.sweep import Sweep
from workbench.jobs.duration import sample_trials
from workbench.system.errors import InputError
from workbench.ui.background.calls import no_call
from workbench.ui.setup.beside.preview import TaskPreview

_SETTLE_MS = 400


class Forecast(QObject):
    """Not for language models, which have an estimate of their own."""

    answered = Signal()

    def __init__(self, preview: TaskPreview, runs: Path) -> None:
        super().__init__(preview)
        self.seconds: float | None = None
        self.trouble = ""
        """Why one of a sweep's trials cannot be made."""
        self._preview, self._runs, self._call = preview, runs, no_call()
        self._subject: tuple[Draft, ExperimentFile | Sweep] | None = None
        self._state: object = None
        self._settled = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settled.timeout.connect(self._measure)

    def follow(self, draft: Draft, resolved: ExperimentFile | Sweep | None) -> None:
        """Call it on every edit. It waits for the preview, which may start the process anew."""
        is_ready = resolved and draft.algorithm.kind != "language" and self._preview.is_ready
        self._subject = (draft, resolved) if resolved and is_ready else None
        document, *rest = draft.snapshot()
        state = self._subject and (
            draft,
            document | {"name": ""},
            rest,
            draft.seeds,
            draft.chosen,
            draft.facts,
        )
        if state != self._state:
            self._state, self.seconds, self.trouble = state, None, ""
            self._call.cancel()
            self._settled.start()

    def _measure(self) -> None:
        if not self._subject:
            return
        draft, resolved = self._subject
        unmeasured = resolved.unmeasured() if isinstance(resolved, Sweep) else []
        if tasks := list(filter(self._preview.may_make, unmeasured)):
            target = "workbench.experiment.recommended.choosing:measure_facts"
            self._call = self._preview.service.call(target, tasks, self._runs)
            self._call.done.connect(partial(self._take_facts, draft))
        else:
            self._time()

    def _take_facts(self, draft: Draft, facts: Facts) -> None:
        if not facts.environments:
            self._time()
        draft.facts |= facts
        self.answered.emit()

    def _time(self) -> None:
        assert self._subject
        resolved = self._subject[1]
        try:
            documents = (
                sample_trials(resolved) if isinstance(resolved, Sweep) else [resolved.experiment.document()]
            )
        except InputError:  # A search may have corners that cannot be trained.
            return
        if all(map(self._preview.may_make, documents)):
            counts = (resolved.trial_count if isinstance(resolved, Sweep) else 1, len(resolved.seeds))
            self._call = self._preview.service.call(
                "workbench.jobs.duration:seconds_to_train", documents, *counts
            )
            self._call.done.connect(self._take_seconds)
            if isinstance(resolved, Sweep):  # Of one experiment, the preview or Start says what is wrong.
                self._call.failed.connect(self._take_trouble)

    def _take_seconds(self, seconds: float | None) -> None:
        self.seconds = seconds
        self.answered.emit()

    def _take_trouble(self, error: InputError) -> None:
        self.trouble = error.problems[0].message
        self.answered.emit()
