"""Performance profiles: for each method, the share of its runs that score above each normalised score."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from workbench.analysis.comparison.benchmark import Overall
from workbench.analysis.statistics.estimates import Array
from workbench.system.translation import tr
from workbench.ui.compare.results.axis import AXIS_HEIGHT, Axis
from workbench.ui.compare.styles import colour_at, is_dashed
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.painting import RIGHT, painting, write
from workbench.ui.widgets.theme import theme

_LEFT, _EDGE = 38, 8
_MOST_BANDS = 7


class Profiles(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Performance profiles"))
        self.setMinimumHeight(150)
        self.overall: Sequence[Overall] = ()

    def show_profiles(self, overall: Sequence[Overall]) -> None:
        self.overall = overall
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.overall:
            return
        colours, thresholds = theme().colours, self.overall[0].profile.thresholds
        area = QRectF(self.rect()).adjusted(_LEFT, _EDGE, -_EDGE, -AXIS_HEIGHT)
        axis = Axis(float(thresholds[0]), float(thresholds[-1]), area)
        xs = np.repeat([axis.place(each) for each in thresholds], 2)[1:].tolist()

        def steps(shares: Array) -> list[QPointF]:
            return list(map(QPointF, xs, (area.bottom() - area.height() * np.repeat(shares, 2)).tolist()))

        with painting(self, font_size=11) as painter:
            for share in (0, 0.5, 1):
                y = round(area.bottom() - share * area.height())
                painter.fillRect(QRectF(area.left(), y, area.width(), 1), QColor(colours.border))
                write(painter, QRectF(0, y - 8, _LEFT - 6, 16), f"{share:.0%}", colours.muted, RIGHT)
            axis.draw(painter)
            painter.setPen(QPen(QColor(colours.faint), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(axis.place(1), area.top(), axis.place(1), area.bottom()))
            painter.setPen(Qt.PenStyle.NoPen)
            for each in self.overall[:_MOST_BANDS]:
                if band := each.profile.band:
                    painter.setBrush(faded(colour_at(each.colour), 0.13))
                    painter.drawPolygon(QPolygonF([*steps(band[0]), *reversed(steps(band[1]))]))
            for each in reversed(self.overall):
                dash = Qt.PenStyle.DashLine if is_dashed(each.colour) else Qt.PenStyle.SolidLine
                painter.setPen(QPen(colour_at(each.colour), 2, dash, j=Qt.PenJoinStyle.RoundJoin))
                painter.drawPolyline(QPolygonF(steps(each.profile.shares)))
