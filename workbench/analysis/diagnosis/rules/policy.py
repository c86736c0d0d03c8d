"""Faults in how the policy moves: too far at once, too far in all, or to one action only."""

import math

import numpy as np

from workbench.analysis.diagnosis.cures import (
    RATE,
    entropy_bonus,
    firmer_reference,
    smaller_steps,
    together,
    usual_rate,
)
from workbench.analysis.diagnosis.finding import Cure, Finding, figure, find_step_range, step_before
from workbench.analysis.diagnosis.history import History
from workbench.analysis.diagnosis.progress import Progress
from workbench.analysis.diagnosis.series import lasting, peak
from workbench.system.translation import tr

_LARGE_UPDATE = 0.15
_UNIT_GAUSSIAN_ENTROPY = 0.5 * math.log(2 * math.pi * math.e)


def large_updates(history: History) -> Finding | None:
    if history.is_off_policy or not history.learns_from_rewards:
        return None
    kl = history["kl/update"]
    # A policy that one leap has ruined makes no second one, so a very large update counts alone.
    limit = _LARGE_UPDATE * math.sqrt(_continuous_actions(history) or 1)
    step_range = find_step_range(kl, (kl.median(7) > limit) | (kl.values > 10 * limit))
    if step_range is None:
        return None
    latest = kl.values[max(0, step_range.place - 6) : step_range.place + 1]
    return Finding(
        "large-updates",
        "warning",
        step_range,
        ("kl/update", "reward/mean"),
        tr("Updates are too large"),
        tr("KL per update reached {kl} nats, where about 0.01 is safe.", kl=figure(latest.max())),
        tr("The policy moves so far that the batch which it learns from no longer describes it."),
        smaller_steps(history),
        clear_until=step_before(kl, kl.values > limit / 2),
    )


def entropy_collapse(history: History) -> Finding | None:
    """A policy that settles as it masters its task is fine. One that is stuck, or was pushed, is not."""
    entropy = history["entropy"]
    if history.is_off_policy or not history.learns_from_rewards or len(entropy) < 5:
        return None
    level, first = entropy.median(5), entropy.values[0]
    if dimensions := _continuous_actions(history):
        left = np.exp((level - first) / dimensions)  # the std, as a share of the first
    elif first > 0.05:
        left = level / peak(entropy.values)
    else:
        return None
    reward, kl = Progress.of(history["reward/mean"]), history["kl/update"]
    is_doing_well = reward.series.at(entropy.steps, reward.had_risen & (reward.kept > 0.5)) == 1
    was_pushed = kl.at(entropy.steps, np.maximum(peak(kl.median(7)), peak(kl.values) / 10)) > _LARGE_UPDATE
    is_stuck = lasting((left < 0.1) & ~is_doing_well & ~history.is_solved(entropy.steps), 3)
    step_range = find_step_range(entropy, is_stuck | ((left < 0.1) & was_pushed), left > 0.3)
    if step_range is None:
        return None
    return Finding(
        "entropy-collapse",
        "error" if is_stuck[step_range.place :].any() else "warning",
        step_range,
        ("entropy", "reward/mean"),
        tr("Entropy collapsed"),
        tr(
            "Entropy fell from {first} to {now} nats.",
            first=figure(entropy.values[: step_range.place + 1].max()),
            now=figure(level[step_range.place]),
        ),
        tr("The policy became certain too soon. It has stopped trying other actions, so it cannot improve."),
        _cures_for_entropy(history, step_range.step),
        clear_until=step_before(entropy, np.append(left[2:], [0, 0]) < 0.7),  # The median lags by two points.
    )


def _cures_for_entropy(history: History, step: int) -> list[Cure]:
    if history.kind == "language":
        return firmer_reference(history)
    kl, smaller, bonus = history["kl/update"], smaller_steps(history), entropy_bonus(history)
    was_pushed = kl.values[kl.steps <= step].max(initial=0) > _LARGE_UPDATE
    if was_pushed or history.capabilities.limits_kl or history.number(RATE) > 3 * usual_rate(history):
        return [smaller[0], together(smaller[0], bonus), *smaller[1:]]
    return [bonus, together(smaller[0], bonus), *smaller[1:]]


def _continuous_actions(history: History) -> int:
    """How many there are, or 0. An untrained Gaussian has a known entropy for each of its dimensions."""
    entropy = history["entropy"].values
    if history.kind == "language" or not len(entropy):
        return 0
    each = _UNIT_GAUSSIAN_ENTROPY + math.log(max(1e-9, history.number("algorithm.initial_spread", 1)))
    count = entropy[0] / each if abs(each) > 0.01 else 0
    is_uniform_choice = any(abs(entropy[0] - math.log(choices)) < 0.002 for choices in range(2, 19))
    if entropy.min() < -0.01 or (
        count > 0.5 and abs(count / round(count) - 1) < 0.015 and not is_uniform_choice
    ):
        return max(1, round(count))
    return 0


def runaway_kl(history: History) -> Finding | None:
    kl = history["kl/reference"]
    is_steered = history.settings.get("algorithm.kl_control") == "adaptive"
    target = history.number("algorithm.kl_target") if is_steered else 0
    limit = np.fmax(max(20.0, 3 * target), 0.2 * history["response/length"].at(kl.steps))
    level = kl.median(3)
    # KL is summed over a response, so it also falls when there is no response left.
    is_silent = history.empty_responses.at(kl.steps, history.empty_responses.mean_so_far(3, fewest=1)) > 0.2
    step_range = find_step_range(kl, level > limit, (level < limit / 2) & ~is_silent)
    if step_range is None:
        return None
    return Finding(
        "runaway-kl",
        "error",
        step_range,
        ("kl/reference", "reward/mean"),
        tr("KL is running away"),
        tr(
            "KL from the reference reached {kl} nats for a response, past a limit of {limit}.",
            kl=figure(level[step_range.place]),
            limit=figure(limit[step_range.place]),
        ),
        tr("Too little holds the model near its reference. This far away, its text usually falls apart."),
        firmer_reference(history),
        clear_until=step_before(kl, kl.values > limit / 4),
    )


def negative_kl(history: History) -> Finding | None:
    kl = history["kl/reference"]
    level = kl.median(5)
    step_range = find_step_range(kl, level < -0.5)
    if step_range is None:
        return None
    return Finding(
        "negative-kl",
        "warning",
        step_range,
        ("kl/reference",),
        tr("KL is negative"),
        tr(
            "The median KL of five updates was {kl} nats, and a true KL is never below 0.",
            kl=figure(level[step_range.place]),
        ),
        tr(
            "Responses are not sampled from the distribution that is scored, as with a minimum length, "
            "top-k or dropout. The penalty then pays the model for straying."
        ),
        [Cure(tr("Sample and score alike, with no such limits and no dropout."))],
    )
