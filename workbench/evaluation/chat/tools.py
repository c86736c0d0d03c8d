"""A checkpoint that was trained with tools has them when it is tried, or it would make their output up."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from workbench.evaluation.chat.records import ChatModel
from workbench.experiment.base import Experiment
from workbench.experiment.language.offline import SftSettings
from workbench.experiment.language.online import GrpoSettings, OnlineAlgorithm
from workbench.language.generation.tool_turns import ToolTurns
from workbench.models.loading import Model
from workbench.models.sampling import Decoding, row_seeds, stream
from workbench.rewards.tools.toolbox import load_tools
from workbench.runs import consent
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

_toolbox = lru_cache(maxsize=2)(load_tools)


def tool_settings(experiment: Experiment) -> OnlineAlgorithm | None:
    """An SFT stage that was told of tools has learnt to call them."""
    algorithm = experiment.algorithm
    if isinstance(algorithm, SftSettings) and algorithm.described_tools:
        return GrpoSettings(tools=algorithm.described_tools)
    return algorithm if isinstance(algorithm, OnlineAlgorithm) and algorithm.tools else None


def tools_of(runs: Path, chat_model: ChatModel, model: Model, trust_remote_code: bool) -> ToolTurns | None:
    run = RunStore(runs).lookup(chat_model.model)
    if not (run and (settings := tool_settings(run.experiment()))):
        return None
    functions = [tool.function for tool in settings.tools if tool.kind == "function"]
    if functions and not trust_remote_code:
        raise InputError(
            "This run's tools are Python code: {functions}. Allow it (trust_remote_code) if you trust it.",
            functions=", ".join(functions),
        )
    if trust_remote_code:
        consent.allow_once(run)
    return ToolTurns(_toolbox(settings.tools), model.renderer, settings)


def write(
    model: Model,
    tools: ToolTurns | None,
    prompts: Sequence[Sequence[int]],
    decoding: Decoding,
    seeds: Sequence[int],
    batch_size: int = 64,
) -> Iterator[tuple[int, Sequence[int]]]:
    """Yields a row and what has been added to it: one token of the model's, or all of a tool's output."""
    texts, calls = {row: list(prompt) for row, prompt in enumerate(prompts)}, 0
    stop = (lambda _, turn: tools.is_call(turn)) if tools else None
    while rows := list(texts):
        turns: dict[int, list[int]] = {row: [] for row in rows}
        streams = [row_seeds((seeds[row], calls), 1)[0] if calls else seeds[row] for row in rows]
        for place, token in stream(
            model.network, list(texts.values()), decoding, streams, batch_size, stop=stop
        ):
            turns[rows[place]].append(token)
            yield rows[place], [token]
        for row, turn in turns.items():
            text = texts.pop(row) + turn
            reply = tools.reply(turn, calls) if tools and turn and tools.is_call(turn) else None
            if reply and decoding.room([*text, *reply.tokens]) > 0:
                texts[row] = [*text, *reply.tokens]
                yield row, reply.tokens
        calls += 1
