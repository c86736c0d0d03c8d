"""How a group of runs went, in a headline and a few sentences that claim no more than was measured."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from workbench.analysis.accuracy import accuracy_context, group_accuracy_context
from workbench.analysis.diagnosis.finding import Finding
from workbench.analysis.reference_scores import scores_of
from workbench.analysis.wording import number
from workbench.experiment.control.experiment import FEWEST_FINAL_EPISODES
from workbench.experiment.documents import value_at
from workbench.runs.following import Contents
from workbench.runs.groups import Group
from workbench.runs.metrics.catalogue import label_of
from workbench.runs.record import Record, ReferenceScores
from workbench.runs.run import Run
from workbench.system.translation import tr

Tone = Literal["", "accent", "success", "warning", "danger"]
Verdict = tuple[str, Tone]

_CLEAR = 3
"""Standard errors that make a difference clear. With five episodes, a 95% interval needs 2.8."""
_FEWEST_EPISODES = 5
_ACCURACY = "eval/accuracy"


@dataclass(frozen=True)
class Outcome:
    headline: str
    text: str
    tone: Tone


@dataclass(frozen=True)
class _Seed:
    record: Record
    contents: Contents

    @property
    def score(self) -> float | None:
        """A run that failed has none, whatever it scored before."""
        return None if self.record.status == "failed" else self.record.summary.get(self.record.score)

    @property
    def error(self) -> float:
        """The standard error of its evaluation return, which is infinite where that cannot be told."""
        episodes = value_at(self.contents.document, "training.eval_episodes") or 0
        if self.record.status == "finished" and not self.record.reached_target:
            episodes = max(episodes, FEWEST_FINAL_EPISODES)
        deviation = self.record.summary.get("eval/return_deviation")
        if deviation is None or episodes < _FEWEST_EPISODES:
            return math.inf
        return deviation / math.sqrt(episodes - 1)

    def at_start(self, metric: str) -> float | None:
        curve = self.contents.curves.get(metric)
        if curve is None or curve.steps[0] != 0 or not math.isfinite(curve.values[0]):
            return None
        return float(curve.values[0])


def outcome_of(group: Group, contents: Mapping[Run, Contents], findings: Iterable[Finding] = ()) -> Outcome:
    """Of a group that has ended. A seed that failed counts among those that did not succeed."""
    if group.record.imported_from:
        return Outcome(tr("Imported"), tr("These curves come from a log, which holds no model."), "")
    seeds = [_Seed(entry.record, contents[entry.run]) for entry in group.entries]
    reference = scores_of(seeds[0].record, seeds[0].contents.document)
    headline, tone = _against_reference(seeds, reference) or _against_start(seeds) or _plain_verdict(group)
    sentences = [*_ending(group), *_scores(seeds), _reference_in_words(reference)]
    if faults := [finding.title for finding in findings if finding.severity != "info"]:
        sentences.append(tr("Diagnosis found a fault: {title}.", title=faults[0]))
    elif len(seeds) == 1 and seeds[0].score is not None:
        sentences.append(tr("This is one seed, and others may differ."))
    if tone != "danger" and (faults or group.status in ("failed", "interrupted")):
        tone = "warning"
    return Outcome(headline, " ".join(filter(None, sentences)), tone)


def _against_reference(seeds: Sequence[_Seed], reference: ReferenceScores) -> Verdict | None:
    scored = [(seed.score, seed.error) for seed in seeds if seed.score is not None]
    if not scored:
        return None
    if reference.solved is not None:
        reached = sum(score >= reference.solved for score, _ in scored)
        if len(seeds) == 1 and abs(scored[0][0] - reference.solved) < _CLEAR * scored[0][1] < math.inf:
            return tr("Near the solved score, too close to call"), "accent"
        if len(seeds) == 1 and reached:
            is_clear = math.isfinite(scored[0][1])
            return (tr("Solved"), "success") if is_clear else (tr("It reached the solved score"), "accent")
        if reached:
            text = tr(
                "{reached} of {count} seeds reached the solved score", reached=reached, count=len(seeds)
            )
            return text, "success" if reached == len(seeds) else "accent"
    if reference.random is None or not all(math.isfinite(error) for _, error in scored):
        return None
    leads = [
        (score - reference.random, _CLEAR * math.hypot(error, reference.random_error or 0))
        for score, error in scored
    ]
    better = sum(lead > margin for lead, margin in leads)
    if better == len(seeds):
        if reference.solved is None:
            return tr("Better than a random policy"), "accent"
        return tr("Better than a random policy, but not solved"), "accent"
    if better:
        return tr(
            "{better} of {count} seeds beat a random policy", better=better, count=len(seeds)
        ), "warning"
    # Equal returns in every episode may only mean that a rare reward never came, as it may not at random.
    if all(lead < -margin for lead, margin in leads) and all(error for _, error in scored):
        return tr("Worse than a random policy"), "warning"
    return tr("Not clearly better than a random policy"), "warning"


def _against_start(seeds: Sequence[_Seed]) -> Verdict | None:
    """A seed has changed only if the interval of its held-out accuracy lies clear of its starting model's."""
    changes = [_change_in_accuracy(seed) for seed in seeds]
    if set(changes) == {1}:
        return tr("Held-out accuracy improved"), "success"
    if set(changes) == {-1}:
        return tr("Held-out accuracy fell"), "warning"
    if better := changes.count(1):
        counts = {"better": better, "count": len(seeds)}
        return tr("Held-out accuracy improved in {better} of {count} seeds", **counts), "accent"
    if None in changes or any(seed.record.status != "finished" for seed in seeds):
        return None
    return tr("Held-out accuracy did not clearly improve"), "accent"


