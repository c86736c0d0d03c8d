"""Which jobs start next, and which cores and GPUs they get."""

from collections.abc import Collection, Iterator, Sequence

from workbench.jobs.queue.entries import QueueEntry, Share, trials_among
from workbench.jobs.queue.machine import APPLE_GPU, Capacity

_MOST_CORES_ON_A_NODE = 8
_MOST_WAITING_ON_A_HOST = 8
"""Each takes a connection, and a process on either side."""


def schedule(
    entries: Sequence[QueueEntry], capacity: Capacity, paused: Collection[str] = ()
) -> Iterator[tuple[QueueEntry, Share]]:
    """The waiting jobs that may start now, and last any sweep that may lay out a trial.

    A job that waits for a GPU, or for the whole CPU, is passed only by those with no use for that.
    A paused job lends its cores, but not its GPUs, whose memory it still fills.
    """
    held = [
        Share(gpus=entry.share.gpus) if entry.id in paused else entry.share
        for entry in entries
        if entry.started and not entry.host and entry.share.on_cluster == bool(capacity.node_cores)
    ]
    passed: dict[str, Share] = {}
    for entry in [entry for entry in entries if not (entry.started or entry.host)]:
        if entry.is_sweep:
            trials = trials_among(entries, entry.id)
            if entry.id in passed or (entry.at_once and len(trials) >= entry.at_once):
                continue
            if not all(trial.started for trial in trials):
                return
        busy = {gpu for share in held for gpu in share.gpus}
        share = share_for(entry, capacity, busy)
        lacks_gpu = share.gpus and (busy & set(share.gpus) or any(each.gpus for each in passed.values()))
        if lacks_gpu or (share.whole_cpu and any(each.whole_cpu for each in held)):
            passed[entry.item] = share
        elif sum(each.cores for each in held) + share.cores > capacity.cores:
            return
        else:
            held.append(share)
            yield entry, share
            if entry.is_sweep:
                return  # What is left for the others depends on the trial.


def next_to_send(entries: Sequence[QueueEntry], host: str) -> QueueEntry | None:
    """The job that may go to an ssh host now, or the sweep that may lay out a trial for it.

    The host has a queue of its own. Jobs go there ahead of their turn, so that they start while this machine
    sleeps, and one at a time, so that they arrive in order.
    """
    own, ahead = [entry for entry in entries if entry.host == host], 0
    if any(entry.started and not entry.on_host and not entry.is_sweep for entry in own):
        return None
    for entry in own:
        if entry.started:
            ahead += entry.is_in_line
            continue
        trials = trials_among(entries, entry.id)
        if entry.at_once and len(trials) >= entry.at_once:
            continue
        # A search learns from each result, so it chooses a trial as late as it can.
        if any(trial.is_in_line if entry.at_once else not trial.started for trial in trials):
            return None
        return entry if ahead < _MOST_WAITING_ON_A_HOST else None
    return None


def cores_to_lend(
    entry: QueueEntry, entries: Sequence[QueueEntry], capacity: Capacity, paused: Collection[str] = ()
) -> int:
    """The cores that no job holds, and that no other has borrowed. A loan keeps no job from starting."""
    here = [each for each in entries if each.started and each.is_here and each.id not in paused]
    taken = sum(each.share.cores + (each is not entry) * each.borrowed for each in here)
    return max(0, capacity.cores - taken)


def share_for(entry: QueueEntry, capacity: Capacity, busy: Collection[str] = ()) -> Share:
    resources, gpus = entry.resources, _gpus_for(entry, capacity, busy)
    spreads = resources.large and not gpus
    if capacity.node_cores:
        most = _MOST_CORES_ON_A_NODE if spreads else resources.seeds
        cores = max(resources.processes, min(_MOST_CORES_ON_A_NODE, most))
        return Share(cores=min(cores, capacity.node_cores), gpus=gpus, on_cluster=True)
    # One core is left over, so that a quick look at something small need not wait for hours.
    cores = max(1, capacity.cores - 1) if spreads else min(resources.processes, capacity.cores)
    return Share(cores=cores, gpus=gpus, whole_cpu=spreads)


def _gpus_for(entry: QueueEntry, capacity: Capacity, busy: Collection[str]) -> tuple[str, ...]:
    """Free ones first. A job that asks for what is not there gets none, and its own checks refuse it."""
    if (resources := entry.resources).device == "cpu":
        return ()
    kind, _, index = resources.device.partition(":")
    allowed = capacity.gpus_within(entry.origin.variables.get("CUDA_VISIBLE_DEVICES"))
    fitting = [gpu for gpu in allowed if kind == "auto" or (gpu == APPLE_GPU) == (kind == "mps")]
    chosen = fitting[int(index) :] if index.isdecimal() else sorted(fitting, key=busy.__contains__)
    return tuple(chosen[: resources.processes]) if len(chosen) >= resources.processes else ()


def variables_for(entry: QueueEntry, core_limit: int | None) -> dict[str, str | None]:
    """The environment of a job's process.

    Threads change a CPU's rounding, so their number never depends on what else is training.
    """
    variables = entry.origin.environment()
    if core_limit:
        asked = variables.get("OMP_NUM_THREADS") or ""
        variables["OMP_NUM_THREADS"] = str(min(core_limit, int(asked) if asked.isdecimal() else core_limit))
    if (gpus := entry.share.gpus) and APPLE_GPU not in gpus and ":" not in entry.resources.device:
        variables["CUDA_VISIBLE_DEVICES"] = ",".join(gpus)
    return variables
