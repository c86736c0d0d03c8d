"""Turning TeX into an outline, which can then be drawn at any size and in any colour."""

import threading
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath

EM = 100.0
"""The size of the type in an outline. matplotlib's text paths have it too."""

_ONE_AT_A_TIME = threading.Lock()  # matplotlib has one parser for all threads.


@lru_cache(maxsize=256)
def outline(tex: str) -> QPainterPath:
    """Its baseline is at y = 0. The first call imports matplotlib, so keep it off the event loop."""
    with _ONE_AT_A_TIME:
        from matplotlib.font_manager import FontProperties
        from matplotlib.path import Path
        from matplotlib.textpath import text_to_path

        font = FontProperties(math_fontfamily="stix")
        # This typeface's prime is raised already, and would be raised again as a superscript.
        source = "$" + tex.replace("'", r"{\prime}") + "$"
        vertices, codes = text_to_path.get_text_path(font, source, ismath=True)
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    steps = zip((QPointF(x, -y) for x, y in vertices), codes, strict=True)
    for point, code in steps:
        match code:
            case Path.MOVETO:
                path.moveTo(point)
            case Path.LINETO:
                path.lineTo(point)
            case Path.CURVE3:
                path.quadTo(point, next(steps)[0])
            case Path.CURVE4:
                path.cubicTo(point, next(steps)[0], next(steps)[0])
            case Path.CLOSEPOLY:
                path.closeSubpath()
    return path


def typeset(lines: tuple[str, ...]) -> QPainterPath:
    """The lines one under another. Those with an `&` are aligned at it, and the others are centred."""
    block, bottom = QPainterPath(), 0.0
    block.setFillRule(Qt.FillRule.WindingFill)
    for line in lines:
        path = _line(line)
        box = extent(path)
        baseline = 0.0 if block.isEmpty() else bottom - box.top()
        block.addPath(path.translated(0, baseline))
        bottom = baseline + box.bottom() + 0.55 * EM
    return block


def extent(path: QPainterPath) -> QRectF:
    """At least as tall as a line of type, so that small letters keep their baseline."""
    box = path.boundingRect()
    box.setTop(min(box.top(), -0.8 * EM))
    box.setBottom(max(box.bottom(), 0.25 * EM))
    return box


def _line(line: str) -> QPainterPath:
    """With x = 0 at its `&`, or else at its middle."""
    left, is_aligned, right = (part.strip() for part in line.partition("&"))
    if not is_aligned:
        return outline(left).translated(-outline(left).boundingRect().center().x(), 0)
    path = outline(right).translated(-outline(right).boundingRect().left(), 0)
    if left:
        path.addPath(outline(left).translated(-outline(left).boundingRect().right() - 0.35 * EM, 0))
    return path