def _change_in_accuracy(seed: _Seed) -> int | None:
    names = f"{_ACCURACY}_low", f"{_ACCURACY}_high"
    (low, high), (first_low, first_high) = map(seed.record.summary.get, names), map(seed.at_start, names)
    if seed.score is None or low is None or high is None or first_low is None or first_high is None:
        return None
    if seed.record.capabilities.learns_from_pairs:  # Guessing ranks half of the pairs right.
        first_high = max(first_high, 0.5)
    return 1 if low > first_high else -1 if high < first_low else 0


def _plain_verdict(group: Group) -> Verdict:
    if group.status == "finished":
        return tr("Training finished"), "accent"
    if group.status == "stopped":
        return tr("Training was stopped"), ""
    return tr("Training failed") if group.status == "failed" else tr("Training was interrupted"), "danger"


def _ending(group: Group) -> list[str]:
    records, sentences = [entry.record for entry in group.entries], []
    if len(records) > 1 and (failed := sum(record.status == "failed" for record in records)):
        sentences.append(tr("{failed} of {count} seeds failed.", failed=failed, count=len(records)))
    if group.done < 1:
        sentences.append(tr("It took {share}% of its steps.", share=math.floor(100 * group.done)))
    if any(record.reached_target for record in records):
        sentences.append(tr("It ended as soon as it reached its target, so its score is optimistic."))
    return sentences


def _scores(seeds: Sequence[_Seed]) -> list[str]:
    if not (scored := [seed for seed in seeds if seed.score is not None]):
        return []
    score, summaries = scored[0].record.score, [seed.record.summary for seed in scored]
    has_accuracy = all(accuracy_context(summary, _ACCURACY) for summary in summaries)
    sentences = []
    for metric in dict.fromkeys([score, _ACCURACY] if has_accuracy else [score]):
        ends = [value for summary in summaries if (value := summary.get(metric)) is not None]
        starts = [value for seed in scored if (value := seed.at_start(metric)) is not None]
        if not ends:
            continue
        notes = [group_accuracy_context(summaries, metric)]
        if metric == "eval/score":
            notes.append(tr("against two fixed opponents, where a win counts 1 and a draw ½"))
        if len(ends) > 1 and min(ends) == max(ends):
            notes.insert(0, tr("in each of {count} seeds", count=len(ends)))
        elif len(ends) > 1:
            spread = {"count": len(ends), "low": number(min(ends)), "high": number(max(ends))}
            notes.insert(0, tr("the median of {count} seeds, which range from {low} to {high}", **spread))
        name, end = label_of(metric), number(median(ends))
        end += f" ({note})" if (note := "; ".join(filter(None, notes))) else ""
        if len(starts) == len(ends):
            start = number(median(starts))
            sentences.append(tr("{name} went from {start} to {end}.", name=name, start=start, end=end))
        else:
            sentences.append(tr("{name} ended at {end}.", name=name, end=end))
    return sentences


def _reference_in_words(reference: ReferenceScores) -> str:
    solved, random = number(reference.solved), number(reference.random)
    if reference.solved is None:
        return "" if reference.random is None else tr("A random policy scores {random}.", random=random)
    if reference.random is None:
        return tr("The solved score is {solved}.", solved=solved)
    return tr(
        "The solved score is {solved}, and a random policy scores {random}.", solved=solved, random=random
    )
