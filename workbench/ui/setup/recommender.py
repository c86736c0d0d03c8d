"""Asking another process for the settings that suit a draft, once its edits have settled."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from workbench.experiment.editing.draft import Draft
from workbench.experiment.recommended.choosing import needs_measuring
from workbench.experiment.recommended.recommendation import Recommendation
from workbench.experiment.settings import Document
from workbench.ui.background.calls import Service, no_call

_SETTLE_MS = 300


class Recommender(QObject):
    answered = Signal()

    def __init__(self, page: QWidget, runs: Path, with_torch: Service) -> None:
        """`with_torch` is shared, since importing it takes seconds. Its owner may end it at any time."""
        super().__init__(page)
        self._runs, self._with_torch, self._own, self._call = runs, with_torch, Service(self), no_call()
        self._draft: Draft | None = None
        self._given: Document | None = None
        self.is_busy = False
        self._settled = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settled.timeout.connect(self._ask)

    def follow(self, draft: Draft | None) -> None:
        """Call it on every edit, with None while the task cannot be made or its code may not run."""
        given = draft.given() if draft and draft.recommendation else None
        given = given if given and needs_measuring(given) else None
        was_cut_off = self.is_busy and not (self._call.is_active or self._settled.isActive())
        if draft is not self._draft or given != self._given or was_cut_off:
            self._call.cancel()
            self._draft, self._given, self.is_busy = draft, given, given is not None
            self._settled.start()

    def _ask(self) -> None:
        self._own.stop()  # The user's environment gets a new process each time, as in the preview.
        if self._draft and self._given:
            service = self._with_torch if self._draft.algorithm.kind == "language" else self._own
            target = "workbench.experiment.recommended.choosing:measure_and_recommend"
            self._call = service.call(target, self._given, self._runs)
            self._call.done.connect(self._take)
            self._call.failed.connect(self._finish)  # The preview and the estimate say what is wrong.

    def _take(self, recommendation: Recommendation) -> None:
        if self._draft and self._draft.given() == self._given:
            self._draft.take(recommendation)
            self._given = self._draft.given()
        self._finish()

    def _finish(self) -> None:
        self.is_busy = False
        self._own.stop()
        self.answered.emit()
