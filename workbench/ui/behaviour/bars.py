"""The policy in one state: a bar for each action's probability, or for a continuous action."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.control.playback.records import Frame
from workbench.ui.widgets import formatting
from workbench.ui.widgets.painting import LEFT, RIGHT, painting, write
from workbench.ui.widgets.theme import theme

_ROW = 20
_MOST_ROWS = 6


class ActionBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.setFixedHeight(2 * _ROW)

    def show_frame(self, frame: Frame | None) -> None:
        # The last frame has no action; the one before it stays up.
        if frame is None or frame.action is not None:
            self.frame = frame
            if frame:
                self.setFixedHeight(_ROW * min(_MOST_ROWS, len(frame.action_names)))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (frame := self.frame) is None:
            return
        colours = theme().colours
        shown = list(range(len(frame.action_names)))
        if probabilities := frame.probabilities:
            shown = sorted(sorted(shown, key=lambda index: -probabilities[index])[:_MOST_ROWS])
        with painting(self) as painter:
            metrics = painter.fontMetrics()
            left = min(110, max(metrics.horizontalAdvance(name) for name in frame.action_names) + 10)
            right = 104 if frame.action_values or frame.mean else 44
            for place, index in enumerate(shown[:_MOST_ROWS]):
                start, end, text = _bar(frame, index)
                is_taken = frame.action == index or frame.mean is not None
                line = QRectF(0, place * _ROW, self.width(), _ROW)
                ink = colours.text if is_taken else colours.muted
                write(painter, QRectF(0, line.top(), left - 6, _ROW), frame.action_names[index], ink, LEFT)
                write(painter, line, text, ink, RIGHT)
                track = line.adjusted(left, 6, -right, -6)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.sunken))
                painter.drawRoundedRect(track, 4, 4)
                painter.setBrush(QColor(colours.accent if is_taken else colours.faint))
                painter.drawRoundedRect(
                    track.adjusted(start * track.width(), 0, (end - 1) * track.width(), 0), 4, 4
                )


def _bar(frame: Frame, index: int) -> tuple[float, float, str]:
    """Where an action's bar starts and ends, from 0 to 1, and its figures."""
    if frame.probabilities:
        value = f"Q {formatting.number(frame.action_values[index])} · " if frame.action_values else ""
        return 0.0, frame.probabilities[index], f"{value}{frame.probabilities[index]:.0%}"
    if frame.mean and frame.spread:
        mean, std = frame.mean[index], frame.spread[index]
        # One standard deviation either way, on a scale that has 0 in the middle and room for any number.
        start, end = (0.5 + 0.5 * edge / (1 + abs(edge)) for edge in (mean - std, mean + std))
        return start, max(end, start + 0.02), f"{mean:+.2f} ± {std:.2f}"
    return 0.0, 0.0, ""
