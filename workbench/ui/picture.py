"""A rendered frame of an environment, fitted to the room that it has."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.ui.theme import theme


class Picture(QWidget):
    def __init__(self, height: int) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.message = ""
        self._height = height
        self.setMinimumHeight(90)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QSize(240, self._height)

    def show_pixels(self, pixels: NDArray[np.uint8]) -> None:
        height, width, _ = pixels.shape
        image = QImage(
            np.ascontiguousarray(pixels).data, width, height, 3 * width, QImage.Format.Format_RGB888
        )
        self.image, self.message = image.convertToFormat(QImage.Format.Format_RGB32), ""
        self.update()

    def show_message(self, message: str) -> None:
        self.image, self.message = None, message
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme().colours
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()), 8, 8)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.fillPath(outline, QColor(colours.sunken))
            if self.image is None:
                painter.setPen(QColor(colours.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(12, 8, -12, -8), flags, self.message)
                return
            room = self.size() - QSize(8, 8)
            target = QRectF(0, 0, 0, 0)
            target.setSize(self.image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
            target.moveCenter(QRectF(self.rect()).center())
            painter.drawImage(target, self.image)
