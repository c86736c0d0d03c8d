"""An equation, set as in a book, in the theme's colour."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.ui.compare.latest import Latest
from workbench.ui.learn.typesetting import EM, extent, typeset
from workbench.ui.widgets.painting import painting
from workbench.ui.widgets.theme import theme


class Equation(QWidget):
    """`pixels` is the size of its type, which shrinks where the equation would not fit."""

    def __init__(self, lines: Sequence[str] = (), pixels: int = 20) -> None:
        super().__init__()
        self.lines: tuple[str, ...] = ()
        self._scale, self._path, self._error = pixels / EM, QPainterPath(), ""
        self._typesetting = Latest(self)
        self._typesetting.done.connect(self._take)
        self._typesetting.failed.connect(self._show_error)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.show_lines(lines)

    @property
    def is_set(self) -> bool:
        return not self._typesetting.is_busy and not self._path.isEmpty()

    def show_lines(self, lines: Sequence[str]) -> None:
        if tuple(lines) != self.lines:
            self.lines = tuple(lines)
            self.setAccessibleName("\n".join(lines).replace("&", ""))
            self._typesetting.ask(partial(typeset, self.lines))

    def sizeHint(self) -> QSize:
        box = extent(self._path)
        height = max(box.height(), EM * len(self.lines))
        return QSize(math.ceil(box.width() * self._scale) + 2, math.ceil(height * self._scale) + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = extent(self._path)
        with painting(self) as painter:
            if self._error:
                painter.setPen(QColor(theme().colours.danger))
                painter.drawText(self.rect(), self._error)
            elif not box.isEmpty():
                scale = min(self._scale, (self.width() - 2) / box.width())
                painter.translate(self.width() / 2, self.height() / 2)
                painter.scale(scale, scale)
                painter.translate(-box.center())
                painter.fillPath(self._path, QColor(theme().colours.text))

    def _take(self, path: QPainterPath) -> None:
        self._path, self._error = path, ""
        self.updateGeometry()
        self.update()

    def _show_error(self, error: Exception) -> None:
        self._path, self._error = QPainterPath(), " ".join(str(error).split())
        self.update()
