"""The table of runs to sort, filter and tick, with seeds folded under their group."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.runs.groups import Group
from workbench.system.translation import tr
from workbench.ui.compare.copying import copy_rows
from workbench.ui.compare.runs.painter import NamePainter
from workbench.ui.compare.runs.rows import COLUMNS, NAME, SCORE, SIZE, STARTED, Row, Shared
from workbench.ui.widgets.painting import RIGHT


class RunList(QTreeWidget):
    """It shows as many columns as fit, so a wider list shows more."""

    ticks_changed = Signal()
    opened = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, Row] = {}
        self._shared = Shared(self._announce_ticks)
        self._filter: list[str] = []
        self.setAccessibleName(tr("Runs"))
        self.setHeaderLabels([tr(heading) for heading in COLUMNS])
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setExpandsOnDoubleClick(False)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setItemDelegateForColumn(NAME, NamePainter(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.headerItem().setTextAlignment(SCORE, RIGHT)
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column, width in enumerate(COLUMNS.values()):
            self.setColumnWidth(column, width)
        # Qt's own sorting would sort again at each change to a live run.
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(STARTED, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(lambda: self._sort(self.rows.values(), always=True))
        self.itemExpanded.connect(self._show_seeds)
        self.itemActivated.connect(lambda row: self.opened.emit(row.group.entries[0].run.id))

    def selected_rows(self) -> list[Row]:
        """In no order. A seed whose group is selected too is left out, as is a row that the filter hides."""
        rows = [row for row in self.selectedItems() if isinstance(row, Row) and not row.isHidden()]
        return [
            row for row in rows if not ((group := row.parent()) and (group.isSelected() or group.isHidden()))
        ]

    def selected_group(self) -> Group | None:
        """All the selected runs as one."""
        rows = self.selected_rows()
        entries = tuple(entry for row in rows for entry in row.group.entries)
        return Group(rows[0].group.id, entries) if rows else None

    def selected_ids(self) -> list[str]:
        return [id for row in self.selected_rows() for id in row.texts.ids]

    def toggle_selected(self) -> None:
        ticked, ids = self.ticked(), set(self.selected_ids())
        self.tick(ticked - ids if ids <= ticked else ticked | ids)

    def copy_selected(self) -> None:
        is_descending = self.header().sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if rows := sorted(self.selected_rows(), reverse=is_descending):
            copy_rows([[*map(tr, COLUMNS), tr("Ids")], *(row.cells() for row in rows)])

    def sort_by(self, column: int) -> None:
        is_falling = column in (SCORE, STARTED, SIZE)
        self.header().setSortIndicator(column, Qt.SortOrder(int(is_falling)))

    def scroll_to_ticked(self) -> None:
        ticked = self._shared.ticked
        if rows := [row for row in self.rows.values() if not ticked.isdisjoint(row.texts.ids)]:
            self.scrollToItem(min(rows, key=self.indexOfTopLevelItem))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_selected()
        elif event.key() == Qt.Key.Key_Space and not event.modifiers() and self.selectedItems():
            self.toggle_selected()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().width()
        for column, width in enumerate(COLUMNS.values()):
            room -= width
            self.setColumnHidden(column, room < 0 and column > SCORE)
        super().resizeEvent(event)

    def ticked(self) -> set[str]:
        return set(self._shared.ticked)

    def tick(self, run_ids: Iterable[str]) -> None:
        """Tick these runs and no others."""
        self._shared.ticked = set(run_ids)
        self._announce_ticks()

    def passing_filter(self) -> list[str]:
        return [id for row in self.rows.values() if not row.isHidden() for id in row.texts.ids]

    def show_groups(self, groups: Sequence[Group]) -> None:
        for id in self.rows.keys() - {group.id for group in groups}:
            self.takeTopLevelItem(self.indexOfTopLevelItem(self.rows.pop(id)))
        added, changed = [], []
        for group in groups:
            if (row := self.rows.get(group.id)) is None:
                added.append(self.rows.setdefault(group.id, Row(group, self._shared)))
            elif row.group != group:
                row.show_group(group)
                changed.append(row)
        for row in (*(row for row in added if row.group.entries[1:]), *changed):
            self._show_seeds(row)
        self.addTopLevelItems(added)
        self._sort([*added, *changed])
        if self._filter:
            self._apply_filter([*added, *changed])
        self.viewport().update()

    def show_sizes(self, sizes: Mapping[str, int]) -> None:
        self._shared.sizes = sizes
        if self.header().sortIndicatorSection() == SIZE:
            self._sort(self.rows.values())
        self.viewport().update()

    def show_labels(self, labels: Mapping[str, str]) -> None:
        self._shared.labels = labels
        endings = Counter(labels.get(id, "").removeprefix(row.group.name) for id, row in self.rows.items())
        self._shared.repeated = {ending for ending, count in endings.items() if count > 1}
        if self.header().sortIndicatorSection() == NAME:
            self._sort(self.rows.values())
        if self._filter:
            self._apply_filter(self.rows.values())
        self.viewport().update()

    def show_colours(self, colours: Mapping[str, int]) -> None:
        if colours != self._shared.colours:
            self._shared.colours = colours
            self.viewport().update()

    def set_filter(self, text: str) -> None:
        self._filter = text.casefold().split()
        self._apply_filter(self.rows.values())

    def _apply_filter(self, rows: Iterable[Row]) -> None:
        self.scheduleDelayedItemsLayout()
        for row in rows:
            if (is_hidden := not row.matches(self._filter)) != row.isHidden():
                row.setHidden(is_hidden)
        self.itemSelectionChanged.emit()

    def _sort(self, rows: Iterable[Row], always: bool = False) -> None:
        column, is_needed = self.header().sortIndicatorSection(), always
        for row in rows:
            for each in (row, *_seeds_of(row)) if row.group.entries[1:] else (row,):
                before, each.order = each.order, each.order_by(column)
                is_needed |= before != each.order
        if is_needed:
            self.model().sort(column, self.header().sortIndicatorOrder())

    def _show_seeds(self, row: Row) -> None:
        """Their rows are made when the group is first unfolded."""
        entries = {entry.run.id: entry for entry in row.group.entries} if row.group.entries[1:] else {}
        policy = QTreeWidgetItem.ChildIndicatorPolicy
        row.setChildIndicatorPolicy(policy.ShowIndicator if entries else policy.DontShowIndicator)
        for seed in _seeds_of(row):
            if entry := entries.pop(seed.group.id, None):
                seed.show_group(Group(seed.group.id, (entry,)))
            else:
                row.removeChild(seed)
        if row.isExpanded() and entries:
            row.addChildren([Row(Group(id, (entry,)), self._shared, True) for id, entry in entries.items()])
            self._sort([row])

    def _announce_ticks(self) -> None:
        self.viewport().update()
        self.ticks_changed.emit()


def _seeds_of(row: Row) -> list[Row]:
    return [child for child in map(row.child, range(row.childCount())) if isinstance(child, Row)]
