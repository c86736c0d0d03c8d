"""Answering tool calls. Whatever goes wrong with a call becomes an observation, unless the tool hangs."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from workbench.experiment.language.tools import Tool
from workbench.rewards.calling import Overdue, call_all
from workbench.rewards.functions import find_function
from workbench.rewards.tools.calculator import calculator
from workbench.rewards.tools.calls import Call, CallFailed, read_call
from workbench.rewards.tools.search import Search, read_passages
from workbench.rewards.verifiers.tags import TAG
from workbench.system.errors import InputError
from workbench.system.time_limit import TimeIsUp
from workbench.system.translation import marked

LONGEST_OUTPUT = 20_000
"""In characters. A rollout has a tighter limit of its own, in tokens."""

_TYPES: dict[str, type] = {"str": str, "int": int, "float": float}


class Observation(NamedTuple):
    output: str
    ok: bool
    tool: str = ""
    """The tool that the call named, if there is such a tool."""

    @property
    def text(self) -> str:
        """What the policy reads."""
        return f"<tool_response>{self.output}</tool_response>"


class Toolbox:
    """A tool is a function. The model is told its name, its parameters and its docstring."""

    def __init__(self, functions: Mapping[str, Callable[..., Any]], seconds: Mapping[str, float]) -> None:
        """`seconds` holds the time limit of each tool that the user wrote."""
        self._functions, self._seconds = functions, seconds

    def respond(self, turn: str) -> Observation:
        tool = ""
        try:
            call = read_call(turn)
            if call.name not in self._functions:
                raise CallFailed(f"There is no such tool. The tools are {', '.join(self._functions)}.")
            tool = call.name
            return Observation(_harmless(self._run(call)), True, tool)
        except CallFailed as failure:
            return Observation(_harmless(f"Error: {failure}"), False, tool)

    def instructions(self) -> str:
        """A system message that teaches an instruction-tuned model the tools and the tags."""
        listed = "\n".join(
            f"- {_usage(name, function)}: {' '.join((inspect.getdoc(function) or name).split())}"
            for name, function in self._functions.items()
        )
        name, function = next(iter(self._functions.items()))
        example = json.dumps({"name": name, "arguments": dict.fromkeys(_parameters(function), "...")})
        return (
            f"You can use these tools:\n{listed}\n"
            "Begin each turn by reasoning between <think> and </think>. Then either call one tool, as in "
            f"<tool_call>{example}</tool_call>, and wait for its <tool_response>, "
            "or give your final answer, in as few words as you can, between <answer> and </answer>."
        )

    def _run(self, call: Call) -> str:
        function = self._functions[call.name]
        parameters = _parameters(function)
        given = call.arguments
        if isinstance(given, str):
            given = dict.fromkeys(list(parameters)[:1], given) if given else {}
        try:
            arguments = {name: _as_declared(value, parameters.get(name)) for name, value in given.items()}
            inspect.signature(function).bind(**arguments)
        except (TypeError, ValueError, OverflowError):
            raise CallFailed(f"The arguments do not fit {_usage(call.name, function)}.") from None
        try:
            run = partial(function, **arguments)
            (result,) = call_all([run], self._seconds[call.name]) if call.name in self._seconds else [run()]
            return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=str)
        except CallFailed:
            raise
        except TimeIsUp:
            raise Overdue(
                marked(
                    "The tool {name} did not return within its time limit of {seconds:g} seconds, for the "
                    "arguments {arguments}. Fix it, or raise its time_limit."
                ),
                "algorithm.tools",
                name=call.name,
                seconds=self._seconds[call.name],
                arguments=repr(arguments)[:80],
            ) from None
        except (Exception, SystemExit) as error:
            raise CallFailed(f"{type(error).__name__}: {error}") from error


def load_tools(tools: Sequence[Tool], setting: str = "algorithm.tools") -> Toolbox:
    functions: dict[str, Callable[..., Any]] = {}
    seconds: dict[str, float] = {}
    for index, tool in enumerate(tools):
        function: Callable[..., Any] = calculator
        name: str = tool.kind
        if tool.kind == "search":
            passages = read_passages(tool.documents, f"{setting}.{index}.documents")
            function = Search(passages, tool.results).search
        elif tool.kind == "function":
            function = find_function(tool.function, f"{setting}.{index}.function")
            name = tool.function.rpartition(":")[2]
            seconds[name] = tool.time_limit
        if name in functions:
            raise InputError(
                "Two tools are called '{name}'. Remove one.", f"{setting}.{index}.kind", name=name
            )
        functions[name] = function
    return Toolbox(functions, seconds)


def _parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return {
        name: parameter
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }


def _type_name(parameter: inspect.Parameter) -> str:
    annotation = parameter.annotation
    return "" if annotation is parameter.empty else getattr(annotation, "__name__", str(annotation))


def _usage(name: str, function: Callable[..., Any]) -> str:
    named = (f"{key}: {_type_name(each)}".removesuffix(": ") for key, each in _parameters(function).items())
    return f"{name}({', '.join(named)})"


def _as_declared(value: Any, parameter: inspect.Parameter | None) -> Any:
    """Models quote numbers, and leave the quotes off text that looks like one."""
    wanted = _TYPES.get(_type_name(parameter)) if parameter else None
    if wanted is None or (value is None and parameter and parameter.default is None):
        return value
    if not isinstance(value, str | int | float) or (wanted is int and float(value) % 1):
        raise TypeError
    return wanted(value)


def _harmless(output: str) -> str:
    """A document must not be able to close the observation, give the answer, or upset a tokenizer."""
    output = output if len(output) <= LONGEST_OUTPUT else f"{output[:LONGEST_OUTPUT]}…"
    return TAG.sub(r"[\1\2]", output).replace("<|", "[|").encode(errors="replace").decode()
