"""The changes of settings that several rules suggest."""

from contextlib import suppress
from functools import cache
from typing import Any

from workbench.analysis.diagnosis.finding import Cure
from workbench.analysis.diagnosis.history import History
from workbench.experiment.recommended.choosing import recommend
from workbench.experiment.recommended.facts import Facts
from workbench.system.errors import InputError
from workbench.system.translation import tr

RATE = "algorithm.learning_rate"
_RECOMMENDED_BY = {"control": "env", "game": "game", "language": "model"}
# These suit the environment's spaces or the user's files, which diagnosis does not see.
_LEFT_AS_THEY_ARE = (
    "network",
    "channels",
    "blocks",
    "hidden_sizes",
    "activation",
    "lstm",
    "bins",
    "action",
    "demonstration",
    "buffer_size",
)


def scaled(history: History, key: str, factor: float) -> dict[str, float]:
    return {key: float(f"{history.number(key) * factor:.2g}")}


def together(*cures: Cure) -> Cure:
    """Without the advice of those that change nothing."""
    cures = tuple(cure for cure in cures if cure.changes) or cures
    changes = {key: value for cure in cures for key, value in cure.changes.items()}
    return Cure(" ".join(cure.advice for cure in cures), changes)


def usual_rate(history: History) -> float:
    """The learning rate that is recommended for its algorithm and task, or else its own."""
    return float(_recommended(history).get(RATE, history.number(RATE)))


def usual_steps(history: History) -> float:
    """The steps that are recommended for its algorithm and task, or else its own."""
    return float(_recommended(history).get("training.steps") or history.number("training.steps"))


def recommended_settings(history: History) -> Cure:
    changes = {
        key: value
        for key, value in _recommended(history).items()
        if key.startswith("algorithm.")
        and not any(word in key for word in _LEFT_AS_THEY_ARE)
        and history.settings.get(key) != value
    }
    return Cure(tr("Use the settings that are recommended for this task."), changes)


def _recommended(history: History) -> dict[str, Any]:
    task = history.settings.get(f"task.{_RECOMMENDED_BY.get(history.kind)}")
    return _recommended_for(history.kind, history.algorithm, task) if task else {}


@cache
def _recommended_for(kind: str, algorithm: str, task: str) -> dict[str, Any]:
    with suppress(InputError):  # Its plug-in is not installed here.
        given = {"task": {"kind": kind, _RECOMMENDED_BY[kind]: task}, "algorithm": {"name": algorithm}}
        found = recommend(given, Facts())
        # A language model's defaults may not suit its size, which is known here only for a starter model.
        return found.advised if kind == "language" else found.values
    return {}


def lower_rate(history: History, factor: float = 0.1) -> Cure:
    """A rate that is far too high needs more than the factor, so it comes down to the usual one at least."""
    rate = min(scaled(history, RATE, factor)[RATE], usual_rate(history))
    return Cure(tr("Lower the learning rate."), {RATE: rate})


def other_rates(cure: Cure, *factors: float) -> list[Cure]:
    """The same cure with its learning rate multiplied by each factor."""
    rates = (float(f"{cure.changes[RATE] * factor:.2g}") for factor in factors)
    return [Cure(cure.advice, {**cure.changes, RATE: rate}) for rate in rates]


def tighter_limits(history: History) -> list[Cure]:
    """For each setting that should limit an update, and is too loose to."""
    cures = []
    if history.settings.get("algorithm.objective") == "plain":
        clip = {"algorithm.objective": "clip"}
        cures.append(Cure(tr("Clip the objective, which limits each update."), clip))
    if history.number("algorithm.max_kl") > 0.05:
        cures.append(Cure(tr("Lower the KL limit."), {"algorithm.max_kl": 0.01}))
    if history.number("algorithm.clip_range") > 0.4:
        cures.append(Cure(tr("Narrow the clip range."), {"algorithm.clip_range": 0.2}))
    if history.number("algorithm.epochs") > 30 and not history.capabilities.limits_kl:
        cures.append(Cure(tr("Make fewer passes over each batch."), {"algorithm.epochs": 10}))
    return cures


def smaller_steps(history: History) -> list[Cure]:
    """Several settings are often too bold at once, and mending only one of them leaves the fault."""
    limits, rest = tighter_limits(history), recommended_settings(history)
    if history.capabilities.limits_kl:
        return [*limits, Cure(tr("Lower the KL limit."), scaled(history, "algorithm.max_kl", 0.2)), rest]
    if not limits:
        first = lower_rate(history)
        return [first, rest, *other_rates(first, 4, 0.25)]
    slower = [lower_rate(history, 1)] if history.number(RATE) > 2 * usual_rate(history) else []
    return [together(*limits, *slower), together(*limits), rest, lower_rate(history)]


def firmer_reference(history: History) -> list[Cure]:
    """Whatever holds a language model nearer to the one that it started as."""
    slower = lower_rate(history, 0.2)
    if history.learns_from_pairs:
        beta = history.number("algorithm.beta")
        firmer = Cure(
            tr("Raise beta, which holds the model to its reference."),
            {"algorithm.beta": max(beta, min(1.0, 10 * beta))},
        )
        return [together(firmer, lower_rate(history, 0.3)), firmer, slower]
    beta = history.number("algorithm.kl_coefficient")
    if history.capabilities.kl_in_loss:
        firmer = Cure(tr("Raise the KL penalty."), {"algorithm.kl_coefficient": max(0.2, 4 * beta)})
        return [together(firmer, lower_rate(history, 0.3)), firmer, slower]
    # Beta is in the reward's units. At this one, ten nats cost as much as the reward has moved.
    rewards = history["reward/mean"].values
    price = float(f"{max(4 * beta, 0.1 * (rewards.max() - rewards.min()) if len(rewards) else 0, 0.05):.1g}")
    firmer = Cure(
        tr("Raise the KL penalty, and let it adapt to a target."),
        {"algorithm.kl_control": "adaptive", "algorithm.kl_coefficient": price},
    )
    return [together(firmer, lower_rate(history, 0.3)), firmer, slower]


def warmer_sampling() -> Cure:
    return Cure(tr("Raise the temperature, so that responses differ."), {"algorithm.temperature": 1.0})


def entropy_bonus(history: History) -> Cure:
    bonus = max(0.02, 3 * history.number("algorithm.entropy_coef"))
    return Cure(tr("Raise the entropy bonus."), {"algorithm.entropy_coef": bonus})


def normalising(history: History) -> list[Cure]:
    """Nothing, if it normalises already or cannot."""
    keys = ("algorithm.normalise_rewards", "algorithm.normalise_observations")
    if all(history.settings.get(key) is not False for key in keys) and history.settings:
        return []
    advice = tr("Normalise rewards and observations, so that the networks work with numbers near 1.")
    return [Cure(advice, dict.fromkeys(keys, True))]


def longer_training(history: History, factor: int) -> Cure:
    return Cure(tr("Train for longer."), {"training.steps": factor * int(history.number("training.steps"))})


def longer_responses(history: History) -> Cure:
    """Where hardly any response ends, twice the length is seldom enough."""
    tokens = int(history.number("algorithm.max_new_tokens"))
    more = max(48, (4 if history["response/ended"].start() < 0.25 else 2) * tokens) - tokens
    changes = {"algorithm.max_new_tokens": tokens + more}
    if (room := int(history.number("algorithm.max_length"))) < 2 * (tokens + more):
        changes["algorithm.max_length"] = room + more
    return Cure(tr("Allow longer responses."), changes)
