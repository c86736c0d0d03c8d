"""The button that exports the chosen checkpoint."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QMenu

from workbench.evaluation.chat.records import BEFORE_TRAINING
from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.training.export_forms import EXPORT_FORMS, ExportForm
from workbench.ui.background.calls import Service, no_call
from workbench.ui.playground.choosers import CheckpointBox
from workbench.ui.widgets.basic import Button
from workbench.ui.widgets.consent import has_consent


class ExportButton(Button):
    said = Signal(str, str)
    """A message and its tone."""

    def __init__(self, checkpoints: CheckpointBox) -> None:
        super().__init__(
            tr("Export"),
            icon="save",
            role="quiet",
            tip=tr("Write the model for transformers, Ollama or llama.cpp"),
        )
        self._checkpoints, self._service = checkpoints, Service(self)
        self._run: Run | None = None
        self._call = no_call()
        menu = QMenu(self)
        self.forms = {
            form: menu.addAction(tr(title), partial(self._export, form))
            for form, title in EXPORT_FORMS["language"].items()
        }
        self.setMenu(menu)
        checkpoints.activated.connect(lambda: self.offer(self._run))

    def offer(self, run: Run | None) -> None:
        self._run = run
        self.setVisible(bool(run and self._checkpoints.count()))
        self.setEnabled(not self._call.is_active and self._checkpoints.chosen() != BEFORE_TRAINING)
        self.forms["adapter"].setEnabled(self._checkpoints.is_adapter())

    def _export(self, form: ExportForm) -> None:
        run, which = self._run, self._checkpoints.chosen()
        if not (run and has_consent(self, [run])):
            return
        if not (chosen := QFileDialog.getExistingDirectory(self, tr("Export into"))):
            return
        folder = Path(chosen)
        if any(folder.iterdir()):
            folder /= f"{run.id}-{which}-{form}"
        self.setEnabled(False)
        self.said.emit(tr("Exporting to {folder}…", folder=folder), "accent")
        call = self._call = self._service.call(
            "workbench.training.exporting:export_run", run, folder, which, form
        )
        call.done.connect(
            lambda step: self._end(
                tr("Step {step:,} is exported to {folder}", step=step, folder=folder), "success"
            )
        )
        call.failed.connect(lambda error: self._end(error.problems[0].message, "danger"))

    def _end(self, message: str, tone: str) -> None:
        self._service.stop()
        self.offer(self._run)
        self.said.emit(message, tone)
