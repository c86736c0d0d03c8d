"""The axes of a plot, and what the mouse and keyboard do on them."""

from collections.abc import Sequence
from math import ceil, floor, log10

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from workbench.ui.widgets.painting import sized

# isort: split
import pyqtgraph as pg

from workbench.analysis.curves.shapes import SECONDS
from workbench.system.translation import tr
from workbench.ui.widgets import formatting
from workbench.ui.widgets.theme import theme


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


class _TimeAxis(pg.AxisItem):
    _SPACINGS = (10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        least = 60 * (high - low) / max(1, size)
        if not 5 < least <= self._SPACINGS[-1]:
            return list(super().tickSpacing(low, high, size))
        return [(next(spacing for spacing in self._SPACINGS if spacing >= least), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if spacing >= 1800:
            return [tr("{hours} h", hours=f"{value / 3600:g}") for value in values]
        if spacing >= 60:
            return [tr("{minutes} min", minutes=f"{value / 60:g}") for value in values]
        return [tr("{seconds} s", seconds=f"{round(value, 6):g}") for value in values]


class Canvas(pg.PlotWidget):
    span_chosen = Signal(object)
    """Carries the lowest and highest x to show, or None for all."""
    pointed = Signal(object)
    """Carries the x under the pointer, or None."""
    picked = Signal(float)
    """Carries the x of a click that was no drag, or of the crosshair at Enter."""

    def __init__(self, against: str = "") -> None:
        bottom = _TimeAxis("bottom") if against == SECONDS else _Axis("bottom")
        super().__init__(axisItems={"left": _Axis("left"), "bottom": bottom}, enableMenu=False)
        self._pressed_at = QPointF()
        self.view = self.getPlotItem().getViewBox()
        self.view.setMouseEnabled(x=True, y=False)
        self.view.disableAutoRange()
        self.view.sigRangeChangedManually.connect(self._report_span)
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(0, 6, 14, 0)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setMinimumSize(120, 60)
        self._crosshair, self.pin = pg.InfiniteLine(), pg.InfiniteLine()
        for line in (self._crosshair, self.pin):
            line.hide()
            self.view.addItem(line, ignoreBounds=True)
        font = sized(self.font(), 11)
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
        self.getAxis("left").setWidth(44)
        self.getAxis("left").setGrid(255)
        self._restyle()
        theme().changed.connect(self._restyle)

    def show_scale(self, logarithmic: bool) -> None:
        axis = self.getAxis("left")
        if axis.logMode != logarithmic:
            axis.logMode, axis.picture = logarithmic, None
            axis.update()

    def show_span(self, span: tuple[float, float]) -> None:
        if self.view.viewRange()[0] != list(span):
            self.view.setXRange(*span, padding=0)

    def show_crosshair(self, x: float | None) -> None:
        _place(self._crosshair, x)

    def show_pin(self, x: float | None) -> None:
        _place(self.pin, x)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed_at = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        is_click = (event.position() - self._pressed_at).manhattanLength() < 5
        self._pressed_at = QPointF()
        if is_click and event.button() == Qt.MouseButton.LeftButton and (x := self._x_of(event)) is not None:
            self.picked.emit(x)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointed.emit(self._x_of(event) if event.buttons() == Qt.MouseButton.NoButton else None)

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
        elif key in (Qt.Key.Key_Enter, Qt.Key.Key_Return, Qt.Key.Key_Space):
            self.picked.emit(at)
        else:
            event.ignore()

    def _x_of(self, event: QMouseEvent) -> float | None:
        point = self.mapToScene(event.position().toPoint())
        return self.view.mapSceneToView(point).x() if self.view.sceneBoundingRect().contains(point) else None

    def _report_span(self) -> None:
        self.span_chosen.emit(tuple(self.view.viewRange()[0]))

    def _restyle(self) -> None:
        colours = theme().colours
        self.setBackground(colours.surface)
        self._crosshair.setPen(pg.mkPen(colours.faint))
        self.pin.setPen(pg.mkPen(colours.accent_text))
        self.getAxis("left").setPen(pg.mkPen(None))
        self.getAxis("left").setTickPen(pg.mkPen(colours.sunken))
        self.getAxis("bottom").setPen(pg.mkPen(colours.outline))
        for side in ("left", "bottom"):
            self.getAxis(side).setTextPen(pg.mkPen(colours.muted))


def _place(line: pg.InfiniteLine, x: float | None) -> None:
    if x == (line.value() if line.isVisible() else None):
        return
    line.setVisible(x is not None)
    if x is not None:
        line.setPos(x)
    # pyqtgraph's bounds for the line may miss its pixels, and repainting only those leaves a trail.
    line.getViewWidget().viewport().update()
