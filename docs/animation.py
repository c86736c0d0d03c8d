"""Filming the window, with a drawn pointer, as a small GIF."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPen
from PySide6.QtWidgets import QWidget

from tests.support.driving import wait
from workbench.ui.widgets.painting import painting

_SIZE = (960, 540)
_ARROW = ((0, 0), (0, 21), (5, 16), (9, 25), (13, 23), (9, 15), (16, 15))


class Film:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._frames: list[Image.Image] = []
        self._seconds: list[float] = []
        self._clicked_at = 0

    def shoot(self, seconds: float, pointer: QPointF | None = None, is_click: bool = False) -> None:
        """One frame, which is shown for so long."""
        self._frames.append(self._grab(pointer, is_click))
        self._seconds.append(seconds)

    def point_and_click(self, widget: QWidget) -> None:
        """It only draws the click."""
        start = QPointF(self._window.rect().center())
        end = QPointF(widget.mapTo(self._window, widget.rect().center()))
        self.shoot(1.0, start)
        for share in np.sin(np.linspace(0.2, np.pi / 2, 10)):
            self.shoot(0.05, start + (end - start) * float(share))
        self.shoot(0.5, end, is_click=True)
        self._clicked_at = len(self._frames)

    def follow(self, until: Callable[[], object], most_frames: int, pace: float = 0.15) -> None:
        """What would take more frames than these is sped up."""
        frames = []
        while not until():
            frames.append(self._grab())
            wait(pace)
        kept = np.unique(np.linspace(0, len(frames) - 1, most_frames).round().astype(int)) if frames else ()
        self._frames += [frames[index] for index in kept]
        self._seconds += [pace] * len(kept)

    def save(self, path: Path) -> None:
        """With no dithering and one palette for each page, a frame stores only what has changed."""
        before, after = (each.quantize(255, kmeans=2) for each in (self._frames[0], self._frames[-1]))
        first, *rest = (
            frame.quantize(palette=before if index < self._clicked_at else after, dither=Image.Dither.NONE)
            for index, frame in enumerate(self._frames)
        )
        durations = [round(1000 * seconds) for seconds in self._seconds]
        first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)

    def _grab(self, pointer: QPointF | None = None, is_click: bool = False) -> Image.Image:
        picture = self._window.grab()
        if pointer:
            with painting(picture) as painter:
                painter.translate(pointer)
                if is_click:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(79, 91, 213, 90))
                    painter.drawEllipse(QPointF(), 22, 22)
                painter.setPen(QPen(QColor("white"), 1.5))
                painter.setBrush(QColor("black"))
                painter.drawPolygon([QPointF(*corner) for corner in _ARROW])
        image = picture.toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        frame = Image.frombytes("RGBX", (image.width(), image.height()), bytes(image.constBits()))
        return frame.convert("RGB").resize(_SIZE, Image.Resampling.LANCZOS)
