"""Rating given tokens, with the output head applied to a chunk of them at a time.

A batch's logits can take more memory than all its other activations, so they are never there all at once.
"""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from workbench.models.forward import Outputs, logits_of, outputs_at
from workbench.models.networks import Network
from workbench.objectives.token_distributions import TokenStatistics, token_statistics

MOST_LOGITS_KEPT = 2**27
_TOKENS_ON_A_CPU = 256
"""Enough for an efficient product. A larger chunk's memory is fetched from the system each time."""


def rate_tokens(
    outputs: Outputs, tokens: Tensor, temperature: float = 1.0, reference: Outputs | None = None
) -> TokenStatistics:
    """`tokens` has the one that came next at each place of `outputs`."""
    network, states, tokens = outputs.network, outputs.states, tokens.to(outputs.states.device)
    if outputs.whole_logits is not None:
        of_reference = None if reference is None else reference.logits()
        return token_statistics(outputs.whole_logits, tokens, temperature, of_reference)
    head = network.get_output_embeddings()
    is_head_learning = torch.is_grad_enabled() and any(each.requires_grad for each in head.parameters())
    at_once = max(1, MOST_LOGITS_KEPT // head.weight.shape[0])
    if states.is_cpu and not is_head_learning:
        at_once = min(at_once, _TOKENS_ON_A_CPU)

    def rate(states: Tensor, rows: slice, references: Iterator[Outputs | None]) -> TokenStatistics:
        """Only its first call for some rows finds the reference, which a recomputation does not need."""
        with torch.no_grad():
            reference_logits = other.logits(rows) if (other := next(references, None)) else None
        return token_statistics(logits_of(network, states), tokens[rows], temperature, reference_logits)

    chunks = []
    for number, chunk in enumerate(states.split(at_once)):
        others = slice(number * at_once, (number + 1) * at_once), iter([reference])
        if len(tokens) <= at_once or not (is_head_learning or states.requires_grad):
            chunks.append(rate(chunk, *others))
        elif is_head_learning:  # The backward pass computes the logits again.
            chunks.append(checkpoint(rate, chunk, *others, use_reentrant=False))
        else:
            # A token's log-probability depends on its own state alone. So that slope can be found now, and
            # be kept in place of the logits.
            rated = rate(leaf := chunk.detach().requires_grad_(), *others)
            (slopes,) = torch.autograd.grad(rated.logprobs.sum(), leaf)
            zero_with_slope = ((chunk - chunk.detach()).float() * slopes).sum(dim=1)
            chunks.append(rated._replace(logprobs=rated.logprobs.detach() + zero_with_slope))
    return TokenStatistics(*map(torch.cat, zip(*chunks, strict=True)))


class TokenScores(NamedTuple):
    """Each is (rows, length - 1), for the tokens from the second on, and zero where none is trained."""

    logprobs: Tensor
    entropy: Tensor
    is_likeliest: Tensor


def token_scores(network: Network, tokens: Tensor, trained: Tensor) -> TokenScores:
    """How the model rates the `trained` tokens. Both are (rows, length), padded on the right."""
    wanted = trained[:, 1:]
    rated = rate_tokens(outputs_at(network, tokens[:, :-1], wanted), tokens[:, 1:][wanted])
    scores = (rated.logprobs, rated.entropy, rated.is_likeliest)
    return TokenScores(*(values.new_zeros(wanted.shape).masked_scatter(wanted, values) for values in scores))
