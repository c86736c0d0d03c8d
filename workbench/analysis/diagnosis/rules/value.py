"""Faults in learned values, and numbers that leave their range."""

import numpy as np

from workbench.analysis.diagnosis.cures import (
    RATE,
    lower_rate,
    normalising,
    other_rates,
    recommended_settings,
    smaller_steps,
    together,
    usual_rate,
)
from workbench.analysis.diagnosis.finding import (
    Cure,
    Finding,
    StepRange,
    figure,
    find_step_range,
    step_before,
)
from workbench.analysis.diagnosis.history import History
from workbench.analysis.diagnosis.progress import Progress
from workbench.analysis.diagnosis.series import peak
from workbench.system.translation import tr


def useless_critic(history: History) -> Finding | None:
    """Once a task is mastered its returns hardly vary, so only a critic that never learnt is a fault."""
    explained = history["value/explained_variance"]
    level = explained.median(10)
    is_language = history.kind == "language"
    has_had_time = np.arange(len(explained)) >= (49 if is_language else 39)
    reward = Progress.of(history["reward/mean"])
    is_learning = reward.series.at(explained.steps, reward.had_risen) == 1
    # Targets are built partly from the critic's own values, which inflates the score of a useless one.
    is_inflated = (peak(level) < 0.4) & ~is_learning & (not is_language)
    is_useless = ((peak(level) < 0.25) & (level < 0.1)) | is_inflated
    step_range = find_step_range(explained, has_had_time & is_useless, level > (0.3 if is_language else 0.5))
    if step_range is None or history.is_solved(explained.steps)[-1]:
        return None
    # A value head rarely explains much of a response's score, and PPO often learns all the same.
    is_harmless = is_language and (len(explained) < 100 or is_learning.any())
    # Where the task's best return is not known, a large gain that lasts is the sign that all is well.
    is_harmless |= bool((reward.has_gained(0.5 * abs(reward.start)) & (reward.kept > 0.7))[-1:].any())
    return Finding(
        "useless-critic",
        "info" if is_harmless else "warning",
        step_range,
        ("value/explained_variance", "loss/value"),
        tr("The critic explains nothing"),
        tr(
            "Explained variance was {now} after {count} points and {best} at best, where 1 is perfect.",
            now=figure(level[step_range.place]),
            count=step_range.place + 1,
            best=figure(peak(level)[step_range.place]),
        ),
        tr("Its values are little better than a constant, so advantages are mostly noise."),
        _cures_for_critic(history),
    )


def _cures_for_critic(history: History) -> list[Cure]:
    rate, is_language = history.number(RATE), history.kind == "language"
    mends = []
    if history.number("algorithm.value_coef", 1) < 0.1 * (usual := 0.1 if is_language else 0.5):
        mends.append(Cure(tr("Give the value loss some weight."), {"algorithm.value_coef": usual}))
    if is_language:
        faster = float(f"{5 * history.number('algorithm.value_learning_rate', rate):.2g}")
        advice = tr("Raise the value head's learning rate.")
        return [*mends, Cure(advice, {"algorithm.value_learning_rate": faster})]
    mends += normalising(history)
    enough = max(1e-3, usual_rate(history))
    if 0 < rate < enough:
        mends.append(Cure(tr("Raise the learning rate."), {RATE: enough}))
    elif rate > 5 * enough:
        mends.append(lower_rate(history))
    nearer = Cure(
        tr("Look less far ahead, which makes returns easier to predict."),
        {"algorithm.gamma": 0.95} if history.number("algorithm.gamma") > 0.95 else {},
    )
    if not mends:
        return [nearer, recommended_settings(history), *smaller_steps(history)]
    return [together(*mends, nearer), together(*mends), recommended_settings(history)]


