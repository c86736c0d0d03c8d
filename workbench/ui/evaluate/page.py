"""The Evaluate page: language models on a dataset, or a reward on given responses."""

from PySide6.QtWidgets import QWidget

from workbench.experiment.settings import Document
from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.evaluate.panel import EvaluationPanel
from workbench.ui.rewards.trial import RewardTrial
from workbench.ui.widgets.basic import Segments, page_header
from workbench.ui.widgets.layouts import PAGE_MARGINS, column, stacked


class EvaluatePage(QWidget):
    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self.models, self.trial = EvaluationPanel(runs_model), RewardTrial(runs_model)
        self.tabs = Segments([tr("Models on a dataset"), tr("Try a reward")], tabs=True)
        self._panels = stacked(self.models, self.trial)
        self.tabs.chosen.connect(self._panels.setCurrentIndex)
        scope = tr("For language models. Evaluate an agent in Monitor.")
        header = page_header(tr("Evaluate"), scope, tabs=self.tabs)
        self.setLayout(column(header, (self._panels, 1), spacing=12, margins=PAGE_MARGINS))

    def compare_with_start(self, run: Run) -> None:
        self._open(self.models)
        self.models.compare_with_start(run)

    def open_reward(self, document: Document) -> None:
        self._open(self.trial)
        self.trial.open_reward(document)

    def _open(self, panel: QWidget) -> None:
        self._panels.setCurrentWidget(panel)
        self.tabs.select(self._panels.currentIndex())
