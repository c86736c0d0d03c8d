"""What tokens can be coloured by: each quantity's meaning, its scale, and why an algorithm lacks it."""

from dataclasses import dataclass

from workbench.experiment.registry import capabilities_of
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
        marked("Token reward"), marked("The KL penalty on each token, and the score on the last."), True
    ),
    "logprob": Quantity(
        marked("Log-probability"), marked("Of the token under the policy. Strong colour is a surprise.")
    ),
    "entropy": Quantity(marked("Entropy"), marked("How unsure the policy was here, in nats.")),
}


def meaning(algorithm: str, quantity: str) -> str:
    own = capabilities_of("language", algorithm).token_meanings
    return tr(own.get(quantity, QUANTITIES[quantity].meaning))


def why_absent(algorithm: str, quantity: str) -> str:
    capabilities = capabilities_of("language", algorithm)
    if capabilities.trains_reward_model:
        return tr("A reward model gives one score to a whole text, and none to its tokens.")
    return tr(capabilities.token_notes.get(quantity, marked("This update did not record it.")))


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
