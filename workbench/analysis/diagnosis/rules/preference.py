"""Faults of training on a fixed dataset: DPO, reward models and SFT."""

import math

import numpy as np

from workbench.analysis.diagnosis.cures import RATE, firmer_reference, lower_rate, scaled
from workbench.analysis.diagnosis.finding import Cure, Finding, figure, find_step_range, step_before
from workbench.analysis.diagnosis.history import History
from workbench.system.translation import tr

_LN_2 = math.log(2)


def stuck_at_ln_2(history: History) -> Finding | None:
    if not history.learns_from_pairs:
        return None
    loss = history["loss/total"]
    level = loss.mean(10)
    warm_up = history.number("algorithm.warmup") * history.number("training.steps")
    has_had_time = (np.arange(len(loss)) >= 19) & (loss.steps >= warm_up + 25)
    has_not_fallen = np.fmin.accumulate(level) > _LN_2 - 0.05
    holds = has_had_time & has_not_fallen & (np.abs(level - _LN_2) < 0.01)
    step_range = find_step_range(loss, holds, level < _LN_2 - 0.03)
    if step_range is None:
        return None
    margins = history["reward/mean"]
    size = margins.at(loss.steps, margins.with_values(np.abs(margins.values)).mean(10))[step_range.place]
    if size == 0:
        cause = tr(
            "The margin is exactly 0: the two answers of each pair are the same, perhaps once cut short."
        )
        longer = 4 * int(history.number("algorithm.max_length"))
        cures = [Cure(tr("Check the pairs, and allow longer rows."), {"algorithm.max_length": longer})]
    else:
        cause = tr("The model hardly moves, or the pairs show no preference that it can learn.")
        # While it is small, the margin grows in step with the rate.
        factor = 10 ** float(np.clip(np.round(np.log10(0.3 / size)), 0.5, 3)) if size > 0 else 10
        factor = min(factor, max(1.0, 1e-3 / history.number(RATE, 1)))
        advice = tr("Raise the learning rate.")
        cures = [Cure(advice, scaled(history, RATE, each)) for each in (factor, factor / 3) if each >= 1]
    return Finding(
        "stuck-at-ln-2",
        "warning",
        step_range,
        ("loss/total", "reward/mean"),
        tr("The loss is stuck at ln 2"),
        tr(
            "It was {loss:.4f} after {step:,} updates. Guessing scores 0.6931.",
            loss=level[step_range.place],
            step=step_range.step,
        ),
        cause,
        cures,
    )


def both_responses_falling(history: History) -> Finding | None:
    chosen, rejected = history["reward/chosen"], history["reward/rejected"]
    # An implicit reward is beta times a change of log-probability. Most trainers default to 0.1.
    beta = history.number("algorithm.beta", 0.1)
    chosen_change = chosen.mean(5) / beta
    rejected_change = rejected.at(chosen.steps, rejected.mean(5)) / beta
    step_range = find_step_range(chosen, (chosen_change < -5) & (rejected_change < -5), chosen_change > -2)
    if step_range is None:
        return None
    return Finding(
        "both-responses-falling",
        "warning",
        step_range,
        ("reward/chosen", "reward/rejected"),
        tr("Training is pushing down both the better and the worse responses"),
        tr(
            "The chosen answers' log-probability fell by {chosen} nats, the rejected ones' by {rejected}.",
            chosen=figure(-chosen_change[step_range.place]),
            rejected=figure(-rejected_change[step_range.place]),
        ),
        tr("The loss asks only for a gap between them. The probability that both lose goes to other text."),
        firmer_reference(history),
        clear_until=step_before(chosen, chosen.values / beta < -1),
    )


def overfitting(history: History) -> Finding | None:
    held_out, loss, accuracy = history["eval/loss"], history["loss/total"], history["train/accuracy"]
    if not len(held_out):
        return None
    least = np.minimum.accumulate(held_out.values)
    trained = loss.at(held_out.steps, loss.mean(5))
    has_turned = held_out.values > 1.15 * least + 0.03
    gap = accuracy.at(held_out.steps, accuracy.mean(5)) - history["eval/accuracy"].at(held_out.steps)
    is_apart = trained < 0.6 * held_out.values
    step_range = find_step_range(held_out, is_apart & (has_turned | (gap > 0.25)), ~is_apart & ~has_turned)
    if step_range is None:
        return None
    best = int(held_out.steps[held_out.values[: step_range.place + 1].argmin()])
    first = int(held_out.steps[held_out.steps > 0].min(initial=step_range.step))
    enough = best if 0 < best < step_range.step else max(1, first // 4)
    return Finding(
        "overfitting",
        "warning",
        step_range,
        ("eval/loss", "loss/total"),
        tr("The reward model is overfitted")
        if history.capabilities.trains_reward_model
        else tr("The model is overfitted"),
        tr(
            "Its loss was {trained} on training rows and {held_out} on held-out ones, "
            "whose best was {least} at step {best:,}.",
            trained=figure(trained[step_range.place]),
            held_out=figure(held_out.values[step_range.place]),
            least=figure(least[step_range.place]),
            best=best,
        ),
        tr("It is learning its training rows by heart, wrong labels included."),
        [
            Cure(tr("Train for fewer updates, or on more rows."), {"training.steps": enough}),
            lower_rate(history),
        ],
        good_until=best,
        clear_until=best,
    )
