"""Which is better? Each cohort's final score, a verdict on each pair, and what to beware of."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, product
from statistics import median

from workbench.analysis.comparison.caveats import caveats, of_several_tasks
from workbench.analysis.comparison.cohorts import Cohort, by_task, usual_metric, worst_values
from workbench.analysis.comparison.deciding import Sequential, sequential_test_of
from workbench.analysis.curves.thresholds import Reach, reach
from workbench.analysis.statistics.difference import (
    FEWEST_SEEDS,
    Difference,
    difference,
    fails_more_often,
    probability_of_higher,
)
from workbench.analysis.statistics.estimates import Centre, Estimate, estimate, kept
from workbench.analysis.wording import number
from workbench.runs.metrics.catalogue import label_of, look_up
from workbench.system.translation import marked, tr

CENTRES: dict[Centre, str] = {"iqm": marked("IQM"), "mean": marked("Mean"), "median": marked("Median")}

MOST_TO_PAIR = 6
_cached_difference = lru_cache(maxsize=256)(difference)


@dataclass(frozen=True)
class CohortScore:
    cohort: Cohort
    scores: tuple[float, ...]
    """Each run's last value, or NaN. A lost run has the worst value of any run on its task."""
    lost: tuple[bool, ...]
    """Which runs diverged or failed."""
    estimate: Estimate
    reach: Reach | None

    @property
    def lost_share(self) -> float:
        return sum(self.lost) / len(self.lost)


@dataclass(frozen=True)
class Verdict:
    first: CohortScore
    second: CohortScore
    difference: Difference
    improvement: float
    """The probability that a run of the first is better than one of the second."""
    is_different: bool | None
    """None where it cannot be told."""
    ahead: CohortScore
    """The one of the two that the headline names first."""
    headline: str
    detail: str
    sequential: Sequential | None = None
    """Once seeds have been added for these two, this test gives the verdict."""

    @property
    def sentence(self) -> str:
        return tr("{headline}: {detail}", headline=self.headline, detail=self.detail)

    @property
    def is_open(self) -> bool:
        """Whether more seeds might settle it."""
        return not (self.is_different or (self.sequential and self.sequential.decision.sign))


@dataclass(frozen=True)
class Comparison:
    metric: str
    centre: Centre
    threshold: float | None
    cohort_scores: Sequence[CohortScore]
    verdicts: Sequence[Verdict]
    """Task by task, beginning with the best two. Of many cohorts, only the best meets each other."""
    warnings: Sequence[str]
    remarks: Sequence[str] = ()
    """What holds for any comparison of several tasks or pairs, and is no fault of these runs."""

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(cohort.task for cohort in self.cohorts))

    @property
    def cohorts(self) -> list[Cohort]:
        return [each.cohort for each in self.cohort_scores]

    @property
    def sentences(self) -> list[str]:
        """The verdicts', of which several that lack seeds are said once."""
        lacking = [
            it
            for it in self.verdicts
            if it.is_different is None and not it.sequential and not any(it.first.lost + it.second.lost)
        ]
        if len(lacking) < 2:
            return [verdict.sentence for verdict in self.verdicts]
        once = tr("There are too few seeds to tell groups of under {fewest} runs apart.", fewest=FEWEST_SEEDS)
        said = {verdict.sentence for verdict in lacking}
        return list(dict.fromkeys(once if it.sentence in said else it.sentence for it in self.verdicts))

    @property
    def lead_over_the_rest(self) -> str:
        """Which other groups clearly trail the one that leads the first verdict, which names only two."""
        if not self.verdicts or not look_up(self.metric).better:
            return ""
        best = self.verdicts[0].ahead
        won = (it for it in self.verdicts[1:] if it.is_different and it.ahead is best)
        names = [f"“{(it.second if it.first is best else it.first).cohort.name}”" for it in won]
        if not names:
            return ""
        others = ", ".join(names) if len(names) <= 3 else tr("{count} other groups", count=len(names))
        return tr("“{best}” is clearly better than {others}.", best=best.cohort.name, others=others)

    @property
    def score_title(self) -> str:
        return tr("{metric} ({centre})", metric=label_of(self.metric), centre=tr(CENTRES[self.centre]))


