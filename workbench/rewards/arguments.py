"""What the parameters of a user's reward function are given. It is the same in Try, `score` and training."""

import inspect
import zlib
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

from workbench.data.layouts.columns import ROLES, plain_name
from workbench.data.rows import prompt_text
from workbench.rewards.scores import Attempt
from workbench.rewards.verifiers.gold import cell, gold_answers, ground_truth, unpacked
from workbench.system.errors import InputError

_ABSENT = object()
_FOR_TRL = {"prompts", "completions", "completion_ids"}
_FOR_VERL = ("data_source", "solution_str", "ground_truth", "extra_info")
_FOR_VERL_BATCHES = {f"{name}s": name for name in _FOR_VERL}
_RESPONSE_NAMES = ("response", "solution_str", "predict_str", "model_output")
_ALWAYS_OFFERED = ("prompt", "response", "extra", "ground_truth")


class Signature:
    """A function's parameters say whom it was written for.

    Ours takes any of `prompt`, `response`, `source`, `ground_truth`, a column, and `extra` for all columns.
    verl's takes `solution_str`, or lists such as `solution_strs`. TRL's takes `completions`, and a list for
    each column.
    """

    def __init__(self, function: Callable[..., Any], name: str, setting: str, source_column: str) -> None:
        self._name, self._setting, self._source_column = name, setting, source_column
        parameters = inspect.signature(function).parameters.values()
        self._takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
        named = [each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]
        self._named = [each.name for each in named]
        self._required = {each.name for each in named if each.default is each.empty}
        self._is_trl = bool(_FOR_TRL & {*self._named})
        self._is_verl = bool({"solution_str", "solution_strs"} & {*self._named})
        self.takes_lists = self._is_trl or "solution_strs" in self._named

    def check(self, attempt: Attempt) -> None:
        self.for_all([attempt], False, {}) if self.takes_lists else self.for_one(attempt)

    def for_one(self, attempt: Attempt) -> dict[str, Any]:
        others = (*attempt.extra, *_ALWAYS_OFFERED, *(_FOR_VERL if self._is_verl else ()))
        values = {name: self._value(name, attempt) for name in self._wanted(others)}
        return self._complete({name: each for name, each in values.items() if each is not _ABSENT}, attempt)

    def for_all(
        self, attempts: Sequence[Attempt], as_messages: bool, logged: dict[str, Any]
    ) -> dict[str, Any]:
        """A list for each parameter. What the function gives to TRL's `log_metric` is put into `logged`."""
        own = _trl_arguments(attempts, as_messages, logged) if self._is_trl else {}
        columns = [name for attempt in attempts for name in attempt.extra if name != "completion"]
        arguments = {}
        for name in self._wanted((*own, *columns, "ground_truth")):
            values = [self._value(_FOR_VERL_BATCHES.get(name, name), attempt) for attempt in attempts]
            if name in own:
                arguments[name] = own[name]
            elif any(value is not _ABSENT for value in values):
                arguments[name] = [None if value is _ABSENT else value for value in values]
        return self._complete(arguments, attempts[0])

    def _wanted(self, others: Sequence[str]) -> list[str]:
        return list(dict.fromkeys((*self._named, *(map(str, others) if self._takes_any else ()))))

    def _complete(self, arguments: dict[str, Any], attempt: Attempt) -> dict[str, Any]:
        if missing := [name for name in self._named if name in self._required and name not in arguments]:
            raise InputError(
                "{name} takes '{parameter}', which is not a column of this row. Its parameters can be "
                "{offered}, and source or ground_truth where the row has one.",
                self._setting,
                name=self._name,
                parameter=missing[0],
                offered=", ".join(map(str, (*attempt.extra, "prompt", "response", "extra"))),
            )
        return arguments

    def _value(self, name: str, attempt: Attempt) -> Any:
        columns, is_required = attempt.extra, name in self._required or f"{name}s" in self._required
        if name == "prompt":
            return prompt_text(attempt.prompt)
        if name == "extra":
            return dict(columns)
        if name in ("response", "solution_str") or (name in _RESPONSE_NAMES and name not in columns):
            return attempt.response
        if name == "ground_truth":
            return self._ground_truth(attempt)
        if self._is_verl and name in self._named and not is_required and name not in _FOR_VERL:
            return _ABSENT  # It is an option of the function, such as `score=1.0`, and verl leaves it alone.
        if name in columns:
            # A table holds every number as text. So that the file's format makes no difference, so do we.
            is_gold = plain_name(name) in ROLES["qa"]["answer"] and type(columns[name]) in (int, float)
            return str(columns[name]) if is_gold and not self._is_trl else columns[name]
        if name in ("source", "data_source"):
            return cell(columns, self._source_column) or ("" if is_required else _ABSENT)
        if name == "extra_info":
            return dict(columns)
        return self._by_role(name, attempt) if is_required else _ABSENT

    def _by_role(self, name: str, attempt: Attempt) -> Any:
        """Reading a row moves a column such as `question` or `answer` into its role, whatever its name."""
        if (value := cell(attempt.extra, name)) is not None:
            return value
        if plain_name(name) in ROLES["qa"]["prompt"]:
            return prompt_text(attempt.prompt)
        if name in ("solution", "rationale") and (value := cell(attempt.extra, "completion")) is not None:
            return value
        return self._ground_truth(attempt) if plain_name(name) in ROLES["qa"]["answer"] else _ABSENT

    def _ground_truth(self, attempt: Attempt) -> Any:
        """The gold answer as the Data page shows it. verl's own layout reaches verl's functions unchanged."""
        nested = unpacked(attempt.extra.get("reward_model"))
        if self._is_verl and isinstance(nested, dict) and "ground_truth" in nested:
            return nested["ground_truth"]
        if answers := gold_answers(attempt.extra):
            return answers[0] if len(answers) == 1 else list(answers)
        return _ABSENT if (value := ground_truth(attempt.extra)) is None else value


def _trl_arguments(attempts: Sequence[Attempt], as_messages: bool, logged: dict[str, Any]) -> dict[str, Any]:
    step, steps = attempts[0].progress
    return {
        "prompts": [_messages(each) if as_messages else prompt_text(each.prompt) for each in attempts],
        "completions": [
            [{"role": "assistant", "content": each.response}] if as_messages else each.response
            for each in attempts
        ],
        "completion_ids": [_token_ids(attempt) for attempt in attempts],
        "trainer_state": SimpleNamespace(global_step=step, max_steps=steps),
        "log_metric": logged.__setitem__,
        "log_extra": lambda column, values: None,  # for TRL's table of completions
    }


def _messages(attempt: Attempt) -> list[dict[str, str]]:
    if isinstance(attempt.prompt, str):
        return [{"role": "user", "content": attempt.prompt}]
    return [{"role": turn.role, "content": turn.content} for turn in attempt.prompt]


def _token_ids(attempt: Attempt) -> list[int]:
    """Outside training there is no tokenizer, and each word counts as a token."""
    if attempt.tokens is not None:
        return list(attempt.tokens)
    return [zlib.crc32(word.encode(errors="replace")) for word in attempt.response.split()]
