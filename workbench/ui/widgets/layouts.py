"""Short ways to lay widgets out."""

from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QGridLayout,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

Item = QWidget | QLayout | None | tuple[QWidget | QLayout, int]
"""A widget or layout, one with its stretch factor, or None for a stretching gap."""

Box = TypeVar("Box", bound=QBoxLayout)
Margins = int | tuple[int, int, int, int]
PAGE_MARGINS = (20, 14, 20, 16)


def row(*items: Item, spacing: int = 8, margins: Margins = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 8, margins: Margins = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margins)


def _fill(layout: Box, items: tuple[Item, ...], spacing: int, margins: Margins) -> Box:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def stacked(*views: QWidget) -> QStackedWidget:
    """Shows one view at a time, starting with the first."""
    stack = QStackedWidget()
    for view in views:
        stack.addWidget(view)
    return stack


class Folding(QWidget):
    """Its parts stand side by side where there is room, and otherwise one under the other."""

    def __init__(self, *items: tuple[QWidget, int], spacing: int = 8) -> None:
        super().__init__()
        self._parts = [widget for widget, _ in items]
        self._box = row(*items, spacing=spacing)
        self.setLayout(self._box)

    def minimumSizeHint(self) -> QSize:
        return QSize(max(self._widths(), default=0), super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            widths, ways = self._widths(), QBoxLayout.Direction
            fits = self.width() >= sum(widths) + self._box.spacing() * (len(widths) - 1)
            self._box.setDirection(ways.LeftToRight if fits else ways.TopToBottom)
        return super().event(event)

    def _widths(self) -> list[int]:
        return [part.minimumSizeHint().width() for part in self._parts if not part.isHidden()]


def scrolling(content: QWidget) -> QScrollArea:
    """Scrolls up and down, and fits the content to its own width."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def split(key: str, left: QWidget, right: QWidget, widths: tuple[int, int]) -> QSplitter:
    """Two panes, of which the wider takes any new room, and equal ones share it.

    The window remembers their widths by `key`.
    """
    splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
    splitter.setObjectName(key)
    splitter.addWidget(left)
    splitter.addWidget(right)
    for index, width in enumerate(widths):
        splitter.setStretchFactor(index, int(width == max(widths)))
    splitter.setSizes(widths)
    return splitter


def lattice(spacing: int) -> QGridLayout:
    layout = QGridLayout()
    layout.setSpacing(spacing)
    layout.setContentsMargins(0, 0, 0, 0)
    return layout


def clear(layout: QLayout) -> None:
    """Delete everything in a layout."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
