"""The Python API: all that the window does with runs. It imports neither torch nor Qt.

A table is a list of dictionaries with the same keys, which `pandas.DataFrame` takes as it is.
"""

import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any, get_args

import numpy as np

from workbench.analysis.comparison.cohorts import BY_SEED
from workbench.analysis.comparison.results import Results as Comparison
from workbench.analysis.comparison.results import results_of
from workbench.analysis.diagnosis import diagnoser
from workbench.analysis.exports.request import Request
from workbench.analysis.statistics.estimates import Centre
from workbench.evaluation.dataset.exporting import as_json, row_table, write_rows
from workbench.evaluation.dataset.process import evaluate_in_child
from workbench.evaluation.dataset.request import read_request, runs_to_trust
from workbench.evaluation.dataset.store import SavedEvaluation
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.secrets import without_secrets
from workbench.experiment.seeds import parse_seeds
from workbench.jobs import curing
from workbench.jobs.deciding import add_seeds_until_decided
from workbench.jobs.forking import prepare_fork
from workbench.jobs.queue.queue import Queue
from workbench.jobs.resuming import left_to_train, prepare_resume
from workbench.jobs.supervisor import Job
from workbench.jobs.sweeps.folder import SweepFolder, find_sweep, lookup_sweep
from workbench.jobs.sweeps.results import best_of, outcomes_of, records_on_disk, sweep_status, trial_row
from workbench.jobs.sweeps.resuming import resume_sweep
from workbench.jobs.sweeps.starting import define_sweep, start_sweep
from workbench.runs import consent
from workbench.runs.metrics.completeness import cut_short
from workbench.runs.metrics.log import Curve
from workbench.runs.run import Run
from workbench.runs.store import Entry, RunStore
from workbench.system.errors import InputError, suggest
from workbench.system.processes import delaying_sigterm

__all__ = [
    "Comparison",
    "Curve",
    "Evaluation",
    "InputError",
    "Plan",
    "Result",
    "Sweep",
    "compare",
    "diagnose",
    "evaluate",
    "fork",
    "list_runs",
    "load_experiment",
    "open_run",
    "open_sweep",
    "resume",
    "run",
    "sweep",
    "try_cures",
]

_Place = str | PathLike[str]
_Changes = Mapping[str, Any] | None
_Table = list[dict[str, Any]]


class Plan:
    """A validated experiment and its seeds, as `load_experiment` gives them."""

    def __init__(self, path: Path, changes: Mapping[str, Any]) -> None:
        file = read_experiment(path, changes)
        self._path, self._changes, self._experiment = path.absolute(), dict(changes), file.experiment
        self.seeds = tuple(file.seeds)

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

    def points(self) -> _Table:
        """A row for each point of each curve."""
        return [
            {
                "run": self.id,
                "seed": self.seed,
                "step": int(step),
                "seconds": seconds,
                "name": name,
                "value": value,
            }
            for name, curve in self.curves().items()
            for step, seconds, value in np.column_stack([curve.steps, curve.seconds, curve.values]).tolist()
        ]


_Runs = Iterable[Result | _Place] | Result | _Place


class Sweep:
    """A sweep as it stood when it was opened. Its trials are ranked, task by task."""

    def __init__(self, folder: SweepFolder) -> None:
        log, self._store = folder.read(), folder.store
        outcomes = outcomes_of(log, records_on_disk(folder))
        is_in_queue = Queue(folder.store.folder).read().find(folder.id) is not None
        self.id, self.path, self.name = folder.id, folder.path, log.title
        self.status, self.metric, self.error = sweep_status(log, outcomes, is_in_queue), log.metric, log.error
        self.trials: _Table = [trial_row(log, outcome) for outcome in outcomes]
        self.best = trial_row(log, best) if (best := best_of(outcomes)) else None

    def runs(self) -> list[Result]:
        """Those of every trial that have not been deleted."""
        found = (self._store.lookup(id) for trial in self.trials for id in trial["runs"])
        return [_result(Entry.read(run)) for run in found if run]


