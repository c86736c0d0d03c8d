"""One job on a node: uploading it, syncing its runs while it trains, and cleaning up."""

import time
from collections.abc import Callable, Sequence

from workbench import __version__
from workbench.jobs.launching import end_runs, end_with_status
from workbench.jobs.remote.host import Host
from workbench.jobs.remote.sync import Sync
from workbench.jobs.remote.upload import Upload
from workbench.runs import consent
from workbench.runs.agreements import ConsentNeeded
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.system.translation import tr

POLL_SECONDS = 0.4
_KILLED = (-9, -15)


def train_on(host: Host, runs: Sequence[Run], threads: int, on_end: Callable[[Run], None]) -> None:
    """Runs that are still active afterwards have lost their process, and may resume elsewhere."""
    place = host.place()
    if place.version != __version__:
        cause = tr(
            "The node {node} has RL Workbench {version}, and this is {own_version}. "
            "Install the same version on every node.",
            node=place.node,
            version=place.version,
            own_version=__version__,
        )
        end_runs(runs, "failed", cause)
        return
    try:
        consent.settle(runs, trusted=False)
    except ConsentNeeded as refusal:
        end_runs(runs, "failed", str(refusal))
        return
    for run in runs:
        run.log(f"Sent to the cluster's node {place.node}.")
    upload = Upload(runs, place.folder)
    for batch in upload.batches():
        if is_cancelled(runs):
            end_runs(runs, "stopped")
            return
        host.write(batch)
    sync = Sync(host, runs, host.start([run.id for run in runs], threads), upload.renaming.reversed())
    active = list(runs)
    try:
        while (exit_status := sync.update()) is None:
            ended = [run for run in active if run.path.is_dir() and run.stored_record().status not in ACTIVE]
            for run in ended:
                active.remove(run)
                sync.release(run)
                on_end(run)
            time.sleep(POLL_SECONDS)
    finally:
        sync.clean_up()
    if exit_status not in _KILLED:
        end_with_status(active, exit_status)


def is_cancelled(runs: Sequence[Run]) -> bool:
    return all(run.command() in ("stop", "abort") for run in runs)
