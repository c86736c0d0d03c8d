"""Setting a blind test up, and finding the runs and prompts that stand behind its candidates."""

import time
from pathlib import PureWindowsPath
from secrets import randbits

from workbench.data.loading import load_rows
from workbench.data.rows import Prompt
from workbench.data.source import DataSource
from workbench.evaluation.blind_test.records import Candidate, Setup
from workbench.evaluation.chat.records import BEFORE_TRAINING, ChatModel
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.language.splits import split_rows
from workbench.runs.store import Entry, RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr


def set_up(
    store: RunStore, a: ChatModel, b: ChatModel, prompts: str, temperature: float, tokens: int
) -> Setup:
    first, second = _candidate(store, a), _candidate(store, b)
    if first == second and temperature == 0:
        raise InputError(
            "At temperature 0, one model always gives one answer. Raise it, or choose another model."
        )
    return Setup(
        created=time.time(),
        a=first,
        b=second,
        prompts=prompts,
        temperature=temperature,
        max_new_tokens=tokens,
        seed=randbits(48),
    )


def experiment_behind(store: RunStore, model: str) -> LanguageExperiment | None:
    run = store.lookup(model)
    experiment = run.experiment() if run else None
    return experiment if isinstance(experiment, LanguageExperiment) else None


def prompts_for(store: RunStore, setup: Setup) -> list[Prompt]:
    """Each one once."""
    model = setup.b.model if experiment_behind(store, setup.b.model) else setup.a.model
    if setup.prompts or (experiment := experiment_behind(store, model)) is None:
        rows, _ = load_rows(DataSource(setup.prompts or "starter-prompts", "prompt", skip_broken_rows=True))
    else:
        rows = split_rows(experiment, store.lookup(model)).held_out
    if prompts := list(dict.fromkeys(row.prompt for row in rows if row.prompt)):
        return prompts
    raise InputError("That run trained on text without prompts. Name a dataset under Prompts.")


def _candidate(store: RunStore, chat_model: ChatModel) -> Candidate:
    """Its checkpoint is named by step and kept from pruning, so it stays the same if the run goes on."""
    model, which = chat_model.model, chat_model.checkpoint
    if (run := store.lookup(model)) is None:
        return Candidate(model=model, title=PureWindowsPath(model).name or model)
    name = Entry.read(run).name
    if which == BEFORE_TRAINING:
        return Candidate(model=model, checkpoint=which, title=tr("{name}, before training", name=name))
    saved = run.checkpoints().find(which)
    saved.pin()
    title = tr("{name}, step {step:,}", name=name, step=saved.step)
    return Candidate(model=model, checkpoint=str(saved.step), title=title)
