"""Laying out a new run that continues from another's checkpoint, with changed settings."""

import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from workbench.experiment.base import Experiment
from workbench.experiment.files.toml_files import write_experiment
from workbench.experiment.secrets import refuse_tokens
from workbench.jobs.planning import next_colour
from workbench.jobs.remote.ssh.addresses import require_one_host
from workbench.jobs.resuming import checked_changes
from workbench.runs import consent
from workbench.runs.behaviour.batch_log import LONGEST_LINE, batches_file
from workbench.runs.checkpoints.on_host import NOTE
from workbench.runs.checkpoints.store import PIN, Checkpoint
from workbench.runs.files.lines import stepped_lines
from workbench.runs.record import Fork, Record, Resumption
from workbench.runs.run import Run
from workbench.runs.store import Entry, RunStore, new_run_id
from workbench.system.errors import InputError
from workbench.system.translation import tr

_SHAPE_THE_WEIGHTS = (
    *("task.kind", "task.model", "task.checkpoint", "algorithm.name", "stages."),
    *("training.lora", "training.load_in_4bit"),
    *("algorithm.hidden_sizes", "algorithm.activation", "algorithm.bins", "algorithm.action_bins"),
    *("algorithm.normalise_observations", "algorithm.normalise_rewards", "algorithm.initial_spread"),
    *("algorithm.network", "algorithm.lstm_size", "algorithm.scale_actions", "algorithm.action_masks"),
    *("task.board_size", "algorithm.channels"),
)


def can_change(key: str) -> bool:
    """Whether a checkpoint's weights mean the same under another value of this setting."""
    return not key.startswith(_SHAPE_THE_WEIGHTS)


@dataclass(frozen=True)
class Branching:
    """A checkpoint that all of some seeds can be forked from."""

    which: str
    step: int
    score: float | None
    """Their mean."""


def branchings(runs: Sequence[Run]) -> list[Branching]:
    """Latest first. Seeds whose checkpoints lie at different steps still each have a last and a best."""
    score, stores = runs[0].record().score, [run.checkpoints() for run in runs]
    saved = [{checkpoint.step: checkpoint for checkpoint in store.all()} for store in stores]
    if not all(saved):
        raise InputError("There is no checkpoint to fork yet. One is saved at each evaluation and stop.")
    last, choices = [own[max(own)] for own in saved], {}
    if len({checkpoint.step for checkpoint in last}) > 1:
        choices["last"] = last
    for step in sorted(set(saved[0]).intersection(*saved), reverse=True):
        choices[str(step)] = [own[step] for own in saved]
    if len(runs) > 1:
        choices["best"] = [store.best() or own for store, own in zip(stores, last, strict=True)]
    return [
        Branching(
            which,
            max(each.step for each in checkpoints),
            fmean(each.scores[score] for each in checkpoints)
            if all(score in each.scores for each in checkpoints)
            else None,
        )
        for which, checkpoints in choices.items()
    ]


@dataclass(frozen=True)
class _Plan:
    parent: Entry
    checkpoint: Checkpoint
    experiment: Experiment
    changed: list[str]


def prepare_fork(
    store: RunStore,
    parents: Sequence[Run],
    checkpoint: str,
    changes: Mapping[str, Any],
    trust_code: bool = False,
) -> list[Run]:
    """A queued fork of each parent, together one job and one group. `checkpoint` is last, best or a step."""
    if "seed" in changes and len(parents) > 1:
        raise InputError("Each fork keeps its parent's seed. To change it, fork one run at a time.", "seed")
    plans = [_plan(store, parent, checkpoint, changes) for parent in parents]
    for plan in plans:
        refuse_tokens(plan.experiment.document())
    require_one_host([plan.experiment for plan in plans])
    consent.settle(parents, trust_code)
    runs = [Run(store.folder / new_run_id()) for _ in plans]
    job, colour, now = [run.id for run in runs], next_colour(store), time.time()
    groups: dict[str, tuple[str, int]] = {}
    with store.creating([run.path for run in runs]):
        for run, plan in zip(runs, plans, strict=True):
            write_experiment(run.experiment_file, plan.experiment)
            _copy_history(plan, run)
        for run, plan in zip(runs, plans, strict=True):
            group = groups.setdefault(plan.parent.record.group, (run.id, colour + len(groups)))
            run.write_record(_record(plan, job, *group, now))
            consent.give(run)
    return runs


