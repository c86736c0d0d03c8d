"""Log-probabilities, entropy and exact KL from logits over a vocabulary.

A vocabulary is large. So all of them come from one softmax, a few rows at a time, and the backward pass
keeps one tensor of the logits' size where autograd would keep three.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor

# Numbers in one slice: on a CPU a slice stays in the cache, and a GPU wants few, large launches.
_SLICE_ON_A_CPU, _SLICE_ON_A_GPU = 2**17, 2**25


class TokenStatistics(NamedTuple):
    """Each is [tokens], in float32. Only `logprobs` has a gradient."""

    logprobs: Tensor
    """log p(token)"""
    reference_logprobs: Tensor
    exact_kl: Tensor
    """sum p (log p - log p_reference), over the whole vocabulary"""
    entropy: Tensor
    """-sum p log p"""
    is_likeliest: Tensor


def token_statistics(
    logits: Tensor, tokens: Tensor, temperature: float = 1.0, reference_logits: Tensor | None = None
) -> TokenStatistics:
    """Logits are [tokens, vocabulary]. Without `reference_logits`, the distribution is its own reference."""
    is_learning = logits.requires_grad and torch.is_grad_enabled()
    return TokenStatistics(*_Statistics.apply(logits, tokens, temperature, reference_logits, is_learning))


class _Statistics(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, logits: Tensor, tokens: Tensor, temperature: float, others: Tensor | None, is_learning: bool
    ) -> tuple[Tensor, ...]:
        kept, tokens = torch.empty_like(logits) if is_learning else None, tokens[:, None]
        at_once = max(1, (_SLICE_ON_A_CPU if logits.is_cpu else _SLICE_ON_A_GPU) // logits.shape[1])
        slices = []
        for rows in (slice(start, start + at_once) for start in range(0, len(logits), at_once)):
            logprobs = _log_softmax(logits[rows], temperature)
            probabilities, taken = logprobs.exp(), logprobs.gather(1, tokens[rows])[:, 0]
            is_likeliest = taken >= logprobs.amax(dim=1)
            reference_taken, kl = taken, torch.zeros_like(taken)
            if others is not None:
                reference = _log_softmax(others[rows], temperature)
                reference_taken = reference.gather(1, tokens[rows])[:, 0]
                kl = _expectation(probabilities, torch.sub(logprobs, reference, out=reference))
            if kept is not None:
                kept[rows] = probabilities
            slices.append((taken, reference_taken, kl, -_expectation(probabilities, logprobs), is_likeliest))
        results = tuple(map(torch.cat, zip(*slices, strict=True)))
        if kept is not None:
            # From the fp32 value, because 16 bits would round a probability near 1 to 1.
            kept.scatter_(1, tokens, results[0].expm1()[:, None].to(kept.dtype))
        ctx.save_for_backward(kept)
        ctx.temperature = temperature
        ctx.mark_non_differentiable(*results[1:])
        return results

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
        """d log p(token) / d logits = -(p - onehot(token)) / temperature, and the bracket was kept."""
        (kept,) = ctx.saved_tensors
        return kept.mul_((gradient[:, None] / -ctx.temperature).to(kept.dtype)), None, None, None, None


def _log_softmax(logits: Tensor, temperature: float) -> Tensor:
    return (logits if temperature == 1 else logits.float() / temperature).log_softmax(1, dtype=torch.float32)


def _expectation(probabilities: Tensor, values: Tensor) -> Tensor:
    """It overwrites `values`. A token of probability 0 adds nothing, though its value is infinite."""
    return values.nan_to_num_().mul_(probabilities).sum(dim=1)
