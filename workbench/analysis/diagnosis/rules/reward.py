"""Faults that show in the reward: none to learn from, or a gain that is lost again."""

import math

import numpy as np

from workbench.analysis.diagnosis.cures import RATE, scaled, smaller_steps
from workbench.analysis.diagnosis.finding import Cure, Finding, figure, find_step_range
from workbench.analysis.diagnosis.history import History
from workbench.analysis.diagnosis.progress import Progress
from workbench.analysis.diagnosis.series import lasting
from workbench.system.translation import tr


def no_reward_signal(history: History) -> Finding | None:
    reward = history["reward/mean"]
    if not history.learns_from_rewards or not len(reward):
        return None
    # The penalty for not ending varies from batch to batch, but says nothing of the task.
    cut_off = np.nan_to_num(1 - history["response/ended"].at(reward.steps))
    earned = reward.values + history.number("algorithm.unfinished_penalty") * cut_off
    differs = ~np.isclose(earned, earned[0], rtol=1e-6, atol=1e-9)
    has_had_time = np.arange(1, len(reward) + 1) >= (10 if history.kind == "language" else 20)
    if history.learns_q_values:
        # They explore at random at first, and log often.
        has_had_time &= reward.steps >= 0.25 * history.number("training.steps")
    is_flat = np.cumsum(differs) <= np.arange(len(reward)) // 20
    step_range = find_step_range(
        reward,
        has_had_time & is_flat & ~history.is_solved(reward.steps),
        reward.with_values(differs).mean(10) >= 0.5,
    )
    if step_range is None:
        return None
    return Finding(
        "no-reward-signal",
        "warning",
        step_range,
        ("reward/mean",),
        tr("There is no reward signal"),
        tr(
            "The reward was exactly {reward} at {same} of the first {count} points.",
            reward=figure(round(earned[0], 9) + 0),
            same=int((~differs[: step_range.place + 1]).sum()),
            count=step_range.place + 1,
        ),
        tr("No attempt does better than another, so there is nothing to learn from."),
        _cure_for_no_signal(history),
    )


def _cure_for_no_signal(history: History) -> Cure:
    if history.kind == "language":
        if history["response/ended"].start(10) < 0.5:
            return _longer_responses(history)
        if history.number("algorithm.temperature", 1) < 1:
            return Cure(
                tr("Raise the temperature, so that responses differ."), {"algorithm.temperature": 1.0}
            )
        if history.settings.get("algorithm.curriculum") == "none" and len(history["reward/correct"]):
            return Cure(
                tr("Start some attempts part of the way through a worked solution."),
                {"algorithm.curriculum": "mixed"},
            )
        return Cure(tr("Check the reward on the model's samples, or teach the task by SFT first."))
    lengths = history["episode/length"].values
    limit = history.number("task.max_episode_steps") or (lengths.max() if len(lengths) else 0)
    if len(lengths) and np.median(lengths) > 0.6 * limit and (np.ptp(lengths) == 0 or limit < 20):
        return Cure(
            tr("Allow longer episodes, so that exploring can reach a reward."),
            {"task.max_episode_steps": max(100, 10 * math.ceil(limit))},
        )
    if history.capabilities.is_tabular and history.number("algorithm.initial_value") <= 0:
        return Cure(
            tr("Start the table with high values, which draws the agent to what it has not tried."),
            {"algorithm.initial_value": 1.0},
        )
    if history.learns_q_values:
        return Cure(
            tr("Explore for longer, or reward progress towards the goal."),
            {"algorithm.epsilon_start": 1.0, "algorithm.exploration_fraction": 0.9},
        )
    bonus = max(0.02, 3 * history.number("algorithm.entropy_coef"))
    return Cure(tr("Explore more, or reward progress towards the goal."), {"algorithm.entropy_coef": bonus})


