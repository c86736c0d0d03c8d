"""Faults that show in the reward: none to learn from, or a gain that is lost again."""

import math

import numpy as np

from workbench.analysis.diagnosis.cures import (
    RATE,
    entropy_bonus,
    longer_responses,
    longer_training,
    lower_rate,
    normalising,
    other_rates,
    recommended_settings,
    scaled,
    smaller_steps,
    tighter_limits,
    together,
    usual_rate,
    usual_steps,
    warmer_sampling,
)
from workbench.analysis.diagnosis.finding import Cure, Finding, figure, find_step_range
from workbench.analysis.diagnosis.history import History
from workbench.analysis.diagnosis.progress import Progress
from workbench.analysis.diagnosis.series import lasting
from workbench.system.translation import tr

_EVALUATED_REWARD = {"language": "eval/reward", "game": "eval/score_without_search"}


def no_reward_signal(history: History) -> Finding | None:
    reward = history["reward/mean"]
    if not history.learns_from_rewards or not len(reward):
        return None
    # The penalty for not ending varies from batch to batch, but says nothing of the task.
    cut_off = np.nan_to_num(1 - history["response/ended"].at(reward.steps))
    earned = reward.values + history.number("algorithm.unfinished_penalty") * cut_off
    differs = ~np.isclose(earned, earned[0], rtol=1e-6, atol=1e-9)
    has_had_time = np.arange(1, len(reward) + 1) >= (10 if history.kind == "language" else 20)
    if history.is_off_policy:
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
        _cures_for_no_signal(history),
    )


def _cures_for_no_signal(history: History) -> list[Cure]:
    if history.kind == "language":
        return _cures_for_unrewarded_text(history)
    if history.kind == "game":
        moves = {"task.max_moves": 4 * int(history.number("task.max_moves"))}
        return [Cure(tr("Check that a game can be won within task.max_moves."), moves)]
    lengths = history["episode/length"].values
    limit = history.number("task.max_episode_steps") or (lengths.max() if len(lengths) else 0)
    exploring = _more_exploration(history)
    if len(lengths) and np.median(lengths) > 0.6 * limit and (np.ptp(lengths) == 0 or limit < 20):
        longer = Cure(
            tr("Allow longer episodes, so that exploring can reach a reward."),
            {"task.max_episode_steps": max(500, 10 * math.ceil(limit))},
        )
        # Episodes that are ten times as long need ten times the steps for as many attempts.
        return [together(longer, exploring, longer_training(history, 10)), longer, exploring]
    return [together(exploring, longer_training(history, 4)), exploring, recommended_settings(history)]


def _cures_for_unrewarded_text(history: History) -> list[Cure]:
    cures = [longer_responses(history)] if history["response/ended"].start(10) < 0.5 else []
    if history.number("algorithm.temperature", 1) < 1:
        cures.append(warmer_sampling())
    if history.settings.get("algorithm.curriculum") == "none" and len(history["reward/correct"]):
        advice = tr("Start some attempts part of the way through a worked solution.")
        cures.append(Cure(advice, {"algorithm.curriculum": "mixed"}))
    return cures or [Cure(tr("Check the reward on the model's samples, or teach the task by SFT first."))]


