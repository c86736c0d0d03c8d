"""A reward that the user wrote as a Python function, for this program, for TRL or for verl."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.arguments import Signature
from workbench.rewards.calling import Overdue, call_all
from workbench.rewards.scores import Attempt, Score
from workbench.system.errors import InputError, suggest
from workbench.system.time_limit import TimeIsUp
from workbench.system.translation import marked, tr
from workbench.system.user_code import import_user_module


def find_function(name: str, setting: str) -> Callable[..., Any]:
    """Imports `file.py:name` or `module:name`."""
    module_name, _, function_name = name.rpartition(":")
    module = import_user_module(module_name, setting)
    if not callable(function := getattr(module, function_name, None)):
        names = [key for key, each in vars(module).items() if inspect.isfunction(each)]
        advice = suggest(function_name, names)
        raise InputError(
            "{module_name} has no function '{function_name}'. {advice}",
            setting,
            module_name=module_name,
            function_name=function_name,
            advice=advice,
        )
    return function


class UserFunction:
    """Calls it on each attempt, or on all at once if it takes lists. `Signature` says what it is given.

    For each attempt it returns a number, or a dictionary of numbers with one under "score".
    """

    def __init__(self, part: RewardPart, setting: str) -> None:
        self._name, self._setting = part.function.rpartition(":")[2], f"{setting}.function"
        self._seconds = part.function_time_limit
        self._function = find_function(part.function, self._setting)
        self._signature = Signature(self._function, self._name, self._setting, part.source_column)
        self._as_messages: bool | None = None
        """Which of TRL's two forms of a completion the function has taken."""

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        if self._signature.takes_lists:
            return self._score_together(attempts) if attempts else []
        calls = [partial(self._function, **self._signature.for_one(attempt)) for attempt in attempts]
        results = self._call(calls, attempts)
        return [self._score(result, attempt) for result, attempt in zip(results, attempts, strict=True)]

    def check(self, attempt: Attempt) -> None:
        self._signature.check(attempt)

    def _score_together(self, attempts: Sequence[Attempt]) -> list[Score]:
        logged: dict[str, Any] = {}
        results = self._call_with_lists(attempts, logged)
        results = results.tolist() if hasattr(results, "tolist") else results
        if not isinstance(results, list | tuple) or len(results) != len(attempts):
            raise InputError(
                "{name} returned {result} for {count} responses. Return a list with one number for each.",
                self._setting,
                name=self._name,
                result=repr(results)[:80],
                count=len(attempts),
            )
        # In TRL, None says that this reward does not apply to the row.
        skipped = Score(0.0, note=tr("{name} returned None, which adds nothing.", name=self._name))
        scores = [
            skipped if result is None else self._score(result, attempt)
            for result, attempt in zip(results, attempts, strict=True)
        ]
        return [replace(score, parts={**_numbers(logged), **score.parts}) for score in scores]

    def _call_with_lists(self, attempts: Sequence[Attempt], logged: dict[str, Any]) -> Any:
        """TRL gives texts or messages, as the rows are. Scripts often turn the rows into messages first."""

        def call(as_messages: bool) -> Any:
            arguments = self._signature.for_all(attempts, as_messages, logged)
            (results,) = self._call([partial(self._function, **arguments)], attempts[:1])
            self._as_messages = as_messages
            return results

        if self._as_messages is not None:
            return call(self._as_messages)
        rows_are_chats = not isinstance(attempts[0].prompt, str)
        try:
            return call(rows_are_chats)
        except InputError as error:
            if not isinstance(error.__cause__, TypeError | AttributeError | IndexError):
                raise
            try:
                return call(not rows_are_chats)
            except InputError as other:
                raise (error if isinstance(other.__cause__, TypeError | AttributeError) else other) from None

    def _call(self, calls: Sequence[Callable[[], Any]], attempts: Sequence[Attempt]) -> list[Any]:
        results: list[Any] = []
        try:
            for result in call_all(calls, self._seconds):
                results.append(result)  # Their count says which call failed.
        except TimeIsUp:
            raise Overdue(
                marked(
                    "{name} did not return within its time limit of {seconds:g} seconds, {about}. Fix it, or "
                    "raise function_time_limit."
                ),
                f"{self._setting}_time_limit",
                name=self._name,
                seconds=self._seconds,
                about=_about(attempts[len(results)]),
            ) from None
        except (Exception, SystemExit) as error:
            raise InputError(
                "{name} raised {kind}: {error}, {about}. Make it return a number for any response, an "
                "empty one too.",
                self._setting,
                name=self._name,
                kind=type(error).__name__,
                error=error,
                about=_about(attempts[len(results)]),
            ) from error
        return results

    def _score(self, result: Any, attempt: Attempt) -> Score:
        numbers = _numbers(result if isinstance(result, Mapping) else {"score": result})
        if "score" not in numbers:
            raise InputError(
                "{name} returned {result} {about}. Return a finite number, or a dictionary with one under "
                '"score".',
                self._setting,
                name=self._name,
                result=repr(result)[:80],
                about=_about(attempt),
            )
        # verl's verdict is `acc`, unless that is a share.
        verdict = numbers.get("correct", numbers["acc"] if numbers.get("acc") in (0, 1) else None)
        return Score(numbers.pop("score"), numbers, None if verdict is None else bool(verdict))


def _about(attempt: Attempt) -> str:
    return tr("for the response {response}", response=repr(attempt.response[:80]))


def _numbers(values: Mapping[Any, Any]) -> dict[str, float]:
    return {str(key): number for key, value in values.items() if (number := _finite(value)) is not None}


def _finite(value: Any) -> float | None:
    try:
        return float(value) if math.isfinite(value) else None
    except (TypeError, ValueError, OverflowError):
        return None