def compare(
    cohorts: Sequence[Cohort],
    metric: str = "",
    centre: Centre = "iqm",
    threshold: float | None = None,
    is_timed: bool = False,
) -> Comparison:
    metric = metric or usual_metric(entry for cohort in cohorts for entry in cohort.entries)
    rising = threshold is not None and _is_rising(cohorts, metric, threshold)
    cohort_scores = []
    for cohort, worst in zip(cohorts, worst_values(cohorts, metric), strict=True):
        lost = tuple(seed.is_lost(metric) for seed in cohort.seeds)
        scores = tuple(worst if seed.is_lost(metric) else seed.score(metric) for seed in cohort.seeds)
        # With no value to count the lost runs as, the others alone would give too good a picture.
        counted = () if any(lost) and math.isnan(worst) else scores
        reached = None if threshold is None else _reach(cohort, metric, threshold, rising)
        cohort_scores.append(CohortScore(cohort, scores, lost, estimate(counted, centre), reached))
    verdicts = [
        _verdict(first, second, metric, centre)
        for places in by_task(cohorts)
        for first, second in _pairs([cohort_scores[place] for place in places], metric)
    ]
    warnings = [warning for each in cohort_scores for warning in _of_missing_scores(each, metric)]
    warnings = [*caveats(cohorts, metric, is_timed or threshold is not None), *warnings]
    remarks = of_several_tasks(cohorts)
    if sum(verdict.is_different is not None for verdict in verdicts) > 1:
        remarks.append(
            tr("Each verdict has its own 5% risk of a false difference, so among many, expect one by chance.")
        )
    return Comparison(metric, centre, threshold, cohort_scores, verdicts, warnings, remarks)


def _reach(cohort: Cohort, metric: str, threshold: float, rising: bool) -> Reach:
    unlogged = sum(seed.is_lost(metric) and metric not in seed.contents.curves for seed in cohort.seeds)
    return reach(cohort.curves(metric)[0], threshold, rising, unlogged)


def _of_missing_scores(scored: CohortScore, metric: str) -> Iterator[str]:
    words = {"total": len(scored.scores), "name": scored.cohort.name, "metric": label_of(metric)}
    if any(scored.lost) and scored.estimate.count:
        yield tr(
            "{count} of {total} runs of “{name}” diverged or failed. Each counts as {worst}, "
            "the worst {metric} that any of these runs logged on this task.",
            count=sum(scored.lost),
            worst=number(scored.scores[scored.lost.index(True)]),
            **words,
        )
    elif any(scored.lost):
        yield tr(
            "{count} of {total} runs of “{name}” diverged or failed, so it has no {metric} to compare.",
            count=sum(scored.lost),
            **words,
        )
    unscored = sum(
        math.isnan(score) and not lost for score, lost in zip(scored.scores, scored.lost, strict=True)
    )
    if unscored and not scored.cohort.group.is_active:
        yield tr(
            "{count} of {total} runs of “{name}” logged no {metric}, and are left out.",
            count=unscored,
            **words,
        )


def _is_rising(cohorts: Sequence[Cohort], metric: str, threshold: float) -> bool:
    """Where the catalogue names no better direction, the runs are taken to start short of the threshold."""
    if better := look_up(metric).better:
        return better == "higher"
    starts = [curve.values[0] for cohort in cohorts for curve in cohort.curves(metric)[0]]
    return bool(median([start for start in starts if math.isfinite(start)] or [threshold]) <= threshold)


def _pairs(rivals: Sequence[CohortScore], metric: str) -> list[tuple[CohortScore, CohortScore]]:
    towards = 1 if look_up(metric).better == "lower" else -1
    scored = [index for index, each in enumerate(rivals) if each.estimate.count]
    ranked = sorted(scored, key=lambda at: (towards * rivals[at].estimate.value, rivals[at].lost_share))
    pairs = combinations(ranked, 2) if len(ranked) <= MOST_TO_PAIR else product(ranked[:1], ranked[1:])
    return [(rivals[min(pair)], rivals[max(pair)]) for pair in pairs]


