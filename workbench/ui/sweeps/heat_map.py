"""Two varied settings against each other, with the best score found in each cell."""

import math
from itertools import product

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from workbench.jobs.sweeps.chart_data import HeatMap, cell_merit, heat_map
from workbench.jobs.sweeps.results import Outcome, by_task
from workbench.system.translation import tr
from workbench.ui.sweeps.chart import LINE, TrialChart, merit_colour
from workbench.ui.sweeps.wording import trial_status
from workbench.ui.widgets import formatting
from workbench.ui.widgets.painting import RIGHT, write
from workbench.ui.widgets.theme import theme

_TALLEST_CELL = 90


class HeatMapChart(TrialChart):
    def __init__(self) -> None:
        super().__init__(tr("Heat map"))
        self.map = HeatMap([], [], {})
        self._across, self._down = 0, -1

    def choose(self, across: int, down: int) -> None:
        """By their places among the sweep's varied settings. -1 is a single row."""
        self._across, self._down = across, down
        self.lay_out()
        self.update()

    def lay_out(self) -> None:
        if self.log and max(self._across, self._down) < len(dimensions := self.log.dimensions):
            down = dimensions[self._down] if self._down not in (-1, self._across) else None
            self.map = heat_map(self.outcomes, dimensions[self._across], down)

    def cell(self, column: int, row: int) -> QRectF:
        """Row 0 is at the bottom, as on a graph."""
        widest = max(self.fontMetrics().horizontalAdvance(text) for text in self.map.rows)
        left, rows = min(widest + 8 * bool(widest), self.width() * 0.3), len(self.map.rows)
        width = (self.width() - left) / len(self.map.columns)
        room = self.height() - LINE - 4
        height = min(room / rows, _TALLEST_CELL)
        return QRectF(left + column * width, (room + height * rows) / 2 - (row + 1) * height, width, height)

    def trial_at(self, point: QPointF) -> Outcome | None:
        if not self.map.cells:
            return None
        first = self.cell(0, 0)
        column = math.floor((point.x() - first.left()) / first.width())
        row = math.floor((first.bottom() - point.y()) / first.height())
        return next(iter(self.map.cells.get((column, row), ())), None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.pick_at(event.position())

    def draw(self, painter: QPainter) -> None:
        if not self.map.columns:
            return
        first, muted = self.cell(0, 0), theme().colours.muted
        width, height = first.width(), first.height()
        columns, rows = len(self.map.columns), len(self.map.rows)
        # In a fine grid, empty cells are not outlined.
        for column, row in product(range(columns), range(rows)) if columns * rows <= 1000 else self.map.cells:
            box = first.translated(column * width, -row * height)
            self._draw_cell(painter, box, self.map.cells.get((column, row), []))
        step = math.ceil(44 / width)
        for column in range(0, len(self.map.columns), step):
            box = QRectF(
                first.left() + (column + 0.5 - step / 2) * width, first.bottom() + 3, step * width, LINE
            )
            write(painter, box, self.map.columns[column], muted)
        for row in range(0, len(self.map.rows), math.ceil(LINE / height)):
            box = QRectF(0, first.center().y() - row * height - LINE / 2, first.left() - 6, LINE)
            write(painter, box, self.map.rows[row], muted, RIGHT)

    def _draw_cell(self, painter: QPainter, box: QRectF, trials: list[Outcome]) -> None:
        colours = theme().colours
        gap = 1.5 if min(box.width(), box.height()) > 12 else 0
        box = box.adjusted(gap, gap, -gap, -gap)
        merit = cell_merit(trials, self.merits)
        if any(trial.number in self.selected for trial in trials):
            painter.setPen(QPen(QColor(colours.text), 2))
        else:
            painter.setPen(Qt.PenStyle.NoPen if merit is not None else QColor(colours.border))
        painter.setBrush(Qt.BrushStyle.NoBrush if merit is None else merit_colour(merit))
        painter.drawRoundedRect(box, 3 * gap, 3 * gap)
        if not trials or box.width() < 30 or box.height() < LINE - 2:
            return
        if merit is None:
            tone = colours.danger if trials[0].status in ("failed", "interrupted") else colours.muted
            write(painter, box, trial_status(trials[0]), tone)
        else:
            ink = colours.surface if merit > 0.6 else colours.text
            tasks = len(by_task(trials))
            text = tr("{count} tasks", count=tasks) if tasks > 1 else formatting.number(trials[0].score)
            write(painter, box, text, ink)
