"""The policy in one state: a bar for each action's probability, or for a continuous action."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.control.playback.records import Frame
from workbench.system.translation import tr
from workbench.ui.widgets import formatting
from workbench.ui.widgets.painting import LEFT, RIGHT, painting, write
from workbench.ui.widgets.theme import theme

_ROW = 20
_MOST_ROWS = 6
_THINNEST = 0.02


class ActionBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self._has_mask = False
        self.setFixedHeight(2 * _ROW)

    def show_frame(self, frame: Frame | None) -> None:
        # The last frame has no action; the one before it stays up.
        if frame is None or frame.action is not None:
            self.frame = frame
            if frame:
                self._has_mask |= bool(frame.masked)  # The bars keep their length from step to step.
                self.setFixedHeight(_ROW * min(_MOST_ROWS, len(frame.action_names)))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (frame := self.frame) is None:
            return
        colours = theme().colours
        shown, taken = _rows(frame), _taken(frame)
        with painting(self) as painter:
            metrics = painter.fontMetrics()
            left = min(110, max(metrics.horizontalAdvance(name) for name in frame.action_names) + 10)
            right = 104 if frame.action_values or frame.mean else 80 if self._has_mask else 44
            ends = [text for index in shown if frame.bounds for text in _ends(frame, index)]
            margin = max((metrics.horizontalAdvance(text) + 6 for text in ends), default=0)
            for place, index in enumerate(shown):
                start, end, text = bar_of(frame, index)
                is_taken = index in taken
                line = QRectF(0, place * _ROW, self.width(), _ROW)
                ink = colours.text if is_taken else colours.muted
                write(painter, QRectF(0, line.top(), left - 6, _ROW), frame.action_names[index], ink, LEFT)
                write(painter, line, text, ink, RIGHT)
                track = line.adjusted(left + margin, 6, -right - margin, -6)
                if frame.bounds:
                    low, high = _ends(frame, index)
                    write(painter, QRectF(left, line.top(), margin - 4, _ROW), low, colours.muted, RIGHT)
                    write(
                        painter,
                        QRectF(track.right() + 4, line.top(), margin, _ROW),
                        high,
                        colours.muted,
                        LEFT,
                    )
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.sunken))
                painter.drawRoundedRect(track, 4, 4)
                painter.setBrush(QColor(colours.accent if is_taken else colours.faint))
                painter.drawRoundedRect(
                    track.adjusted(start * track.width(), 0, (end - 1) * track.width(), 0), 4, 4
                )


def _taken(frame: Frame) -> set[int]:
    """The rows of the action. Every row of a continuous one is part of it."""
    if frame.mean is not None:
        return set(range(len(frame.mean)))
    return set(map(int, frame.action)) if isinstance(frame.action, tuple) else {frame.action or 0}


def _rows(frame: Frame) -> list[int]:
    """Where there are too many: those taken, and then the likeliest that are allowed."""
    rows, taken = list(range(len(frame.action_names))), _taken(frame)
    if probabilities := frame.probabilities:
        rows.sort(key=lambda index: (index not in taken, index in frame.masked, -probabilities[index]))
    return sorted(rows[:_MOST_ROWS])


def bar_of(frame: Frame, index: int) -> tuple[float, float, str]:
    """Where an action's bar starts and ends, from 0 to 1, and its figures."""
    if index in frame.masked:
        return 0.0, 0.0, tr("not allowed")
    if frame.probabilities:
        value = f"Q {formatting.number(frame.action_values[index])} · " if frame.action_values else ""
        return 0.0, frame.probabilities[index], f"{value}{frame.probabilities[index]:.0%}"
    if not frame.mean:
        return 0.0, 0.0, ""
    mean, std = frame.mean[index], frame.spread[index] if frame.spread else 0.0
    edges = (mean - std, mean + std)
    if frame.bounds:
        low, high = frame.bounds[index]
        start, end = (min(max((edge - low) / (high - low or 1), 0), 1) for edge in edges)
        mean = min(max(mean, low), high)  # As the environment gets it.
    else:  # The scale has 0 in the middle, and room for any number.
        start, end = (0.5 + 0.5 * edge / (1 + abs(edge)) for edge in edges)
    start = min(start, 1 - _THINNEST)
    figures = _figure(mean) + (f" ± {_figure(std)}" if frame.spread else "")
    return start, max(end, start + _THINNEST), figures


def _figure(number: float) -> str:
    return f"{number:z.2f}" if abs(number) < 100 else f"{number:,.0f}"


def _ends(frame: Frame, index: int) -> list[str]:
    return [f"{bound:.3g}" if abs(bound) < 100 else _figure(bound) for bound in frame.bounds[index]]