class Evaluation:
    """Models' scores on a dataset, and the difference of each later model from each earlier one."""

    def __init__(self, saved: SavedEvaluation, store: RunStore) -> None:
        self._results, self._store = saved.results(), store
        self.path = saved.folder
        summary = self.as_json()
        self.models: _Table = summary["models"]
        self.differences: _Table = summary["differences"]
        self.warnings: list[str] = summary["warnings"]

    @property
    def rows(self) -> _Table:
        """Every response and its score."""
        return row_table(self._results)

    def as_json(self) -> dict[str, Any]:
        """What `workbench evaluate --json` prints."""
        return as_json(self._results) | {"path": str(self.path)}

    def write_rows(self, file: _Place) -> None:
        """`rows` as CSV."""
        write_rows(self._results, Path(file), self._store)


def load_experiment(file_or_preset: _Place, changes: _Changes = None) -> Plan:
    """`changes` are by dotted key, as in `{"algorithm.gamma": 0.98}`."""
    return Plan(locate_experiment(fspath(file_or_preset)), changes or {})


def run(
    experiment: Plan | _Place, seeds: Iterable[int] | None = None, runs_dir: _Place | None = None
) -> list[Result]:
    """Train in a process of its own, and wait. A failed run is returned with its `error`.

    Ctrl-C and SIGTERM save a checkpoint and stop training before they are passed on.
    """
    plan = experiment if isinstance(experiment, Plan) else load_experiment(experiment)
    chosen = () if seeds is None else _seeds(seeds)
    return _train(Job.launch(_store(runs_dir), [plan._experiment], list(chosen or plan.seeds)))


def resume(
    runs: _Runs | Sweep, changes: _Changes = None, runs_dir: _Place | None = None, *, trust_code: bool = False
) -> list[Result] | Sweep:
    """As `workbench resume`. Given a sweep, it returns the sweep. Given runs, it returns all of them."""
    names = [fspath(runs.path)] if isinstance(runs, Sweep) else _names(runs)
    if len(names) == 1 and (folder := lookup_sweep(_store(runs_dir), names[0])):
        if changes:
            raise InputError("A sweep goes on as it was defined. To change a trial, resume its run.")
        resume_sweep(folder, trust_code)
        return _finish(folder)
    found, changes = _find(names, runs_dir), changes or {}
    _train(Job.enqueue(prepare_resume(left_to_train(found, changes), changes, trust_code)))
    return [_result(Entry.read(each)) for each in found]


def fork(
    runs: _Runs,
    changes: _Changes = None,
    checkpoint: str | int = "last",
    runs_dir: _Place | None = None,
    *,
    trust_code: bool = False,
) -> list[Result]:
    """As `workbench fork`. `checkpoint` is last, best or a step."""
    parents = _find(runs, runs_dir)
    store = _store(runs_dir or parents[0].path.parent)
    return _train(Job.enqueue(prepare_fork(store, parents, str(checkpoint), changes or {}, trust_code)))


def sweep(
    experiment: Plan | _Place,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seeds: Iterable[int] | None = None,
    runs_dir: _Place | None = None,
    *,
    changes: _Changes = None,
    search: int | None = None,
) -> Sweep:
    """As `workbench sweep`. `vary` gives each dotted key its values, or text such as "1e-4..1e-2 log"."""
    if isinstance(experiment, Plan):
        path, changes = experiment._path, {**experiment._changes, **(changes or {})}
    else:
        path, changes = locate_experiment(fspath(experiment)), dict(changes or {})
    if seeds is not None:
        changes["seeds"] = _seeds(seeds)
    if search is not None:
        changes |= {"sweep.method": "search", "sweep.trials": search}
    store, varied = _store(runs_dir), {key: _plain(values) for key, values in (vary or {}).items()}
    return _finish(start_sweep(store, define_sweep(store, path, changes, varied)))


def evaluate(
    models: _Runs,
    dataset: _Place = "",
    reward: _Place = "",
    changes: _Changes = None,
    runs_dir: _Place | None = None,
    *,
    fresh: bool = False,
    trust_code: bool = False,
) -> Evaluation:
    """As `workbench evaluate`, in a process of its own. `changes` are what its `--set` takes."""
    names = _names(models)
    store, request = _store(runs_dir), read_request(names, fspath(dataset), fspath(reward), changes or {})
    consent.settle(runs_to_trust(store, request), trust_code)
    evaluation = Evaluation(evaluate_in_child(store.folder, request, fresh), store)
    for warning in evaluation.warnings:
        warnings.warn(warning, stacklevel=2)
    return evaluation


