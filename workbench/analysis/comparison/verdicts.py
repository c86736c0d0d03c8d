"""Which is better? Each cohort's final score, a verdict on each pair, and what to beware of."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from statistics import median

from workbench.analysis.comparison.caveats import caveats
from workbench.analysis.comparison.cohorts import Cohort
from workbench.analysis.curves.thresholds import Reach, reach
from workbench.analysis.statistics.difference import FEWEST_SEEDS, Difference, difference
from workbench.analysis.statistics.estimates import Centre, Estimate, estimate
from workbench.analysis.wording import number
from workbench.runs.metrics.catalogue import label_of, look_up
from workbench.system.translation import marked, tr

CENTRES: dict[Centre, str] = {"iqm": marked("IQM"), "mean": marked("Mean"), "median": marked("Median")}

_MOST_TO_PAIR = 6
_cached_difference = lru_cache(maxsize=256)(difference)


@dataclass(frozen=True)
class CohortScore:
    cohort: Cohort
    scores: tuple[float, ...]
    """Each run's last value, or NaN."""
    estimate: Estimate
    reach: Reach | None


@dataclass(frozen=True)
class Verdict:
    first: CohortScore
    second: CohortScore
    difference: Difference
    improvement: float
    """The probability that a run of the first is better than one of the second."""
    sentence: str


@dataclass(frozen=True)
class Comparison:
    metric: str
    centre: Centre
    threshold: float | None
    cohort_scores: Sequence[CohortScore]
    verdicts: Sequence[Verdict]
    """The first is on the best and the second best. Of many cohorts, only the best meets each other."""
    warnings: Sequence[str]

    @property
    def cohorts(self) -> list[Cohort]:
        return [each.cohort for each in self.cohort_scores]

    @property
    def sentences(self) -> list[str]:
        """The verdicts', of which several that lack seeds are said once."""
        if sum(verdict.difference.interval is None for verdict in self.verdicts) < 2:
            return [verdict.sentence for verdict in self.verdicts]
        lacking = tr(
            "There are too few seeds to tell groups of under {fewest} runs apart.", fewest=FEWEST_SEEDS
        )
        return list(dict.fromkeys(it.sentence if it.difference.interval else lacking for it in self.verdicts))

    @property
    def score_title(self) -> str:
        return tr("{metric} ({centre})", metric=label_of(self.metric), centre=tr(CENTRES[self.centre]))


def usual_metric(cohorts: Sequence[Cohort]) -> str:
    """The metric that most of the runs name as their score."""
    scores = Counter(entry.record.score for cohort in cohorts for entry in cohort.entries)
    return next((score for score, _ in scores.most_common() if score), "reward/mean")


def compare(
    cohorts: Sequence[Cohort],
    metric: str = "",
    centre: Centre = "iqm",
    threshold: float | None = None,
    is_timed: bool = False,
) -> Comparison:
    metric = metric or usual_metric(cohorts)
    rising = threshold is not None and _is_rising(cohorts, metric, threshold)
    cohort_scores = []
    for cohort in cohorts:
        scores = _final_scores(cohort, metric)
        reached = None if threshold is None else reach(cohort.curves(metric)[0], threshold, rising)
        cohort_scores.append(CohortScore(cohort, scores, estimate(scores, centre), reached))
    verdicts = [
        _verdict(cohort_scores[a], cohort_scores[b], metric, centre) for a, b in _pairs(cohort_scores, metric)
    ]
    warnings = caveats(cohorts, metric, is_timed or threshold is not None)
    warnings += [
        tr(
            "{count} of {total} runs of “{name}” have no finite {metric}, and are left out.",
            count=len(each.scores) - each.estimate.count,
            total=len(each.scores),
            name=each.cohort.label,
            metric=label_of(metric),
        )
        for each in cohort_scores
        if each.estimate.count < len(each.scores) and not each.cohort.group.is_active
    ]
    if sum(verdict.difference.interval is not None for verdict in verdicts) > 1:
        warnings.append(
            tr("Each verdict has its own 5% risk of a false difference, so among many, expect one by chance.")
        )
    return Comparison(metric, centre, threshold, cohort_scores, verdicts, warnings)


def _final_scores(cohort: Cohort, metric: str) -> tuple[float, ...]:
    scores = [
        float(contents.curves[metric].values[-1])
        if metric in contents.curves
        else entry.record.summary.get(metric)
        for entry, contents in zip(cohort.entries, cohort.contents, strict=True)
    ]
    return tuple(score if score is not None and math.isfinite(score) else math.nan for score in scores)


def _is_rising(cohorts: Sequence[Cohort], metric: str, threshold: float) -> bool:
    """Where the catalogue names no better direction, the runs are taken to start short of the threshold."""
    if better := look_up(metric).better:
        return better == "higher"
    starts = [curve.values[0] for cohort in cohorts for curve in cohort.curves(metric)[0]]
    return bool(median([start for start in starts if math.isfinite(start)] or [threshold]) <= threshold)


def _pairs(cohort_scores: Sequence[CohortScore], metric: str) -> list[tuple[int, int]]:
    towards = 1 if look_up(metric).better == "lower" else -1
    scored = [index for index, each in enumerate(cohort_scores) if each.estimate.count]
    ranked = sorted(scored, key=lambda index: towards * cohort_scores[index].estimate.value)
    pairs = combinations(ranked, 2) if len(ranked) <= _MOST_TO_PAIR else product(ranked[:1], ranked[1:])
    return [(min(pair), max(pair)) for pair in pairs]


def _verdict(first: CohortScore, second: CohortScore, metric: str, centre: Centre) -> Verdict:
    found = _cached_difference(first.scores, second.scores, centre)
    towards = -1 if look_up(metric).better == "lower" else 1
    improvement = found.probability if towards > 0 else 1 - found.probability
    # The sentence speaks of whichever is ahead.
    flip = -1 if towards * (found.sign or found.value) < 0 else 1
    ahead, behind = (first, second)[::flip]
    low, high = sorted(flip * end + 0.0 for end in found.interval or (0, 0))
    words = {
        "first": ahead.cohort.label,
        "second": behind.cohort.label,
        "metric": label_of(metric),
        "centre": tr(CENTRES[centre]),
        "difference": ("+" if flip * found.value > 0 else "") + number(flip * found.value + 0.0),
        "low": number(low),
        "high": number(high),
        "chance": f"{improvement if flip > 0 else 1 - improvement:.0%}",
    }
    if found.interval is None:
        sentence = tr(
            "There are too few seeds to tell “{first}” from “{second}”: they have {a} and {b}, "
            "and a verdict needs {fewest} each.",
            a=ahead.estimate.count,
            b=behind.estimate.count,
            fewest=FEWEST_SEEDS,
            **words,
        )
    elif not found.sign:
        sentence = tr(
            "There is no clear difference between “{first}” and “{second}”: {difference} in {metric} "
            "({centre}; 95% interval {low} to {high}), and the probability of improvement is {chance}.",
            **words,
        )
    elif look_up(metric).better:
        sentence = tr(
            "“{first}” is better than “{second}”: {difference} in {metric} "
            "({centre}; 95% interval {low} to {high}), and the probability of improvement is {chance}.",
            **words,
        )
    else:
        sentence = tr(
            "“{first}” is higher than “{second}”: {difference} in {metric} "
            "({centre}; 95% interval {low} to {high}), and a run of it is higher with probability {chance}.",
            **words,
        )
    return Verdict(first, second, found, improvement, sentence)
