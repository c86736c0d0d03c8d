"""Running a model over given responses, with its output head applied only where a token is scored."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from workbench.models.forward import Outputs, outputs_at, pad_right
from workbench.models.output_head import rate_tokens


@dataclass(frozen=True)
class TokenBatch:
    """Sequences padded on the right, as [rows, longest]. Masks come from lengths, never from the pad id.

    It stays on the CPU. The forward pass lays it out, and moves it.
    """

    tokens: Tensor
    action_mask: Tensor
    """The tokens that are scored. Attention covers each row up to the last of them."""

    @classmethod
    def of(
        cls,
        prompts: Sequence[Sequence[int]],
        responses: Sequence[Sequence[int]],
        action_masks: Sequence[Sequence[bool]] | None = None,
    ) -> "TokenBatch":
        """Without `action_masks`, every token of a response is an action."""
        masks = action_masks or [[True] * len(response) for response in responses]
        tokens = [[*prompt, *response] for prompt, response in zip(prompts, responses, strict=True)]
        scored = [[False] * len(prompt) + [*mask] for prompt, mask in zip(prompts, masks, strict=True)]
        return cls(pad_right(tokens, torch.device("cpu")), pad_right(scored, torch.device("cpu")))

    @property
    def actions(self) -> Tensor:
        """The scored tokens, row after row: [actions]."""
        return self.tokens[self.action_mask]

    def spread(self, per_action: Tensor) -> Tensor:
        """[actions] back to [rows, longest], with 0 elsewhere."""
        return per_action.new_zeros(self.tokens.shape).masked_scatter(self.action_mask, per_action)


def action_outputs(network: nn.Module, batch: TokenBatch, with_states: bool = False) -> Outputs:
    """At the place just before each action, from which it was drawn."""
    return outputs_at(network, batch.tokens[:, :-1], batch.action_mask[:, 1:], with_states)


Reference = Callable[[], AbstractContextManager[nn.Module]]
"""`with reference() as model` gives the frozen model: a copy, or the policy with its adapter off."""


@torch.no_grad()
def response_kl(
    model: nn.Module, reference: Reference, batch: TokenBatch, temperature: float = 1.0
) -> list[float]:
    """The KL from the reference: exact at each action, and summed over each response."""
    with reference() as frozen_model:
        frozen = action_outputs(frozen_model, batch)
    rated = rate_tokens(action_outputs(model, batch), batch.actions, temperature, frozen)
    return batch.spread(rated.exact_kl.cpu()).sum(1).tolist()
