"""The table of runs to sort, filter and tick, with seeds folded under their group."""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from workbench.runs.groups import Group
from workbench.system.translation import tr
from workbench.ui.compare.rows import COLUMNS, NAME, SIZE, STARTED, Row, Shared


class _Names(QStyledItemDelegate):
    """A long name loses its middle, except a trial's, which begins with the values that set it apart."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        if " · " in option.text:
            option.textElideMode = Qt.TextElideMode.ElideRight


class RunList(QTreeWidget):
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
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setItemDelegateForColumn(NAME, _Names(self))
        self.setHorizontalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        header = self.header()
        for column, width in enumerate(COLUMNS.values()):
            self.setColumnWidth(column, width)
        # Qt's own sorting would sort again at each change to a live run.
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(STARTED, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(lambda: self._sort(self.rows.values(), always=True))
        self.itemExpanded.connect(self._show_seeds)
        self.itemActivated.connect(lambda row: self.opened.emit(row.group.entries[0].run.id))

    def current_row(self) -> Row | None:
        row = self.currentItem()
        return row if isinstance(row, Row) else None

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

    def set_filter(self, text: str) -> None:
        self._filter = text.casefold().split()
        self._apply_filter(self.rows.values())

    def _apply_filter(self, rows: Iterable[Row]) -> None:
        self.scheduleDelayedItemsLayout()
        for row in rows:
            if (is_hidden := not all(word in row.texts.words for word in self._filter)) != row.isHidden():
                row.setHidden(is_hidden)
        if (current := self.currentItem()) and (current.parent() or current).isHidden():
            self.setCurrentIndex(QModelIndex())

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
