"""The queue as a person reads it: one line for each job and sweep."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from workbench.jobs.queue.entries import QueueEntry, QueueState, Share
from workbench.jobs.queue.queue import Queue
from workbench.jobs.stopping import is_stopping
from workbench.jobs.sweeps.folder import SweepFolder
from workbench.runs.record import ACTIVE, Record, Status
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr


@dataclass(frozen=True)
class Item:
    id: str
    title: str
    is_sweep: bool
    status: Status | Literal["stopping"]
    place: int | None
    """In the line, from 1. A sweep keeps one until its last trial has started."""
    runs: tuple[str, ...]
    """A job's runs, or those of a sweep's trials in training."""
    run_count: int
    done: float
    cores: int
    gpus: int
    note: str
    """What it holds, or what it waits for."""


def read_items(queue: Queue, state: QueueState) -> list[Item]:
    """What trains and has no place in the line, then the line."""
    live = [entry for entry in state.entries if not queue.has_ended(entry)]
    line, ids = state.waiting_items(), {entry.id for entry in live}
    tops = [each for each in live if each not in line and (each.item == each.id or each.item not in ids)]
    places = [*((None, entry) for entry in tops), *enumerate(line, 1)]
    return [_item(queue, state, live, entry, place) for place, entry in places]


def describe_wait(run: Run) -> str:
    """A sentence on what a queued run waits for, or nothing if it is not in the line."""
    state = Queue(run.path.parent).read()
    item = next((each.item for each in state.entries if run.id in each.runs and each.is_in_line), None)
    return next((_wait(state, entry) for entry in state.waiting_items() if entry.id == item), "")


def _item(
    queue: Queue, state: QueueState, live: list[QueueEntry], entry: QueueEntry, place: int | None
) -> Item:
    jobs = [each for each in live if entry.id in (each.id, each.sweep) and not each.is_sweep]
    shares = [job.share for job in jobs if not job.is_in_line]
    shares += [Share(cores=job.borrowed) for job in jobs if job.borrowed]
    records = {run: record for job in jobs if job.started for run, record in _records(queue, job).items()}
    steps_done = sum(record.done for record in records.values())
    count = len(entry.runs)
    if entry.is_sweep:
        with suppress(InputError):
            log = SweepFolder(RunStore(queue.runs_folder), entry.id).read()
            count = log.planned * log.runs_per_trial
            steps_done += max(0, len(log.trials) - len(jobs)) * log.runs_per_trial
    note = _holding(shares, entry.host) if shares or place is None else _wait(state, entry)
    if any(record.out_of_touch for record in records.values()):
        note = tr("No connection to {host}", host=entry.host)
    has_begun = shares or not entry.is_in_line or (records and all(map(is_stopping, records)))
    return Item(
        id=entry.id,
        title=entry.title,
        is_sweep=entry.is_sweep,
        status=_status(records) if has_begun else "queued",
        place=place,
        runs=tuple(id for job in jobs for id in job.runs),
        run_count=count,
        done=min(1.0, steps_done / max(1, count)),
        cores=sum(share.cores for share in shares),
        gpus=sum(len(share.gpus) for share in shares),
        note=note,
    )


def _records(queue: Queue, entry: QueueEntry) -> dict[Run, Record]:
    records = {}
    for run in queue.runs_of(entry):
        with suppress(InputError):
            records[run] = run.stored_record()
    return records


def _status(records: dict[Run, Record]) -> Status | Literal["stopping"]:
    """Of work that has started."""
    active = {run: record.status for run, record in records.items() if record.status in ACTIVE}
    if active and all(map(is_stopping, active)):
        return "stopping"
    return "paused" if "paused" in active.values() and "running" not in active.values() else "running"


def _holding(shares: list[Share], host: str) -> str:
    cores, gpus = sum(share.cores for share in shares), sum(len(share.gpus) for share in shares)
    if any(share.whole_cpu for share in shares):
        held = tr("The whole CPU")
    elif gpus:
        held = tr("1 GPU") if gpus == 1 else tr("{count} GPUs", count=gpus)
    else:
        held = tr("1 core") if cores == 1 else tr("{count} cores", count=cores) if cores else ""
    if host:
        return tr("{held} on {host}", held=held, host=host) if held else tr("Being sent to {host}", host=host)
    return tr("{held} on the cluster", held=held) if any(share.on_cluster for share in shares) else held


def _wait(state: QueueState, entry: QueueEntry) -> str:
    place = [each for each in state.waiting_items() if each.host == entry.host].index(entry) + 1
    if entry.host:
        return tr("Number {place} in the queue for {host}", place=place, host=entry.host)
    if place > 1:
        return tr("Number {place} in the queue", place=place)
    if state.cluster:
        return tr("Next in the queue, waiting for the cluster")
    # Not by looking for GPUs, which can take seconds: the window asks this on its event loop.
    if entry.resources.device != "cpu" and any(each.share.gpus for each in state.without_hosts):
        return tr("Next in the queue, waiting for a GPU")
    return tr("Next in the queue, waiting for free cores")


def describe_place(state: QueueState) -> str:
    """Where the jobs train. Looking for GPUs can take a second, the first time."""
    place = _usual_place(state)
    if any(entry.host for entry in state.entries):
        return tr("{place} Those that name a host train there.", place=place)
    return place


def _usual_place(state: QueueState) -> str:
    if not state.cluster:
        room = state.machine
        return tr(
            "Jobs train on this machine. Cores: {cores}. GPUs: {gpus}.", cores=room.cores, gpus=len(room.gpus)
        )
    if not (size := state.cluster_size):
        return tr("Jobs train on the cluster at {address}.", address=state.cluster)
    return tr(
        "Jobs train on the cluster at {address}. Cores: {cores}. GPUs: {gpus}.",
        address=state.cluster,
        cores=size.cores,
        gpus=len(size.gpus),
    )
