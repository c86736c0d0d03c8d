"""The axes of a plot, and what the mouse and keyboard do on them."""

from collections.abc import Sequence
from math import ceil, floor, log10

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

# isort: split
import pyqtgraph as pg

from workbench.ui import formatting
from workbench.ui.theme import theme


class _Axis(pg.AxisItem):
    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return [formatting.compact(10**value).replace("e-0", "e-") for value in values]
        short = [
            formatting.compact(round(value / spacing) * spacing).replace("e-0", "e-") for value in values
        ]
        return short if len(set(short)) == len(short) else [f"{value:.8g}" for value in values]

    def logTickValues(self, low: float, high: float, size: float, ticks: list) -> list:
        """Whole powers of ten; across less than two of them, 1, 2 and 5; across less than one, even steps."""
        if high - low >= 2:
            return [level for level in ticks if level[0] >= 1][:1] or [
                (1, list(range(ceil(low), ceil(high))))
            ]
        marks = [power + log10(digit) for power in range(floor(low), ceil(high)) for digit in (1, 2, 5)]
        marks = [mark for mark in marks if low <= mark <= high]
        return [(1, marks)] if len(marks) > 1 else ticks[:1]


class Canvas(pg.PlotWidget):
    span_chosen = Signal(object)
    """Carries the lowest and highest step to show, or None for all."""
    pointed = Signal(object)
    """Carries the step under the pointer, or None."""

    def __init__(self) -> None:
        super().__init__(axisItems={side: _Axis(side) for side in ("left", "bottom")}, enableMenu=False)
        self.view = self.getPlotItem().getViewBox()
        self.view.setMouseEnabled(x=True, y=False)
        self.view.disableAutoRange()
        self.view.sigRangeChangedManually.connect(self._report_span)
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(0, 8, 14, 0)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setMinimumSize(120, 60)
        self._crosshair = pg.InfiniteLine()
        self._crosshair.hide()
        self._crosshair.setZValue(10)
        self.view.addItem(self._crosshair, ignoreBounds=True)
        font = QFont(self.font())
        font.setPixelSize(11)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setStyle(
                tickFont=font, tickLength=0, maxTickLevel=0, maxTextLevel=0, tickTextOffset=5, tickAlpha=255
            )
            axis.setTickDensity(1.7 if side == "left" else 1.3)
            axis.setStyle(hideOverlappingLabels=False)
            axis.enableAutoSIPrefix(False)
            axis.setZValue(-1000)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.getAxis("left").setWidth(48)
        self.getAxis("left").setGrid(255)
        self._restyle()
        theme().changed.connect(self._restyle)

    def show_crosshair(self, step: float | None) -> None:
        self._crosshair.setVisible(step is not None)
        if step is not None:
            self._crosshair.setPos(step)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = self.mapToScene(event.position().toPoint())
        inside = self.view.sceneBoundingRect().contains(point)
        self.pointed.emit(self.view.mapSceneToView(point).x() if inside else None)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed.emit(None)

    def focusOutEvent(self, event: QEvent) -> None:
        super().focusOutEvent(event)
        self.pointed.emit(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.span_chosen.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        low, high = self.view.viewRange()[0]
        at = self._crosshair.value() if self._crosshair.isVisible() else (low + high) / 2
        key = Qt.Key(event.key())
        if move := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(key):
            self.pointed.emit(min(high, max(low, at + move * (high - low) / 40)))
        elif zoom := {Qt.Key.Key_Plus: 0.5, Qt.Key.Key_Equal: 0.5, Qt.Key.Key_Minus: 2}.get(key):
            self.span_chosen.emit((at - (at - low) * zoom, at + (high - at) * zoom))
        elif key == Qt.Key.Key_0:
            self.span_chosen.emit(None)
        else:
            event.ignore()

    def _report_span(self) -> None:
        self.span_chosen.emit(tuple(self.view.viewRange()[0]))

    def _restyle(self) -> None:
        colours = theme().colours
        self.setBackground(colours.surface)
        self._crosshair.setPen(pg.mkPen(colours.faint))
        self.getAxis("left").setPen(pg.mkPen(None))
        self.getAxis("left").setTickPen(pg.mkPen(colours.sunken))
        self.getAxis("bottom").setPen(pg.mkPen(colours.outline))
        for side in ("left", "bottom"):
            self.getAxis(side).setTextPen(pg.mkPen(colours.muted))
