"""A language run's rows, divided by the plan that is stored in its folder."""

from dataclasses import replace

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from workbench.data.loading import Dataset, Split, SplitPlan
from workbench.data.rows import FeedbackRow, PreferenceRow, Prompt, Row, RowProblem, TextRow
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.runs.run import Run
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, reading
from workbench.system.translation import tr


def split_rows(experiment: LanguageExperiment, run: Run | None = None) -> Split[Row]:
    """As `run` divides them. Without a run, as they are divided where there are no other stages."""
    plan = stored_plan(run) if run else None
    split = open_dataset(experiment, as_in_version_0_1=run is not None and plan is None).split(plan)
    if experiment.algorithm.data_kind == "text" and experiment.task.rows == "preference":
        return replace(split, train=_chosen(split.train), held_out=_chosen(split.held_out))
    if experiment.algorithm.data_kind == "text" and experiment.task.rows == "feedback":
        return _good(split)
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


def _good(split: Split[Row]) -> Split[Row]:
    """The answers that are labelled good, as texts to imitate."""
    train, held_out, left_out = list[Row](), list[Row](), list(split.left_out)
    for side, rows in ((train, split.train), (held_out, split.held_out)):
        for row in rows:
            assert isinstance(row, FeedbackRow)
            if row.good:
                side.append(TextRow(row.prompt, row.completion, number=row.number, turns=row.turns))
            else:
                cause = tr("its label says that the answer is bad")
                left_out.append(RowProblem(row.number, cause, tr("labelled bad")))
        if not side:
            raise InputError(
                "SFT needs good answers both to train on and to hold out. Add some, or raise "
                "task.held_out_fraction.",
                "task.dataset",
            )
    return Split(train, held_out, left_out, split.notices)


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
