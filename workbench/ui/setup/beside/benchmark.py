"""The table of a benchmark's tasks by its algorithms, with how long each pair trains."""

from PySide6.QtCore import Qt

from workbench.experiment.registry import algorithm_of
from workbench.experiment.search.starts import NAMING
from workbench.experiment.search.sweep import Sweep
from workbench.system.translation import tr
from workbench.ui.setup.tiles.pictures import short_name
from workbench.ui.widgets.basic import Card, ElidedLabel, label
from workbench.ui.widgets.formatting import compact
from workbench.ui.widgets.layouts import clear, column, lattice

_MOST_ROWS, _MOST_COLUMNS = 14, 4


class BenchmarkTable(Card):
    def __init__(self) -> None:
        super().__init__()
        self.lengths: dict[tuple[str, str], str] = {}
        """By task and algorithm. A pair that cannot be trained is missing."""
        self._place = column()
        self._note = label(tr("Type a length into the form to give them all the same."), "caption", wrap=True)
        self.setLayout(
            column(
                label(tr("Steps of each run"), "strong"), self._place, self._note, margins=(14, 12, 14, 12)
            )
        )
        self.hide()

    def refresh(self, sweep: Sweep | None) -> None:
        lengths = _lengths(sweep) if sweep and sweep.uses_recommendations else {}
        if lengths == self.lengths:
            return
        self.lengths = lengths
        self._note.setVisible(len(set(lengths.values())) > 1)
        tasks, algorithms = (list(dict.fromkeys(pair[side] for pair in lengths)) for side in (0, 1))
        is_turned = len(algorithms) > _MOST_COLUMNS
        rows, columns = (algorithms, tasks) if is_turned else (tasks, algorithms)
        self.setVisible(len(lengths) > 1 and len(rows) <= _MOST_ROWS and len(columns) <= _MOST_COLUMNS)
        clear(self._place)
        if self.isHidden():
            return
        grid = lattice(5)
        for line, first in enumerate(["", *rows]):
            grid.addWidget(ElidedLabel(short_name(first), "muted"), line, 0)
            for place, second in enumerate(columns, 1):
                length = lengths.get((second, first) if is_turned else (first, second), "–")
                cell = ElidedLabel(length) if line else ElidedLabel(short_name(second), "section")
                cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                grid.addWidget(cell, line, place)
                grid.setColumnStretch(place, 1)
        grid.setColumnStretch(0, 2)
        self._place.addLayout(grid)


def _lengths(sweep: Sweep) -> dict[tuple[str, str], str]:
    if sweep.base.task.kind == "language" or any(axis.key == "training.steps" for axis in sweep.axes):
        return {}
    one_of_each = {tuple(values.get(key) for key in NAMING): values for values in sweep.grid}
    if len(one_of_each) > _MOST_ROWS * _MOST_COLUMNS:
        return {}
    trials = map(sweep.experiment_at, one_of_each.values())
    return {
        (each.task.title(), tr(algorithm_of(each).title)): compact(each.training.steps) for each in trials
    }
