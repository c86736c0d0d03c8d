"""A comparison as lists of flat rows, which `pandas.DataFrame` and JSON both take."""

import math
from dataclasses import dataclass, field
from typing import Any

from workbench.analysis.comparison.benchmark import Benchmark, benchmark_of
from workbench.analysis.comparison.verdicts import Comparison
from workbench.analysis.exports.terminal import comparison_text
from workbench.analysis.statistics.estimates import Estimate
from workbench.system.translation import english

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Results:
    """A value that is not known is None."""

    metric: str
    groups: Rows
    """label, algorithm, task, runs, score, low, high and lost: algorithms by tasks, in long form."""
    runs: Rows
    """id, label, algorithm, task, seed, score and lost."""
    differences: Rows
    """first, second, task, difference, low, high, probability_of_improvement, different and verdict."""
    aggregates: Rows
    """algorithm, aggregate, value, low and high, of the normalised scores over several tasks."""
    profiles: Rows
    """algorithm, threshold, share, low and high."""
    scales: Rows
    """task, zero, one and meaning. A normalised score is (score - zero) / (one - zero)."""
    verdicts: list[str]
    warnings: list[str]
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


def results_of(comparison: Comparison) -> Results:
    benchmark, groups, runs = benchmark_of(comparison), [], []
    for scored in comparison.cohort_scores:
        cohort = scored.cohort
        names = _plain({"label": cohort.label, "algorithm": cohort.method, "task": cohort.task})
        figures = {
            "runs": len(cohort.entries),
            **_figures("score", scored.estimate),
            "lost": sum(scored.lost),
        }
        groups.append(names | _plain(figures))
        runs += [
            _plain({"id": entry.run.id, **names, "seed": entry.record.seed, "score": score, "lost": lost})
            for entry, score, lost in zip(cohort.entries, scored.scores, scored.lost, strict=True)
        ]
    differences = [
        _plain(
            {
                "first": verdict.first.cohort.label,
                "second": verdict.second.cohort.label,
                "task": verdict.first.cohort.task,
                **_figures("difference", Estimate(verdict.difference.value, verdict.difference.interval, 0)),
                "probability_of_improvement": verdict.improvement,
                "different": verdict.is_different,
                "verdict": verdict.sentence,
            }
        )
        for verdict in comparison.verdicts
    ]
    return Results(
        comparison.metric,
        groups,
        runs,
        differences,
        aggregate_rows(benchmark),
        profile_rows(benchmark),
        scale_rows(benchmark),
        list(map(english, comparison.sentences)),
        list(map(english, [*comparison.warnings, *comparison.remarks, *benchmark.notes])),
        comparison_text(benchmark),
    )


def aggregate_rows(benchmark: Benchmark) -> Rows:
    return [
        _plain({"algorithm": each.method, "aggregate": name, **_figures("value", found)})
        for each in benchmark.overall
        for name, found in each.aggregates.items()
    ]


def profile_rows(benchmark: Benchmark) -> Rows:
    rows = []
    for each in benchmark.overall:
        own = each.profile
        band = [edge.tolist() for edge in own.band] if own.band else [[None] * len(own.shares)] * 2
        rows += [
            _plain({"algorithm": each.method, "threshold": at, "share": share, "low": low, "high": high})
            for at, share, low, high in zip(own.thresholds.tolist(), own.shares.tolist(), *band, strict=True)
        ]
    return rows


def scale_rows(benchmark: Benchmark) -> Rows:
    return [
        _plain({"task": task, "zero": scale.zero, "one": scale.one, "meaning": scale.meaning})
        for task, scale in benchmark.scales.items()
    ]


def _figures(name: str, found: Estimate) -> dict[str, float | None]:
    low, high = found.interval or (None, None)
    return {name: found.value, "low": low, "high": high}


def _plain(row: dict[str, Any]) -> dict[str, Any]:
    return {
        key: None if isinstance(value, float) and not math.isfinite(value) else english(value)
        for key, value in row.items()
    }
