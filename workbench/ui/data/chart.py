"""A still chart in the theme's colours: histograms, dots and guide lines."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QSize, Qt

from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.painting import sized
from workbench.ui.widgets.theme import theme


class Chart(pg.PlotWidget):
    def __init__(self, name: str, across: str = "", up: str = "") -> None:
        super().__init__(background=None, enableMenu=False)
        self.setAccessibleName(name)
        self.setStyleSheet("background: transparent")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.getPlotItem().setContentsMargins(0, 6, 4, 0)
        self.setMinimumHeight(80)
        self._titles = {"bottom": across, "left": up}
        self._draw: Callable[[], None] = lambda: None
        theme().changed.connect(self._redraw)
        self._redraw()

    def sizeHint(self) -> QSize:
        return QSize(200, 80)

    def draw(self, draw: Callable[[], None] = lambda: None) -> None:
        """`draw` adds the marks. It is called again whenever the theme changes."""
        self._draw = draw
        self._redraw()

    def _redraw(self) -> None:
        colours, font = theme().colours, sized(self.font(), 11)
        for side, title in self._titles.items():
            axis = self.getAxis(side)
            axis.setPen(colours.outline)
            axis.setTextPen(colours.muted)
            axis.setStyle(tickFont=font, tickLength=0, maxTickLevel=0, tickTextOffset=4)
            axis.enableAutoSIPrefix(False)
            if title:
                axis.setLabel(title, **{"color": colours.muted, "font-size": "11px"})
        self.getPlotItem().clear()
        self._draw()

    def bars(self, edges: np.ndarray, heights: np.ndarray, colour: str) -> None:
        gaps = np.diff(edges) * 0.07
        self.addItem(
            pg.BarGraphItem(
                x0=edges[:-1] + gaps, x1=edges[1:] - gaps, height=heights, brush=colour, pen=pg.mkPen(None)
            )
        )

    def dots(self, x: ArrayLike, y: ArrayLike, colour: str, size: ArrayLike = 6, alpha: int = 255) -> None:
        fill = faded(colour, alpha / 255)
        self.addItem(pg.ScatterPlotItem(x, y, size=size, brush=fill, pen=None, antialias=True))

    def line(self, x: ArrayLike, y: ArrayLike, colour: str) -> None:
        self.addItem(
            pg.PlotCurveItem(np.asarray(x), np.asarray(y), pen=pg.mkPen(colour, width=1.5), antialias=True)
        )

    def guide(self, through: tuple[float, float], angle: float) -> None:
        pen = pg.mkPen(theme().colours.faint, style=Qt.PenStyle.DashLine)
        self.addItem(pg.InfiniteLine(through, angle, pen), ignoreBounds=True)
