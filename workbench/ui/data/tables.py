"""Tables of rows and of problems, which draw only what is in view."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from workbench.data.rows import Kind, Prompt
from workbench.system.translation import marked, tr
from workbench.ui.widgets.basic import Card, ElidedLabel, Segments, tooltip
from workbench.ui.widgets.layouts import column, row, stacked
from workbench.ui.widgets.painting import LEFT
from workbench.ui.widgets.theme import theme

Columns = Mapping[str, Callable[[Any], str]]
"""Each heading, and how to get an item's text under it."""

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_TABS = (marked("Usable"), marked("Left out"), marked("Truncated"))


def last_turn(prompt: Prompt) -> str:
    return prompt if isinstance(prompt, str) else prompt[-1].content if prompt else ""


def row_columns(kind: Kind) -> Columns:
    first: Columns = {tr("Row"): lambda row: str(row.number), tr("Prompt"): lambda row: last_turn(row.prompt)}
    others: dict[Kind, Columns] = {
        "text": {tr("Text to learn"): lambda row: row.completion},
        "prompt": {},
        "preference": {tr("Chosen"): lambda row: row.chosen, tr("Rejected"): lambda row: row.rejected},
        "feedback": {
            tr("Answer"): lambda row: row.completion,
            tr("Label"): lambda row: tr("Good") if row.good else tr("Bad"),
        },
        "qa": {tr("Answer"): lambda row: " | ".join(each.rpartition("####")[2] for each in row.answers)},
        "code": {
            tr("Tests"): lambda row: "; ".join(row.tests or (f"{c.input} → {c.output}" for c in row.cases))
        },
    }
    return {**first, **others[kind]}


PROBLEM_COLUMNS: Columns = {
    marked("Row"): lambda problem: str(problem.row),
    marked("Problem"): lambda problem: problem.category.capitalize(),
    marked("Cause"): lambda problem: problem.cause[:1].upper() + problem.cause[1:],
}


class _Items(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.items: list[Any] = []
        self.columns: list[tuple[str, Callable[[Any], str]]] = []

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return " ".join(self.columns[index.column()][1](self.items[index.row()])[:200].split())
        if role == Qt.ItemDataRole.ToolTipRole and index.column():
            return tooltip(self.columns[index.column()][1](self.items[index.row()])[:1000])
        if role == Qt.ItemDataRole.ForegroundRole and index.column() == 0:
            return QColor(theme().colours.muted)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        across = orientation == Qt.Orientation.Horizontal
        return tr(self.columns[section][0]) if role == Qt.ItemDataRole.DisplayRole and across else None


def plain_table(table: QTableView, name: str, row_height: int) -> None:
    """No grid, no row numbers, and one line to a row."""
    table.setAccessibleName(name)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(row_height)
    table.horizontalHeader().setDefaultAlignment(LEFT)
    table.horizontalHeader().setHighlightSections(False)


class ItemTable(QTableView):
    picked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        plain_table(self, name, row_height=28)
        self._model = _Items()
        self.setModel(self._model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.selectionModel().currentRowChanged.connect(self.picked)

    @property
    def items(self) -> Sequence[Any]:
        return self._model.items

    def current(self) -> Any:
        index = self.currentIndex()
        return self.items[index.row()] if index.isValid() else None

    def restart(self, columns: Columns, widths: Sequence[int] = (64,)) -> None:
        """Empty the table. The columns after those with `widths` share what is left."""
        self._model.beginResetModel()
        self._model.items, self._model.columns = [], list(columns.items())
        self._model.endResetModel()
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for index, width in enumerate(widths):
            header.setSectionResizeMode(index, QHeaderView.ResizeMode.Interactive)
            header.resizeSection(index, width)
        if tr("Label") in columns:  # One short word leaves the room to the texts.
            header.setSectionResizeMode(last := len(columns) - 1, QHeaderView.ResizeMode.Interactive)
            header.resizeSection(last, widths[0])

    def extend(self, items: Sequence[Any]) -> None:
        if items:
            count = len(self.items)
            self._model.beginInsertRows(_ROOT, count, count + len(items) - 1)
            self._model.items += items
            self._model.endInsertRows()
            if not count:
                self.selectRow(0)


class RowBrowser(Card):
    """The usable rows, those left out and those that truncation cuts, one table at a time."""

    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.usable, self.left_out, self.cut = self._tables = [
            ItemTable(tr("{tab} rows", tab=tr(tab))) for tab in _TABS
        ]
        self.tabs, self._stack = Segments([tr(tab) for tab in _TABS]), stacked(*self._tables)
        self._extent = ElidedLabel(role="caption")
        self._totals: Sequence[int] = ()
        for table in self._tables:
            table.picked.connect(self.picked)
        self.tabs.chosen.connect(self.show_tab)
        header = row(self.tabs, None, self._extent, margins=(4, 4, 8, 0))
        self.setLayout(column(header, (self._stack, 1), spacing=4, margins=6))

    def current(self) -> Any:
        return self._tables[self.tabs.current()].current()

    def show_tab(self, index: int) -> None:
        self.tabs.select(index)
        self._stack.setCurrentIndex(index)
        self.show_totals(self._totals)
        self.picked.emit()

    def show_totals(self, totals: Sequence[int]) -> None:
        """One for each tab, as far as they are known."""
        self._totals, index = totals, self.tabs.current()
        for place, button in enumerate(self.tabs.buttons):
            button.setText(tr(_TABS[place]) + (f"  {totals[place]:,}" if totals[place:] else ""))
        shown = len(self._tables[index].items)
        self._extent.setText(
            tr("The first {shown:,}", shown=shown) if totals[index:] and shown < totals[index] else ""
        )
