"""What the heat map and the parallel coordinates share: their trials, colours, text and picking."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.jobs.sweeps.folder import SweepLog
from workbench.jobs.sweeps.results import Outcome, merits
from workbench.ui.sweeps.wording import describe_trial
from workbench.ui.widgets.basic import tooltip
from workbench.ui.widgets.colours import mixed
from workbench.ui.widgets.painting import outline_focus, painting
from workbench.ui.widgets.theme import theme

LINE = 16
"""The height of a line of a chart's text."""


class TrialChart(QWidget):
    picked = Signal(int)
    """Carries a trial's number."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(220, 150)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.log: SweepLog | None = None
        self.outcomes: Sequence[Outcome] = ()
        self.merits: dict[int, float] = {}
        self.selected: frozenset[int] = frozenset()
        theme().changed.connect(self.update)

    def show_trials(self, log: SweepLog, outcomes: Sequence[Outcome]) -> None:
        self.log, self.outcomes, self.merits = log, outcomes, merits(outcomes, log.higher_is_better)
        self.lay_out()
        self.update()

    def select(self, numbers: Sequence[int]) -> None:
        self.selected = frozenset(numbers)
        self.update()

    def lay_out(self) -> None:
        raise NotImplementedError

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def trial_at(self, point: QPointF) -> Outcome | None:
        raise NotImplementedError

    def pick_at(self, point: QPointF) -> None:
        if outcome := self.trial_at(point):
            self.picked.emit(outcome.number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Right and left go down and up the trials' ranking."""
        move = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}.get(Qt.Key(event.key()))
        if not (move and self.outcomes):
            event.ignore()
            return
        numbers = [each.number for each in self.outcomes]
        place = next((at + move for at, number in enumerate(numbers) if number in self.selected), 0)
        self.picked.emit(numbers[place % len(numbers)])

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self, font_size=12) as painter:
            if self.log:
                self.draw(painter)
            outline_focus(self, painter)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.log:
            outcome = self.trial_at(QPointF(event.pos()))
            QToolTip.showText(
                event.globalPos(), tooltip(describe_trial(self.log, outcome) if outcome else ""), self
            )
            return True
        return super().event(event)


def merit_colour(merit: float, faintest: float = 0.0) -> QColor:
    """One hue, stronger for a better trial, so that any eye can rank them."""
    colours = theme().colours
    return mixed(colours.accent_wash, colours.accent_text, faintest + (1 - faintest) * merit)
