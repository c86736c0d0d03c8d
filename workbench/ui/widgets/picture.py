"""A rendered frame of an environment, fitted to the room that it has."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.ui.widgets.painting import painting
from workbench.ui.widgets.theme import theme


class Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.message = ""
        self.setMinimumHeight(40)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        shape = 2 / 3 if self.image is None else self.image.height() / self.image.width()
        return QSize(240, round(self.width() * shape))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def show_pixels(self, pixels: NDArray[np.uint8]) -> None:
        height, width, _ = pixels.shape
        data = np.ascontiguousarray(pixels).data
        image = QImage(data, width, height, 3 * width, QImage.Format.Format_RGB888)
        if self.image is None:
            self.updateGeometry()
        self.image, self.message = image.convertToFormat(QImage.Format.Format_RGB32), ""
        self.update()

    def show_message(self, message: str) -> None:
        self.image, self.message = None, message
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme().colours
        target = QRectF(self.rect())
        if self.image is not None:
            target.setSize(self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
            target.moveCenter(QRectF(self.rect()).center())
        outline = QPainterPath()
        outline.addRoundedRect(target.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        with painting(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if self.image is None:
                painter.fillPath(outline, QColor(colours.sunken))
                painter.setPen(QColor(colours.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(12, 8, -12, -8), flags, self.message)
            else:
                painter.setClipPath(outline)
                painter.drawImage(target, self.image)
                painter.setClipping(False)
                painter.strokePath(outline, QColor(colours.outline))
