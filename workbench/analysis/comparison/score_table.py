"""A comparison as a table of text, the same in the window, the terminal and the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.analysis.accuracy import group_accuracy_context
from workbench.analysis.comparison.cohorts import settings_that_differ
from workbench.analysis.comparison.labels import setting_labels
from workbench.analysis.comparison.verdicts import Comparison
from workbench.analysis.curves.thresholds import Reach
from workbench.analysis.statistics.estimates import Estimate
from workbench.analysis.wording import duration, number
from workbench.experiment.seeds import format_seeds
from workbench.system.translation import tr


@dataclass(frozen=True)
class Column:
    title: str
    cells: Sequence[str]
    meaning: str = ""
    is_optional: bool = False
    """It may be left out where there is no room."""


def score_table(comparison: Comparison) -> list[Column]:
    cohorts = comparison.cohorts
    columns = [
        Column(tr("Group"), [cohort.name for cohort in cohorts]),
        Column(
            comparison.score_title,
            [score_text(cohort_score.estimate) for cohort_score in comparison.cohort_scores],
            tr(
                "Of each run's last value, with its bootstrap interval over runs. That holds the true value "
                "about 75% of the time with 3 runs, and 87% with 5."
            ),
        ),
    ]
    contexts = [
        group_accuracy_context([entry.record.summary for entry in cohort.entries], comparison.metric)
        for cohort in cohorts
    ]
    if any(contexts):
        meaning = tr("How much the accuracy could differ on other rows, and the count that it rests on.")
        columns.append(Column(tr("On the held-out rows"), [each or "–" for each in contexts], meaning))
    if reaches := [cohort_score.reach for cohort_score in comparison.cohort_scores if cohort_score.reach]:
        value = number(comparison.threshold)
        meaning = tr("The median over runs, of which one that never got there counts as the slowest.")
        columns += [
            Column(tr("Steps to {value}", value=value), list(map(_steps, reaches)), meaning),
            Column(tr("Time to {value}", value=value), [_time(each.seconds) for each in reaches], meaning),
        ]
    seeds = [format_seeds(sorted({entry.record.seed for entry in each.entries})) for each in cohorts]
    columns.append(Column(tr("Seeds"), seeds))
    labels = setting_labels([cohort.documents[0] for cohort in cohorts])
    columns += [
        Column(
            tr(labels[key]) if key in labels else key.partition(".")[2] or key, cells, key, is_optional=True
        )
        for key, cells in settings_that_differ(cohorts).items()
    ]
    times = [_time(cohort.group.seconds or None) for cohort in cohorts]
    return [*columns, Column(tr("Time"), times, tr("Training time of all its runs"), is_optional=True)]


def score_text(found: Estimate) -> str:
    if found.interval is None:
        return number(found.value)
    low, high = map(number, found.interval)
    return tr("{value}  ({low} to {high})", value=number(found.value), low=low, high=high)


def _steps(found: Reach) -> str:
    if not found.count:
        return "–"
    if found.reached == found.count or found.count == 1:
        return tr("not reached") if found.steps is None else f"{found.steps:,.0f}"
    share = tr("{reached} of {count} reached it", reached=found.reached, count=found.count)
    return share if found.steps is None else f"{found.steps:,.0f}  ({share})"


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    return duration(seconds) if seconds >= 10 else tr("{seconds} s", seconds=f"{seconds:.2g}")
