"""The Playground page: chat and blind tests for a model, a reward model's report, and games to play."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.ui.background.calls import Service
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.playground.arcade.panel import ArcadePanel
from workbench.ui.playground.blind.panel import BlindPanel
from workbench.ui.playground.choosers import trained_runs
from workbench.ui.playground.game.panel import GamePanel, game_runs
from workbench.ui.playground.report import ReportPanel
from workbench.ui.playground.side_by_side import SideBySide
from workbench.ui.widgets.basic import Segments, page_header
from workbench.ui.widgets.layouts import PAGE_MARGINS, column, stacked

_UNLOAD_AFTER_MS = 30_000


class PlaygroundPage(QWidget):
    started = Signal(object)
    """Carries the Job that trains on a blind test's choices."""
    edit_requested = Signal(object)
    """Carries a Draft of that job, or of cloning the user's play, for Set up."""
    setup_requested = Signal()

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model, self._service = runs_model, Service(self)
        self._has_opened = self._has_turned = False
        self.side_by_side = SideBySide(runs_model, self._service)
        self.report = ReportPanel(runs_model, self._service)
        self.blind = BlindPanel(runs_model, self._service)
        self.blind.started.connect(self.started)
        self.blind.edit_requested.connect(self.edit_requested)
        self.report.setup_requested.connect(self.setup_requested)
        self._panels = stacked(self.side_by_side, self.blind, self.report)
        self._views: dict[str, Callable[[], QWidget]] = {
            tr("Side by side"): lambda: self.side_by_side,
            tr("Blind A/B"): lambda: self.blind,
            tr("Reward model"): lambda: self.report,
            tr("Board game"): lambda: self.game,
            tr("Arcade"): lambda: self.arcade,
        }
        self.tabs = Segments(list(self._views), tabs=True)
        self.tabs.chosen.connect(lambda index: self._turn_to(list(self._views)[index]))
        self._away = QTimer(self, interval=_UNLOAD_AFTER_MS)
        self._away.timeout.connect(self._unload)
        header = page_header(tr("Playground"), tr("Talk to a model, or play a game"), tabs=self.tabs)
        self.setLayout(column(header, (self._panels, 1), spacing=12, margins=PAGE_MARGINS))

    @cached_property
    def game(self) -> GamePanel:
        panel = GamePanel(self._runs_model)
        panel.setup_requested.connect(self.setup_requested)
        return panel

    @cached_property
    def arcade(self) -> ArcadePanel:
        panel = ArcadePanel(self._runs_model.store)
        panel.edit_requested.connect(self.edit_requested)
        return panel

    def open_run(self, run: Run) -> None:
        entry = self._runs_model.entries.get(run.id)
        record = entry.record if entry else run.record()
        if record.kind == "game":
            self.game.open_run(run)
            self._turn_to(tr("Board game"))
            return
        self._has_opened = True
        if record.capabilities.trains_reward_model:
            self.report.open_run(run)
            self._turn_to(tr("Reward model"))
        else:
            self.side_by_side.open_run(run)
            self.blind.open_run(run)
            self._turn_to(tr("Side by side"))

    def open_blind_test(self, run: Run) -> None:
        self.open_run(run)
        self._turn_to(tr("Blind A/B"))

    def showEvent(self, event: QShowEvent) -> None:
        self._away.stop()
        untouched = not self._has_opened and self.side_by_side.is_blank
        runs = trained_runs(self._runs_model, lambda algorithm: not algorithm.trains_reward_model)
        if untouched and runs:
            self._has_opened = True
            self.side_by_side.open_run(runs[0].run)
            self.blind.open_run(runs[0].run)
        elif untouched and not self._has_turned and game_runs(self._runs_model):
            self._turn_to(tr("Board game"))

    def hideEvent(self, event: QHideEvent) -> None:
        self._away.start()

    def _turn_to(self, title: str) -> None:
        """A view is built when it is first shown."""
        self._has_turned, view = True, self._views[title]()
        if self._panels.indexOf(view) < 0:
            self._panels.addWidget(view)
        self._panels.setCurrentWidget(view)
        self.tabs.select(list(self._views).index(title))

    def _unload(self) -> None:
        """Give the models' memory back to training while nobody is looking."""
        if not (self.side_by_side.is_busy or self.blind.is_busy or self.report.is_busy):
            self._away.stop()
            self._service.stop()
