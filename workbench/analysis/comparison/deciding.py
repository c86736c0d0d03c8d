"""Where the sequential test of two groups stands, and whether seeds can be added to them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.analysis.comparison.cohorts import Cohort
from workbench.analysis.statistics.sequential import MOST_SEEDS, Decision, boundary_after, decide
from workbench.runs.metrics.catalogue import look_up
from workbench.runs.record import SequentialTest
from workbench.system.translation import tr

HAS_ENDED = ("finished", "failed")


@dataclass(frozen=True)
class Sequential:
    """The test's `first` is the first of the two groups as they were asked about."""

    test: SequentialTest
    decision: Decision


def sequential_test_of(first: Cohort, second: Cohort, metric: str) -> Sequential | None:
    """None unless seeds have been added to tell these two apart."""
    if not (tests := list(_tests_between(first, second))):
        return None
    test = max(tests, key=lambda test: test.most_seeds)
    a, b = _in_order(first, test.first, metric), _in_order(second, test.second, metric)
    return Sequential(test, decide(a, b, (len(test.first), len(test.second))))


def why_no_more_seeds(first: Cohort, second: Cohort, sequential: Sequential | None) -> str:
    """Nothing, if seeds can be added to two groups whose verdict is open."""
    for cohort in (first, second):
        records = [entry.record for entry in cohort.entries]
        if any(record.imported_from or record.fork for record in records) or not all(cohort.documents):
            return tr("Seeds cannot be added to “{name}”, which was imported or forked.", name=cohort.name)
        if cohort.is_mixed:
            return tr("The runs of “{name}” differ in more than their seed.", name=cohort.name)
        if any(record.status not in HAS_ENDED and not record.sequential_tests for record in records):
            return tr("Some runs of “{name}” have not finished. Finish them first.", name=cohort.name)
    counts = len(first.entries), len(second.entries)
    if sequential is None and boundary_after(counts) is None:
        return tr(
            "A verdict on {a} and {b} seeds uses all of its 5% risk, so none is left for a second look.",
            a=counts[0],
            b=counts[1],
        )
    if sequential and min(sequential.decision.seeds) >= MOST_SEEDS:
        return tr("The sequential test ends at {most} seeds.", most=MOST_SEEDS)
    return ""


def _tests_between(first: Cohort, second: Cohort) -> Iterator[SequentialTest]:
    a, b = ({entry.run.id for entry in cohort.entries} for cohort in (first, second))
    for entry in (*first.entries, *second.entries):
        for test in entry.record.sequential_tests:
            if a.intersection(test.first) and b.intersection(test.second):
                yield test
            elif a.intersection(test.second) and b.intersection(test.first):
                yield SequentialTest(first=test.second, second=test.first, most_seeds=test.most_seeds)


def _in_order(cohort: Cohort, began_with: list[str], metric: str) -> list[float]:
    """As the seeds were started, up to one that has not ended: those that end soonest may be the best."""
    worst = math.inf if look_up(metric).better == "lower" else -math.inf
    runs = sorted(
        zip(cohort.entries, cohort.seeds, strict=True),
        key=lambda run: (run[0].run.id not in began_with, run[0].record.created, run[0].record.seed),
    )
    scores = []
    for entry, seed in runs:
        if entry.record.status not in HAS_ENDED:
            break
        scores.append(worst if seed.is_lost(metric) else seed.score(metric))
    return [score for score in scores if not math.isnan(score)]
