"""The changes of settings that several rules suggest."""

from workbench.analysis.diagnosis.finding import Cure
from workbench.analysis.diagnosis.history import History
from workbench.system.translation import tr

RATE = "algorithm.learning_rate"


def scaled(history: History, key: str, factor: float) -> dict[str, float]:
    return {key: float(f"{history.number(key) * factor:.2g}")}


def smaller_steps(history: History) -> Cure:
    if history.settings.get("algorithm.objective") == "plain":
        return Cure(tr("Clip the objective, which limits each update."), {"algorithm.objective": "clip"})
    if history.number("algorithm.max_kl") > 0.05:
        return Cure(tr("Lower the KL limit."), {"algorithm.max_kl": 0.01})
    if history.number("algorithm.clip_range") > 0.4:
        return Cure(tr("Narrow the clip range."), {"algorithm.clip_range": 0.2})
    if history.number("algorithm.epochs") > 30:
        return Cure(tr("Make fewer passes over each batch."), {"algorithm.epochs": 10})
    return Cure(tr("Lower the learning rate."), scaled(history, RATE, 0.1))


def firmer_reference(history: History) -> Cure:
    """Whatever holds a language model nearer to the one that it started as."""
    if history.learns_from_pairs:
        beta = history.number("algorithm.beta")
        return Cure(
            tr("Raise beta, which holds the model to its reference, and lower the learning rate."),
            {"algorithm.beta": max(beta, min(1.0, 10 * beta))} | scaled(history, RATE, 0.3),
        )
    beta = history.number("algorithm.kl_coefficient")
    if history.capabilities.kl_in_loss:
        return Cure(
            tr("Raise the KL penalty, and lower the learning rate."),
            {"algorithm.kl_coefficient": max(0.2, 4 * beta)} | scaled(history, RATE, 0.3),
        )
    # Beta is in the reward's units. At this one, ten nats cost as much as the reward has moved.
    rewards = history["reward/mean"].values
    price = float(f"{max(4 * beta, 0.1 * (rewards.max() - rewards.min()) if len(rewards) else 0, 0.05):.1g}")
    return Cure(
        tr("Raise the KL penalty, and let it adapt to a target."),
        {"algorithm.kl_control": "adaptive", "algorithm.kl_coefficient": price},
    )


def longer_responses(history: History) -> Cure:
    """Where hardly any response ends, twice the length is seldom enough."""
    tokens = int(history.number("algorithm.max_new_tokens"))
    more = max(48, (4 if history["response/ended"].start() < 0.25 else 2) * tokens) - tokens
    changes = {"algorithm.max_new_tokens": tokens + more}
    if (room := int(history.number("algorithm.max_length"))) < 2 * (tokens + more):
        changes["algorithm.max_length"] = room + more
    return Cure(tr("Allow longer responses."), changes)