def collapse_after_peak(history: History) -> Finding | None:
    # A curriculum that moves on lowers the reward by design.
    if not history.learns_from_rewards or history.has_moving_curriculum:
        return None
    reward = Progress.of(history["reward/mean"])
    # An agent that acts on Q-values swings widely even when all is well.
    has_fallen = reward.had_risen & (reward.kept < (0.1 if history.learns_q_values else 0.25))
    step_range = find_step_range(reward.series, lasting(has_fallen, 3), reward.kept > 0.7)
    if step_range is None:
        return None
    best = reward.place_of_best(step_range.place)
    changes: dict[str, object] = {**scaled(history, RATE, 0.2)}
    if history.settings.get("algorithm.learning_rate_schedule") == "constant":
        changes["algorithm.learning_rate_schedule"] = "linear"
    cure = Cure(tr("Lower the learning rate, and let it fall over the run."), changes)
    if history.settings.get("algorithm.objective") == "plain":
        cure = smaller_steps(history)
    elif history.capabilities.limits_kl:
        cure = Cure(tr("Lower the KL limit."), scaled(history, "algorithm.max_kl", 0.2))
    return Finding(
        "collapse-after-peak",
        "warning" if history.learns_q_values else "error",
        step_range,
        ("reward/mean",),
        tr("The reward collapsed after a peak"),
        tr(
            "It rose from {start} to {best} by step {step:,}, then fell to {now}.",
            start=figure(reward.start),
            best=figure(reward.level[best]),
            step=reward.middle(best),
            now=figure(reward.level[step_range.place]),
        ),
        tr("Steps that were small enough to find a good policy were too large to keep it."),
        cure,
        good_until=int(reward.series.steps[best]),
    )


def tied_groups(history: History) -> Finding | None:
    tied = history["reward/tied_groups"]
    level = tied.mean(8)
    step_range = find_step_range(tied, level >= 0.8, level < 0.5)
    if step_range is None:
        return None
    size, batch = (int(history.number(f"algorithm.{name}_size", 8)) for name in ("group", "batch"))
    if is_solved := bool(history.is_solved(tied.steps)[step_range.place]):
        cure = Cure(tr("Train on harder prompts, or stop here."))
    elif history.number("algorithm.temperature", 1) < 0.9:
        cure = Cure(tr("Raise the temperature, so that responses differ."), {"algorithm.temperature": 1.0})
    else:
        larger = max(8, 2 * size)
        cure = Cure(
            tr("Sample more responses for each prompt, or use a reward with finer grades."),
            {"algorithm.group_size": larger, "algorithm.batch_size": larger * math.ceil(batch / larger)},
        )
    return Finding(
        "tied-groups",
        "info" if is_solved else "warning",
        step_range,
        ("reward/tied_groups", "reward/mean"),
        tr("Groups have no variance"),
        tr(
            "Over eight updates, {share:.0%} of the groups gave all their responses the same score.",
            share=level[step_range.place],
        ),
        tr("GRPO learns only from differences within a group, so these groups teach nothing."),
        cure,
    )


def endless_responses(history: History) -> Finding | None:
    ended = history["response/ended"]
    level = ended.mean(5)
    step_range = find_step_range(ended, level < 0.5, level > 0.8)
    if step_range is None:
        return None
    if ended.start() < 0.6:
        cause = tr(
            "The limit on length is shorter than what this model writes, so it is scored on fragments."
        )
        cure = _longer_responses(history)
    else:
        cause = tr("The model has learnt that going on pays better than stopping.")
        cure = Cure(tr("Penalise responses that do not end."), _penalty_for_not_ending(history))
    return Finding(
        "endless-responses",
        "warning",
        step_range,
        ("response/ended", "response/length"),
        tr("Responses never end"),
        tr(
            "Only {now:.0%} of responses ended by themselves, against {start:.0%} at first.",
            now=level[step_range.place],
            start=ended.start(),
        ),
        cause,
        cure,
    )


def _longer_responses(history: History) -> Cure:
    tokens = int(history.number("algorithm.max_new_tokens"))
    more = max(48, 2 * tokens) - tokens
    changes = {"algorithm.max_new_tokens": tokens + more}
    if (room := int(history.number("algorithm.max_length"))) < 2 * (tokens + more):
        changes["algorithm.max_length"] = room + more
    return Cure(tr("Allow longer responses."), changes)


def _penalty_for_not_ending(history: History) -> dict[str, float]:
    """More than the reward has gained, so that a cut-off response never pays."""
    reward = history["reward/mean"]
    gain = float(np.ptp(reward.values)) if len(reward) else 0.0
    penalty = max(1.0, 2 * gain, 2 * history.number("algorithm.unfinished_penalty"))
    return {"algorithm.unfinished_penalty": float(f"{penalty:.1g}")}
