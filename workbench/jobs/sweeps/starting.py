"""Making a sweep's folder and putting it in the queue."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.experiment.recommended.choosing import measure_facts
from workbench.experiment.registry import algorithm_of, algorithms_for
from workbench.experiment.search.axes import Axis
from workbench.experiment.search.files import read_sweep, write_sweep
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.secrets import refuse_tokens
from workbench.jobs.queue.entries import QueueEntry
from workbench.jobs.queue.origin import Origin
from workbench.jobs.queue.queue import Queue
from workbench.jobs.queue.resources import resources_of
from workbench.jobs.remote.ssh.addresses import require_one_host
from workbench.jobs.sweeps.folder import Dimension, SweepFolder, SweepLog
from workbench.runs.metrics.catalogue import CATALOGUE, look_up
from workbench.runs.store import RunStore, new_run_id
from workbench.system.errors import InputError, suggest


def define_sweep(
    store: RunStore, path: Path | None, changes: Mapping[str, Any], vary: Mapping[str, Any]
) -> Sweep:
    """Checked, and with its recommendations. It may make the environments, so the window has its own way."""
    sweep = read_sweep(path, changes, vary)
    if unmeasured := sweep.unmeasured():
        sweep = read_sweep(path, changes, vary, measure_facts(unmeasured, store.folder))
    objective(sweep)
    return sweep


def start_sweep(store: RunStore, sweep: Sweep) -> SweepFolder:
    refuse_tokens(sweep.base.document())
    refuse_tokens({axis.key: axis.text() for axis in sweep.axes})
    metric, higher_is_better = objective(sweep)
    settings, folder = sweep.settings, SweepFolder(store, new_run_id())
    log = SweepLog(
        created=time.time(),
        title=sweep.title,
        method=settings.method,
        metric=metric,
        higher_is_better=higher_is_better,
        dimensions=[_dimension(sweep, axis) for axis in sweep.axes],
        seeds=list(sweep.seeds),
        planned=sweep.trial_count,
        runs_per_trial=sweep.runs_per_trial,
    )
    entry = queue_entry(folder, sweep)
    with store.creating([folder.path]):
        write_sweep(folder.experiment_file, sweep)
        folder.write(log)
        folder.agree_to_its_code()
        Queue(store.folder).add_sweep(entry)
    return folder


def queue_entry(folder: SweepFolder, sweep: Sweep) -> QueueEntry:
    first, settings = sweep.experiment_at(sweep.grid[0]) if sweep.grid else sweep.base, sweep.settings
    require_one_host([first])
    return QueueEntry(
        id=folder.id,
        title=sweep.title,
        sweep=folder.id,
        at_once=settings.at_once or (max(2, sweep.trial_count // 4) if settings.method == "search" else None),
        resources=resources_of([first], len(sweep.seeds)),
        host=first.training.host or "",
        origin=Origin.here(),
    )


def objective(sweep: Sweep) -> tuple[str, bool]:
    """The metric that ranks the trials, and whether higher is better."""
    metric = sweep.settings.metric or algorithm_of(sweep.base).score
    if sweep.settings.goal:
        return metric, sweep.settings.goal == "highest"
    if (better := look_up(metric).better) or not sweep.settings.metric:
        return metric, better != "lower"
    if metric in CATALOGUE:
        raise InputError("This metric has no better end of its own. Choose a goal.", "sweep.goal")
    raise InputError(
        "'{metric}' is not a known metric. {advice} For one of your own, choose a goal.",
        "sweep.metric",
        metric=metric,
        advice=suggest(metric, [name for name, each in CATALOGUE.items() if each.better]),
    )


def _dimension(sweep: Sweep, axis: Axis) -> Dimension:
    shares_label = sum(other.label == axis.label for other in sweep.axes) > 1
    algorithms = algorithms_for(sweep.base.task.kind) if axis.key == "algorithm.name" else {}
    return Dimension(
        key=axis.key,
        label=axis.key if shares_label else axis.label,
        values=[] if sweep.is_continuous(axis) else axis.ordered(),
        logarithmic=bool(axis.range and axis.range.logarithmic),
        titles={name: each.title for name, each in algorithms.items() if name in axis.values},
    )
