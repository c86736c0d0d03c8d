"""Each model's score, with its interval in figures and on an axis that all the models share."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.evaluation.dataset import wording
from workbench.evaluation.dataset.records import LETTERS, ModelScore
from workbench.evaluation.dataset.results import Results
from workbench.system.translation import tr
from workbench.ui.widgets.basic import ElidedLabel, label
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.formatting import number
from workbench.ui.widgets.layouts import clear, column, holding, lattice, scrolling
from workbench.ui.widgets.painting import painting
from workbench.ui.widgets.theme import theme

_RADIUS, _LINE_HEIGHT, _MOST_IN_VIEW = 5, 24, 4


class ScoreTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._box = column()
        self.setLayout(self._box)

    def show_results(self, results: Results) -> None:
        summary, grid = results.summary, lattice(0)
        grid.setHorizontalSpacing(12)
        passes = [f"pass@{k}" for k in wording.shown_ks(summary)]
        for place, heading in enumerate(["", tr("Model"), tr("Score"), "", tr("95% interval"), *passes]):
            grid.addWidget(label(heading, "caption"), 0, place)
        ends = [end for model in summary.models for end in model.interval or (model.score,)]
        is_share = min(ends) >= 0 and max(ends) <= 1
        for line, (title, model) in enumerate(zip(results.header.titles, summary.models, strict=True), 1):
            cells = [
                label(LETTERS[line - 1], "strong"),
                ElidedLabel(title, cut=Qt.TextElideMode.ElideMiddle),
                label(number(model.score), "strong"),
                _IntervalMark(model, (0, 1) if is_share else (min(ends), max(ends))),
                label(wording.interval_text(model.interval), "muted"),
                *map(label, wording.passes(summary, model)),
            ]
            for place, cell in enumerate(cells):
                grid.addWidget(cell, line, place)
        grid.setColumnStretch(1, 3)
        grid.setColumnStretch(3, 2)
        clear(self._box)
        self._box.addWidget(scrolling(holding(grid)))
        self.setFixedHeight(_LINE_HEIGHT * (1 + min(_MOST_IN_VIEW, len(summary.models))))


class _IntervalMark(QWidget):
    def __init__(self, model: ModelScore, axis: tuple[float, float]) -> None:
        super().__init__()
        self._model, self._axis = model, axis
        self.setFixedHeight(_LINE_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, model, (least, most) = theme().colours, self._model, self._axis
        track = QRectF(_RADIUS, self.height() / 2 - 3, self.width() - 2 * _RADIUS, 6)
        low, high, score = (
            track.left() + track.width() * ((value - least) / (most - least) if most > least else 0.5)
            for value in (*(model.interval or (model.score,) * 2), model.score)
        )
        with painting(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.sunken))
            painter.drawRoundedRect(track, 3, 3)
            painter.setBrush(faded(colours.accent, 0.45))
            painter.drawRoundedRect(QRectF(low, track.top(), high - low, track.height()), 3, 3)
            painter.setBrush(QColor(colours.accent))
            painter.drawEllipse(QPointF(score, track.center().y()), _RADIUS, _RADIUS)
