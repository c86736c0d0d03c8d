"""The window's threads: one supervises each training process, and one follows the run folders."""

import threading
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QThread, Signal

from workbench.jobs.supervisor import Job
from workbench.runs.following import Contents, Follower
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.runs.store import Entry, Listing, RunStore
from workbench.system.errors import InputError

# Each poll may redraw every plot. Any more often, and the window would take cores from training.
_POLL_SECONDS = 0.3
_BUSY_LISTING_SECONDS = 0.8
_IDLE_LISTING_SECONDS = 1.5


class Worker(QThread):
    """Polls until it is shut down. Shutting down leaves any training process running."""

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._woken = threading.Event()

    def wake(self) -> None:
        self._woken.set()

    def shut_down(self) -> None:
        self.requestInterruption()
        self.wake()
        self.wait()

    def _rest(self) -> bool:
        """Wait for the next poll, and return whether it was asked for early."""
        woken = self._woken.wait(_POLL_SECONDS)
        self._woken.clear()
        return woken


class JobWorker(Worker):
    """Launches a training process and supervises it to its end."""

    found = Signal(object)
    """Carries the job's Entries just before `launched`, ahead of the next listing."""
    launched = Signal(object)
    """Carries the Job."""
    accepted = Signal(object)
    """Carries the Job, once its settings have passed the training process's checks."""
    refused = Signal(object)
    """Carries an InputError. The job's run folders are gone."""

    def __init__(self, owner: QObject, launch: Callable[[], Job]) -> None:
        super().__init__(owner)
        self._launch = launch

    def run(self) -> None:
        try:
            job = self._launch()
            self.found.emit([Entry.read(run) for run in job.runs])
            self.launched.emit(job)
            accepted = over = False
            while not over and not self.isInterruptionRequested():
                self._rest()
                over = job.is_over()
                records = job.records().values()
                if not accepted and any(record.status != "queued" or record.host for record in records):
                    accepted = True
                    self.accepted.emit(job)
        except InputError as error:
            self.refused.emit(error)
        except OSError as error:
            self.refused.emit(InputError(f"The training process could not be supervised: {error}"))


class FolderWorker(Worker):
    """Lists the runs, and hands over the new points of those on screen, live and saved alike."""

    listed = Signal(object)
    """Carries a Listing."""
    read = Signal(object, object)
    """Carries the Contents of each run that changed, by Run, and the set of all that it is following."""

    def __init__(self, owner: QObject, store: RunStore) -> None:
        super().__init__(owner)
        self.followed: frozenset[Run] = frozenset()
        self._reported = self.followed
        self._store = store

    def run(self) -> None:
        self._store.empty_old_trash()
        followers: dict[Run, Follower] = {}
        listing: Listing | None = None
        next_listing = 0.0
        while not self.isInterruptionRequested():
            if (began := time.monotonic()) >= next_listing:
                if (latest := self._store.listing()) != listing:
                    self.listed.emit(listing := latest)
                busy = any(entry.record.status in ACTIVE for entry in latest.entries)
                rest = _BUSY_LISTING_SECONDS if busy else _IDLE_LISTING_SECONDS
                # However many runs there are, listing takes at most a tenth of the time.
                next_listing = began + max(rest, 10 * (time.monotonic() - began))
            wanted = self.followed
            followers = {run: follower for run, follower in followers.items() if run in wanted}
            followers |= {run: Follower(run) for run in wanted if run not in followers}
            if self._poll(followers) and self._rest():
                next_listing = 0.0

    def _poll(self, followers: dict[Run, Follower]) -> bool:
        """Returns whether it got through all. Long logs show as each is read, and hold up no closing."""
        changed: dict[Run, Contents] = {}
        began, is_done = time.monotonic(), True
        for run, follower in list(followers.items()):
            if changed and time.monotonic() - began > _POLL_SECONDS:
                is_done = False
                break
            if contents := follower.poll():
                changed[run] = contents
            followers[run] = followers.pop(run)
        if changed or followers.keys() != self._reported:
            self._reported = frozenset(followers)
            self.read.emit(changed, frozenset(followers))
        return is_done
