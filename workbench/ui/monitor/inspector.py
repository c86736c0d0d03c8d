"""The panel beside the plots: one run's behaviour at a chosen step, its settings and its log."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workbench.runs.behaviour.batch_log import batches_file
from workbench.runs.following import Contents
from workbench.runs.store import Entry
from workbench.system.translation import marked, tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.behaviour.other_run import OtherRunBox
from workbench.ui.behaviour.player import Player
from workbench.ui.behaviour.samples import SampleView
from workbench.ui.behaviour.tokens import TokenInspector
from workbench.ui.behaviour.value_map import ValueMap
from workbench.ui.monitor.settings import SettingsList
from workbench.ui.widgets.basic import Button, Card, Segments, named
from workbench.ui.widgets.layouts import column, row, stacked
from workbench.ui.widgets.painting import fixed_font, sized


class Inspector(Card):
    step_shown = Signal(object)
    """Carries the step whose behaviour is on show, or None while that is the latest."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self.beside = OtherRunBox(runs_model)
        self.beside.changed.connect(self._show_samples)
        self.player, self.map = Player(), ValueMap()
        self.samples, self.tokens = SampleView(self.beside), TokenInspector()
        self.log = named(QPlainTextEdit(readOnly=True), tr("Log"))
        self.log.setProperty("role", "bare")
        self.log.setFont(sized(fixed_font(), 11))
        self._logged = ""
        self.settings = SettingsList()
        self._views: dict[str, QWidget] = {
            marked("Values"): self.map,
            marked("Agent"): self.player,
            marked("Samples"): self.samples,
            marked("Tokens"): self.tokens,
            marked("Settings"): self.settings,
            marked("Log"): self.log,
        }
        self._offered: list[str] = []
        self._shown: tuple[Entry, Contents] | None = None
        self._stack = stacked(*self._views.values())
        self.tabs = Segments([tr(name) for name in self._views], tabs=True)
        self.tabs.chosen.connect(self._switch)
        for button in self.tabs.buttons:  # Together they would widen the panel for good.
            button.hide()
        self.latest = Button(
            tr("Latest"), lambda: self._go_to(None), role="quiet", tip=tr("Follow the newest step again")
        )
        self.latest.hide()
        self.player.step_shown.connect(self._mark)
        self.samples.steps.moved.connect(lambda: self._go_to(self.samples.steps.wanted))
        self.tokens.steps.moved.connect(lambda: self._go_to(self.tokens.steps.wanted))
        self.tokens.drawn.connect(self._mark)
        self.setLayout(
            column(row((self.tabs, 1), self.latest), (self._stack, 1), spacing=10, margins=(12, 4, 12, 10))
        )

    def show_run(self, entry: Entry, contents: Contents) -> None:
        before, self._shown = self._shown and self._shown[0], (entry, contents)
        if entry.record.imported_from:
            offered = ["Log"]
        elif entry.record.kind == "control":
            offered = [*(["Values"] if contents.grid else []), "Agent", "Settings", "Log"]
        elif entry.record.kind == "language":
            offered = ["Samples", "Tokens", "Settings", "Log"]
        else:
            offered = ["Settings", "Log"]
        if offered != self._offered:
            current = list(self._views)[self._stack.currentIndex()]
            stays = current in ("Settings", "Log") and current in self._offered[1:] and current in offered
            self._offered = offered
            for name, button in zip(self._views, self.tabs.buttons, strict=True):
                button.setVisible(name in offered)
            if not stays:
                self.open(offered[0])
        self._refresh()
        # The seeds of a group are compared at one step.
        if before and before.run != entry.run and before.record.group != entry.record.group:
            self._go_to(None)

    def show_step(self, step: float, metric: str = "") -> None:
        """Show the behaviour behind a point of a curve."""
        if self._shown is None:
            return
        if "Agent" in self._offered:
            self.open("Agent")
        elif "Tokens" in self._offered:
            self.tokens.colour_for(metric)
            is_recorded = batches_file(self._shown[0].run).exists()
            self.open("Tokens" if is_recorded and not metric.startswith("eval/") else "Samples")
        self._go_to(step)

    def open(self, name: str) -> None:
        self.tabs.select(list(self._views).index(name))
        self._switch(self.tabs.current())

    def _go_to(self, step: float | None) -> None:
        for view in (self.samples, self.tokens, self.player):
            view.show_step(step)
        self._mark()

    def _mark(self) -> None:
        view = self._stack.currentWidget()
        step = view.chosen_step if isinstance(view, Player) else None
        if isinstance(view, SampleView | TokenInspector) and view.steps.wanted is not None:
            step = view.steps.step
        self.latest.setVisible(step is not None)
        self.step_shown.emit(step)

    def _switch(self, index: int) -> None:
        self._stack.setCurrentIndex(index)
        self._refresh()
        self._mark()

    def _refresh(self) -> None:
        if self._shown is None:
            return
        entry, contents = self._shown
        self.player.show_runs([(entry.run, "", contents)] if "Agent" in self._offered else [])
        self.map.show_grid(contents.grid)
        if "Tokens" in self._offered:
            self.beside.offer(entry)
            self._show_samples()
            self.tokens.show_run(entry)
        if self._stack.currentWidget() is self.settings:
            self.settings.show_document(contents.document)
        if self.log.isVisible() and contents.log != self._logged:
            bar = self.log.verticalScrollBar()
            position = None if bar.value() == bar.maximum() else bar.value()
            self._logged = contents.log
            self.log.setPlainText(contents.log)
            bar.setValue(bar.maximum() if position is None else position)

    def _show_samples(self) -> None:
        if self._shown:
            self.samples.show_runs([(tr("This run"), self._shown[1].samples), *self.beside.chosen()])
