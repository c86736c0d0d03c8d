"""Measuring what an estimate needs: the machine's speed, the models' shapes and the rows' lengths."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import cast

import numpy as np
import psutil
import torch

from workbench.data.reading import Reading, is_here
from workbench.data.rows import RowProblem, prompt_text, responses
from workbench.data.scan import scan
from workbench.data.starter.sets import BLANK_MODELS
from workbench.experiment.documents import with_values
from workbench.experiment.language import automatic
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.experiment.registry import algorithm_of
from workbench.experiment.validation import validate
from workbench.models.downloads import explained_hub_errors
from workbench.models.listing import count_parameters
from workbench.models.memory.cost import Machine, Shape, Workload
from workbench.models.problems import render_as
from workbench.models.sources import STARTER, STARTERS, Locator, read_json
from workbench.models.token_view import cached_renderer, readable_length
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.devices import choose_device

_ROWS_SAMPLED = 400
_MOST_COUNTED = 20_000  # rows; the rest are judged by the share of the file that is left
_USUAL_LENGTH = 512  # of rows that cannot be measured
_BYTES_A_TOKEN = 4  # for a model whose tokenizer is not here yet
_ABOUT_THE_STARTER = Shape(420_000, 2, 128, 256, 700, 128, gated=True)  # until it has been trained
_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def measure_machine(device_name: str, precision: str, timed: bool = True) -> Machine:
    device = choose_device(device_name)
    precision = device.fast_precision if precision == "auto" else precision
    memory = device.memory_total()
    if device.torch.type == "cpu":
        memory = psutil.virtual_memory().available + device.memory_used()  # this process ends before training
    speeds = _speeds(device.torch, precision) if timed else (math.inf, math.inf)
    return Machine(device.torch.type, device.label, memory, precision, *speeds)


@lru_cache
def _speeds(device: torch.device, precision: str) -> tuple[float, float]:
    def fastest(work: Callable[[], torch.Tensor]) -> float:
        timings: list[float] = []
        while len(timings) < 2 or (len(timings) < 20 and sum(timings) < 0.2):
            start = time.perf_counter()
            work().view(-1)[0].item()  # reading a result waits for a GPU
            timings.append(time.perf_counter() - start)
        return min(timings)

    side = 512 if device.type == "cpu" else 4096
    matrix = torch.ones(side, side, dtype=_DTYPES[precision], device=device)
    block = torch.ones(2**25, device=device)
    return 2 * side**3 / fastest(lambda: matrix @ matrix), 2 * block.nbytes / fastest(block.neg_)


def measure_workload(experiment: LanguageExperiment, store: RunStore) -> tuple[Workload, list[str]]:
    """Also says what had to be assumed. It downloads neither weights nor data."""
    task, max_length, notes = experiment.task, experiment.algorithm.max_length or _USUAL_LENGTH, []
    model, is_cached = _shape(task.model, store)
    if not is_cached:
        notes.append(
            tr("The model has first to be trained.")
            if task.model in STARTERS
            else tr("The model has first to be downloaded.")
        )
    rewards = []
    if algorithm_of(experiment).capabilities.samples_responses:
        for part in task.reward:
            name = {"classifier": part.model, "reward-model": part.run or task.model}.get(part.kind)
            rewards += [_shape(name, store)[0]] if name else []
    source = task.data_source(experiment.algorithm.data_kind)
    if is_here(source.name):
        lengths, rows = _lengths(experiment, store, is_cached)
    else:
        half = max_length // 2
        lengths, rows = [[half] * {"prompt": 1, "preference": 3}.get(source.kind, 2)], 10 * task.held_out_rows
        notes.append(tr("Every row of the hub dataset is taken to be of the maximum length."))
    held_out = (
        task.held_out_rows if task.held_out else min(task.held_out_rows, round(rows * task.held_out_fraction))
    )
    if experiment.training.epochs:
        per_epoch = max(1, rows - (0 if task.held_out else held_out)) / experiment.algorithm.rows_per_update
        counted = with_values(experiment.document(), {"training.updates_per_epoch": per_epoch})
        experiment = cast(LanguageExperiment, validate(counted))
        if not is_here(source.name):
            notes.append(tr("The time is that for {rows:,} rows.", rows=rows))
    context = readable_length(store.folder, task.model, 2**30) if is_cached else None
    if isinstance(experiment.algorithm, OnlineAlgorithm):
        solutions = [length for row in lengths for length in row[1:]]
        values = automatic.from_lengths(experiment, max(row[0] for row in lengths), solutions, context)
        experiment = cast(LanguageExperiment, validate(with_values(experiment.document(), values)))
        lengths = [row[:1] for row in lengths]
    table = np.array(lengths)
    work = Workload(experiment, model, table[:, 0], table[:, 1:], max(1, held_out), tuple(rewards), context)
    return work, notes


def _shape(name: str, store: RunStore) -> tuple[Shape, bool]:
    """A model's shape, and whether its files are on this machine."""
    if files := Locator(store).check(name):
        config = read_json(files.weights / "config.json")
    elif name == STARTER:
        return _ABOUT_THE_STARTER, False
    elif blank := BLANK_MODELS.get(name):
        width, words = blank.width, _ABOUT_THE_STARTER.vocabulary
        parameters = (10 * blank.layers * width + words) * width
        return Shape(parameters, blank.layers, width, 2 * width, words, width, gated=True), False
    elif run := store.lookup(name):  # it is still training
        return _shape(run.document()["task"]["model"], store)[0], False
    else:
        from huggingface_hub import hf_hub_download

        with explained_hub_errors(name, "task.model"):
            config = read_json(Path(hf_hub_download(name, "config.json")))
    if shape := Shape.of(config, count_parameters(files.weights) if files else 0):
        return shape, files is not None
    raise InputError(
        "The settings of '{name}' do not give its size in a known form.", "task.model", name=name
    )


