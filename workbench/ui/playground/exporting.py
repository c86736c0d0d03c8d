"""The button that exports the chosen checkpoint."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from workbench.evaluation.chat.records import BEFORE_TRAINING
from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.training.export_forms import EXPORT_FORMS, ExportForm
from workbench.ui.exporting import Exporter
from workbench.ui.playground.choosers import CheckpointBox
from workbench.ui.widgets.basic import Button


class ExportButton(Button):
    said = Signal(str, str)
    """A message and its tone."""

    def __init__(self, checkpoints: CheckpointBox) -> None:
        super().__init__(
            tr("Export"),
            icon="export",
            role="quiet",
            tip=tr("Write the model for transformers, Ollama or llama.cpp"),
        )
        self._checkpoints, self._exporter = checkpoints, Exporter(self)
        self._run: Run | None = None
        self._exporter.said.connect(lambda: self.offer(self._run))
        self._exporter.said.connect(self.said)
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
        self.setEnabled(not self._exporter.is_busy and self._checkpoints.chosen() != BEFORE_TRAINING)
        self.forms["adapter"].setEnabled(self._checkpoints.is_adapter())

    def _export(self, form: ExportForm) -> None:
        if self._run:
            self._exporter.export(self._run, self._checkpoints.chosen(), form)
