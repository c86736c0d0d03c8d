"""Colours made from the theme's own."""

from PySide6.QtGui import QColor


def faded(colour: QColor | str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def mixed(start: QColor | str, end: QColor | str, share: float) -> QColor:
    """`share` of the way from one to the other."""
    ends = ((each.red(), each.green(), each.blue()) for each in (QColor(start), QColor(end)))
    red, green, blue = (round(own + share * (to - own)) for own, to in zip(*ends, strict=True))
    return QColor(red, green, blue)
