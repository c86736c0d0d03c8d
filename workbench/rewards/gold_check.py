"""Before training: does each gold answer earn its own reward, and each reference program pass its tests?"""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from workbench.data.layouts.programs import read_solution
from workbench.data.rows import CodeRow, PromptRow, QaRow, Row
from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.attempts import attempt_at
from workbench.rewards.code.reward import CodeReward, code_cells
from workbench.rewards.manager import RewardManager, row_scorer
from workbench.rewards.scores import Attempt, RowScorer, Score
from workbench.rewards.verifiers.answers import Verifier
from workbench.rewards.verifiers.maths import Maths
from workbench.system.errors import InputError
from workbench.system.translation import joined, tr

_CHECKED_KINDS = ("numeric", "math", "choice", "qa", "agent", "code", "by-source")
_MOST_ROWS = {"math": 300, "code": 100, "by-source": 300}
"""These take milliseconds or more for a row. The other kinds take microseconds."""
_MOST_QUICK_ROWS = 20_000
_ROWS_NAMED = 5

Problem = PromptRow | QaRow | CodeRow


def check_gold_answers(
    parts: Sequence[RewardPart], rows: Sequence[Row], notify: Callable[[str], None]
) -> None:
    """Notifies of the rows that fail. Where most gold answers do, the reward does not suit the data."""
    problems = [row for row in rows if isinstance(row, Problem)]
    for index, part in enumerate(parts):
        if part.kind in _CHECKED_KINDS and problems:
            most = _MOST_ROWS.get(part.kind, _MOST_QUICK_ROWS)
            places = sorted(random.Random(0).sample(range(len(problems)), min(most, len(problems))))
            _check_part(part, f"task.reward.{index}", [problems[place] for place in places], notify)


def _check_part(
    part: RewardPart, setting: str, rows: Sequence[Problem], notify: Callable[[str], None]
) -> None:
    # A gold answer is no program of thought.
    scorer = row_scorer(part.kind, part.model_copy(update={"program": False}), setting)
    answers: list[tuple[Problem, Score]] = []
    programs: list[tuple[Problem, Attempt]] = []
    runner = None
    for row in rows:
        attempt = attempt_at(row, "")
        try:
            own = scorer.scorer_for(attempt) if isinstance(scorer, RewardManager) else scorer
            if isinstance(own, Verifier):
                answers.append((row, _against_itself(own, attempt)))
            elif isinstance(own, CodeReward) and (solution := read_solution(code_cells(attempt.extra))):
                runner = own
                programs.append((row, replace(attempt, response=f"</think>{solution}")))
        except InputError as error:
            problem = error.problems[0]
            raise InputError(
                "Row {row}: {problem}", problem.setting, row=row.number, problem=problem.message
            ) from None
    if failures := [(row, score) for row, score in answers if not score.correct]:
        message = tr(
            "{count:,} of the {checked:,} gold answers that were checked are wrong against themselves under "
            "the reward {kind}. {rows}",
            count=len(failures),
            checked=len(answers),
            kind=part.kind,
            rows=_named(failures),
        )
        if 2 * len(failures) > len(answers):
            raise InputError(message + tr(" Fix the rows, or choose another kind."), setting)
        notify(message)
    if runner:
        _check_programs(runner, programs, notify)


def _against_itself(verifier: Verifier, attempt: Attempt) -> Score:
    """In the form that the verifier asks of a response, after a thought, which the prompt may have opened."""
    answer = verifier.check(attempt).answers[0]
    if isinstance(verifier, Maths) and not re.search(r"(?<!\\)\$", answer):
        answer = f"\\boxed{{{answer}}}"
    return verifier.score(replace(attempt, response=f"<think>So.</think><answer>{answer}</answer>"))


def _check_programs(
    runner: RowScorer, programs: Sequence[tuple[Problem, Attempt]], notify: Callable[[str], None]
) -> None:
    """A response may still pass where the reference does not, so this never refuses."""
    scores = runner([attempt for _, attempt in programs])
    if failures := [
        (row, score) for (row, _), score in zip(programs, scores, strict=True) if not score.correct
    ]:
        notify(
            tr(
                "{count:,} of the {checked:,} reference programs that were run do not pass their own tests. "
                "{rows}",
                count=len(failures),
                checked=len(programs),
                rows=_named(failures),
            )
        )


def _named(failures: Sequence[tuple[Problem, Score]]) -> str:
    named = (tr("Row {row}: {problem}", row=row.number, problem=score.note) for row, score in failures)
    return joined(" | ", list(named)[:_ROWS_NAMED])