def _more_exploration(history: History) -> Cure:
    if history.capabilities.is_tabular and history.number("algorithm.initial_value") <= 0:
        return Cure(
            tr("Start the table with high values, which draws the agent to what it has not tried."),
            {"algorithm.initial_value": 1.0},
        )
    advice = tr("Explore for longer, or reward progress towards the goal.")
    if history.learns_q_values:
        return Cure(advice, {"algorithm.epsilon_start": 1.0, "algorithm.exploration_fraction": 0.9})
    if history.is_off_policy:
        return Cure(advice, {"algorithm.learning_starts": int(history.number("training.steps")) // 4})
    return Cure(tr("Explore more, or reward progress towards the goal."), entropy_bonus(history).changes)


def not_learning(history: History) -> Finding | None:
    """Halfway through its steps, neither the reward nor the evaluation has come far from where it began."""
    if not history.learns_from_rewards or history.has_moving_curriculum:
        return None
    reward = Progress.of(history["reward/mean"])
    steps, is_language = reward.series.steps, history.kind == "language"
    if not len(steps):
        return None
    evaluated = _EVALUATED_REWARD.get(history.kind, "eval/return")
    if is_language:
        # A reward has no known scale, and a few responses make a noisy curve, so any rise will do.
        evaluation = history[evaluated]
        has_gained = reward.best - reward.start > 2.5 * reward.error
        gain = evaluation.values - evaluation.start(1)
        has_improved = gain > 2 * history["eval/reward_error"].at(evaluation.steps)
    else:
        needed = _gain_that_counts(history, reward.start)
        evaluation = history[evaluated]
        has_gained = reward.has_gained(needed)
        # An agent that still explores earns less in training than it is able to.
        has_improved = evaluation.values - reward.start > 2 * needed + np.nan_to_num(
            reward.series.at(evaluation.steps, 4 * reward.error)
        )
    is_learning = has_gained | (evaluation.at(steps, has_improved) == 1) | history.is_solved(steps)
    has_had_time = (steps >= history.steps / 2) & (np.arange(len(steps)) >= (29 if is_language else 9))
    step_range = find_step_range(reward.series, has_had_time & (np.cumsum(is_learning) == 0), is_learning)
    if step_range is None or step_range.end is not None:
        return None
    return Finding(
        "not-learning",
        "warning",
        step_range,
        ("reward/mean", evaluated),
        tr("The run is not learning"),
        tr(
            "The reward began at {start} and is {now} after {step:,} steps.",
            start=figure(reward.start),
            now=figure(reward.level[-1]),
            step=int(steps[-1]),
        ),
        tr("That is little or no gain. Its settings may not suit the task, or it may need many more steps."),
        _cures_for_not_learning(history),
    )


def _gain_that_counts(history: History, start: float) -> float:
    if history.kind == "game":
        return 0.08  # Its score begins near 0.45, and where games are drawn, perfect play gains only 0.15.
    if not math.isnan(history.solved_at):
        return min(0.1 * (history.solved_at - start), abs(start))
    # A return may have a large constant part, so a gain far beyond the spread of episodes counts too.
    spreads = history["eval/return_deviation"].values
    return min(abs(start) / 3, 3 * float(np.median(spreads)) if len(spreads) else math.inf)


def _cures_for_not_learning(history: History) -> list[Cure]:
    if not history.is_off_policy and history["kl/update"].median(7)[-1:].max(initial=0) > 0.15:
        return smaller_steps(history)
    if history.kind == "language":
        if history["kl/reference"].mean(5)[-1:].max(initial=0) < 1:
            return [Cure(tr("Raise the learning rate."), scaled(history, RATE, factor)) for factor in (5, 25)]
        return [Cure(tr("Check the reward on the model's samples, or teach the task by SFT first."))]
    rate, longer = history.number(RATE), longer_training(history, 4)
    mends = [] if history.is_off_policy else normalising(history)
    if 0 < rate < usual_rate(history) / 2:
        mends.append(Cure(tr("Raise the learning rate."), {RATE: usual_rate(history)}))
    rest = recommended_settings(history)
    as_long = [rest, *([together(*mends)] if mends else [])]
    if history.number("training.steps") < usual_steps(history) / 10:  # No settings may learn in so few.
        return [together(rest, longer), *as_long, longer]
    return [*as_long, together(rest, longer), longer]


def collapse_after_peak(history: History) -> Finding | None:
    # A curriculum that moves on lowers the reward by design.
    if not history.learns_from_rewards or history.has_moving_curriculum:
        return None
    reward = Progress.of(history["reward/mean"])
    # An agent that acts on Q-values swings widely even when all is well.
    has_fallen = reward.had_risen & (reward.kept < (0.1 if history.is_off_policy else 0.25))
    step_range = find_step_range(reward.series, lasting(has_fallen, 3), reward.kept > 0.7)
    if step_range is None:
        return None
    best = reward.place_of_best(step_range.place)
    return Finding(
        "collapse-after-peak",
        "warning" if history.is_off_policy else "error",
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
        _cures_for_collapse(history),
        good_until=int(reward.series.steps[best]),
        clear_until=reward.middle(best),
    )


def _cures_for_collapse(history: History) -> list[Cure]:
    if tighter_limits(history) or history.capabilities.limits_kl:
        return smaller_steps(history)
    changes = dict(lower_rate(history, 0.2).changes)
    if history.settings.get("algorithm.learning_rate_schedule") == "constant":
        changes["algorithm.learning_rate_schedule"] = "linear"
    falling = Cure(tr("Lower the learning rate, and let it fall over the run."), changes)
    return [falling, *other_rates(falling, 0.25), recommended_settings(history)]


def tied_groups(history: History) -> Finding | None:
    tied = history["reward/tied_groups"]
    size, batch = (int(history.number(f"algorithm.{name}_size", 8)) for name in ("group", "batch"))
    # Before there are eight updates, eight groups or three updates will do, if nearly all were tied.
    level = tied.mean_so_far(8, fewest=min(3, math.ceil(8 * size / batch)))
    limit = np.where(np.arange(len(tied)) >= 7, 0.8, 0.95)
    step_range = find_step_range(tied, level >= limit, level < 0.5)
    if step_range is None:
        return None
    larger = max(8, 2 * size)
    more = Cure(
        tr("Sample more responses for each prompt, or use a reward with finer grades."),
        {"algorithm.group_size": larger, "algorithm.batch_size": larger * math.ceil(batch / larger)},
    )
    if is_solved := bool(history.is_solved(tied.steps)[step_range.place]):
        cures = [Cure(tr("Train on harder prompts, or stop here."))]
    elif history["response/ended"].at(tied.steps)[step_range.place] < 0.5:
        cures = [longer_responses(history), more]
    elif history.number("algorithm.temperature", 1) < 0.9:
        cures = [warmer_sampling(), together(warmer_sampling(), more)]
    else:
        cures = [more, together(more, lower_rate(history, 0.3))]
    return Finding(
        "tied-groups",
        "info" if is_solved else "warning",
        step_range,
        ("reward/tied_groups", "reward/mean"),
        tr("Groups have no variance"),
        tr(
            "{share:.0%} of the latest groups were tied: all their responses had the same score.",
            share=level[step_range.place],
        ),
        tr("It learns only from differences within a group, so these groups teach nothing."),
        cures,
    )
