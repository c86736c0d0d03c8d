"""Loading an export again, and comparing it with its checkpoint on a sample text."""

from dataclasses import dataclass

import torch

from workbench.data.rows import TextRow
from workbench.models.loading import load_renderer, read_network
from workbench.models.networks import Network
from workbench.models.rendering import Renderer
from workbench.models.scoring import score_tokens
from workbench.models.sources import ModelFiles
from workbench.system.errors import InputError

_ANSWER = "The sum of 12 and 30 is 42."
_SAMPLE = TextRow("What is 12 + 30? Answer in one sentence, s'il vous plaît.", _ANSWER)
_LONGEST = 512
_NOISE = 1e-5
"""The distance that the order of fp32 sums can explain."""
_ROUNDING_ALLOWANCE = 10
"""An adapter may magnify the rounding of its base."""


@dataclass(frozen=True)
class Outputs:
    tokens: list[int]
    values: torch.Tensor
    """A reward model's score `[]`, or a language model's log-probabilities `[tokens, vocabulary]`."""

    def distance(self, other: "Outputs") -> float:
        """The squared difference of two scores, or the mean KL of two distributions in nats."""
        if self.tokens != other.tokens or self.values.shape != other.values.shape:
            return float("inf")
        difference = self.values - other.values
        if self.values.dim() == 0:
            return float(difference.square())
        return float(torch.where(self.values.isneginf(), 0, self.values.exp() * difference).sum(-1).mean())


@torch.no_grad()
def outputs_of(network: Network, renderer: Renderer) -> Outputs:
    tokens = renderer.render(_SAMPLE, _LONGEST).tokens() or renderer.response_ids("", _ANSWER)
    if not network.can_generate():
        return Outputs(tokens, torch.tensor(score_tokens(network, [tokens])[0]))
    logits = network(input_ids=torch.tensor([tokens]), use_cache=False).logits[0]
    return Outputs(tokens, logits.double().log_softmax(-1))


def compare_export(export: ModelFiles, expected: Outputs, rounding: float, trust_remote_code: bool) -> float:
    """Returns its distance from the checkpoint, and refuses one that `rounding` does not explain."""
    network = read_network(export, export.head, trust_remote_code, setting="")
    distance = expected.distance(outputs_of(network, load_renderer(export, trust_remote_code, setting="")))
    if not distance <= _NOISE + _ROUNDING_ALLOWANCE * rounding:
        raise InputError(
            "Loaded again, the export does not give the checkpoint's outputs (off by {distance:.2g}), "
            "so it was removed. If the run diverged, export an earlier checkpoint.",
            distance=distance,
        )
    return distance
