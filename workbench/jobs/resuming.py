"""Asking runs that have ended to resume. The training process then finds the checkpoint to start from."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import Timeout

from workbench.experiment.base import Experiment
from workbench.experiment.documents import differences, flatten, with_values
from workbench.experiment.files.paths import anchor_paths
from workbench.experiment.secrets import refuse_tokens
from workbench.experiment.validation import validate
from workbench.jobs.remote.ssh.addresses import SETTING as HOST
from workbench.jobs.remote.ssh.addresses import require_one_host
from workbench.runs import consent
from workbench.runs.record import ACTIVE, Record, Resumption
from workbench.runs.run import Run
from workbench.runs.target import reaches
from workbench.system.errors import InputError
from workbench.system.translation import tr

_MOVABLE = (".dataset", ".held_out", ".documents", ".demonstrations")
"""Files that may be given a new path. Their hashes tell whether they are the same."""
_FIXED = ("training.lora", "training.load_in_4bit")


def why_not_resumable(record: Record) -> str:
    """Nothing, if it can be resumed, or extended where it has finished."""
    if record.imported_from:
        return tr("An imported run has curves, but no checkpoints to resume from.")
    if record.status in ACTIVE:
        return tr("This run is already training, or waiting to.")
    return ""


def can_change(key: str) -> bool:
    """Whether a run is still the same experiment under another value of this setting."""
    return (key.startswith("training.") or key.endswith(_MOVABLE)) and not key.startswith(_FIXED)


def left_to_train(runs: Sequence[Run], changes: Mapping[str, Any]) -> list[Run]:
    """Seeds that have finished are passed over, unless what ended them changes or they are all there is."""

    def goes_on(record: Record) -> bool:
        ended_by = {"training.stop_at"} if record.reached_target else {"training.steps", "training.epochs"}
        return record.status != "finished" or not ended_by.isdisjoint(changes)

    unfinished = [run for run in runs if goes_on(run.record())]
    return unfinished or list(runs)


def changed_experiment(run: Run, changes: Mapping[str, Any]) -> Experiment:
    experiment = run.experiment()
    return validate(with_values(experiment.document(), changes)) if changes else experiment


def checked_changes(run: Run, changes: Mapping[str, Any]) -> tuple[Experiment, list[str]]:
    """The run's experiment with changes that a user typed, and the dotted keys whose values differ."""
    original, typed = run.experiment().document(), changed_experiment(run, changes)
    keys = list(differences([original, typed.document()]))
    # Only what was typed is a path from here: the run's own hub id may also be the name of a folder.
    anchored = flatten(anchor_paths(typed, [Path.cwd()]).document())
    paths = {key: anchored[key] for key in keys if isinstance(anchored.get(key), str)}
    experiment = validate(with_values(typed.document(), paths))
    keys, values = list(differences([original, experiment.document()])), flatten(experiment.document())
    refuse_tokens({key: values.get(key) for key in keys})
    return experiment, keys


def with_other_stages(runs: Sequence[Run]) -> list[Run]:
    """The runs in the order in which they train, with the unfinished stages that they need or feed."""
    found = {run: run.record() for run in runs}
    waiting = list(found)
    for run in waiting:
        for other, record in _other_stages(run, found[run]):
            if other not in found:
                found[other] = record
                waiting.append(other)
    return sorted(found, key=lambda run: (found[run].created, found[run].stack, found[run].seed))


def _other_stages(run: Run, record: Record) -> Iterator[tuple[Run, Record]]:
    for other, theirs in _started_with(run, record):
        is_needed = other.id in record.parents.values() and not record.step
        is_fed = run.id in theirs.parents.values() and not theirs.step and record.status != "finished"
        if (is_needed or is_fed) and theirs.status != "finished":
            yield other, theirs


def other_seeds(runs: Sequence[Run]) -> list[Run]:
    records = {run: run.record() for run in runs}
    found = (
        other
        for run, record in records.items()
        for other, theirs in _started_with(run, record)
        if theirs.group == record.group and other not in runs
    )
    return list(dict.fromkeys(found))


