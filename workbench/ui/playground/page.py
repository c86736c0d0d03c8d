"""The Playground page: two checkpoints side by side, a blind test of them, or a reward model's report."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.ui.background.calls import Service
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.playground.blind.panel import BlindPanel
from workbench.ui.playground.choosers import trained_runs
from workbench.ui.playground.report import ReportPanel
from workbench.ui.playground.side_by_side import SideBySide
from workbench.ui.widgets.basic import Segments, label
from workbench.ui.widgets.layouts import PAGE_MARGINS, column, row, stacked

_UNLOAD_AFTER_MS = 30_000


class PlaygroundPage(QWidget):
    started = Signal(object)
    """Carries the Job that trains on a blind test's choices."""
    edit_requested = Signal(object)
    """Carries a Draft of that job, for Set up."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model, self._service = runs_model, Service(self)
        self._has_opened = False
        self.side_by_side = SideBySide(runs_model, self._service)
        self.report = ReportPanel(runs_model, self._service)
        self.blind = BlindPanel(runs_model, self._service)
        self.blind.started.connect(self.started)
        self.blind.edit_requested.connect(self.edit_requested)
        self.tabs = Segments([tr("Side by side"), tr("Blind A/B"), tr("Reward model")])
        self._panels = stacked(self.side_by_side, self.blind, self.report)
        self.tabs.chosen.connect(self._panels.setCurrentIndex)
        self._away = QTimer(self, interval=_UNLOAD_AFTER_MS)
        self._away.timeout.connect(self._unload)
        header = row(label(tr("Playground"), "title"), self.tabs, None, spacing=20)
        self.setLayout(column(header, (self._panels, 1), spacing=12, margins=PAGE_MARGINS))

    def open_run(self, run: Run) -> None:
        self._has_opened = True
        entry = self._runs_model.entries.get(run.id)
        is_reward_model = (entry.record if entry else run.record()).capabilities.trains_reward_model
        panel = self.report if is_reward_model else self.side_by_side
        panel.open_run(run)
        if not is_reward_model:
            self.blind.open_run(run)
        self._panels.setCurrentWidget(panel)
        self.tabs.select(self._panels.currentIndex())

    def showEvent(self, event: QShowEvent) -> None:
        self._away.stop()
        untouched = not self._has_opened and self.side_by_side.is_blank
        runs = trained_runs(self._runs_model, lambda algorithm: not algorithm.trains_reward_model)
        if untouched and runs:
            self._has_opened = True
            self.side_by_side.open_run(runs[0].run)
            self.blind.open_run(runs[0].run)

    def hideEvent(self, event: QHideEvent) -> None:
        self._away.start()

    def _unload(self) -> None:
        """Give the models' memory back to training while nobody is looking."""
        if not (self.side_by_side.is_busy or self.blind.is_busy or self.report.is_busy):
            self._away.stop()
            self._service.stop()
