"""An episode's reward and value along its steps, with a playhead that the user can move."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from workbench.control.playback.records import Frame
from workbench.control.playback.timeline import EpisodeTrace
from workbench.system.translation import tr
from workbench.ui.widgets.basic import tooltip
from workbench.ui.widgets.formatting import number
from workbench.ui.widgets.painting import outline_focus, painting
from workbench.ui.widgets.theme import theme

_LANE, _GAP, _NAMES, _RANGES = 32, 4, 50, 44


class Timeline(QWidget):
    step_chosen = Signal(int)
    """Carries the step of the episode that the user wants to see."""

    def __init__(self) -> None:
        super().__init__()
        self.trace, self.step = EpisodeTrace(), 0
        self._drawn: tuple[object, QPixmap] = (None, QPixmap())
        self.setFixedHeight(2 * _LANE + _GAP)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Reward and value along the episode"))
        self.setToolTip(tooltip(tr("Click, or press the arrow keys, to stop at a moment of the episode.")))

    def show_trace(self, trace: EpisodeTrace) -> None:
        self.trace = trace
        self.update()

    def show_frame(self, frame: Frame) -> None:
        self.trace.follow(frame)
        self.step = frame.step
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        lane = self._lane(0)
        self._seek(round((event.position().x() - lane.left()) / lane.width() * self._last))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, tenth = Qt.Key, max(1, self._last // 10)
        moves = {key.Key_Left: -1, key.Key_Right: 1, key.Key_PageUp: -tenth, key.Key_PageDown: tenth}
        if move := (moves | {key.Key_Home: -self._last, key.Key_End: self._last}).get(key(event.key())):
            self._seek(self.step + move)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, trace, ratio = theme().colours, self.trace, self.devicePixelRatioF()
        # Only the playhead moves from frame to frame.
        if self._drawn[0] != (state := (self.size(), ratio, colours, [*trace.rewards], [*trace.values])):
            self._drawn = (state, self._draw_lanes(ratio))
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._drawn[1])
            if trace.rewards:
                painter.setPen(QPen(QColor(colours.text), 1.5))
                x = self._x(min(self.step, self._last))
                painter.drawLine(QPointF(x, 0), QPointF(x, self.height()))
            outline_focus(self, painter)

    @property
    def _last(self) -> int:
        return max(1, len(self.trace.rewards) - 1)

    def _seek(self, step: int) -> None:
        if self.trace.rewards:
            self.step = max(0, min(step, self._last))
            self.update()
            self.step_chosen.emit(self.step)

    def _lane(self, place: int) -> QRectF:
        return QRectF(_NAMES, place * (_LANE + _GAP), max(1, self.width() - _NAMES - _RANGES), _LANE)

    def _x(self, step: int) -> float:
        lane = self._lane(0)
        return lane.left() + lane.width() * step / self._last

    def _draw_lanes(self, ratio: float) -> QPixmap:
        pixmap = QPixmap(self.size() * ratio)
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        with painting(pixmap, font_size=11) as painter:
            # No step leads into the first state, so it has no reward.
            self._draw_lane(painter, 0, tr("Reward"), [None, *self.trace.rewards[1:]])
            self._draw_lane(painter, 1, tr("Value"), self.trace.values)
        return pixmap

    def _draw_lane(self, painter: QPainter, place: int, name: str, series: Sequence[float | None]) -> None:
        colours, lane, align = theme().colours, self._lane(place), Qt.AlignmentFlag
        painter.fillRect(lane, QColor(colours.sunken))
        painter.setPen(QColor(colours.muted))
        whole = QRectF(0, lane.top(), self.width(), _LANE)
        painter.drawText(whole, align.AlignVCenter, name)
        values = np.array(series, dtype=float)
        steps = np.flatnonzero(np.isfinite(values))
        if not len(steps):
            if place and self.trace.rewards:
                painter.drawText(lane, align.AlignCenter, tr("This agent has no critic"))
            return
        low, high = min(0.0, values[steps].min()), max(0.0, values[steps].max())
        painter.drawText(whole, align.AlignRight | align.AlignTop, number(high))
        painter.drawText(whole, align.AlignRight | align.AlignBottom, number(low))
        heights = lane.bottom() - 3 - (_LANE - 6) * (values[steps] - low) / (high - low or 1)
        painter.setPen(QPen(QColor(colours.runs[2 * place]), 1.4 if len(steps) < 1000 else 1))
        points = [QPointF(self._x(step), y) for step, y in zip(steps.tolist(), heights, strict=True)]
        painter.drawPolyline(points)
        if len(steps) < 40:
            for point in points:
                painter.drawEllipse(point, 1.2, 1.2)
