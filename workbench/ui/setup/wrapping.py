"""Widgets that start a new line when the room runs out."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.ui.widgets.layouts import column, lattice, row

WHOLE_ROW = 99


class Columns(QWidget):
    """Cells in as many equal columns as fit."""

    def __init__(self, least_width: int, gaps: tuple[int, int], equal_heights: bool = False) -> None:
        super().__init__()
        self._least_width, self._equal_heights = least_width, equal_heights
        self._cells: dict[QWidget, int] = {}
        self._count = 0
        self._grid = lattice(gaps[1])
        self._grid.setHorizontalSpacing(gaps[0])
        self.setLayout(self._grid)

    def show_cells(self, cells: dict[QWidget, int]) -> None:
        """Each with the columns that it spans. The earlier ones that are not among them are hidden."""
        if list(cells.items()) != list(self._cells.items()):
            for cell in self._cells.keys() - cells.keys():
                self._grid.removeWidget(cell)
                cell.hide()
            self._cells = cells
            self._arrange()
            for cell in cells:
                cell.show()

    def minimumSizeHint(self) -> QSize:
        return QSize(120, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._count != self._fitting():
            self._arrange()

    def _fitting(self) -> int:
        gap = self._grid.horizontalSpacing()
        return max(1, (self.width() + gap) // (self._least_width + gap))

    def _arrange(self) -> None:
        count, line, place = self._fitting(), 0, 0
        for index in range(max(count, self._count)):
            self._grid.setColumnStretch(index, int(index < count))
        self._count = count
        alignment = Qt.AlignmentFlag(0) if self._equal_heights else Qt.AlignmentFlag.AlignTop
        for cell, wanted in self._cells.items():
            span = min(wanted, count)
            if place + span > count:
                line, place = line + 1, 0
            self._grid.removeWidget(cell)
            self._grid.addWidget(cell, line, place, 1, span, alignment)
            place += span


class Lines(QWidget):
    """Widgets of their own widths, set like the words of a paragraph."""

    def __init__(self, widgets: Sequence[QWidget], gap: int) -> None:
        super().__init__()
        self._widgets, self._gap = widgets, gap
        self._lines: list[list[QWidget]] = []
        self._layout = column(spacing=gap)
        self.setLayout(self._layout)
        for widget in widgets:
            widget.setParent(self)
        self.arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(120, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        """Call it when the widgets' widths have changed."""
        lines: list[list[QWidget]] = []
        left = 0
        for widget in self._widgets:
            width = widget.sizeHint().width()
            if width > left or not lines:
                lines.append([])
                left = self.width()
            lines[-1].append(widget)
            left -= width + self._gap
        if lines != self._lines:
            self._lines = lines
            while (item := self._layout.takeAt(0)) and (line := item.layout()):
                while line.takeAt(0):
                    pass
                line.deleteLater()
            for widgets in lines:
                self._layout.addLayout(row(*widgets, None, spacing=self._gap))
