"""The results over several tasks: algorithms by tasks, their normalised aggregates, and their profiles."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from workbench.analysis.comparison.benchmark import AGGREGATES, Benchmark
from workbench.analysis.comparison.score_table import Column
from workbench.analysis.exports.results_table import caption, score_columns
from workbench.system.translation import marked, tr
from workbench.ui.compare.exporting import Exporter
from workbench.ui.compare.results.profiles import Profiles
from workbench.ui.compare.results.strips import Strip, Strips
from workbench.ui.compare.results.summary import Score, ScoreTable
from workbench.ui.widgets.basic import ElidedLabel, Segments, card, label
from workbench.ui.widgets.layouts import column, holding, row

_MOST_METHODS = 14
_MEANINGS = {
    "iqm": marked("The mean of the middle half of all runs."),
    "mean": marked("The mean of the tasks' means."),
    "median": marked("The median of the tasks' means."),
    "optimality_gap": marked("How far runs fall short of 1. Lower is better."),
}


class TaskResults(QScrollArea):
    def __init__(self, exporter: Exporter) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._benchmark: Benchmark | None = None
        self.table = ScoreTable(tr("Algorithms by tasks"), row_height=28, most_in_view=10)
        self.aggregate = Segments([tr("IQM"), tr("Mean"), tr("Median"), tr("Gap")])
        self.aggregate.chosen.connect(self._show_aggregate)
        self.aggregates, self.profiles = Strips(tr("Normalised score")), Profiles()
        self._caption, self._meaning, self.scales = (label(role="caption", wrap=True) for _ in range(3))
        self._caption.setContentsMargins(9, 2, 8, 0)
        heading = _heading(tr("Algorithms by tasks"), exporter.table_buttons())
        heading.setContentsMargins(9, 0, 4, 0)
        table = card(column(heading, self.table, self._caption, spacing=2, margins=(6, 10, 6, 10)))
        aggregates = column(
            _heading(tr("Normalised score"), exporter.figure_buttons("aggregates")),
            row(self.aggregate, None),
            (self.aggregates, 1),
            self._meaning,
            spacing=6,
            margins=(15, 10, 10, 10),
        )
        profiles = column(
            _heading(tr("Performance profiles"), exporter.figure_buttons("profiles")),
            (self.profiles, 1),
            label(tr("The share of runs above each normalised score."), "caption", wrap=True),
            spacing=6,
            margins=(15, 10, 10, 10),
        )
        self._charts = holding(row((card(aggregates), 1), (card(profiles), 1), spacing=10))
        title = label(tr("How tasks are normalised"), "strong")
        title.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._normalising = card(row(title, (self.scales, 1), spacing=18, margins=(15, 9, 10, 9)))
        layout = column(table, (self._charts, 100), self._normalising, spacing=10)
        layout.addStretch(0)
        self.setWidget(holding(layout))

    def show_benchmark(self, benchmark: Benchmark) -> None:
        self._benchmark, columns = benchmark, score_columns(benchmark)
        colours = {cohort.method: cohort.colour for cohort in benchmark.comparison.cohorts}
        scores = {
            (row, index): Score(figure.value + "†" * figure.is_clearly_best, figure.interval, figure.is_best)
            for index, each in enumerate(columns, start=1)
            for row, figure in enumerate(each.figures)
            if figure
        }
        texts = [Column(each.title, [str(figure or "–") for figure in each.figures]) for each in columns]
        self.table.show_columns(
            [Column(tr("Algorithm"), benchmark.methods), *texts],
            [colours[method] for method in benchmark.methods],
            scores,
        )
        self._caption.setText(" ".join(caption(benchmark)))
        notes = [*benchmark.scale_sentences, *benchmark.notes]
        if len(benchmark.overall) > _MOST_METHODS:
            notes.append(tr("The charts show only the best {count}.", count=_MOST_METHODS))
        self.scales.setText(("\n" if len(notes) < 5 else " ").join(notes))
        self._normalising.setVisible(any(cell.scored.estimate.count for cell in benchmark.cells.values()))
        self._charts.setVisible(bool(benchmark.overall))
        self.profiles.show_profiles(benchmark.overall[:_MOST_METHODS])
        self._show_aggregate()

    def _show_aggregate(self) -> None:
        name = list(AGGREGATES)[self.aggregate.current()]
        overall = self._benchmark.overall[:_MOST_METHODS] if self._benchmark else ()
        strips = [Strip(each.method, each.colour, each.aggregates[name]) for each in overall]
        self.aggregates.show_strips(strips, in_view=(0, 1) if strips else (), decimals=2)
        self._meaning.setText(tr(_MEANINGS[name]))


def _heading(title: str, buttons: list[QWidget]) -> QLayout:
    return row((ElidedLabel(title, "strong"), 1), *buttons, spacing=2)
