"""Exporting a checkpoint from any page: asking where to, and telling how it went."""

import re
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.training.export_forms import ExportForm
from workbench.ui.background.calls import Service, no_call
from workbench.ui.widgets.consent import has_consent


class Exporter(QObject):
    said = Signal(str, str)
    """A message and its tone, when an export begins and when it ends."""

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self._owner, self._service = owner, Service(self)
        self._call = no_call()

    @property
    def is_busy(self) -> bool:
        return self._call.is_active

    def export(self, run: Run, which: str, form: ExportForm) -> None:
        if not has_consent(self._owner, [run]):
            return
        if not (
            chosen := QFileDialog.getExistingDirectory(self._owner, tr("Choose a folder to export into"))
        ):
            return
        folder = Path(chosen)
        if any(folder.iterdir()):
            name = re.sub(r"\W+", "-", run.record().name[:60].lower()).strip("-")
            folder /= "-".join(filter(None, (name, run.id[-6:], which, form)))
        call = self._call = self._service.call(
            "workbench.training.exporting:export_run", run, folder, which, form
        )
        call.done.connect(
            lambda step: self._end(
                tr("Step {step:,} is exported to {folder}", step=step, folder=folder), "success"
            )
        )
        call.failed.connect(lambda error: self._end(error.problems[0].message, "danger"))
        self.said.emit(tr("Exporting to {folder}…", folder=folder), "accent")

    def _end(self, message: str, tone: str) -> None:
        self._service.stop()
        self.said.emit(message, tone)
