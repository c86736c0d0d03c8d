"""The values of the PPO, GRPO and RLOO settings that a user may leave empty, by dotted key."""

import math
from collections.abc import Sequence

from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.language.online import OnlineAlgorithm, PpoSettings
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.language.stages import ROWS_FOR_REWARD

_SHORT_ANSWER, _OPEN_ANSWER, _WORKED_ANSWER, _LONGEST_ANSWER = 64, 256, 512, 4096
_STARTER_ANSWER = 48
_NEED_WORKING = ("numeric", "math", "code", "agent", "by-source")
_SHARE_THAT_FITS, _MARGIN = 0.99, 1.25  # a model is wordier than the data


def from_reward(experiment: LanguageExperiment) -> dict[str, float]:
    """The KL coefficient that suits the scores' scale, and the price of a response that is cut off."""
    settings, parts, found = experiment.algorithm, experiment.task.reward, {}
    assert isinstance(settings, OnlineAlgorithm)
    if settings.kl_coefficient is None:
        scaled = max(abs(part.weight) * (0.4 if _spans_units(part) else 0.05) for part in parts)
        is_whitened = isinstance(settings, PpoSettings) and settings.whiten_scores
        found["algorithm.kl_coefficient"] = 0.4 if is_whitened else round(scaled, 6) or 0.05
    if settings.unfinished_penalty is None:
        # A verifier gives it nothing anyway. A user who sets the length may mean to cut responses off, as in
        # continuing a text, but a reward model has only ever scored whole ones.
        verifies = any(part.kind in (*ROWS_FOR_REWARD, "by-source") for part in parts)
        wants_whole = settings.max_new_tokens is None or any(part.kind == "reward-model" for part in parts)
        found["algorithm.unfinished_penalty"] = float(wants_whole and not verifies)
    return found


def _spans_units(part: RewardPart) -> bool:
    """Other scores lie between about 0 and 1."""
    return part.kind == "reward-model" or (part.kind == "classifier" and part.output == "log-odds")


def from_lengths(
    experiment: LanguageExperiment, longest_prompt: int, solutions: Sequence[int], context: int | None
) -> dict[str, int]:
    """Room for every prompt and nearly every solution, in tokens, within the model's `context`."""
    settings, found = experiment.algorithm, {}
    assert isinstance(settings, OnlineAlgorithm)
    limit = min(filter(None, (settings.max_length, context, 2**30)))
    if (response := settings.max_new_tokens) is None:
        room = max(limit - longest_prompt, limit // 2)
        response = found["algorithm.max_new_tokens"] = min(_response_length(experiment, solutions), room)
    if settings.max_length is None:
        calls = settings.max_turns - 1 if settings.tools else 0
        needed = longest_prompt + response + calls * (rounded(settings.max_tool_tokens + 16) + response)
        # Where the user's response length alone is too much for the model, the trainer says so.
        found["algorithm.max_length"] = max(min(rounded(needed), limit), response + 1, 8)
    return found


def _response_length(experiment: LanguageExperiment, solutions: Sequence[int]) -> int:
    if experiment.task.data_source("prompt").name == "starter-prompts":
        return _STARTER_ANSWER
    kinds = {part.kind for part in experiment.task.reward}
    usual = usual_length(solutions) if solutions else 0
    if not kinds.isdisjoint(_NEED_WORKING):
        least = _OPEN_ANSWER if solutions else _WORKED_ANSWER
    else:
        least = _SHORT_ANSWER if solutions or kinds & ROWS_FOR_REWARD.keys() else _OPEN_ANSWER
    return min(max(least, rounded(_MARGIN * usual)), _LONGEST_ANSWER)


def usual_length(lengths: Sequence[int]) -> int:
    """The one that nearly all of them stay within."""
    return sorted(lengths)[math.ceil(_SHARE_THAT_FITS * len(lengths)) - 1]


def rounded(tokens: float) -> int:
    return 32 * math.ceil(tokens / 32)
