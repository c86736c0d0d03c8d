"""A comparison as methods by tasks, with each method's normalised scores over the tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from workbench.analysis.comparison.scales import Scale, scale_of
from workbench.analysis.comparison.verdicts import CohortScore, Comparison
from workbench.analysis.statistics.aggregates import Aggregate, Profile, aggregates, profile
from workbench.analysis.statistics.estimates import Array, Estimate
from workbench.runs.metrics.catalogue import label_of, look_up
from workbench.system.translation import marked, tr

AGGREGATES: dict[Aggregate, str] = {
    "iqm": marked("IQM"),
    "mean": marked("Mean"),
    "median": marked("Median"),
    "optimality_gap": marked("Optimality gap"),
}
_MOST_THRESHOLDS = 200
# One run far below a random policy would squeeze all the others into a corner of the profile.
_LOWEST_THRESHOLD = -0.5


@dataclass(frozen=True)
class Cell:
    scored: CohortScore
    is_best: bool
    """No other method on its task has a better centre, and some have a worse one."""
    is_clearly_best: bool
    """A verdict puts it ahead of each of the others."""


@dataclass(frozen=True)
class Overall:
    """One method over all the tasks that are pooled."""

    method: str
    colour: int
    aggregates: Mapping[Aggregate, Estimate]
    profile: Profile


@dataclass(frozen=True)
class Benchmark:
    comparison: Comparison
    methods: Sequence[str]
    tasks: Sequence[str]
    cells: Mapping[tuple[str, str], Cell]
    """By method and task, for those that have runs."""
    scales: Mapping[str, Scale] = field(default_factory=dict)
    """Of the tasks that are pooled."""
    overall: Sequence[Overall] = ()
    """The highest IQM first. Empty with fewer than two tasks to pool."""
    notes: Sequence[str] = ()
    """What is left out of `overall`, and why."""

    @property
    def scale_sentences(self) -> list[str]:
        return [tr("{task}: {scale}.", task=task, scale=it.meaning) for task, it in self.scales.items()]

    @property
    def summary(self) -> tuple[str, str]:
        """A headline for several tasks, and its detail. It ranks, and leaves verdicts to each task."""
        verdicts = self.comparison.verdicts
        if not verdicts:
            clear = ""
        elif different := sum(bool(verdict.is_different) for verdict in verdicts):
            counts = {"clear": different, "count": len(verdicts)}
            clear = tr("Task by task, the difference is clear in {clear} of {count} comparisons.", **counts)
        elif all(verdict.is_different is None for verdict in verdicts):
            clear = tr("There are too few seeds for a verdict on any task.")
        else:
            clear = tr("No single task shows a clear difference.")
        values = [each.aggregates["iqm"].value for each in self.overall]
        if len(values) < 2 or values[0] == values[1]:
            return tr("Results on {count} tasks", count=len(self.tasks)), clear
        first, second = self.overall[:2]
        own, next_best = (each.aggregates["iqm"].interval for each in (first, second))
        words = {"first": first.method, "second": second.method, "count": len(self.scales)}
        figures = {"a": f"{values[0]:.2f}", "b": f"{values[1]:.2f}"}
        lead = tr("The normalised IQM is {a} for “{first}” and {b} for “{second}”.", **figures, **words)
        if own and next_best and own[0] <= next_best[1]:
            overlap = tr("Their intervals overlap.")
            return tr("There is no clear leader over {count} tasks", **words), f"{lead} {overlap} {clear}"
        return tr("“{first}” ranks first over {count} tasks", **words), f"{lead} {clear}"

    def overall_iqm(self, method: str) -> Estimate | None:
        return next((each.aggregates["iqm"] for each in self.overall if each.method == method), None)


def benchmark_of(comparison: Comparison) -> Benchmark:
    methods = list(dict.fromkeys(cohort.method for cohort in comparison.cohorts))
    table = Benchmark(comparison, methods, comparison.tasks, _cells(comparison))
    if len(table.tasks) < 2:
        return table
    if not look_up(comparison.metric).better:
        note = tr("{metric} has no better end, so tasks are not pooled.", metric=label_of(comparison.metric))
        return replace(table, notes=[note])
    scales, notes = _scales(table)
    methods, tasks = _complete_part(table, list(scales))
    if len(tasks) < 2 or not methods:
        return replace(table, notes=[*notes, tr("Pooling needs an algorithm with scores on two tasks.")])
    if left_out := [name for name in (*table.methods, *scales) if name not in (*methods, *tasks)]:
        notes.append(
            tr("The aggregates leave out {names}, for lack of some runs.", names=", ".join(left_out))
        )
    # Sorted, so that the bootstrap does not depend on the order in which the runs were named.
    scores = {
        method: [scales[task](table.cells[method, task].scored.scores) for task in sorted(tasks)]
        for method in methods
    }
    thresholds = _thresholds(np.concatenate([own for each in scores.values() for own in each]))
    colours = {cohort.method: cohort.colour for cohort in comparison.cohorts}
    overall = [
        Overall(method, colours[method], *_pooled(tuple(map(tuple, own)), tuple(thresholds)))
        for method, own in scores.items()
    ]
    overall.sort(key=lambda each: -each.aggregates["iqm"].value)
    return replace(table, scales={task: scales[task] for task in tasks}, overall=overall, notes=notes)


@lru_cache(maxsize=256)
def _pooled(
    tasks: tuple[tuple[float, ...], ...], thresholds: tuple[float, ...]
) -> tuple[dict[Aggregate, Estimate], Profile]:
    """The window asks again whenever a run logs, and most methods' scores are then as they were."""
    scores = [np.array(each) for each in tasks]
    return aggregates(scores), profile(scores, np.array(thresholds))


