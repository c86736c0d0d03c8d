"""Reward hacking: a reward that rises for a reason that its author did not mean."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.analysis.diagnosis.cures import firmer_reference
from workbench.analysis.diagnosis.finding import Finding, figure, find_step_range
from workbench.analysis.diagnosis.history import History
from workbench.analysis.diagnosis.progress import Progress
from workbench.analysis.diagnosis.series import Mask, lasting, peak
from workbench.runs.metrics.log import Array
from workbench.system.translation import marked, tr

RULE = "reward-hacking"


@dataclass(frozen=True)
class _Sign:
    """Something that changes as a reward is gamed. Its arrays run along the reward's points."""

    metric: str
    sentence: str
    before: Array
    now: Array
    is_alarming: Mask
    is_well: Mask


def reward_hacking(history: History) -> Finding | None:
    reward = Progress.of(history["reward/mean"])
    signs = list(_signs(history, reward))
    step_ranges = [(at, sign) for sign in signs if (at := find_step_range(reward.series, sign.is_alarming))]
    if not step_ranges:
        return None
    # The judge, which comes first, is the better evidence even if another sign showed sooner.
    judged = [each for each in step_ranges if each[1].metric == "reward/judge"]
    step_range, sign = min(judged or step_ranges, key=lambda each: each[0].place)
    evidence = tr(
        sign.sentence,
        start=figure(reward.start),
        reward=figure(reward.level[step_range.place]),
        before=figure(sign.before[step_range.place]),
        now=figure(sign.now[step_range.place]),
    )
    good_until = _good_until(reward, sign, step_range.place)
    return Finding(
        RULE,
        "error" if judged else "warning",
        step_range,
        (sign.metric, "reward/mean"),
        tr("The reward is being hacked") if judged else tr("The reward may be hacked"),
        evidence,
        tr("The model has found a way to score well without answering well. Read its samples."),
        firmer_reference(history),
        good_until=good_until,
        clear_until=good_until,
    )


def steps_still_good(history: History) -> set[int]:
    """For each sign, the step that an alarm would point back to if it came now."""
    reward = Progress.of(history["reward/mean"])
    return {_good_until(reward, sign, len(reward.series) - 1) for sign in _signs(history, reward)}


def _good_until(reward: Progress, sign: _Sign, place: int) -> int:
    well = np.flatnonzero(sign.is_well[: place + 1])
    return int(reward.series.steps[well[-1]]) if len(well) else 0


def _signs(history: History, reward: Progress) -> Iterator[_Sign]:
    if history.kind != "language" or not history.learns_from_rewards or not len(reward.series):
        return
    steps = reward.series.steps
    judge_agrees = np.zeros(len(steps), bool)
    if len(judged := history["reward/judge"]):
        judge = Progress.of(judged)
        judge_agrees = judged.at(steps, judge.has_risen & (judge.kept > 0.5)) == 1
        yield _falling_judge(reward, judge)
    # What a verifier finds right is right, however long or alike the answers are.
    if len(history["reward/correct"]):
        return
    is_gain = reward.has_risen & (reward.kept > 0.5) & ~judge_agrees
    for metric, sentence, growth in _symptoms(history):
        symptom = history[metric]
        grown = symptom.at(steps, growth)
        before, now = np.full(len(steps), symptom.start()), symptom.at(steps, symptom.mean(5))
        yield _Sign(metric, sentence, before, now, lasting(is_gain & (grown >= 1), 2), ~(grown > 0.5))


def _falling_judge(reward: Progress, judge: Progress) -> _Sign:
    steps = reward.series.steps
    level, best, error = (judge.series.at(steps, each) for each in (judge.level, judge.best, judge.error))
    fall, span = best - level, best + peak(-level)
    has_fallen = (fall > 5 * error) & (fall > 0.3 * span)
    is_alarming = lasting(has_fallen & reward.has_risen & (reward.kept > 0.7), 2)
    sentence = marked(
        "The reward rose from {start} to {reward}, while the judge fell from {before} to {now}."
    )
    # A level lags behind the points that it is made of, so a step is well only if the next two are.
    is_near_best = np.append(~(fall > np.minimum(1.5 * error, 0.2 * span)), [False, False])
    return _Sign("reward/judge", sentence, best, level, is_alarming, is_near_best[:-2] & is_near_best[2:])


def _symptoms(history: History) -> Iterator[tuple[str, str, Array]]:
    """Each one's metric, sentence, and growth from 0 at the start to 1 where it explains a gain."""
    if len(repetition := history["response/repetition"]):
        sentence = marked(
            "The reward rose from {start} to {reward}, as repetition grew from {before} to {now}."
        )
        yield "response/repetition", sentence, (repetition.mean(5) - repetition.start()) / 0.1
    if len(diversity := history["response/diversity"]):
        sentence = marked(
            "The reward rose from {start} to {reward}, as diversity fell from {before} to {now}."
        )
        yield "response/diversity", sentence, (1 - diversity.mean(5) / diversity.start()) / 0.75
    # Length is no trick where the reward asks for it.
    if len(length := history["response/length"]) and not len(history["reward/length"]):
        sentence = marked(
            "The reward rose from {start} to {reward}, as responses went from {before} tokens to {now}."
        )
        change = np.log(length.mean(5) / length.start())
        yield "response/length", sentence, np.maximum(change / np.log(1.6), change / np.log(0.4))
