"""Faults in what a language model writes: nothing, no ending, or the same every time."""

import math

import numpy as np

from workbench.analysis.diagnosis.cures import (
    RATE,
    longer_responses,
    lower_rate,
    scaled,
    together,
    warmer_sampling,
)
from workbench.analysis.diagnosis.finding import Cure, Finding, find_step_range, step_before
from workbench.analysis.diagnosis.history import History
from workbench.system.translation import tr

# A right model gives this many prompts one answer by chance less than once in 10,000 times.
_ENOUGH_PROMPTS = 16


def empty_responses(history: History) -> Finding | None:
    empty = history.empty_responses
    level = empty.mean_so_far(3, fewest=2)
    step_range = find_step_range(empty, level > 0.6, level < 0.2)
    if step_range is None:
        return None
    rate, rewards = history.number(RATE), history["reward/mean"]
    it_pays = rewards.at(empty.steps)[step_range.place] > rewards.start(1)
    if empty.values[0] > 0.6:
        cause = tr("The model ended at once even before training, so it does not know this kind of prompt.")
        cures = [Cure(tr("Check the chat template, or teach the task by SFT first."))]
    elif rate > 1e-3 or not it_pays:
        cause = tr("The updates were so large that the model now ends every response at once.")
        cures = [lower_rate(history, factor) for factor in ((0.03, 0.005) if rate > 1e-3 else (0.1, 0.02))]
    else:
        cause = tr("Writing nothing pays better than the answers that the model can write.")
        cures = [Cure(tr("Change the reward so that an empty response scores lowest."))]
    return Finding(
        "empty-responses",
        "error",
        step_range,
        ("response/empty", "response/length"),
        tr("Responses are empty"),
        tr(
            "{now:.0%} of responses had no text, against {start:.0%} at first.",
            now=level[step_range.place],
            start=empty.values[0],
        ),
        cause,
        cures,
    )


def same_answer(history: History) -> Finding | None:
    prompts = max(
        1, int(history.number("algorithm.batch_size", 32) // history.number("algorithm.group_size", 1))
    )
    same, diversity = history["response/same_answer"], history["response/diversity"]
    if not len(same) and prompts > 1:
        same = diversity.with_values(
            (diversity.values < 0.02) & ~(history.empty_responses.at(diversity.steps) > 0.5)
        )
    level = same.mean(max(3, math.ceil(_ENOUGH_PROMPTS / prompts)))
    # A batch holds few prompts, so an evaluation shows this sooner.
    held_out = history["eval/same_answer"]
    is_seen_held_out = held_out.at(same.steps, (held_out.values > 0.95) & (held_out.steps > 0)) == 1
    holds = ((level > 0.95) | (is_seen_held_out & (same.values > 0.95))) & ~history.is_solved(same.steps)
    step_range = find_step_range(same, holds, (level < 0.7) & ~is_seen_held_out)
    if step_range is None:
        return None
    batch = int(history.number("algorithm.batch_size"))
    more_prompts = {"algorithm.batch_size": 2 * batch} if prompts < 8 else {}
    slower = Cure(
        tr("Start again with a lower learning rate, and more prompts in each batch."),
        scaled(history, RATE, 0.2) | more_prompts,
    )
    return Finding(
        "same-answer",
        "warning",
        step_range,
        ("response/same_answer", "response/diversity", "reward/mean"),
        tr("The model gives one answer to every prompt"),
        tr(
            "{now:.0%} of the responses had the same text, whatever the prompt.",
            now=same.values[step_range.place],
        ),
        tr(
            "It settled on one answer before it learnt when that answer is right. Responses to a prompt are "
            "now all tied, so it cannot recover, however many are sampled."
        ),
        [warmer_sampling(), together(warmer_sampling(), slower)]
        if history.number("algorithm.temperature", 1) < 0.9
        else [slower, lower_rate(history, 0.04)],
    )


def endless_responses(history: History) -> Finding | None:
    ended = history["response/ended"]
    level = ended.mean_so_far(5, fewest=1)
    limit = np.where(np.arange(len(ended)) >= 4, 0.5, 0.25)
    step_range = find_step_range(ended, level < limit, level > 0.8)
    if step_range is None:
        return None
    if (start := ended.start(min(3, step_range.place + 1))) < 0.6:
        cause = tr(
            "The limit on length is shorter than what this model writes, so it is scored on fragments."
        )
        cures = [longer_responses(history)]
    else:
        cause = tr("The model has learnt that going on pays better than stopping.")
        penalty = Cure(tr("Penalise responses that do not end."), _penalty_for_not_ending(history))
        cures = [penalty, together(penalty, lower_rate(history, 0.3)), longer_responses(history)]
    return Finding(
        "endless-responses",
        "warning",
        step_range,
        ("response/ended", "response/length"),
        tr("Responses are cut off before they end"),
        tr(
            "Only {now:.0%} of responses ended by themselves, against {start:.0%} at first.",
            now=level[step_range.place],
            start=start,
        ),
        cause,
        cures,
        clear_until=step_before(ended, ended.values < 0.8),
    )


def _penalty_for_not_ending(history: History) -> dict[str, float]:
    """More than the reward has gained, so that a cut-off response never pays."""
    reward = history["reward/mean"]
    gain = float(np.ptp(reward.values)) if len(reward) else 0.0
    penalty = max(1.0, 2 * gain, 2 * history.number("algorithm.unfinished_penalty"))
    return {"algorithm.unfinished_penalty": float(f"{penalty:.1g}")}
