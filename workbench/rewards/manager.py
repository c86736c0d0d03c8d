"""The reward manager (after Agent-R1): each row is scored by whatever its data source calls for."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import orjson

from workbench.data.layouts.columns import plain_name
from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.functions import UserFunction
from workbench.rewards.scores import Attempt, RowScorer, Score
from workbench.rewards.verifiers.answers import Agent, NumberOrShortAnswer, Numeric, ShortAnswer
from workbench.rewards.verifiers.choice import Choice
from workbench.rewards.verifiers.gold import cell
from workbench.rewards.verifiers.maths import Maths
from workbench.system.errors import InputError, suggest
from workbench.system.translation import tr

_QA_SETS = ("hotpotqa", "musique", "2WikiMultihopQA", "nq", "triviaqa", "popqa", "bamboogle", "squad")
_MATH_SETS = ("math", "MATH-lighteval", "MATH-500", "competition_math", "hendrycks_math", "math_dapo", "aime")
_CHOICE_SETS = ("mmlu", "MMLU-Pro", "ai2_arc", "commonsense_qa", "openbookqa", "gpqa")
KIND_OF_SOURCE = {
    **dict.fromkeys(("gsm8k", "numeric"), "numeric"),
    **dict.fromkeys(_MATH_SETS, "math"),
    **dict.fromkeys((*_CHOICE_SETS, "choice"), "choice"),
    **dict.fromkeys((*_QA_SETS, "qa"), "qa"),
    **dict.fromkeys(("mbpp", "humaneval", "openai_humaneval", "apps", "code"), "code"),
    "agent": "agent",
}
_KIND_OF_PLAIN_NAME = {plain_name(source): kind for source, kind in KIND_OF_SOURCE.items()}
_SCORE_COLUMNS = ("rm_scores", "scores", "score")


def row_scorer(kind: str, part: RewardPart, setting: str) -> RowScorer:
    match kind:
        case "numeric" if part.program:
            from workbench.rewards.code.reward import ProgramOutputs

            return Numeric(part.partial, ProgramOutputs(part, setting), setting)
        case "numeric":
            return Numeric(part.partial, setting=setting)
        case "math":
            return Maths(part.partial, part.time_limit, setting)
        case "choice":
            return Choice(part.partial, setting)
        case "qa":
            return ShortAnswer(part.match, setting)
        case "agent":
            return Agent(NumberOrShortAnswer(part.match, setting), setting)
        case "code":
            from workbench.rewards.code.reward import CodeReward

            return CodeReward(part, setting)
        case "function":
            return UserFunction(part, setting)
        case _:
            return RewardManager(part, setting)


class RewardManager:
    """Beside its scorers' parts, each source has a part of its own: its rows' total."""

    def __init__(self, part: RewardPart, setting: str) -> None:
        self._part, self._setting = part, setting
        # Built when a row first needs it, so that a set without code needs no sandbox.
        self._scorer = cache(self._build)

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        scores: dict[int, Score] = {}
        places = defaultdict(list)
        for place, attempt in enumerate(attempts):
            if (total := self.precomputed(attempt)) is None:
                places[self._kind(attempt)].append(place)
            else:
                scores[place] = Score(total, note=tr("The row already had a score."))
        for kind, batch in places.items():
            scores |= zip(batch, self._scorer(kind)([attempts[place] for place in batch]), strict=True)
        return [_from_source(scores[place], self._source(attempt)) for place, attempt in enumerate(attempts)]

    def check(self, attempt: Attempt) -> None:
        if scorer := self.scorer_for(attempt):
            scorer.check(attempt)

    def scorer_for(self, attempt: Attempt) -> RowScorer | None:
        """None for a row that brings its score."""
        return self._scorer(self._kind(attempt)) if self.precomputed(attempt) is None else None

    def precomputed(self, attempt: Attempt) -> float | None:
        """The score that the row brings. Scores for each token add up to it."""
        if (given := cell(attempt.extra, *_SCORE_COLUMNS)) is None:
            return None
        try:
            value = orjson.loads(given) if isinstance(given, str) else given
            total = math.fsum(value if isinstance(value, list | tuple) else [value])
        except (TypeError, ValueError, OverflowError):
            total = math.nan
        if not math.isfinite(total):
            raise InputError(
                "The row's score, {given}, is not a finite number. Fix it, or empty it.",
                self._setting,
                given=repr(str(given)[:60]),
            )
        return total

    def _source(self, attempt: Attempt) -> str:
        source = cell(attempt.extra, self._part.source_column)
        return "" if source is None else str(source).strip()[:100]

    def _kind(self, attempt: Attempt) -> str:
        source = self._source(attempt)
        # A hub id, such as openai/gsm8k, counts by its last part.
        kind = _KIND_OF_PLAIN_NAME.get(plain_name(source.rpartition("/")[2]))
        # These sets come in many layouts, so a function that the user named goes first.
        if kind and not (self._part.function and kind in ("math", "choice")):
            return kind
        if self._part.function:
            return "function"
        if source:
            raise InputError(
                "No scorer is known for the data source '{source}'. {hint} For any other source, name a "
                "function.",
                f"{self._setting}.function",
                source=source,
                hint=suggest(source, KIND_OF_SOURCE),
            )
        raise InputError(
            "The row has no '{source_column}' to choose a scorer by. Name the column that holds its "
            "source, or choose a kind such as numeric or qa.",
            f"{self._setting}.source_column",
            source_column=self._part.source_column,
        )

    def _build(self, kind: str) -> RowScorer:
        if self._part.agent_turns and kind == "numeric":
            return Agent(Numeric(self._part.partial, setting=self._setting), self._setting)
        scorer = row_scorer(kind, self._part, self._setting)
        if self._part.agent_turns and isinstance(scorer, Maths | Choice | ShortAnswer):
            return Agent(scorer, self._setting)
        return scorer


def _from_source(score: Score, source: str) -> Score:
    if not source:
        return score
    return replace(score, source=source, parts={**score.parts, f"source/{source}": score.total})


def examined(parts: Sequence[RewardPart], scores: Sequence[Score]) -> list[int]:
    """The places of the first few scores of each data source, which are shown to the user."""
    wanted = max((part.examine for part in parts if part.kind == "by-source"), default=0)
    seen: Counter[str] = Counter()
    places = []
    for place, score in enumerate(scores):
        seen[score.source] += 1
        if seen[score.source] <= wanted:
            places.append(place)
    return places
