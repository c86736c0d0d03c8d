"""What tokens can be coloured by: each quantity's meaning, its scale, and why an algorithm lacks it."""

from dataclasses import dataclass

from workbench.runs.behaviour.batches import Batch, Number
from workbench.system.translation import marked, tr


@dataclass(frozen=True)
class Quantity:
    label: str
    meaning: str
    is_signed: bool = False


QUANTITIES = {
    "advantage": Quantity(
        marked("Advantage"), marked("The update makes a token likelier where this is positive."), True
    ),
    "kl": Quantity(
        marked("KL"), marked("How far the policy's whole distribution is from the reference's here, in nats.")
    ),
    "value": Quantity(
        marked("Value"), marked("The reward that the critic expected, just before the token was drawn."), True
    ),
    "reward": Quantity(
        marked("Token reward"),
        marked("The KL penalty on each token, and the score on the last."),
        True,
    ),
    "logprob": Quantity(
        marked("Log-probability"), marked("Of the token under the policy. Strong colour is a surprise.")
    ),
    "entropy": Quantity(marked("Entropy"), marked("How unsure the policy was here, in nats.")),
}

_NO_CRITIC = marked("Only PPO has a critic, so only PPO has values.")
_NOT_SAMPLED = marked("It trains on given text and samples none, so there is no advantage.")
_WHY_ABSENT = {
    ("grpo", "value"): marked("GRPO has no critic. A response is measured against its group instead."),
    ("grpo", "reward"): marked("GRPO scores a response as a whole, and its KL penalty is in the loss."),
    ("dpo", "advantage"): _NOT_SAMPLED,
    ("dpo", "value"): _NO_CRITIC,
    ("dpo", "kl"): marked(
        "DPO reads the reference only at the given tokens. Token reward shows that log-ratio."
    ),
    ("sft", "advantage"): _NOT_SAMPLED,
    ("sft", "value"): _NO_CRITIC,
    ("sft", "kl"): marked("SFT has no reference model to be far from."),
    ("sft", "reward"): marked("SFT has no reward. Its loss is minus the log-probability."),
}


def meaning(algorithm: str, quantity: str) -> str:
    if (algorithm, quantity) == ("dpo", "reward"):
        return tr("β times the log-ratio of policy to reference.")
    return tr(QUANTITIES[quantity].meaning)


def why_absent(algorithm: str, quantity: str) -> str:
    if algorithm == "reward-model":
        return tr("A reward model gives one score to a whole text, and none to its tokens.")
    return tr(_WHY_ABSENT.get((algorithm, quantity), marked("This update did not record it.")))


def recorded(batch: Batch) -> list[str]:
    spans = [span for pick in batch.picks for text in pick.texts for span in text.spans]
    return [name for name in QUANTITIES if any(name in span.values for span in spans)]


def extent(batch: Batch, quantity: str) -> float:
    """The greatest magnitude among the trained tokens, so that all the samples share one scale."""
    spans = (span for pick in batch.picks for text in pick.texts for span in text.spans)
    trained = (span.values.get(quantity, ()) for span in spans if span.role == "trained")
    return max((abs(value) for values in trained for value in values if value), default=0.0)


def strength(value: Number, greatest: float) -> float:
    """From -1 to 1."""
    return max(-1.0, min(1.0, value / greatest)) if value and greatest else 0.0
