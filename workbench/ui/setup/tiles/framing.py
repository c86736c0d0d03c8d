"""Making an environment's frame, of any shape, into a picture that fills a card."""

from zlib import crc32

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter

from workbench.control.playback.records import Picture

SIZE = QSize(560, 280)
_HUES = (235, 215, 160, 250, 195, 335, 18, 205)
_WIDE = (1.3, 2.6)
"""A scene of about a card's shape is cropped to it. Any other is shown whole."""
_SMOOTH = Qt.TransformationMode.SmoothTransformation


def ground(name: str, area: QRect, is_dark: bool = False) -> QLinearGradient:
    """A wash of colour that is always the same for one name."""
    hue = _HUES[crc32(name.encode()) % len(_HUES)]
    if is_dark and hue < 60:  # A dark orange is brown.
        hue = 300
    wash = QLinearGradient(area.topLeft(), area.bottomRight())
    for place, lightness in enumerate((62, 44) if is_dark else (241, 222)):
        wash.setColorAt(place, QColor.fromHsl((hue + 18 * place) % 360, 85 if is_dark else 190, lightness))
    return wash


def framed(pixels: Picture, name: str, close_up: bool = False, may_crop: bool = False) -> QImage:
    """A `close_up` leaves out the white round a drawing, so it is for a still picture only."""
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    usual = np.median(edge, axis=0).astype(np.uint8)
    is_plain = (edge == usual).all(axis=1).mean() > 0.9
    is_white = is_plain and usual.min() == 255
    if close_up and is_white:
        pixels = _round_the_subject(pixels)
    height, width, _ = pixels.shape
    frame = QImage(
        np.ascontiguousarray(pixels).tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888
    )
    canvas = QImage(SIZE, QImage.Format.Format_RGB32)
    canvas.fill(QColor(*usual.tolist()))
    fills = may_crop and not is_white and _WIDE[0] < width / height < _WIDE[1]
    with QPainter(canvas) as painter:
        if not (is_plain or fills):
            _draw(painter, _blurred(frame), fills=True)
            painter.fillRect(canvas.rect(), QColor(0, 0, 0, 50))
        _draw(painter, frame, fills)
        if (edge.min(axis=1) > 240).mean() > 0.25:  # White would vanish on a white card.
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            painter.fillRect(canvas.rect(), ground(name, canvas.rect()))
    return canvas


def _draw(painter: QPainter, image: QImage, fills: bool) -> None:
    modes = Qt.AspectRatioMode
    fitted = image.scaled(SIZE, modes.KeepAspectRatioByExpanding if fills else modes.KeepAspectRatio, _SMOOTH)
    painter.drawImage((SIZE.width() - fitted.width()) // 2, (SIZE.height() - fitted.height()) // 2, fitted)


def _blurred(image: QImage) -> QImage:
    stretch = Qt.AspectRatioMode.IgnoreAspectRatio
    return image.scaled(4, 2, stretch, _SMOOTH).scaled(24, 12, stretch, _SMOOTH)


def _round_the_subject(pixels: Picture) -> Picture:
    """The part of a drawing on white that has a card's shape and holds all its rows, with a margin."""
    rows, columns = np.nonzero(pixels.min(axis=2) < 250)
    if not len(rows):
        return pixels
    half = max(8, round(0.68 * np.ptp(rows)))
    row, column = (rows.min() + rows.max()) // 2, int(columns.mean())
    wide = np.pad(pixels, ((half, half), (2 * half, 2 * half), (0, 0)), constant_values=255)
    return wide[row : row + 2 * half, column : column + 4 * half]