def _lengths(
    experiment: LanguageExperiment, store: RunStore, has_tokenizer: bool
) -> tuple[list[list[int]], float]:
    """The tokens in the prompt and in each response of the first rows, and about how many rows there are."""
    task = experiment.task
    source = task.data_source(experiment.algorithm.data_kind)
    with closing(scan(source, reading := Reading(source))) as everything:
        usable = (row for row in everything if not isinstance(row, RowProblem))
        wanted = max(_ROWS_SAMPLED, min(10_000, round(task.held_out_rows / task.held_out_fraction)))
        rows = list(islice(usable, wanted))
        count: float = len(rows)
        if experiment.training.epochs:  # The time then depends on all of them.
            count += sum(1 for _ in islice(usable, _MOST_COUNTED - len(rows)))
            count /= (count == _MOST_COUNTED and reading.fraction()) or 1
    if not rows:
        raise InputError(
            "{source} has no usable rows. The Data page shows why.", "task.dataset", source=source.name
        )
    sample = rows[:: max(1, len(rows) // _ROWS_SAMPLED)]
    # To SFT, a problem is its solution or else its answer, so that every row has one response.
    imitates = experiment.algorithm.data_kind == "text"
    if not has_tokenizer:
        texts = ([prompt_text(row.prompt), *(responses(row).values() or [""] * imitates)] for row in sample)
        return [[1 + len(text.encode()) // _BYTES_A_TOKEN for text in row] for row in texts], count
    renderer = cached_renderer(store.folder, task.model, task.prompting)
    render = partial(render_as, "text", renderer=renderer) if imitates else renderer.render
    examples = [example for row in sample if not (example := render(row, max_length=1 << 40)).problem]
    if not examples:
        raise InputError(
            "This model can use none of the first rows. The Data page shows why.", "task.dataset"
        )
    return [[len(example.prompt), *map(len, example.responses)] for example in examples], count
