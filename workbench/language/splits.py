"""A language run's rows, divided by the plan that is stored in its folder."""

from dataclasses import replace

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from workbench.data.loading import Dataset, Split, SplitPlan
from workbench.data.rows import PreferenceRow, Prompt, Row, TextRow
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.runs.run import Run
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, reading


def split_rows(experiment: LanguageExperiment, run: Run | None = None) -> Split[Row]:
    """As `run` divides them. Without a run, as they are divided where there are no other stages."""
    plan = stored_plan(run) if run else None
    split = open_dataset(experiment, as_in_version_0_1=run is not None and plan is None).split(plan)
    if experiment.algorithm.data_kind == "text" and experiment.task.rows == "preference":
        return replace(split, train=_chosen(split.train), held_out=_chosen(split.held_out))
    return split


def open_dataset(experiment: LanguageExperiment, as_in_version_0_1: bool = False) -> Dataset:
    task = experiment.task
    source = task.data_source(experiment.algorithm.data_kind)
    return Dataset(source, task.held_out, task.held_out_fraction, task.held_out_rows, as_in_version_0_1)


def _chosen(pairs: list[Row]) -> list[Row]:
    """The better answers, each once, though ranked answers appear in several pairs."""
    texts: dict[tuple[Prompt, str], Row] = {}
    for pair in pairs:
        assert isinstance(pair, PreferenceRow)
        text = TextRow(pair.prompt, pair.chosen, number=pair.number, turns=pair.turns[:1])
        texts.setdefault((pair.prompt, pair.chosen), text)
    return list(texts.values())


def stored_plan(run: Run) -> SplitPlan | None:
    if not run.split_file.is_file():
        return None
    try:
        with reading(run.split_file):
            arrays = load(run.split_file.read_bytes())
        return SplitPlan(*(frozenset(arrays[name].tolist()) for name in ("held_out", "reserved", "trained")))
    except (SafetensorError, KeyError, TypeError):
        raise InputError("{file} is damaged. Restore it from a copy.", file=run.split_file) from None


def store_plan(run: Run, plan: SplitPlan) -> None:
    arrays = {name: np.array(sorted(keys), np.int64) for name, keys in vars(plan).items()}
    replace_file(run.split_file, save(arrays))