def _cells(comparison: Comparison) -> dict[tuple[str, str], Cell]:
    towards = {"higher": 1, "lower": -1, None: 0}[look_up(comparison.metric).better]
    beaten = [id(verdict.ahead) for verdict in comparison.verdicts if verdict.is_different]
    cells = {}
    for task in comparison.tasks:
        own = [each for each in comparison.cohort_scores if each.cohort.task == task]
        values = [towards * each.estimate.value for each in own if each.estimate.count]
        for each in own:
            is_best = len(set(values)) > 1 and towards * each.estimate.value == max(values)
            is_clear = is_best and beaten.count(id(each)) == len(values) - 1
            cells[each.cohort.method, task] = Cell(each, is_best, is_clear)
    return cells


def _scales(table: Benchmark) -> tuple[dict[str, Scale], list[str]]:
    scales, notes, metric = {}, [], table.comparison.metric
    for task in table.tasks:
        own = [
            cell.scored for (_, it), cell in table.cells.items() if it == task and cell.scored.estimate.count
        ]
        scores = [score for each in own for score in each.scores]
        if not own:
            notes.append(tr("{task} is not pooled: it has no {metric}.", task=task, metric=label_of(metric)))
        elif scale := scale_of([each.cohort for each in own], scores, metric):
            scales[task] = scale
        else:
            notes.append(tr("{task} is not pooled: all its runs have the same score.", task=task))
    return scales, notes


def _complete_part(table: Benchmark, tasks: list[str]) -> tuple[list[str], list[str]]:
    """Methods can be ranked only on the same tasks. This is the largest such part of the table."""
    have = {
        method: [it for it in tasks if (cell := table.cells.get((method, it))) and cell.scored.estimate.count]
        for method in table.methods
    }
    shared = [task for task in tasks if all(task in own for own in have.values())]
    parts = [
        ([method for method, own in have.items() if set(own) >= set(part)], list(part))
        for part in dict.fromkeys(map(tuple, (shared, *have.values())))
        if len(part) > 1
    ]
    return max(parts, key=lambda it: (len(it[0]) > 1, len(it[0]) * len(it[1])), default=([], []))


def _thresholds(scores: Array) -> Array:
    """Every score, so that the steps are exact, or with very many, even steps."""
    low, high = max(_LOWEST_THRESHOLD, min(0, scores.min())) - 0.02, max(1, scores.max()) + 0.02
    own = np.unique([low, *scores[scores > low], high])
    return own if len(own) <= _MOST_THRESHOLDS else np.linspace(low, high, _MOST_THRESHOLDS)
