"""Putting a stopped or interrupted sweep back in the queue."""

from collections.abc import Collection
from contextlib import suppress

from workbench.experiment.code import named_code
from workbench.experiment.search.files import read_stored_sweep
from workbench.experiment.search.sweep import Sweep
from workbench.jobs.launching import mark_all
from workbench.jobs.queue.entries import QueueEntry
from workbench.jobs.queue.origin import Origin
from workbench.jobs.queue.queue import Queue
from workbench.jobs.resuming import prepare_resume, with_other_stages
from workbench.jobs.stopping import is_stopping
from workbench.jobs.sweeps.folder import SweepFolder, SweepLog
from workbench.jobs.sweeps.results import CUT_SHORT
from workbench.jobs.sweeps.starting import queue_entry
from workbench.runs import consent
from workbench.runs.agreements import ConsentNeeded
from workbench.runs.run import Run
from workbench.system.errors import InputError


def resume_sweep(folder: SweepFolder, trust_code: bool = False) -> None:
    """Trials that were cut short go on from their checkpoints, and then the others start.

    Those that have finished, failed or been pruned stay as they are, and so does a sweep with no others.
    """
    queue, log = Queue(folder.store.folder), folder.read()
    with queue.editing() as state:
        is_in_queue, live = state.find(folder.id) is not None, state.trials(folder.id)
    if not is_in_queue and any(is_stopping(run) for trial in live for run in queue.runs_of(trial)):
        raise InputError("The sweep is still stopping. Resume it once its trials have been saved.")
    trials = _cut_short(folder, log, {id for trial in live for id in trial.runs})
    if log.is_complete and not trials:
        return
    entry = queue_entry(folder, read_stored_sweep(folder.experiment_file))
    if code := code_to_trust(folder):
        if not trust_code:
            raise ConsentNeeded(folder.id, code)
        folder.agree_to_its_code()
    if not is_in_queue:
        folder.write(log.model_copy(update={"is_complete": False, "error": ""}))
    jobs: list[QueueEntry] = []
    try:
        for runs in trials:
            mark_all(job := prepare_resume(runs, {}, trust_code))
            jobs.append(QueueEntry.for_job(job, Origin.here(), folder.id))
    finally:
        # Even if one trial is refused, since the runs of those before it are waiting by now.
        if jobs or not trials:
            queue.add_sweep(entry, jobs)


def _cut_short(folder: SweepFolder, log: SweepLog, in_queue: Collection[str] = ()) -> list[list[Run]]:
    trials = []
    for trial in log.trials:
        runs, unfinished = [], ("interrupted",) if trial.is_pruned else CUT_SHORT
        for run in [Run(folder.store.folder / id) for id in trial.runs if id not in in_queue]:
            with suppress(InputError):  # It was deleted.
                runs += [run] if run.record().status in unfinished else []
        if runs:
            trials.append(runs)
    return trials


def code_to_trust(folder: SweepFolder) -> list[str]:
    """The code that resuming would execute, and that the user has not agreed to yet."""
    own = [] if folder.has_consent() else _code_of(read_stored_sweep(folder.experiment_file))
    runs = with_other_stages([run for trial in _cut_short(folder, folder.read()) for run in trial])
    return list(dict.fromkeys([*own, *consent.needed(*runs)]))


def _code_of(sweep: Sweep) -> list[str]:
    """A search has no grid, so each of its values is looked at by itself."""
    code: list[str] = []
    for values in sweep.grid or [{axis.key: value} for axis in sweep.axes for value in axis.values]:
        with suppress(InputError):
            code += named_code(sweep.experiment_at(values))
    return code
