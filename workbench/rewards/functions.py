"""A reward that the user wrote as a Python function."""

import inspect
import math
from collections.abc import Mapping, Sequence
from typing import Any

from workbench.data.rows import prompt_text
from workbench.errors import InputError, suggest
from workbench.rewards.scores import Attempt, Score
from workbench.user_code import import_user_module


class UserFunction:
    """Calls `name` on each attempt, giving it whichever of these its parameters name.

    They are `prompt` and `response` as text, `extra` for the row's other columns, or any one of those
    columns. It returns a number, or a dictionary of numbers with one under "score".
    """

    def __init__(self, name: str, setting: str) -> None:
        module_name, _, self._name = name.rpartition(":")
        self._setting = setting
        members = vars(import_user_module(module_name, setting))
        if not callable(function := members.get(self._name)):
            functions = [key for key, member in members.items() if inspect.isfunction(member)]
            advice = suggest(self._name, functions)
            raise InputError(f"{module_name} has no function '{self._name}'. {advice}".strip(), setting)
        self._function = function
        self._parameters = list(inspect.signature(function).parameters.values())

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        return [self._score(attempt) for attempt in attempts]

    def _score(self, attempt: Attempt) -> Score:
        arguments = self.arguments(attempt)
        about = f"for the response {attempt.response[:80]!r}"
        try:
            result = self._function(**arguments)
        except (Exception, SystemExit) as error:
            raise InputError(
                f"{self._name} raised {type(error).__name__}: {error}, {about}. "
                "Make it return a number for any response, an empty one too.",
                self._setting,
            ) from error
        given = result if isinstance(result, Mapping) else {"score": result}
        numbers = {str(key): number for key, value in given.items() if (number := _finite(value)) is not None}
        if "score" not in numbers:
            raise InputError(
                f"{self._name} returned {repr(result)[:80]} {about}. "
                'Return a finite number, or a dictionary with one under "score".',
                self._setting,
            )
        return Score(numbers.pop("score"), numbers)

    def arguments(self, attempt: Attempt) -> dict[str, Any]:
        offered = {
            **attempt.extra,
            "prompt": prompt_text(attempt.prompt),
            "response": attempt.response,
            "extra": dict(attempt.extra),
        }
        arguments = {}
        for parameter in self._parameters:
            if parameter.kind is parameter.VAR_KEYWORD:
                return offered
            if parameter.name in offered:
                arguments[parameter.name] = offered[parameter.name]
            elif parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL:
                raise InputError(
                    f"{self._name} takes '{parameter.name}', which is not a column of this row. "
                    f"Its parameters can be {', '.join(offered)}.",
                    self._setting,
                )
        return arguments


def _finite(value: Any) -> float | None:
    try:
        return float(value) if math.isfinite(value) else None
    except (TypeError, ValueError, OverflowError):
        return None
