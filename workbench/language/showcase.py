"""A policy's answers to a few fixed prompts: text to read, and the exact KL from the reference along it."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from workbench.data.rows import prompt_text
from workbench.language.forward import hidden_states, logits_of, pad_right
from workbench.language.policy import Policy
from workbench.language.rendering import Example
from workbench.language.sampling import Decoding, row_seeds, sample
from workbench.runs.samples import Sample

_CANDIDATES_FOR_EACH = 4
_OPENING_TOKENS = 8


@dataclass(frozen=True)
class Showcase:
    """Every draw uses the same random numbers, so an answer changes only because the policy has."""

    policy: Policy
    shown: list[str]
    prompts: list[list[int]]
    decoding: Decoding

    @classmethod
    def of(
        cls, policy: Policy, held_out: Sequence[Example], count: int, tokens: int, max_length: int
    ) -> "Showcase":
        """Of the first held-out rows it takes the shortest prompts, which are quick to run and to read."""
        renderer, candidates = policy.renderer, held_out[: _CANDIDATES_FOR_EACH * count]
        chosen = sorted(candidates, key=lambda example: len(example.prompt))[:count]
        shown, prompts = [], []
        for example in chosen:
            # A plain text has no prompt, so the model goes on from its first words.
            text = example.responses[0]
            opening = [] if example.row.prompt else text[: min(_OPENING_TOKENS, len(text) // 2)]
            shown.append(prompt_text(example.row.prompt) or renderer.decode(opening))
            prompts.append(example.prompt + opening)
        return cls(policy, shown, prompts, Decoding(tokens, renderer.stop_ids, max_length=max_length))

    def draw(self, seed: int, with_kl: bool) -> list[Sample]:
        with self.policy.autocast():
            responses = sample(
                self.policy.network, self.prompts, self.decoding, row_seeds(seed, len(self.prompts))
            )
            scores = [{"kl": kl} for kl in self._kl(responses)] if with_kl else [{} for _ in responses]
        return [
            Sample(prompt=prompt, response=self.policy.renderer.decode(response), scores=score)
            for prompt, response, score in zip(self.shown, responses, scores, strict=True)
        ]

    @torch.no_grad()
    def _kl(self, responses: Sequence[list[int]]) -> list[float]:
        """For each response, the sum over its places of KL(policy || reference) over the whole vocabulary."""
        pairs = list(zip(self.prompts, responses, strict=True))
        network, device = self.policy.network, self.policy.device.torch
        tokens = pad_right([prompt + response for prompt, response in pairs], device)[:, :-1]
        wanted = pad_right([[False] * (len(p) - 1) + [True] * len(r) for p, r in pairs], device)
        ours = logits_of(network, hidden_states(network, tokens, wanted)).log_softmax(dim=-1)
        with self.policy.reference() as reference:
            theirs = logits_of(reference, hidden_states(reference, tokens, wanted)).log_softmax(dim=-1)
        per_token = theirs.sub_(ours).mul_(ours.exp_()).sum(dim=-1).neg_().clamp_(min=0)
        return [float(part.sum()) for part in per_token.split([len(response) for response in responses])]
