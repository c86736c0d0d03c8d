"""The process that works through a queue while anything in it waits, and then exits."""

import time
import traceback
from pathlib import Path

from workbench.jobs.launching import end_runs, mark_all, requeue, settle
from workbench.jobs.queue.entries import QueueEntry, QueueState, Share
from workbench.jobs.queue.queue import Queue
from workbench.jobs.sweeps.controller import SweepController
from workbench.jobs.sweeps.folder import SweepFolder
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.runs.waiting import ProcessId
from workbench.system.processes import Process, start_detached
from workbench.system.translation import tr

MOST_RETRIES = 3
_POLL_SECONDS = 0.25
_SECONDS_LEFT_TO_THE_OWNER = 1.0
_SECONDS_BETWEEN_CONNECTIONS = 10


def main(runs_folder: str) -> None:
    Dispatcher(Queue(Path(runs_folder))).run()


class Dispatcher:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._store = RunStore(queue.runs_folder)
        self._children: dict[str, tuple[Process, list[Run]]] = {}
        self._controllers: dict[str, SweepController] = {}
        self._due_since: dict[str, float] = {}
        self._client: Process | None = None
        self._next_connection = ("", 0.0)

    def run(self) -> None:
        lock = self._queue.dispatcher_lock()
        lock.acquire(timeout=30)
        while True:
            self._reap()
            with self._queue.editing() as state:
                self._requeue_lost(state)
                self._start_client(state)
                if not (self._queue.needs_dispatcher(state) or self._children or self._client):
                    state.departed, state.dispatcher, state.client = state.dispatcher, None, None
                    lock.release()
                    return
            due = {entry.id for entry, _ in self._queue.due(state)}
            sweeps = [entry for entry in state.entries if entry.is_sweep]
            self._controllers = {id: each for id, each in self._controllers.items() if state.find(id)}
            changes = [self._advance_sweep(sweep, state, sweep.id in due) for sweep in sweeps]
            if due:
                self._launch()
            if not any(changes):
                time.sleep(_POLL_SECONDS)

    def _reap(self) -> None:
        for id, (process, runs) in list(self._children.items()):
            if (status := process.poll()) is not None:
                settle(runs, status)
                del self._children[id]
        if self._client and self._client.poll() is not None:
            self._client = None

    def _launch(self) -> None:
        launched = self._queue.advance(self._may_start)
        for entry in self._queue.read().entries:
            if entry.id in launched:
                self._children[entry.id] = launched[entry.id], self._queue.runs_of(entry)

    def _may_start(self, entry: QueueEntry) -> bool:
        """Whoever still waits for a job gets the first chance to launch it, with their own environment."""
        if entry.is_attended:
            return False
        since = self._due_since.setdefault(entry.id, time.monotonic())
        return bool(entry.sweep or entry.retries) or time.monotonic() - since > _SECONDS_LEFT_TO_THE_OWNER

    def _requeue_lost(self, state: QueueState) -> None:
        for entry in state.entries:
            if entry.id in self._children or not self._queue.is_cut_off(entry):
                continue
            runs = self._queue.runs_of(entry)
            if entry.host:
                if abs(time.time() - entry.started) > _SECONDS_BETWEEN_CONNECTIONS:
                    self._children[entry.id] = self._queue.start_client(entry), runs
                continue
            lost = (
                tr("Its worker on the cluster was lost")
                if entry.share.on_cluster
                else tr("Its process was lost")
            )
            if entry.retries < MOST_RETRIES:
                again = requeue(
                    runs, tr("{lost}. It is queued again, to resume from its last checkpoint.", lost=lost)
                )
                entry.runs, entry.retries = [run.id for run in again], entry.retries + 1
                entry.started, entry.process, entry.share, entry.borrowed = 0.0, None, Share(), 0
            else:
                cause = tr(
                    "{lost} {count} times. See the log, and resume it.", lost=lost, count=MOST_RETRIES + 1
                )
                end_runs(runs, "interrupted", cause)

    def _start_client(self, state: QueueState) -> None:
        is_wanted = state.cluster and any(not entry.started for entry in state.without_hosts)
        if not is_wanted or self._client or (state.client and state.client.is_alive()):
            return
        address, earliest = self._next_connection
        if state.cluster != address or not state.trouble or time.monotonic() > earliest:
            self._next_connection = state.cluster, time.monotonic() + _SECONDS_BETWEEN_CONNECTIONS
            if state.client and not state.trouble:
                state.trouble = tr(
                    "The connection to the cluster broke. {log_file} may say why.",
                    log_file=self._queue.log_file,
                )
            self._client = start_detached(
                "workbench.jobs.remote.cluster.client:main", self._queue.runs_folder, self._queue.log_file
            )
            state.client, state.cluster_size = ProcessId.of(self._client.pid), None

    def _advance_sweep(self, sweep: QueueEntry, state: QueueState, is_due: bool) -> bool:
        """Prune, lay out the next trial or close the sweep. Returns whether the queue has changed."""
        folder, trials = SweepFolder(self._store, sweep.id), state.trials(sweep.id)
        try:
            if sweep.id not in self._controllers:
                self._controllers[sweep.id] = SweepController(folder)
            controller = self._controllers[sweep.id]
            controller.watch({id for trial in trials for id in trial.runs})
            if sweep.started and not trials:
                controller.close()
                self._remove(sweep)
            elif is_due:
                self._add_trial(sweep, controller.next_trial(), controller.has_more)
            return is_due
        except Exception as error:
            # Whatever is wrong with one sweep, the rest of the queue continues.
            traceback.print_exc()
            folder.note_failure(error)
            self._remove(sweep)
            return True

    def _add_trial(self, sweep: QueueEntry, runs: list[Run], has_more: bool) -> None:
        with self._queue.editing() as state:
            if not (current := state.find(sweep.id)):
                end_runs(runs, "stopped")
                return
            if runs:
                mark_all(runs)
                trial = QueueEntry.for_job(runs, sweep.origin, sweep.id)
                state.entries.insert(state.entries.index(current), trial)
            if not has_more:
                current.started = time.time()

    def _remove(self, sweep: QueueEntry) -> None:
        with self._queue.editing() as state:
            state.entries = [entry for entry in state.entries if entry.id != sweep.id]
