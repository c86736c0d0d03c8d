"""The Compare page: runs to tick and compare, and sweeps."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.compare.following import BenchmarkBanner
from workbench.ui.compare.runs.panel import RunsPanel
from workbench.ui.compare.view import ComparisonView
from workbench.ui.importing import Importer
from workbench.ui.widgets.basic import Button, EmptyState, Segments, page_header
from workbench.ui.widgets.layouts import PAGE_MARGINS, column, holding, split, stacked
from workbench.ui.widgets.theme import theme

if TYPE_CHECKING:
    from workbench.ui.sweeps.page import SweepsPage

_RUNS, _SWEEPS = range(2)


class ComparePage(QWidget):
    setup_requested = Signal()
    monitor_requested = Signal(str)
    clone_requested = Signal(object)
    """Carries a Draft."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model = runs_model
        self.runs, self.view = RunsPanel(runs_model), ComparisonView(runs_model)
        self.list, self.importer = self.runs.list, Importer(runs_model)
        self.tabs = Segments([tr("Runs"), tr("Sweeps")], tabs=True)
        tip = tr("Open other tools' logs, or run folders that are copied or synced from another machine")
        self._import = Button(tr("Import"), icon="open", tip=tip, menu=self.importer.menu(self))
        tip = tr("Save a report, a table, a figure or the curves")
        self._export = Button(tr("Export"), icon="export", tip=tip, menu=self.view.exporter.menu(self))
        # Ticking a group ticks each of its seeds, and one comparison serves them all.
        self._soon = QTimer(self, singleShot=True)
        self.benchmark = BenchmarkBanner(runs_model, self.show_sweep)
        self._connect()

        advice = tr("Two groups get a verdict. Algorithms on several tasks get a results table.")
        self._comparison = stacked(
            EmptyState(tr("Tick the runs to compare"), advice, icon="compare"), self.view
        )
        self.splitter = split("compare", self.runs, self._comparison, (316, 836))
        to_setup = Button(tr("Pick a preset"), self.setup_requested.emit, role="primary")
        advice = tr("Every run is saved, and is listed here to compare. Other tools' logs can be imported.")
        self._views = stacked(EmptyState(tr("No runs yet"), advice, to_setup, icon="compare"), self.splitter)
        self._runs_tab = holding(column(self.benchmark, (self._views, 1), spacing=10))
        self._parts = stacked(self._runs_tab)
        header = page_header(tr("Compare"), "", self._import, self._export, tabs=self.tabs)
        self.setLayout(
            column(
                header, (self._parts, 1), self.importer, self.runs.banner, spacing=12, margins=PAGE_MARGINS
            )
        )

    @cached_property
    def sweeps(self) -> "SweepsPage":
        from workbench.ui.sweeps.page import SweepsPage

        page = SweepsPage(self._runs_model)
        page.setup_requested.connect(self.setup_requested)
        page.edit_requested.connect(self.clone_requested)
        page.compare_requested.connect(self.show_runs)
        page.monitor_requested.connect(self.monitor_requested)
        self._parts.addWidget(page)
        return page

    def show_sweep(self, id: str) -> None:
        self.sweeps.show_sweep(id)
        self._turn_to(_SWEEPS)

    def follow_benchmark(self, id: str) -> None:
        self.show_runs(())
        self.benchmark.follow(id)

    def show_runs(self, run_ids: Iterable[str], keep_others: bool = False) -> None:
        self.benchmark.hide()
        self._turn_to(_RUNS)
        self.runs.show_groups()
        self.list.tick({*run_ids, *(self.list.ticked() if keep_others else ())})
        self.list.scroll_to_ticked()

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def hideEvent(self, event: QHideEvent) -> None:
        self._runs_model.follow(self, ())

    def _connect(self) -> None:
        self.tabs.chosen.connect(self._turn_to)
        self.importer.imported.connect(self.show_runs)
        self.list.ticks_changed.connect(self._soon.start)
        self._soon.timeout.connect(self._compare)
        self.runs.monitor_requested.connect(self.monitor_requested)
        self.runs.clone_requested.connect(self.clone_requested)
        self.runs.details.resume_actions.started.connect(self._show_beside_parents)
        self.view.coloured.connect(self.list.show_colours)
        self.view.runs_added.connect(self._tick_too)
        self.benchmark.runs_added.connect(self._tick_too)
        self._runs_model.listed.connect(self._list)
        self._runs_model.read.connect(self._compare)
        theme().changed.connect(self._list)
        QShortcut(QKeySequence.StandardKey.Find, self, self.runs.search.setFocus)

    def _turn_to(self, tab: int) -> None:
        self.tabs.select(tab)
        self._parts.setCurrentWidget(self.sweeps if tab == _SWEEPS else self._runs_tab)
        for button in (self._import, self._export):
            button.setEnabled(tab == _RUNS)
        self._list()

    def _list(self) -> None:
        if self._views.isVisible():
            self._views.setCurrentIndex(1 if self._runs_model.groups or self._runs_model.unreadable else 0)
            self.runs.show_groups()
            self._soon.start()

    def _tick_too(self, run_ids: list[str]) -> None:
        self.list.tick({*self.list.ticked(), *run_ids})

    def _show_beside_parents(self, runs: list[Run]) -> None:
        """A fork's curve then branches from the run that it came from."""
        entries = [self._runs_model.entries[run.id] for run in runs if run.id in self._runs_model.entries]
        parents = [entry.record.fork.run for entry in entries if entry.record.fork]
        self.show_runs([*parents, *(run.id for run in runs)], keep_others=True)

    def _compare(self) -> None:
        if self._views.isVisible():
            ticked = self.runs.ticked()
            self._export.setEnabled(bool(ticked))
            self._runs_model.follow(self, [self._runs_model.entries[id].run for id in ticked])
            self._comparison.setCurrentIndex(1 if ticked else 0)
            self.view.show_runs(ticked)