def _plan(store: RunStore, run: Run, which: str, changes: Mapping[str, Any]) -> _Plan:
    parent, original = Entry.read(run), run.experiment()
    checkpoint, changes = run.checkpoints().find(which), dict(changes)
    if "training.steps" not in changes and "training.epochs" not in changes:
        key, length = original.training.length_past(checkpoint.step)
        changes[key] = length
    for key in changes:  # Before validation, which would complain of the other algorithm's settings.
        is_unchanged = changes[key] in (parent.record.kind, parent.record.algorithm)
        if key in ("task.kind", "algorithm.name") and not is_unchanged:
            raise _fixed(key)
    experiment, changed = checked_changes(run, changes)
    for key in changed:
        if not can_change(key):
            raise _fixed(key)
    if experiment.training.steps <= checkpoint.step and experiment.training.is_length_known:
        raise InputError(
            "The checkpoint is at step {step:,}. Set more steps than that.",
            experiment.training.length_past(0)[0],
            step=checkpoint.step,
        )
    if "name" not in changes:
        changes["name"] = tr("{name}, fork", name=parent.name)
    if store.folder != run.path.parent:
        # An earlier run's id means nothing in another folder.
        earlier = {
            key: run.path.parent / id for key, id in parent.record.parents.items() if key not in changes
        }
        changes = {key: str(path) for key, path in earlier.items() if path.is_dir()} | changes
    return _Plan(parent, checkpoint, checked_changes(run, changes)[0], changed)


def _fixed(key: str) -> InputError:
    return InputError(
        "A checkpoint's weights depend on this, so a fork cannot change it. Start a new run instead.", key
    )


def _copy_history(plan: _Plan, fork: Run) -> None:
    """The fork needs nothing of its parent afterwards, so either can be moved or deleted."""
    parent, checkpoint = plan.parent.run, plan.checkpoint
    target = fork.path / "checkpoints" / checkpoint.path.name
    checkpoint.fetch(with_training_state=True)
    # Links are copied as links, so that a stranger's cannot pull the user's own files into a run.
    shutil.copytree(checkpoint.path, target, symlinks=True, copy_function=shutil.copyfile)
    target.chmod(0o700 | target.stat().st_mode)
    for name in (PIN, NOTE):
        (target / name).unlink(missing_ok=True)
    (target / PIN).touch()
    if parent.split_file.is_file():
        shutil.copyfile(parent.split_file, fork.split_file)
    for file in (parent.metrics_file, parent.samples_file, batches_file(parent)):
        if file.is_file():
            with file.open("rb") as original, (fork.path / file.name).open("wb") as copy:
                for line in stepped_lines(file, LONGEST_LINE):
                    if line.step <= checkpoint.step:
                        original.seek(line.offset)
                        copy.write(original.read(line.size))


def _record(plan: _Plan, job: list[str], group: str, colour: int, now: float) -> Record:
    parent, experiment = plan.parent.record, plan.experiment
    inherited = ("kind", "algorithm", "score", "versions", "machine", "threads", "inputs", "parents")
    renamed = {"task.env", "task.dataset", "task.game"}.intersection(plan.changed)
    return Record(
        **{name: getattr(parent, name) for name in inherited},
        created=now,
        name=experiment.name,
        task=experiment.task.title() if renamed else parent.task,
        seed=experiment.seed,
        group=group,
        colour=colour,
        job=job,
        fork=Fork(run=plan.parent.run.id, step=plan.checkpoint.step, changed=plan.changed),
        resumption=Resumption(requested=now),
        step=plan.checkpoint.step,
        total_steps=experiment.training.steps,
    )
