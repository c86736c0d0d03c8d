"""Icons from `resources/icons`, drawn in the theme's colours at any scale."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from workbench.system.locations import RESOURCES
from workbench.ui.widgets.painting import painting

_SIZE = 96


def _canvas(width: int = _SIZE) -> QPixmap:
    pixmap = QPixmap(width, _SIZE)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


@cache
def icon(name: str, colour: str = "", gap: float = 0.0) -> QIcon:
    """`gap` is empty room on its right, as a share of its size. Qt leaves almost none before a text."""
    source = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    pixmap = _canvas(round(_SIZE * (1 + gap)))
    with QPainter(pixmap) as painter:
        drawing = QSvgRenderer(source.replace("currentColor", colour).encode())
        drawing.render(painter, QRectF(0, 0, _SIZE, _SIZE))
    return QIcon(pixmap)


@cache
def swatch(colour: str) -> QIcon:
    """A dot in a run's colour, which stays the same when its row is selected."""
    pixmap = _canvas()
    with painting(pixmap) as painter:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(QRectF(0.2 * _SIZE, 0.2 * _SIZE, 0.6 * _SIZE, 0.6 * _SIZE))
    dot = QIcon(pixmap)
    dot.addPixmap(pixmap, QIcon.Mode.Selected)
    return dot
