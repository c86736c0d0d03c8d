"""Trying a reward on responses outside training, for `workbench score` and the Evaluate page."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from workbench.data.rows import prompt_text
from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.loading import load_reward
from workbench.rewards.outcomes import score_each
from workbench.rewards.scores import Attempt, Score, Scorer
from workbench.rewards.scoring.responses import Response, Scored, read_responses
from workbench.rewards.verifiers.gold import cell, gold_answers
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

_ROWS_AT_ONCE = 64
_CHARACTERS_AT_ONCE = 2**24
_LONGEST_SHOWN = 5000


def score_responses(reward: Scorer, responses: Iterable[Response]) -> Iterator[list[Scored]]:
    """In batches, and in order. A row that cannot be scored says why, unless none of the first can be."""
    for number, batch in enumerate(_batches(responses)):
        scored = _score_batch(reward, batch)
        if not number and all(each.score is None for each in scored):
            raise InputError(
                "Row {row}: {problem}", row=scored[0].response.row, problem=scored[0].response.problem
            )
        yield scored


def _batches(responses: Iterable[Response]) -> Iterator[list[Response]]:
    batch, size = [], 0
    for response in responses:
        batch.append(response)
        size += len(response.attempt.response)
        if len(batch) == _ROWS_AT_ONCE or size > _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _score_batch(reward: Scorer, batch: Sequence[Response]) -> list[Scored]:
    scores = iter(score_each(reward, [each.attempt for each in batch if not each.problem]))
    outcomes = [each.problem or next(scores) for each in batch]
    return [
        Scored(each._replace(problem=outcome), None) if isinstance(outcome, str) else Scored(each, outcome)
        for each, outcome in zip(batch, outcomes, strict=True)
    ]


def try_typed(parts: tuple[RewardPart, ...], runs: Path, attempt: Attempt) -> Score:
    return replace(_loaded(parts, runs)([attempt])[0], evidence=None)


def try_file(parts: tuple[RewardPart, ...], runs: Path, name: str, column: str) -> Iterator[list[Scored]]:
    """With only as much of each row as a window shows."""
    for batch in score_responses(_loaded(parts, runs), read_responses(name, column)):
        yield [
            Scored(
                response._replace(attempt=_shown(response.attempt)), score and replace(score, evidence=None)
            )
            for response, score in batch
        ]


@lru_cache(1)
def _loaded(parts: tuple[RewardPart, ...], runs: Path) -> Scorer:
    return load_reward(parts, RunStore(runs))


def expected_text(columns: Mapping[str, Any]) -> str:
    """A row's gold answers or tests, one to a line."""
    tests = cell(columns, "tests", "test_list", "test")
    expected = gold_answers(columns) or (tests if isinstance(tests, list) else [tests or ""])
    return _shortened("\n".join(map(str, expected)))


def _shown(attempt: Attempt) -> Attempt:
    gold = expected_text(attempt.extra)
    return Attempt(_shortened(prompt_text(attempt.prompt)), _shortened(attempt.response), {"expected": gold})


def _shortened(text: str) -> str:
    half = _LONGEST_SHOWN // 2
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:half]}\n…\n{text[-half:]}"
