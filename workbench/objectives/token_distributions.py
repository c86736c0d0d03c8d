"""Log-probabilities, entropy and exact KL from logits over a vocabulary.

Logits are [tokens, vocabulary] and results are [tokens], in float32. A vocabulary is large, so each
function works through a few rows at a time and keeps no second tensor of the logits' size.
"""

from typing import Any

import torch
from torch import Tensor

# Numbers in one slice: on a CPU a slice stays in the cache, and a GPU wants few, large launches.
_SLICE = {"cpu": 2**18}
_LARGE_SLICE = 2**26


def _rows_per_slice(logits: Tensor) -> int:
    return max(1, _SLICE.get(logits.device.type, _LARGE_SLICE) // logits.shape[-1])


def _log_softmax_slices(logits: Tensor) -> Any:
    return (part.log_softmax(-1, dtype=torch.float32) for part in logits.split(_rows_per_slice(logits)))


def chosen_logprobs(logits: Tensor, tokens: Tensor) -> Tensor:
    """log softmax(logits)[token], with a gradient."""
    return _ChosenLogprobs.apply(logits, tokens)


class _ChosenLogprobs(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, logits: Tensor, tokens: Tensor) -> Tensor:
        ctx.save_for_backward(logits, tokens)
        slices = zip(_log_softmax_slices(logits), tokens[:, None].split(_rows_per_slice(logits)), strict=True)
        return torch.cat([logprobs.gather(-1, chosen) for logprobs, chosen in slices])[:, 0]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        """d log p(token) / d logits = onehot(token) - p."""
        logits, tokens = ctx.saved_tensors
        result = torch.empty_like(logits)
        whole = (result, logits, tokens[:, None], gradient[:, None])
        for out, part, chosen, scale in zip(*(x.split(_rows_per_slice(logits)) for x in whole), strict=True):
            out.copy_(part.softmax(-1, dtype=torch.float32).mul_(-scale).scatter_add_(-1, chosen, scale))
        return result, None


@torch.no_grad()
def entropies(logits: Tensor) -> Tensor:
    """-sum p log p."""
    return torch.cat([-_expectation(logprobs, logprobs) for logprobs in _log_softmax_slices(logits)])


@torch.no_grad()
def exact_kl(logits: Tensor, reference_logits: Tensor) -> Tensor:
    """sum p (log p - log p_reference), over the whole vocabulary."""
    slices = zip(_log_softmax_slices(logits), _log_softmax_slices(reference_logits), strict=True)
    return torch.cat([_expectation(logprobs, logprobs - reference) for logprobs, reference in slices])


def _expectation(logprobs: Tensor, values: Tensor) -> Tensor:
    """A token of probability 0 adds nothing, though its value is infinite."""
    return logprobs.exp().mul_(values.nan_to_num(nan=0.0)).sum(-1)
