"""A reward model's score for a text: its head, read at the last real token."""

from collections.abc import Sequence

import torch

from workbench.data.rows import Prompt, TextRow
from workbench.models.forward import pad_right, sequence_scores
from workbench.models.loading import Model, context_length
from workbench.models.networks import Network
from workbench.models.rendering import Renderer
from workbench.system.errors import InputError

_BATCH_SIZE = 16


@torch.no_grad()
def score_tokens(network: Network, sequences: Sequence[Sequence[int]]) -> list[float]:
    lengths = torch.tensor([len(sequence) for sequence in sequences], device=network.device)
    return sequence_scores(network, pad_right(sequences, network.device), lengths).tolist()


def score_responses(
    model: Model, prompts: Sequence[Prompt], responses: Sequence[str], max_length: int | None = None
) -> list[float]:
    """Texts are rendered as they were in the reward model's training, end token included."""
    longest = min(limit for limit in (max_length, context_length(model.files), 2**20) if limit)
    sequences = [_tokens(model.renderer, *text, longest) for text in zip(prompts, responses, strict=True)]
    batches = (sequences[start : start + _BATCH_SIZE] for start in range(0, len(sequences), _BATCH_SIZE))
    return [score for batch in batches for score in score_tokens(model.network, batch)]


def _tokens(renderer: Renderer, prompt: Prompt, response: str, max_length: int) -> list[int]:
    example = renderer.render(TextRow(prompt, response), max_length - (not response))
    if example.problem:
        raise InputError(
            "The reward model cannot read a prompt, because {cause}.", cause=example.problem.cause
        )
    # An empty response is its end token alone.
    return example.tokens() if response else [*example.prompt, renderer.end_id]