def diverging_q_values(history: History) -> Finding | None:
    values, returns = history["value/mean"], history["reward/mean"]
    if not history.learns_q_values or not len(returns):
        return None
    # No state is worth more than the greatest return, or than the richest step's reward for ever.
    horizon = 1 / max(1e-3, 1 - history.number("algorithm.gamma", 0.99))
    worth = returns.values * np.fmax(1, horizon / history["episode/length"].at(returns.steps))
    least = max(1.0, abs(history.number("algorithm.initial_value")))
    gain, size = (np.maximum(least, returns.at(values.steps, peak(each))) for each in (worth, np.abs(worth)))
    # Where returns are negative, gains may hide among the costs, so a positive value is allowed their size.
    excess = np.maximum(values.values / np.maximum(5 * gain, size), -values.values / (5 * size))
    step_range = find_step_range(values, excess > 1, excess < 0.4)
    if step_range is None:
        return None
    return Finding(
        "diverging-q-values",
        "error",
        step_range,
        ("value/mean", "loss/total"),
        tr("Q-values are diverging"),
        tr(
            "The mean Q-value reached {value}, where the rewards so far suggest {bound} at the very most.",
            value=figure(values.values[step_range.place]),
            bound=figure((gain if values.values[step_range.place] > 0 else -size)[step_range.place]),
        ),
        tr("Each update raises the targets that the next one aims at, so overestimates feed on themselves."),
        _cures_for_q_values(history),
        clear_until=step_before(values, excess > 0.2),
    )


def _cures_for_q_values(history: History) -> list[Cure]:
    mends = []
    if history.number("algorithm.gamma") > 0.999:
        mends.append(Cure(tr("Discount the future, so that errors die away."), {"algorithm.gamma": 0.99}))
    if history.number("algorithm.target_update_every", 200) < 200:
        slower = {"algorithm.target_update_every": 500}
        mends.append(Cure(tr("Refresh the target network less often."), slower))
    if history.number("algorithm.tau") > 0.02:
        mends.append(Cure(tr("Refresh the target network less often."), {"algorithm.tau": 0.005}))
    is_single = history.settings.get("algorithm.double") is False
    double = [Cure(tr("Use Double DQN."), {"algorithm.double": True})] if is_single else []
    gentler, rest = lower_rate(history, 0.2), recommended_settings(history)
    if not mends:
        return [together(gentler, *double), rest]
    plain, both = together(*mends, *double), together(*mends, *double, gentler)
    return [both, plain, rest] if history.number(RATE) > 3 * usual_rate(history) else [plain, both, rest]


def _cures_for_overflow(history: History) -> list[Cure]:
    advice = tr("Lower the learning rate, and check the rewards and inputs.")
    slower = Cure(advice, lower_rate(history).changes)
    return [slower, *normalising(history), *other_rates(slower, 0.1)]


def loss_not_finite(history: History) -> Finding | None:
    """A run's own trainer stops at the first such loss. Another tool's may skip a step and go on."""
    loss, step = history["loss/total"], history.gaps.get("loss/total")
    if step is None:
        return None
    later = loss.steps[loss.steps > step]
    before = loss.values[loss.steps < step]
    return Finding(
        "loss-not-finite",
        "error",
        StepRange(len(before), int(step), int(later[0]) if len(later) else None),
        ("loss/total",),
        tr("The loss is no longer a number"),
        tr("It went from {loss} to NaN or infinity.", loss=figure(before[-1]))
        if len(before)
        else tr("Its first value was NaN or infinite."),
        tr("An update overflowed, or a reward or an input was not finite."),
        _cures_for_overflow(history),
    )


def reward_not_finite(history: History) -> Finding | None:
    """In a log without a loss, it is the only sign of divergence."""
    reward, step = history["reward/mean"], history.gaps.get("reward/mean")
    if step is None or "loss/total" in history.gaps or (reward.steps > step).any():
        return None
    return Finding(
        "reward-not-finite",
        "error",
        StepRange(len(reward.steps), int(step), None),
        ("reward/mean",),
        tr("The reward is no longer a number"),
        tr("It is NaN or infinite from here to the end."),
        tr("An update overflowed, or a reward or an input was not finite."),
        _cures_for_overflow(history),
    )
