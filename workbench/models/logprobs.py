"""Running a model over given responses, with its output head applied only where a token is scored."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from workbench.models.forward import logits_at, pad_right, states_and_logits
from workbench.objectives.token_distributions import chosen_logprobs, entropies, exact_kl


@dataclass(frozen=True)
class TokenBatch:
    """Sequences padded on the right, as [rows, longest]. Masks come from lengths, never from the pad id."""

    tokens: Tensor
    action_mask: Tensor
    """The tokens that are scored. Attention covers each row up to the last of them."""

    @classmethod
    def of(
        cls,
        prompts: Sequence[Sequence[int]],
        responses: Sequence[Sequence[int]],
        device: torch.device,
        action_masks: Sequence[Sequence[bool]] | None = None,
    ) -> "TokenBatch":
        """Without `action_masks`, every token of a response is an action."""
        masks = action_masks or [[True] * len(response) for response in responses]
        tokens = [[*prompt, *response] for prompt, response in zip(prompts, responses, strict=True)]
        scored = [[False] * len(prompt) + [*mask] for prompt, mask in zip(prompts, masks, strict=True)]
        return cls(pad_right(tokens, device), pad_right(scored, device))

    @property
    def actions(self) -> Tensor:
        """The scored tokens, row after row: [actions]."""
        return self.tokens[self.action_mask]

    def spread(self, per_action: Tensor) -> Tensor:
        """[actions] back to [rows, longest], with 0 elsewhere."""
        return per_action.new_zeros(self.tokens.shape).masked_scatter(self.action_mask, per_action)


def action_logits(network: nn.Module, batch: TokenBatch, temperature: float = 1.0) -> Tensor:
    """The logits from which each action was drawn: [actions, vocabulary]."""
    logits = logits_at(network, batch.tokens[:, :-1], batch.action_mask[:, 1:])
    return logits if temperature == 1 else logits / temperature


def action_states_and_logits(
    network: nn.Module, batch: TokenBatch, temperature: float = 1.0
) -> tuple[Tensor, Tensor]:
    """The last layer's state just before each action, [actions, hidden], and `action_logits`."""
    states, logits = states_and_logits(network, batch.tokens[:, :-1], batch.action_mask[:, 1:])
    return states, logits if temperature == 1 else logits / temperature


Reference = Callable[[], AbstractContextManager[nn.Module]]
"""`with reference() as model` gives the frozen model: a copy, or the policy with its adapter off."""


@dataclass(frozen=True)
class Drift:
    """How far a policy is from its reference on some responses. One entry for each response."""

    kl: list[float]
    """Exact at each token, and summed over the response."""
    entropy: list[float]
    """Summed over the response; divide by its length for nats per token."""
    reference_logprobs: list[Tensor]
    """Of each of the response's actions."""
    tokens: list[Tensor]
    """[3, actions]: the policy's log-probability, the exact KL and the entropy."""


@torch.no_grad()
def measure_drift(
    model: nn.Module,
    reference: Reference,
    prompts: Sequence[Sequence[int]],
    responses: Sequence[Sequence[int]],
    temperature: float = 1.0,
    batch_size: int = 8,
    action_masks: Sequence[Sequence[bool]] | None = None,
) -> Drift:
    """Dropout must be off. Without `action_masks`, every token of a response is an action."""
    device = next(model.parameters()).device
    drift = Drift([], [], [], [])
    for start in range(0, len(prompts), batch_size):
        rows = slice(start, start + batch_size)
        batch = TokenBatch.of(prompts[rows], responses[rows], device, action_masks and action_masks[rows])
        logits = action_logits(model, batch, temperature)
        with reference() as frozen_model:
            reference_logits = action_logits(frozen_model, batch, temperature)
        kl, entropy = exact_kl(logits, reference_logits), entropies(logits)
        drift.kl.extend(batch.spread(kl).sum(1).tolist())
        drift.entropy.extend(batch.spread(entropy).sum(1).tolist())
        lengths = batch.action_mask.sum(1).tolist()
        drift.tokens.extend(
            torch.stack([chosen_logprobs(logits, batch.actions), kl, entropy]).split(lengths, 1)
        )
        drift.reference_logprobs.extend(chosen_logprobs(reference_logits, batch.actions).split(lengths))
    return drift
