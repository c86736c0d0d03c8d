"""The trials as a table to sort and select from."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from workbench.experiment.search.axes import value_text
from workbench.jobs.sweeps.folder import SweepLog
from workbench.jobs.sweeps.results import Outcome, bests_of
from workbench.runs.metrics.catalogue import label_of
from workbench.system.translation import tr
from workbench.ui.sweeps.wording import score_range, trial_status
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import tooltip
from workbench.ui.widgets.theme import theme


class _Row(QTreeWidgetItem):
    outcome: Outcome
    shown: object = None
    order: Sequence[Any] = ()

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        tree = self.treeWidget()
        column = tree.sortColumn() if tree else 0
        return isinstance(other, _Row) and bool(self.order[column] < other.order[column])

    def show_trial(self, log: SweepLog, outcome: Outcome, rank: int, is_best: bool) -> None:
        self.outcome, colours = outcome, theme().colours
        if self.shown == (shown := (outcome, rank, is_best, colours)):
            return
        self.shown = shown
        values = [outcome.values.get(dimension.key, "–") for dimension in log.dimensions]
        status = " ".join([trial_status(outcome), *(["·", tr(outcome.error)] if outcome.error else [])])
        # The best trial has the highest score's place, whichever way the metric runs.
        self.order = [
            outcome.number,
            *(
                (0, value, "") if isinstance(value, int | float) else (1, 0, value_text(value))
                for value in values
            ),
            -rank if log.higher_is_better else rank,
            min(outcome.scores, default=0),
            outcome.seconds,
            outcome.status,
        ]
        settings = [each.text(value) for each, value in zip(log.dimensions, values, strict=True)]
        texts = [str(outcome.number), *settings, formatting.number(outcome.score)]
        texts += [score_range(outcome), formatting.duration(outcome.seconds), " ".join(status.split())]
        font = self.font(0)
        font.setWeight(QFont.Weight.DemiBold if is_best else QFont.Weight.Normal)
        for column, text in enumerate(texts):
            self.setText(column, text)
            self.setToolTip(column, tooltip(text) if len(text) > 16 else "")
            self.setFont(column, font)
            self.setForeground(column, QColor(colours.text if outcome.counts else colours.muted))
        tones = {"running": colours.accent_text, "failed": colours.danger, "interrupted": colours.danger}
        self.setForeground(len(texts) - 1, QColor(tones.get(outcome.status, colours.muted)))


class TrialTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Trials"))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self._rows: dict[int, _Row] = {}

    def begin(self, log: SweepLog) -> None:
        self._rows = {}
        self.setSortingEnabled(False)
        self.clear()
        titles = [tr("Trial"), *(tr(each.label) for each in log.dimensions), label_of(log.metric)]
        seeds = tr("Worst to best seed") if log.higher_is_better else tr("Best to worst seed")
        titles += [seeds, tr("Time"), tr("Status")]
        self.setColumnCount(len(titles))
        self.setHeaderLabels(titles)
        for column, title in enumerate(titles):
            self.setColumnWidth(
                column, max(100 if column else 64, self.fontMetrics().horizontalAdvance(title) + 36)
            )
            self.setColumnHidden(column, column == len(titles) - 3 and len(log.seeds) < 2)
        order = Qt.SortOrder.DescendingOrder if log.higher_is_better else Qt.SortOrder.AscendingOrder
        self.header().setSortIndicator(len(log.dimensions) + 1, order)

    def show_trials(self, log: SweepLog, outcomes: Sequence[Outcome]) -> None:
        self.setSortingEnabled(False)
        bests = {best.number for best in bests_of(outcomes)}
        for rank, outcome in enumerate(outcomes):
            if outcome.number not in self._rows:
                self._rows[outcome.number] = _Row()
                self.addTopLevelItem(self._rows[outcome.number])
            self._rows[outcome.number].show_trial(log, outcome, rank, outcome.number in bests)
        self.setSortingEnabled(True)

    def chosen(self) -> list[Outcome]:
        return [row.outcome for row in self.selectedItems() if isinstance(row, _Row)]

    def choose(self, number: int) -> None:
        self.setCurrentItem(self._rows[number])