def _started_with(run: Run, record: Record) -> Iterator[tuple[Run, Record]]:
    """The others of its first job that still open."""
    ids = record.first_job or record.job
    for other in [Run(run.path.parent / id) for id in ids if id != run.id and run.id in ids]:
        with suppress(InputError):
            yield other, other.record()


def prepare_resume(runs: Sequence[Run], changes: Mapping[str, Any], trust_code: bool = False) -> list[Run]:
    """Queue the runs again, as one job that is ready to start. Other stages change only their host."""
    if len({run.path.parent for run in runs}) > 1:
        raise InputError("These runs are in different folders. Resume those of one folder at a time.")
    job, moved = with_other_stages(runs), {key: value for key, value in changes.items() if key == HOST}
    requests = {run: _request(run, changes if run in runs else moved) for run in job}
    require_one_host([changed_experiment(run, request.changes) for run, (_, request) in requests.items()])
    consent.settle(job, trust_code)
    with ExitStack() as locks:
        for run, (record, _) in requests.items():
            locks.enter_context(_undisturbed(run, record))
        for run, (record, request) in requests.items():
            run.write_command("run")
            record.status, record.resumption = "queued", request
            record.first_job, record.job = record.first_job or record.job, [each.id for each in job]
            record.error, record.refusal, record.owner = "", [], None
            record.activity, record.activity_done = "", None
            record.host, record.out_of_touch = "", ""
            run.write_record(record)
    return job


def _request(run: Run, changes: Mapping[str, Any]) -> tuple[Record, Resumption]:
    record = run.record()
    if reason := why_not_resumable(record):
        raise InputError("{id}: {reason}", id=run.id, reason=reason)
    if link := next((path for path in run.path.iterdir() if path.is_symlink() and not path.is_dir()), None):
        # Training would write through it, to wherever a stranger has pointed it.
        raise InputError("{path} is a link. Put the file itself there, then resume the run.", path=link)
    # A request whose process was killed before it took effect still counts.
    pending = record.resumption.changes if record.resumption and not record.refusal else {}
    experiment, keys = checked_changes(run, {**pending, **changes})
    for key in keys:
        if not can_change(key):
            raise InputError(
                "Changing this would make it another experiment. Fork the run instead of resuming it.", key
            )
    steps = experiment.training.steps
    is_done = steps <= record.step and (record.status == "finished" or steps < record.total_steps)
    if is_done and experiment.training.is_length_known:
        raise InputError(
            "Run {id} has already taken {steps:,} steps. To train it further, set more than that.",
            experiment.training.length_past(0)[0],
            id=run.id,
            steps=record.step,
        )
    score = record.summary.get(record.score)
    if record.reached_target and reaches(record.score, score, experiment.training.stop_at):
        raise InputError(
            "Run {id} has already reached this score, with {score:.4g}. To train on, set a better one.",
            "training.stop_at",
            id=run.id,
            score=score,
        )
    values = flatten(experiment.document())
    asked = {key: values.get(key) for key in keys}
    return record, Resumption(requested=time.time(), changes=asked, status=record.status, error=record.error)


@contextmanager
def _undisturbed(run: Run, seen: Record) -> Iterator[None]:
    """Holds the run's lock, so that of two windows that resume it at once, one is refused."""
    busy = InputError("Run {id} has just been resumed from another window or terminal.", id=run.id)
    try:
        with run.lock().acquire(timeout=2):
            now = run.stored_record()
            if (now.resumption, now.heartbeat) != (seen.resumption, seen.heartbeat):
                raise busy
            yield
    except Timeout:
        raise busy from None
    except OSError as error:
        raise InputError(
            "{folder} cannot be written: {cause}. "
            "Fix that, or copy the run to another folder and resume it there.",
            folder=run.path,
            cause=error.strerror,
        ) from None
