"""The curves of a lesson's comparison, as Compare would overlay them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from workbench.analysis.comparison.cohorts import form_cohorts
from workbench.analysis.exports.request import Request
from workbench.experiment.files.lessons import Lesson
from workbench.runs.following import Contents
from workbench.runs.store import Entry
from workbench.system.translation import tr
from workbench.ui.compare.latest import Latest
from workbench.ui.compare.panels import overlaid
from workbench.ui.plots.grid import PlotGrid
from workbench.ui.plots.trace import Panel

_COLUMNS, _ROW_HEIGHT = 2, 240


class LessonPlots(PlotGrid):
    def __init__(self, lesson: Lesson) -> None:
        super().__init__()
        self._lesson, self._planned_steps = lesson, 0
        self.plotting = Latest(self)
        self.plotting.done.connect(self._take)
        self.setFixedHeight(_ROW_HEIGHT * -(-len(lesson.metrics) // _COLUMNS))

    def show_runs(self, entries: Sequence[Entry], contents: Mapping[str, Contents]) -> None:
        self._planned_steps = max(entry.record.total_steps for entry in entries)
        self.plotting.ask(partial(_panels, self._lesson, entries, contents))

    def _take(self, panels: Sequence[Panel]) -> None:
        is_first = not self.plots
        self.show_panels(panels, _COLUMNS, self._planned_steps, lead=len(panels) == 3)
        if is_first:
            self.set_logarithmic(self._lesson.logarithmic)


def _panels(lesson: Lesson, entries: Sequence[Entry], contents: Mapping[str, Contents]) -> list[Panel]:
    cohorts = form_cohorts(entries, lambda run: contents[run.id])
    panels = overlaid(cohorts, lesson.metrics, Request([entry.run for entry in entries])).panels
    # The lesson's text calls each variant by its own label, even if its runs have been renamed.
    labels = [tr(cohort.group.record.name) for cohort in cohorts]
    return [
        replace(
            panel,
            traces=[replace(trace, label=label) for trace, label in zip(panel.traces, labels, strict=True)],
            legend=True,
        )
        for panel in panels
    ]