def _verdict(first: CohortScore, second: CohortScore, metric: str, centre: Centre) -> Verdict:
    towards = -1 if look_up(metric).better == "lower" else 1
    found = _cached_difference(first.scores, second.scores, centre)
    if sequential := sequential_test_of(first.cohort, second.cohort, metric):
        # An interval holds only if the number of seeds did not depend on the scores.
        found = replace(found, interval=None)
    sign = sequential.decision.sign if sequential else found.sign
    found = replace(
        found, probability=probability_of_higher(_ranked(first, towards), _ranked(second, towards))
    )
    improvement = found.probability if towards > 0 else 1 - found.probability
    # The sentence speaks of whichever is ahead.
    flip = -1 if (towards * (sign or found.value) or improvement - 0.5) < 0 else 1
    ahead, behind = (first, second)[::flip]
    low, high = sorted(flip * end + 0.0 for end in found.interval or (0, 0))
    words = {
        "first": ahead.cohort.name,
        "second": behind.cohort.name,
        "metric": label_of(metric),
        "centre": tr(CENTRES[centre]),
        "difference": ("+" if flip * found.value > 0 else "") + number(flip * found.value + 0.0),
        "chance": f"{improvement if flip > 0 else 1 - improvement:.0%}",
    }
    if (sequential and not sign) or not (sequential or found.interval):
        is_different, headline, detail = _lacking_seeds(ahead, behind, sequential, flip, words)
    elif _lead_is_in_doubt(ahead, behind, centre):
        is_different, headline = False, tr("“{first}” cannot be said to beat “{second}”", **words)
        detail = tr("too many of its runs were lost. The probability of improvement is {chance}.", **words)
    elif not sign and fails_more_often(behind.lost, ahead.lost):
        is_different, headline = True, _headline(True, look_up(metric).better, words)
        detail = tr(
            "clearly fewer of its runs were lost. It has {difference} in {metric} ({centre}), "
            "and the probability of improvement is {chance}.",
            **words,
        )
    else:
        better = look_up(metric).better
        is_different, headline = bool(sign), _headline(bool(sign), better, words)
        if sequential:
            a, b = sequential.decision.seeds[::flip]
            basis = tr("a sequential test decided at {a} and {b} seeds", a=a, b=b)
        else:
            basis = tr("95% interval {low} to {high}", low=number(low), high=number(high))
        if sign and not better:
            chance = tr("a run of it is higher with probability {chance}", **words)
        else:
            chance = tr("the probability of improvement is {chance}", **words)
        detail = tr(
            "{difference} in {metric} ({centre}; {basis}), and {odds}.", basis=basis, odds=chance, **words
        )
    losses = [
        tr(
            "{count} of {total} runs of “{name}” diverged or failed, which counts against it.",
            count=sum(each.lost),
            total=len(each.lost),
            name=each.cohort.name,
        )
        for each in (ahead, behind)
        if any(each.lost)
    ]
    detail = " ".join([detail, *losses])
    return Verdict(first, second, found, improvement, is_different, ahead, headline, detail, sequential)


def _headline(is_different: bool, better: str | None, words: dict[str, str]) -> str:
    if not is_different:
        return tr("There is no clear difference between “{first}” and “{second}”", **words)
    if better:
        return tr("“{first}” is better than “{second}”", **words)
    return tr("“{first}” is higher than “{second}”", **words)


def _lacking_seeds(
    ahead: CohortScore, behind: CohortScore, sequential: Sequential | None, flip: int, words: dict[str, str]
) -> tuple[bool | None, str, str]:
    """Whether they differ, the headline and the detail."""
    too_few = tr("There are too few seeds to tell “{first}” from “{second}”", **words)
    if sequential is None:
        counts = {"a": ahead.estimate.count, "b": behind.estimate.count, "fewest": FEWEST_SEEDS}
        return None, too_few, tr("they have {a} and {b}, and a verdict needs {fewest} each.", **counts)
    (a, b), most = sequential.decision.seeds[::flip], sequential.test.most_seeds
    if min(a, b) < most:
        detail = tr("a sequential test has seen {a} and {b} of at most {most} seeds.", a=a, b=b, most=most)
        return None, too_few, detail
    detail = tr(
        "a sequential test reached its budget at {a} and {b} seeds, "
        "with {difference} in {metric} ({centre}).",
        a=a,
        b=b,
        **words,
    )
    return False, _headline(False, None, words), detail


def _ranked(scored: CohortScore, towards: int) -> list[float]:
    """A lost run does worse than any that ended with a score."""
    runs = zip(scored.scores, scored.lost, strict=True)
    return [-towards * math.inf if lost else score for score, lost in runs if not math.isnan(score)]


def _lead_is_in_doubt(ahead: CohortScore, behind: CohortScore, centre: Centre) -> bool:
    """Whether it lost more of its runs, and its centre depends on the value that they were given."""
    trimmed = kept(ahead.estimate.count, centre).start
    return ahead.lost_share > behind.lost_share and sum(ahead.lost) > trimmed
