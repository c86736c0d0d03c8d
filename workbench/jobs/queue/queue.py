"""The queue of a runs folder: adding, starting, reordering and cancelling work.

A job with room to spare is started at once by whoever adds it. Only when something has to wait is there
a dispatcher process, which starts the rest in turn and exits when nothing is left.
"""

import re
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec

from filelock import FileLock, Timeout

from workbench.jobs.launching import end_runs, launch_training, mark_all, settle
from workbench.jobs.queue.entries import MOST_CORES, MOST_GPUS, QueueEntry, QueueState, Share
from workbench.jobs.queue.machine import count_cores
from workbench.jobs.queue.origin import Origin
from workbench.jobs.queue.scheduler import cores_to_lend, next_to_send, schedule, share_for, variables_for
from workbench.jobs.queue.store import QueueStore, QueueUnusable
from workbench.jobs.stopping import give_command
from workbench.runs.run import Run
from workbench.runs.waiting import ProcessId, is_waiting
from workbench.system.errors import InputError, suggest
from workbench.system.processes import Process, start_detached
from workbench.system.translation import tr

_ADDRESS = re.compile(r"auto|(ray://)?([\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}")
_SECONDS_BETWEEN_DISPATCHERS = 5


class Queue(QueueStore):
    def add(self, runs: Sequence[Run], now: bool = False) -> tuple[str, Process | None]:
        """Put queued runs at the end of the line as one job. Gives its id, and its process if it began."""
        entry = QueueEntry.for_job(runs, Origin.here())
        with self.editing() as state:
            state.join(entry)
            if now:
                process = self._force(state, entry)
            else:
                process = self._advance(state, lambda each: each is entry).get(entry.id)
            if not entry.started:
                mark_all(runs)
            self._ensure_dispatcher(state)
        return entry.id, process

    def add_sweep(self, entry: QueueEntry, trials: Sequence[QueueEntry] = ()) -> None:
        """`trials` are those that resume. A sweep that is in the line already keeps its place."""
        with self.editing() as state:
            if not (own := state.find(entry.id)):
                state.entries.append(own := entry)
            for trial in trials:
                state.join(trial)
                state.entries.insert(state.entries.index(own), state.entries.pop())
            self._ensure_dispatcher(state)

    def attend(self, id: str) -> tuple[bool, Process | None]:
        """Whether a job or sweep is still in the queue, and its process if this call has launched it."""
        with self.editing() as state:
            if (own := state.find(id)) and own.now and not own.started:
                process = self._force(state, own)
            else:
                process = self._advance(state, lambda entry: entry.id == id).get(id)
            self._ensure_dispatcher(state)
            return any(id in (entry.id, entry.sweep) for entry in state.entries), process

    def advance(self, may_start: Callable[[QueueEntry], bool]) -> dict[str, Process]:
        """Launch the jobs whose turn it is, of those that the caller answers for."""
        with self.editing() as state:
            return self._advance(state, may_start)

    def due(self, state: QueueState) -> list[tuple[QueueEntry, Share]]:
        is_connected = state.client and state.client.is_alive()
        capacity = (state.cluster_size if is_connected else None) if state.cluster else state.machine
        due = list(schedule(state.entries, capacity, self._paused(state))) if capacity else []
        hosts = dict.fromkeys(entry.host for entry in state.entries if entry.host)
        return due + [(entry, Share()) for host in hosts if (entry := next_to_send(state.entries, host))]

    def lend_cores(self, runs: Sequence[Run], wanted: int) -> int:
        """How many cores the job that trains these runs may use for now. Its process asks this often."""
        ids = {run.id for run in runs}

        def loan(state: QueueState) -> tuple[QueueEntry | None, int]:
            live = [each for each in state.entries if not self.has_ended(each)]
            mine = (each for each in live if each.started and not ids.isdisjoint(each.runs))
            if (entry := next(mine, None)) is None:
                return None, count_cores() - 1
            most = cores_to_lend(entry, live, state.machine, self._paused(state))
            if not state.cluster and self.due(state):
                most = min(most, entry.borrowed)  # Another job is about to take a core.
            return entry, max(0, min(wanted - 1, most))

        entry, borrowed = loan(self.read())
        if entry is None or borrowed != entry.borrowed:
            with self.editing() as state:
                entry, borrowed = loan(state)
                if entry:
                    entry.borrowed = borrowed
        return 1 + borrowed

    def start_now(self, name: str) -> None:
        """Launch a waiting job on this machine, or on its ssh host, however busy that is."""
        with self.editing() as state:
            entry = self._named(state, name)
            if entry.is_sweep:
                raise InputError("A sweep starts its trials as there is room. Move it to the front instead.")
            entry.now = True
            process = None if entry.started else self._force(state, entry)
        if process:
            threading.Thread(target=lambda: settle(self.runs_of(entry), process.wait()), daemon=True).start()

    def move(self, name: str, place: int) -> None:
        """Give a waiting job or sweep this place in the line, of which 1 is the front."""
        with self.editing() as state:
            item, line = self._named(state, name).item, [entry.id for entry in state.waiting_items()]
            if item not in line:
                raise InputError("'{name}' has started, so it has no place in the line.", name=name)
            line.remove(item)
            line.insert(min(max(0, place - 1), len(line)), item)
            state.entries.sort(key=lambda entry: line.index(entry.item) if entry.item in line else -1)

    def cancel(self, *names: str, force: bool = False) -> None:
        """Take out what waits and stop what trains: a job, or a sweep with all its trials.

        `force` ends the processes at once, without saving.
        """
        with self.editing() as state:
            ids = {self._named(state, name).id for name in names}
            self._cancel(state, [entry for entry in state.entries if ids & {entry.id, entry.sweep}], force)

    def cancel_all(self, force: bool = False) -> None:
        if self.read().entries:
            with self.editing() as state:
                self._cancel(state, list(state.entries), force)

    def withdraw(self, runs: Sequence[Run]) -> None:
        """Stop runs that have no process yet, even if the queue in which they waited is gone."""
        ids = {run.id for run in runs}
        with self.editing() as state:
            entries = [entry for entry in state.entries if not ids.isdisjoint(entry.runs)]
            for entry in [entry for entry in entries if not entry.started]:
                end_runs([run for run in self.runs_of(entry) if run.id in ids], "stopped")
                entry.runs = [id for id in entry.runs if id not in ids]
                if not entry.runs:
                    state.entries.remove(entry)
            if not entries:
                end_runs([run for run in runs if is_waiting(run.path)], "stopped")
            self._ensure_dispatcher(state)  # A host hears of it only while its job is followed.

    def limit(self, cores: int | None, gpus: int | None) -> None:
        """None is all that the machine has."""
        for key, count, most in (("cores", cores, MOST_CORES), ("gpus", gpus, MOST_GPUS)):
            if count is not None and not 1 <= count <= most:
                raise InputError("Give a number from 1 to {most}.", key, most=most)
        with self.editing() as state:
            state.cores, state.gpus = cores, gpus

    def use_cluster(self, address: str) -> None:
        """Send what starts from now on to this Ray cluster or, with no address, train it here."""
        if address and not _ADDRESS.fullmatch(address):
            raise InputError(
                "'{address}' is not a cluster's address. Write ray://host:10001, or host:6379 or auto "
                "on a machine that is one of its nodes.",
                address=address,
            )
        if address and find_spec("ray") is None:
            from workbench.system.installation import install_command  # It imports urllib, which is slow.

            raise InputError(
                "Ray is not installed. Install it with: {command}", command=install_command("cluster")
            )
        with self.editing() as state:
            if address != state.cluster:
                state.cluster, state.cluster_size = address, None
            state.trouble = ""

    def keep_moving(self) -> None:
        """Start a dispatcher if there is work for one, as after a restart."""
        state = self.read()
        if self.needs_dispatcher(state) and not (state.dispatcher and state.dispatcher.is_alive()):
            with suppress(QueueUnusable), self.editing() as state:
                self._ensure_dispatcher(state)

    def release_dispatcher(self) -> None:
        """Wait a moment for one that has nothing left to do, so that a command leaves no process behind."""
        state, deadline = self.read(), time.monotonic() + 10
        dispatcher = state.dispatcher or state.departed
        while dispatcher and dispatcher.is_alive() and time.monotonic() < deadline:
            if not all(map(self.has_ended, self.read().entries)):
                return
            time.sleep(0.05)

    def needs_dispatcher(self, state: QueueState) -> bool:
        return any(
            not (entry.started or entry.is_attended)
            or entry.sweep
            or not entry.is_here
            or self.is_cut_off(entry)
            for entry in state.entries
        )

    def start_client(self, entry: QueueEntry) -> Process:
        """Launch the process that sends a job to its ssh host, or that takes up following it there."""
        target, origin = "workbench.jobs.remote.ssh.client:main", entry.origin
        process = start_detached(target, self.runs_folder / entry.id, self.log_file, origin.environment())
        entry.started, entry.process = time.time(), ProcessId.of(process.pid)
        return process

    def dispatcher_lock(self) -> FileLock:
        return FileLock(self.folder / "dispatcher", thread_local=False)

    def _ensure_dispatcher(self, state: QueueState) -> None:
        """A dispatcher decides to exit while it edits, so it is either gone or will see the work."""
        last = state.dispatcher
        if last and (last.is_alive() or 0 < time.time() - last.started < _SECONDS_BETWEEN_DISPATCHERS):
            return
        if self.needs_dispatcher(state):
            with suppress(Timeout), self.dispatcher_lock().acquire(timeout=0):
                # It sees every GPU, and gives each job only those that its asker saw.
                target, variables = "workbench.jobs.queue.dispatcher:main", {"CUDA_VISIBLE_DEVICES": None}
                process = start_detached(target, self.runs_folder, self.log_file, variables)
                state.dispatcher = ProcessId.of(process.pid)
                threading.Thread(target=process.wait, daemon=True).start()

    def _paused(self, state: QueueState) -> list[str]:
        """The jobs here that have nothing left but paused runs."""
        paused = []
        for entry in [each for each in state.entries if each.started and each.is_here]:
            commands = {run: run.command() for run in self.runs_of(entry)}
            others = (run for run, command in commands.items() if command != "pause")
            if "pause" in commands.values() and not any(
                is_waiting(run.path) or run.is_alive() for run in others
            ):
                paused.append(entry.id)
        return paused

    def _named(self, state: QueueState, name: str) -> QueueEntry:
        if entry := next((each for each in state.entries if name in (each.id, *each.runs)), None):
            return entry
        advice = suggest(name, [entry.id for entry in state.entries]) or tr("It is empty.")
        raise InputError("There is no '{name}' in the queue. {advice}", name=name, advice=advice)

    def _cancel(self, state: QueueState, entries: Sequence[QueueEntry], force: bool) -> None:
        for entry in entries:
            if self.has_process(entry) or (entry.host and entry.started):
                give_command(self.runs_of(entry), "abort" if force else "stop")
            else:
                state.entries.remove(entry)
                end_runs(self.runs_of(entry), "stopped")

    def _advance(self, state: QueueState, may_start: Callable[[QueueEntry], bool]) -> dict[str, Process]:
        due = [(entry, share) for entry, share in self.due(state) if not entry.is_sweep]
        launched = {entry.id: self._launch(state, entry, share) for entry, share in due if may_start(entry)}
        return {id: process for id, process in launched.items() if process}

    def _force(self, state: QueueState, entry: QueueEntry) -> Process | None:
        if entry.host:
            entry.now = True
            return self._launch(state, entry, Share())
        busy = {gpu for each in state.entries if each.is_here for gpu in each.share.gpus}
        return self._launch(state, entry, share_for(entry, state.machine, busy))

    def _launch(self, state: QueueState, entry: QueueEntry, share: Share) -> Process | None:
        entry.started, entry.share = time.time(), share
        if not (runs := self.runs_of(entry)):
            return None
        if share.on_cluster:
            entry.process = state.client
            mark_all(runs, state.client)
            return None
        try:
            if entry.host:
                mark_all(
                    runs
                )  # The mark stays until a run ends, since it trains on without any process here.
                return self.start_client(entry)
            if lost := entry.origin.lost():
                _note_lost_variables(runs, lost)
            process = launch_training(runs, variables_for(entry, state.cores), entry.origin.folder)
        except (OSError, ValueError) as error:
            end_runs(runs, "failed", tr("The training process could not be started: {error}", error=error))
            return None
        entry.process = ProcessId.of(process.pid)
        return process


def _note_lost_variables(runs: Sequence[Run], names: Sequence[str]) -> None:
    notice = tr(
        "It started without {names}, because the queue stores no secrets. If that matters, stop the run and "
        "resume it from a terminal that has them.",
        names=", ".join(names),
    )
    for run in runs:
        with suppress(InputError):
            record = run.stored_record()
            record.notices = [*(each for each in record.notices if each != notice), notice]
            run.write_record(record, durable=False)
