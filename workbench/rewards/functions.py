"""A reward that the user wrote as a Python function."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from workbench.data.rows import prompt_text
from workbench.rewards.scores import Attempt, Score
from workbench.rewards.verifiers.gold import cell, ground_truth
from workbench.system.errors import InputError, suggest
from workbench.system.translation import tr
from workbench.system.user_code import import_user_module


def find_function(name: str, setting: str) -> Callable[..., Any]:
    """Imports `file.py:name` or `module:name`."""
    module_name, _, function_name = name.rpartition(":")
    members = vars(import_user_module(module_name, setting))
    if not callable(function := members.get(function_name)):
        advice = suggest(function_name, [key for key, each in members.items() if inspect.isfunction(each)])
        raise InputError(
            "{module_name} has no function '{function_name}'. {advice}",
            setting,
            module_name=module_name,
            function_name=function_name,
            advice=advice,
        )
    return function


class UserFunction:
    """Calls `name` on each attempt, giving it whichever of these its parameters name.

    They are `prompt` and `response` as text, `source`, `ground_truth`, `extra` for the row's other columns,
    or any one of those columns; verl's `data_source`, `solution_str` and `extra_info` work too.
    It returns a number, or a dictionary of numbers with one under "score".
    """

    def __init__(self, name: str, setting: str, source_column: str = "data_source") -> None:
        self._name, self._setting, self._source_column = name.rpartition(":")[2], setting, source_column
        self._function = find_function(name, setting)
        self._parameters = list(inspect.signature(self._function).parameters.values())

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        return [self._score(attempt) for attempt in attempts]

    def check(self, attempt: Attempt) -> None:
        self._arguments(attempt)

    def _score(self, attempt: Attempt) -> Score:
        arguments = self._arguments(attempt)
        about = tr("for the response {response}", response=repr(attempt.response[:80]))
        try:
            result = self._function(**arguments)
        except (Exception, SystemExit) as error:
            raise InputError(
                "{name} raised {kind}: {error}, {about}. Make it return a number for any response, an "
                "empty one too.",
                self._setting,
                name=self._name,
                kind=type(error).__name__,
                error=error,
                about=about,
            ) from error
        given = result if isinstance(result, Mapping) else {"score": result}
        numbers = {str(key): number for key, value in given.items() if (number := _finite(value)) is not None}
        if "score" not in numbers:
            raise InputError(
                "{name} returned {result} {about}. Return a finite number, or a dictionary with one under "
                '"score".',
                self._setting,
                name=self._name,
                result=repr(result)[:80],
                about=about,
            )
        return Score(
            numbers.pop("score"), numbers, bool(numbers["correct"]) if "correct" in numbers else None
        )

    def _arguments(self, attempt: Attempt) -> dict[str, Any]:
        offered = {
            **attempt.extra,
            "prompt": prompt_text(attempt.prompt),
            "response": attempt.response,
            "extra": dict(attempt.extra),
        }
        arguments: dict[str, Any] = {}
        for parameter in self._parameters:
            name, required = parameter.name, parameter.default is parameter.empty
            if parameter.kind is parameter.VAR_KEYWORD:
                return arguments | offered
            if name in offered:
                arguments[name] = offered[name]
            elif (value := self._derived(name, attempt, required)) is not None:
                arguments[name] = value
            elif required and parameter.kind is not parameter.VAR_POSITIONAL:
                raise InputError(
                    "{name} takes '{parameter}', which is not a column of this row. Its parameters can be "
                    "{offered}, and source or ground_truth where the row has one.",
                    self._setting,
                    name=self._name,
                    parameter=name,
                    offered=", ".join(offered),
                )
        return arguments

    def _derived(self, name: str, attempt: Attempt, required: bool) -> Any:
        """What a parameter means where no column has its name."""
        match name:
            case "source" | "data_source":
                return cell(attempt.extra, self._source_column) or ("" if required else None)
            case "ground_truth":
                return ground_truth(attempt.extra)
            case "solution_str":
                return attempt.response
            case "extra_info":
                return dict(attempt.extra)
        return None


def _finite(value: Any) -> float | None:
    try:
        return float(value) if math.isfinite(value) else None
    except (TypeError, ValueError, OverflowError):
        return None
