"""A sweep's three views, which share one selection."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.analysis.comparison.tasks import changes_the_task
from workbench.jobs.sweeps.folder import SweepLog
from workbench.jobs.sweeps.results import Outcome
from workbench.system.translation import tr
from workbench.ui.sweeps.heat_map import HeatMapChart
from workbench.ui.sweeps.parallel import ParallelChart
from workbench.ui.sweeps.table import TrialTable
from workbench.ui.widgets.basic import Button, ComboBox, ElidedLabel, card, label
from workbench.ui.widgets.layouts import column, row, split

_COMPARED_BY_DEFAULT = 3
_MARGINS = (14, 10, 14, 10)


class Results(QWidget):
    use_requested = Signal(object)
    """Carries an Outcome."""
    compare_requested = Signal(list)
    monitor_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._outcomes: Sequence[Outcome] = ()
        self.heat_map, self.parallel, self.table = HeatMapChart(), ParallelChart(), TrialTable()
        self.across, self.down = ComboBox(tr("X axis")), ComboBox(tr("Y axis"))
        for box in (self.across, self.down):
            box.activated.connect(self._choose_axes)
        for chart in (self.heat_map, self.parallel):
            chart.picked.connect(self.table.choose)
        self.table.itemSelectionChanged.connect(self._show_selection)
        self.table.itemActivated.connect(self._watch)
        self._against, self._cells = label(tr("against"), "muted"), ElidedLabel(role="caption")
        self._selected = ElidedLabel(role="caption")
        self._use = Button(tr("Use these settings"), self._use_chosen, icon="setup", role="quiet")
        self._monitor = Button(tr("Watch"), self._watch, icon="monitor", role="quiet")
        self._compare = Button(tr("Compare"), self._compare_chosen, icon="compare", role="quiet")
        axes = row(label(tr("Heat map"), "heading"), (self.down, 1), self._against, (self.across, 1))
        advice = ElidedLabel(
            tr("Drag along an axis to filter the trials. Click the axis to clear it."), "caption"
        )
        heat_map = card(column(axes, (self.heat_map, 1), self._cells, margins=_MARGINS))
        title = label(tr("Parallel coordinates"), "heading")
        parallel = card(column(title, (self.parallel, 1), advice, margins=_MARGINS))
        charts = split("sweep-charts", heat_map, parallel, (500, 500))
        actions = row(
            label(tr("Trials"), "heading"), (self._selected, 1), self._monitor, self._compare, self._use
        )
        trials = card(column(actions, self.table, spacing=2, margins=_MARGINS))
        views = split("sweep-views", charts, trials, (300, 300))
        views.setOrientation(Qt.Orientation.Vertical)
        views.setSizes((300, 290))
        self.setLayout(column(views))

    def begin(self, log: SweepLog) -> None:
        self.table.begin(log)
        self.parallel.brushes.clear()
        count = len(log.dimensions)
        for box, first in ((self.across, 0), (self.down, 1)):
            box.clear()
            box.addItems([tr(dimension.label) for dimension in log.dimensions])
            box.setCurrentIndex(first if first < count else -1)
        for widget in (self.down, self._against, self.across):
            widget.setVisible(count > 1 or widget is self.across)
        shares_cells = count > 2 or not all(dimension.values for dimension in log.dimensions)
        if any(changes_the_task(dimension.key, log.metric) for dimension in log.dimensions):
            self._cells.setText(tr("Stronger colour is better, among the trials on the same task."))
        elif shares_cells:
            self._cells.setText(
                tr("Each cell shows the best trial that falls in it. Stronger colour is better.")
            )
        else:
            self._cells.setText(tr("Stronger colour is better."))
        self._choose_axes()

    def show_trials(self, log: SweepLog, outcomes: Sequence[Outcome]) -> None:
        self._outcomes = outcomes
        for view in (self.heat_map, self.parallel, self.table):
            view.show_trials(log, outcomes)
        self._show_selection()

    def _choose_axes(self) -> None:
        self.heat_map.choose(self.across.currentIndex(), self.down.currentIndex())

    def _show_selection(self) -> None:
        chosen = self.table.chosen()
        for chart in (self.heat_map, self.parallel):
            chart.select([outcome.number for outcome in chosen])
        self._use.setEnabled(len(chosen) == 1)
        self._monitor.setEnabled(len(chosen) == 1 and chosen[0].status != "deleted")
        self._compare.setEnabled(bool(self._outcomes))
        self._selected.setText("" if chosen else tr("With none selected, Compare takes the best three."))

    def _use_chosen(self) -> None:
        self.use_requested.emit(self.table.chosen()[0])

    def _watch(self) -> None:
        if self._monitor.isEnabled():
            self.monitor_requested.emit(self.table.chosen()[0].runs[0])

    def _compare_chosen(self) -> None:
        trials = self.table.chosen() or self._outcomes[:_COMPARED_BY_DEFAULT]
        self.compare_requested.emit([id for trial in trials for id in trial.runs])
