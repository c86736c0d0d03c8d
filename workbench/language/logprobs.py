"""Running a model over given responses, with its output head applied only where a token is scored."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from workbench.objectives.token_distributions import chosen_logprobs, entropies, exact_kl


@dataclass(frozen=True)
class TokenBatch:
    """Sequences padded on the right. The tensors are [rows, longest], and masks come from lengths."""

    tokens: Tensor
    attention_mask: Tensor
    action_mask: Tensor
    """The tokens that are scored. A row's first never is, since nothing predicts it."""

    @classmethod
    def of(
        cls, sequences: Sequence[Sequence[int]], actions: Sequence[Sequence[bool]], device: torch.device
    ) -> "TokenBatch":
        width = max(map(len, sequences))
        lengths = torch.tensor([len(sequence) for sequence in sequences], device=device)
        return cls(
            torch.tensor([[*row, *[0] * (width - len(row))] for row in sequences], device=device),
            torch.arange(width, device=device) < lengths[:, None],
            torch.tensor(
                [[False, *row[1:], *[False] * (width - len(row))] for row in actions], device=device
            ),
        )

    @classmethod
    def of_responses(
        cls, prompts: Sequence[Sequence[int]], responses: Sequence[Sequence[int]], device: torch.device
    ) -> "TokenBatch":
        pairs = list(zip(prompts, responses, strict=True))
        return cls.of(
            [[*prompt, *response] for prompt, response in pairs],
            [[False] * len(prompt) + [True] * len(response) for prompt, response in pairs],
            device,
        )

    @property
    def actions(self) -> Tensor:
        """The scored tokens, row after row: [actions]."""
        return self.tokens[self.action_mask]

    def spread(self, per_action: Tensor) -> Tensor:
        """[actions] back to [rows, longest], with 0 elsewhere."""
        return per_action.new_zeros(self.tokens.shape).masked_scatter(self.action_mask, per_action)


def action_logits(model: nn.Module, batch: TokenBatch, temperature: float = 1.0) -> Tensor:
    """The logits from which each scored token was drawn: [actions, vocabulary]."""
    # No real token looks ahead to padding on its right, so attention needs no mask but the causal one.
    logits = model(
        input_ids=batch.tokens[:, :-1], logits_to_keep=batch.action_mask[:, 1:], use_cache=False
    ).logits
    logits = logits.reshape(-1, logits.shape[-1])
    return logits if temperature == 1 else logits.float() / temperature


def action_logprobs(model: nn.Module, batch: TokenBatch, temperature: float = 1.0) -> Tensor:
    """[rows, longest], with a gradient, and 0 where nothing is scored. `.sum(1)` is a response's."""
    return batch.spread(chosen_logprobs(action_logits(model, batch, temperature), batch.actions))


Reference = Callable[[], AbstractContextManager[nn.Module]]
"""`with reference() as model` gives the frozen model: a copy, or the policy with its adapter off."""


def frozen(model: nn.Module) -> Reference:
    return lambda: nullcontext(model)


@dataclass(frozen=True)
class Drift:
    """How far a policy is from its reference on some responses. One number for each response."""

    kl: list[float]
    """Exact at each token, and summed over the response."""
    entropy: list[float]
    """Summed over the response; divide by its length for nats per token."""


@torch.no_grad()
def measure_drift(
    model: nn.Module,
    reference: Reference,
    prompts: Sequence[Sequence[int]],
    responses: Sequence[Sequence[int]],
    temperature: float = 1.0,
    batch_size: int = 8,
) -> Drift:
    """Dropout must be off."""
    device = next(model.parameters()).device
    drift = Drift([], [])
    for start in range(0, len(prompts), batch_size):
        rows = slice(start, start + batch_size)
        batch = TokenBatch.of_responses(prompts[rows], responses[rows], device)
        logits = action_logits(model, batch, temperature)
        with reference() as frozen_model:
            reference_logits = action_logits(frozen_model, batch, temperature)
        drift.kl.extend(batch.spread(exact_kl(logits, reference_logits)).sum(1).tolist())
        drift.entropy.extend(batch.spread(entropies(logits)).sum(1).tolist())
    return drift