def compare(
    runs: _Runs | Sweep,
    metric: str = "",
    group_by: str = BY_SEED,
    centre: Centre = "iqm",
    threshold: float | None = None,
    runs_dir: _Place | None = None,
    *,
    add_seeds_up_to: int | None = None,
    trust_code: bool = False,
) -> Comparison:
    """As `workbench compare`. Printing it gives that command's text.

    With `add_seeds_up_to`, it first trains more seeds until a sequential test decides or that budget ends.
    """
    if centre not in get_args(Centre):
        raise InputError("The centre is iqm, mean or median, and not '{centre}'.", centre=centre)
    found = _find(runs.runs() if isinstance(runs, Sweep) else runs, runs_dir)
    request = Request(found, metric, group_by, centre, threshold)
    if add_seeds_up_to is None:
        return results_of(request.read())
    return results_of(add_seeds_until_decided(request, add_seeds_up_to, _store(runs_dir), trust_code))


def diagnose(runs: _Runs, runs_dir: _Place | None = None) -> _Table:
    """A row for each finding. `changes` are those of its first cure."""
    return [
        {"run": run.id}
        | {
            name: getattr(finding, name)
            for name in ("rule", "step", "severity", "title", "evidence", "cause")
        }
        | {"advice": finding.cure.advice, "changes": dict(finding.cure.changes)}
        for run in _find(runs, runs_dir)
        for finding in diagnoser.diagnose(run)
    ]


def try_cures(
    runs: _Runs, rule: str = "", runs_dir: _Place | None = None, *, trust_code: bool = False
) -> _Table:
    """As `workbench diagnose --try`, for seeds of one experiment. The first row is the original."""
    treatment = curing.prepare_cures(_find(runs, runs_dir), rule, trust_code=trust_code)
    _train(Job.enqueue(treatment.runs))
    return list(map(asdict, curing.results_of(treatment)))


def open_sweep(id_or_folder: _Place = "last", runs_dir: _Place | None = None) -> Sweep:
    return Sweep(find_sweep(_store(runs_dir), fspath(id_or_folder)))


def open_run(id_or_folder: _Place, runs_dir: _Place | None = None) -> Result:
    return _result(Entry.read(_store(runs_dir).find(fspath(id_or_folder))))


def list_runs(runs_dir: _Place | None = None) -> list[Result]:
    """Every run that opens, newest first."""
    return [_result(entry) for entry in _store(runs_dir).listing().entries]


def _train(job: Job) -> list[Result]:
    def is_over() -> bool:
        job.wait(0.1)
        job.records()  # It raises when the experiment is refused.
        return job.is_over()

    _wait_until(is_over, lambda: job.steer("stop"))
    return [_result(Entry.read(each)) for each in job.records()]


def _finish(folder: SweepFolder) -> Sweep:
    queue = Queue(folder.store.folder)

    def is_over() -> bool:
        time.sleep(0.3)
        return not queue.attend(folder.id)[0]

    def stop() -> None:
        with suppress(InputError):  # It has left the queue already.
            queue.cancel(folder.id)

    _wait_until(is_over, stop)
    queue.release_dispatcher()
    found = Sweep(folder)
    if found.error:
        warnings.warn(f"The sweep ended early: {found.error}", stacklevel=3)
    return found


def _wait_until(is_over: Callable[[], bool], stop: Callable[[], None]) -> None:
    """Ctrl-C and SIGTERM stop the work, and are passed on once it is saved."""

    def wait() -> None:
        with delaying_sigterm() as terminated:
            while not is_over():
                if terminated:
                    stop()

    try:
        wait()
    except KeyboardInterrupt:
        stop()
        wait()
        raise


def _names(runs: _Runs) -> list[str]:
    listed = [runs] if isinstance(runs, Result | str | PathLike) else runs
    return [fspath(each.path if isinstance(each, Result) else each) for each in listed]


def _find(runs: _Runs, runs_dir: _Place | None) -> list[Run]:
    if not (names := _names(runs)):
        raise InputError("No runs were given. Give at least one Result, id or folder.")
    return list(dict.fromkeys(map(_store(runs_dir).find, names)))


def _seeds(seeds: Iterable[int]) -> Sequence[int]:
    return parse_seeds(seeds if isinstance(seeds, str) else ",".join(map(str, seeds)))


def _plain(value: Any) -> Any:
    """NumPy's arrays and numbers, tuples and ranges, as the lists and numbers of an experiment file."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return [_plain(each) for each in value]
    return fspath(value) if isinstance(value, PathLike) else value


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
