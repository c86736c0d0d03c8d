"""The Python API: run experiments, read runs and evaluate models. It imports neither torch nor Qt."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from workbench.evaluation.dataset.exporting import as_json, write_rows
from workbench.evaluation.dataset.process import evaluate_in_child
from workbench.evaluation.dataset.request import read_request, runs_to_trust
from workbench.evaluation.dataset.store import SavedEvaluation
from workbench.experiment.base import Experiment
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.secrets import without_secrets
from workbench.experiment.seeds import parse_seeds
from workbench.jobs.supervisor import Job
from workbench.runs import consent
from workbench.runs.metrics.completeness import cut_short
from workbench.runs.metrics.log import Curve
from workbench.runs.run import Run
from workbench.runs.store import Entry, RunStore
from workbench.system.errors import InputError, suggest
from workbench.system.processes import delaying_sigterm

__all__ = [
    "Curve",
    "Evaluation",
    "InputError",
    "Plan",
    "Result",
    "evaluate",
    "list_runs",
    "load_experiment",
    "open_run",
    "run",
]

_Place = str | PathLike[str]


class Plan:
    """A validated experiment and its seeds, as `load_experiment` gives them."""

    def __init__(self, experiment: Experiment, seeds: Iterable[int]) -> None:
        self._experiment = experiment
        self.seeds = tuple(seeds)

    @property
    def settings(self) -> dict[str, Any]:
        """A copy of every setting, defaults included, nested as in an experiment file."""
        return self._experiment.document()


@dataclass(frozen=True)
class Result:
    """A run as it stood when it was opened. Its curves and settings are read when asked for."""

    id: str
    path: Path
    name: str
    seed: int
    status: str
    steps: int
    seconds: float
    summary: dict[str, float | None]
    error: str

    @property
    def settings(self) -> dict[str, Any]:
        return without_secrets(Run(self.path).document())

    def curves(self) -> dict[str, Curve]:
        run = Run(self.path)
        record, curves = run.stored_record(), dict(run.curves())
        if warning := cut_short(self.id, record, curves):
            warnings.warn(warning, stacklevel=2)
        return curves

    def curve(self, metric: str) -> Curve:
        if metric not in (curves := self.curves()):
            raise InputError(f"Run {self.id} logged no '{metric}'. {suggest(metric, curves)}".strip())
        return curves[metric]


class Evaluation:
    """Models' scores on a dataset, and the difference of each later model from each earlier one."""

    def __init__(self, saved: SavedEvaluation, store: RunStore) -> None:
        self._results, self._store = saved.results(), store
        self.path = saved.folder
        self.models, self.differences = self._results.summary.models, self._results.summary.differences
        self.warnings: list[str] = self.as_json()["warnings"]

    def as_json(self) -> dict[str, Any]:
        """What `workbench evaluate --json` prints."""
        return as_json(self._results) | {"path": str(self.path)}

    def write_rows(self, file: _Place) -> None:
        """Every response and its score, as CSV."""
        write_rows(self._results, Path(file), self._store)


def load_experiment(file_or_preset: _Place, changes: Mapping[str, Any] | None = None) -> Plan:
    """`changes` are by dotted key, as in `{"algorithm.gamma": 0.98}`."""
    file = read_experiment(locate_experiment(fspath(file_or_preset)), changes)
    return Plan(file.experiment, file.seeds)


def run(
    experiment: Plan | _Place, seeds: Iterable[int] | None = None, runs_dir: _Place | None = None
) -> list[Result]:
    """Train in a process of its own, and wait. A failed run is returned with its `error`.

    Ctrl-C and SIGTERM save a checkpoint and stop training before they are passed on.
    """
    plan = experiment if isinstance(experiment, Plan) else load_experiment(experiment)
    if seeds is not None:
        seeds = parse_seeds(seeds if isinstance(seeds, str) else ",".join(map(str, seeds)))
    job = Job.launch(_store(runs_dir), [plan._experiment], list(seeds or plan.seeds))
    try:
        _wait_for(job)
    except KeyboardInterrupt:
        job.steer("stop")
        _wait_for(job)
        raise
    return [_result(Entry.read(each)) for each in job.records()]


def evaluate(
    models: Iterable[Result | _Place] | Result | _Place,
    dataset: _Place = "",
    reward: _Place = "",
    changes: Mapping[str, Any] | None = None,
    runs_dir: _Place | None = None,
    *,
    fresh: bool = False,
    trust_code: bool = False,
) -> Evaluation:
    """As `workbench evaluate`, in a process of its own. `changes` are what its `--set` takes."""
    listed = [models] if isinstance(models, Result | str | PathLike) else models
    names = [fspath(each.path if isinstance(each, Result) else each) for each in listed]
    store, request = _store(runs_dir), read_request(names, fspath(dataset), fspath(reward), changes or {})
    consent.settle(runs_to_trust(store, request), trust_code)
    evaluation = Evaluation(evaluate_in_child(store.folder, request, fresh), store)
    for warning in evaluation.warnings:
        warnings.warn(warning, stacklevel=2)
    return evaluation


def open_run(id_or_folder: _Place, runs_dir: _Place | None = None) -> Result:
    return _result(Entry.read(_store(runs_dir).find(fspath(id_or_folder))))


def list_runs(runs_dir: _Place | None = None) -> list[Result]:
    """Every run that opens, newest first."""
    return [_result(entry) for entry in _store(runs_dir).listing().entries]


def _wait_for(job: Job) -> None:
    with delaying_sigterm() as terminated:
        while not job.is_over():
            if terminated:
                job.steer("stop")
            job.records()  # It raises when the experiment is refused.
            job.wait(0.1)


def _store(runs_dir: _Place | None) -> RunStore:
    return RunStore(None if runs_dir is None else Path(runs_dir))


def _result(entry: Entry) -> Result:
    record = entry.record
    return Result(
        id=entry.run.id,
        path=entry.run.path,
        name=entry.name,
        seed=record.seed,
        status=record.status,
        steps=record.step,
        seconds=record.seconds,
        summary=record.summary,
        error=record.error,
    )
