"""Writing a blind test's pairs: each candidate's answer to a prompt, and the side that it is shown on."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from workbench.data.rows import Prompt
from workbench.evaluation.blind_test.candidates import prompts_for
from workbench.evaluation.blind_test.records import Pair, Setup
from workbench.evaluation.chat.answers import fitted, load_chat_model
from workbench.evaluation.chat.tools import tools_of, write
from workbench.models.sampling import row_seeds
from workbench.runs.store import RunStore
from workbench.system import code_guard

# Tags that keep the test's random streams apart.
_ORDER, _SIDES, _ANSWERS = 1, 2, 3


def write_pairs(runs: Path, setup: Setup, numbers: Sequence[int], trust_remote_code: bool) -> list[Pair]:
    """Every prompt comes once before any comes again. At temperature 0 that would bring nothing new."""
    if trust_remote_code:
        code_guard.permit(code_guard.MODEL_CODE)
    known = _shuffled_prompts(runs, setup)
    numbers = [number for number in numbers if setup.temperature or number < len(known)]
    prompts = [known[number % len(known)] for number in numbers]
    answers = []
    for place, candidate in enumerate((setup.a, setup.b)):
        model = load_chat_model(runs, candidate.chat_model(), trust_remote_code)
        tools = tools_of(runs, candidate.chat_model(), model, trust_remote_code)
        asked = [tools.described(prompt) for prompt in prompts] if tools else prompts
        tokens, decoding = fitted(model, asked, setup.max_new_tokens, setup.temperature)
        # Each side has random numbers of its own, so that a model can be set against itself.
        seeds = [row_seeds((setup.seed, _ANSWERS, number, place), 1)[0] for number in numbers]
        responses: list[list[int]] = [[] for _ in prompts]
        for row, more in write(model, tools, tokens, decoding, seeds):
            responses[row] += more
        answers.append([model.renderer.decode(each) for each in responses])
    return [
        Pair(number=number, prompt=prompt, a=a, b=b, left="a" if _toss(setup.seed, number) else "b")
        for number, prompt, a, b in zip(numbers, prompts, *answers, strict=True)
    ]


def _toss(seed: int, number: int) -> bool:
    return np.random.default_rng((seed, _SIDES, number)).random() < 0.5


@lru_cache(maxsize=1)
def _shuffled_prompts(runs: Path, setup: Setup) -> list[Prompt]:
    prompts = prompts_for(RunStore(runs), setup)
    return [prompts[place] for place in np.random.default_rng((setup.seed, _ORDER)).permutation(len(prompts))]
