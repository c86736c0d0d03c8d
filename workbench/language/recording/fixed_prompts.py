"""A policy's answers to a few fixed prompts: text to read, and the exact KL from the reference along it."""

from collections.abc import Sequence

from workbench.data.rows import prompt_text
from workbench.experiment.language.offline import WritingSettings
from workbench.language.trainers.policy import Policy
from workbench.models.rendering import Example
from workbench.models.sampling import Decoding, row_seeds, sample
from workbench.runs.behaviour.samples import Sample

_CANDIDATES_FOR_EACH = 4
_OPENING_TOKENS = 8
_MOST_SAMPLED = 64  # at a time


class FixedPrompts:
    """Every draw uses the same random numbers, so an answer changes only because the policy has."""

    def __init__(self, policy: Policy, held_out: Sequence[Example], settings: WritingSettings) -> None:
        """Of the first held-out rows it takes the shortest prompts, which are quick to run and to read."""
        renderer, count = policy.renderer, settings.sample_prompts
        candidates = held_out[: _CANDIDATES_FOR_EACH * count]
        chosen = sorted(candidates, key=lambda example: len(example.prompt))[:count]
        self.policy, self.shown, self.prompts = policy, [], []
        for example in chosen:
            # A plain text has no prompt, so the model continues from its first words.
            text = example.responses[0]
            opening = [] if example.row.prompt else text[: min(_OPENING_TOKENS, len(text) // 2)]
            self.shown.append(prompt_text(example.row.prompt) or renderer.decode(opening))
            self.prompts.append(example.prompt + opening)
        self.decoding = Decoding(settings.sample_tokens, renderer.stop_ids, max_length=policy.max_length)

    def draw(self, seed: int, with_kl: bool) -> list[Sample]:
        policy, prompts = self.policy, self.prompts

        def write(size: int) -> list[list[int]]:
            with policy.autocast():
                return sample(policy.network, prompts, self.decoding, row_seeds(seed, len(prompts)), size)

        responses = policy.micro_batches.run("sampling", min(_MOST_SAMPLED, len(prompts)), write)
        scores: list[dict[str, float]] = [{} for _ in responses]
        if with_kl:
            scores = [{"kl": kl} for kl in policy.kl(prompts, responses)]
        return [
            Sample(prompt=prompt, response=policy.renderer.decode(response), scores=score)
            for prompt, response, score in zip(self.shown, responses, scores, strict=True)
        ]
