"""All the sweeps of a runs folder, read again only where they have changed."""

from dataclasses import dataclass

from workbench.jobs.queue.queue import Queue
from workbench.jobs.sweeps.folder import SweepLog, list_sweeps
from workbench.runs.following import stamp
from workbench.runs.store import RunStore
from workbench.system.errors import InputError


@dataclass(frozen=True)
class SweepListing:
    logs: dict[str, SweepLog]
    """By id, newest first."""
    in_queue: frozenset[str]
    unreadable: list[str]


class SweepIndex:
    def __init__(self, store: RunStore) -> None:
        self._store, self._queue = store, Queue(store.folder)
        self._known: dict[str, tuple[object, SweepLog]] = {}

    def read(self) -> SweepListing:
        self._queue.keep_moving()
        # Before the logs, because a sweep's log is closed before it leaves the queue.
        in_queue = frozenset(entry.id for entry in self._queue.read().entries if entry.is_sweep)
        known: dict[str, tuple[object, SweepLog]] = {}
        unreadable = []
        for folder in list_sweeps(self._store):
            now, (then, log) = stamp(folder.log_file), self._known.get(folder.id, (None, None))
            try:
                known[folder.id] = now, log if log and now == then else folder.read()
            except InputError as error:
                unreadable.append(str(error))
        self._known = known
        return SweepListing({id: log for id, (_, log) in known.items()}, in_queue, unreadable)
