"""The one process that speaks to Ray. It has a thread for each job, and exits when none is left."""

import logging
import os
import socket
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench.jobs.launching import end_with_status
from workbench.jobs.queue.entries import QueueEntry, QueueState, Share
from workbench.jobs.queue.machine import Capacity
from workbench.jobs.queue.queue import Queue
from workbench.jobs.remote.cluster.node import Node
from workbench.jobs.remote.remote_job import POLL_SECONDS, Cancelled, RemoteJob
from workbench.jobs.remote.transfer import CannotCopy
from workbench.runs.waiting import clear_waiting
from workbench.system.errors import InputError
from workbench.system.translation import tr

_SECONDS_TO_CONNECT = 120
_SECONDS_BETWEEN_COUNTS = 3
_KILLED = (-9, -15)


def main(runs_folder: str) -> None:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    RemoteClient(Queue(Path(runs_folder))).run()


class RemoteClient:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._address = queue.read().cluster
        self._taken: set[tuple[str, int]] = set()
        self._connected = threading.Event()

    def run(self) -> None:
        threading.Thread(target=self._give_up_connecting, daemon=True).start()
        try:
            if not self._address:
                return
            _check_port(self._address)
            import ray

            ray.init(self._address, log_to_driver=False, logging_level=logging.ERROR)
        except Exception as error:
            self._report_trouble(error)
            return
        self._connected.set()
        size, counted = None, 0.0
        while True:
            if time.monotonic() - counted > _SECONDS_BETWEEN_COUNTS:
                size, counted = _measure(ray.nodes()), time.monotonic()
            with self._queue.editing() as state:
                if state.cluster == self._address:
                    state.cluster_size, state.trouble = size, ""
                mine = [each for each in state.entries if each.process and each.process.number == os.getpid()]
                if not mine and not self._is_wanted(state):
                    state.client = None
                    break
            for entry in mine:
                if (key := (entry.id, entry.retries)) not in self._taken:
                    self._taken.add(key)
                    threading.Thread(target=self._serve, args=(entry,), daemon=True).start()
            time.sleep(POLL_SECONDS)
        ray.shutdown()

    def _is_wanted(self, state: QueueState) -> bool:
        return state.cluster == self._address and any(
            not entry.started or entry.share.on_cluster for entry in state.without_hosts
        )

    def _give_up_connecting(self) -> None:
        deadline = time.monotonic() + _SECONDS_TO_CONNECT
        while not self._connected.wait(1):
            if time.monotonic() > deadline:
                self._report_trouble(TimeoutError(tr("it does not answer")))
            elif self._is_wanted(self._queue.read()):
                continue
            os._exit(0)

    def _report_trouble(self, error: Exception) -> None:
        cause = (getattr(error, "strerror", None) or str(error) or type(error).__name__).strip()[:400]
        with self._queue.editing() as state:
            if state.cluster == self._address:
                state.trouble = tr(
                    "The cluster at {address} cannot be used: {cause}. The jobs wait. Start it with `ray "
                    "start`, correct the address, or train on this machine.",
                    address=self._address,
                    cause=cause.rstrip("."),
                )

    def _serve(self, entry: QueueEntry) -> None:
        try:
            with RemoteJob(entry, self._queue.runs_of(entry)) as job:
                for run in job.active:
                    clear_waiting(run.path)
                try:
                    _train(job, entry.share)
                except Exception as error:
                    traceback.print_exc()
                    _record_failure(error, job)
        finally:
            with self._queue.editing() as state:
                if current := state.find(entry.id):
                    current.process = None


class _Remote:
    """Calls an actor's methods as if it were here."""

    def __init__(self, actor: Any) -> None:
        self._actor = actor

    def __getattr__(self, method: str) -> Callable[..., Any]:
        import ray

        return lambda *arguments: ray.get(getattr(self._actor, method).remote(*arguments))


def _train(job: RemoteJob, share: Share) -> None:
    """Runs that are still active afterwards have lost their process, and may resume on another node."""
    import ray

    cores = cores_on_one_node(share, ray.nodes())
    actor: Any = ray.remote(Node).options(num_cpus=cores, num_gpus=len(share.gpus)).remote(cores)
    host: Any = _Remote(actor)
    try:
        # Others may be using the cluster, so it can be long before Ray finds the actor a place.
        ready = actor.place.remote()
        while not ray.wait([ready], timeout=POLL_SECONDS)[0]:
            if job.is_cancelled:
                raise Cancelled
        try:
            job.send(host, with_secrets=False)  # Ray's connections are not encrypted.
        except InputError as error:
            job.refuse(error)
        else:
            if (exit_status := job.follow(host)) not in _KILLED:
                end_with_status(job.active, exit_status)
        host.close()
    finally:
        with suppress(Exception):
            ray.kill(actor)


def cores_on_one_node(share: Share, nodes: Sequence[dict[str, Any]]) -> int:
    """What to ask for beside the share's GPUs. Ray would wait for ever for what no single node has."""
    live, gpus = [node["Resources"] for node in nodes if node["Alive"]], len(share.gpus)
    if not gpus:
        return share.cores
    if fitting := [int(resources.get("CPU", 0)) for resources in live if resources.get("GPU", 0) >= gpus]:
        return max(1, min(share.cores, max(fitting)))
    raise InputError(
        "A job trains on one node. This one needs {count} GPUs, and no node of the cluster has more than "
        "{most}. Lower the number of processes, or use `accelerate launch` to train across machines.",
        "training.processes",
        count=gpus,
        most=max((int(resources.get("GPU", 0)) for resources in live), default=0),
    )


def _record_failure(error: Exception, job: RemoteJob) -> None:
    """A lost worker leaves its runs active, for the queue to send again. Anything else would only recur."""
    from ray.exceptions import RayError, RayTaskError

    cause = (str(error).strip().splitlines() or [type(error).__name__])[-1]
    if isinstance(error, Cancelled):
        job.end("stopped")
    elif getattr(error, "actor_init_failed", False) or "No module named" in str(error):
        message = tr(
            "The cluster's node could not take the job: {cause}. "
            "Install the same RL Workbench, with the same Python, on every node.",
            cause=cause,
        )
        job.end("failed", message)
    elif isinstance(error, InputError) and not isinstance(error, CannotCopy):
        job.refuse(error)
    elif isinstance(error, RayTaskError) or not isinstance(error, RayError | ConnectionError):
        job.end("failed", tr("The run could not be copied to or from the cluster: {cause}", cause=cause))
    elif job.is_cancelled:
        job.end("stopped")


def _check_port(address: str) -> None:
    """Ray itself tries a closed port for minutes before it says so."""
    host, colon, port = address.removeprefix("ray://").rpartition(":")
    if colon:
        socket.create_connection((host.strip("[]"), int(port)), timeout=5).close()


def _measure(nodes: Sequence[dict[str, Any]]) -> Capacity:
    """At least one core, because it is a waiting actor that makes an autoscaler add a node."""
    live = [node["Resources"] for node in nodes if node["Alive"]]
    cores = [int(resources.get("CPU", 0)) for resources in live]
    gpus = sum(int(resources.get("GPU", 0)) for resources in live)
    return Capacity(max(1, sum(cores)), gpus, max([1, *cores]))
