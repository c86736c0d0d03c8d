"""What the widgets that draw themselves share: a painter, text in a box, and the focus outline."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPaintDevice, QPainter, QTextCharFormat
from PySide6.QtWidgets import QWidget

from workbench.ui.widgets.theme import theme

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def sized(font: QFont, pixels: int) -> QFont:
    font.setPixelSize(pixels)
    return font


def painting(device: QPaintDevice, font_size: int = 0) -> QPainter:
    """An antialiased painter, for a `with` statement."""
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if font_size:
        painter.setFont(sized(painter.font(), font_size))
    return painter


def write(
    painter: QPainter, box: QRect | QRectF, text: str, colour: str, align: Qt.AlignmentFlag = CENTRE
) -> None:
    """One line, which ends in an ellipsis if the box is too narrow."""
    fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(box.width()))
    painter.setPen(QColor(colour))
    painter.drawText(box, align, fitting)


def outline_focus(widget: QWidget, painter: QPainter) -> None:
    """The line that the style sheet draws round other widgets that have the focus."""
    if widget.hasFocus():
        painter.setPen(QColor(theme().colours.accent_text))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5))


def text_style(colour: str, size: int = 0, fixed: bool = False, bold: bool = False) -> QTextCharFormat:
    """For text in a document. Without a size, it has the document's."""
    style = QTextCharFormat()
    style.setForeground(QColor(colour))
    style.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    if fixed:
        style.setFontFamilies([fixed_font().family()])
    if size:
        style.setProperty(QTextCharFormat.Property.FontPixelSize, size)
    return style


def fixed_font() -> QFont:
    return QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
