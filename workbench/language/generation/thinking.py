"""A sampled response as a reward must see it: with its thinking set apart, however the model marks that."""

import re
from collections.abc import Sequence
from dataclasses import replace

from workbench.language.episodes import Start
from workbench.models.rendering import Renderer
from workbench.rewards.attempts import attempt_at
from workbench.rewards.scores import Attempt
from workbench.rewards.verifiers.tags import THOUGHT_MARK, opens_thought

_PROMPTS_END = 32  # tokens, enough for any mark that opens a thought


def sampled_attempt(
    renderer: Renderer, start: Start, response: Sequence[int], progress: tuple[int, int]
) -> Attempt:
    attempt = attempt_at(start.row, _text(renderer, response), _text(renderer, start.given))
    opened = opens_thought(renderer.tokenizer.decode(list(start.prompt[-_PROMPTS_END:])))
    return replace(attempt, opened_thought=opened, tokens=response, progress=progress)


def _text(renderer: Renderer, tokens: Sequence[int]) -> str:
    """Decoding drops special tokens. Where those mark a thought, `<think>` tags take their place."""
    text = renderer.decode(tokens)
    written = renderer.tokenizer.decode(list(tokens), clean_up_tokenization_spaces=False)
    if len(THOUGHT_MARK.findall(written)) == len(THOUGHT_MARK.findall(text)):
        return text
    special = (token.content for token in renderer.tokenizer.added_tokens_decoder.values() if token.special)
    marks = re.compile(f"(?P<thought>{THOUGHT_MARK.pattern})|{'|'.join(map(re.escape, special))}")
    return marks.sub(
        lambda mark: "<think>" if mark["opens"] else "</think>" if mark["thought"] else "", written
    )
