"""What the pages know of the runs, kept current by the workers."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.experiment.base import Experiment
from workbench.jobs.supervisor import Job, jobs_of
from workbench.runs.following import Contents
from workbench.runs.groups import Group, group_entries
from workbench.runs.run import Run
from workbench.runs.store import Entry, Listing, RunStore
from workbench.system.errors import InputError
from workbench.ui.background.workers import FolderWorker, JobWorker, Worker

_NOTHING_YET = Contents()


class RunsModel(QObject):
    listed = Signal()
    """A run came, went, or changed its record or labels."""
    read = Signal()
    """A followed run has new contents."""

    def __init__(self, store: RunStore, owner: QObject | None = None) -> None:
        super().__init__(owner)
        self.store = store
        self.entries: dict[str, Entry] = {}
        """By run id, newest first."""
        self.groups: dict[str, Group] = {}
        self.unreadable: list[str] = []
        self._contents: dict[Run, Contents] = {}
        self._followed: dict[QObject, frozenset[Run]] = {}
        self._folders = FolderWorker(self, store)
        self._folders.listed.connect(self._take_listing)
        self._folders.read.connect(self._take_contents)
        self._folders.start()

    def prepare_job(
        self, experiments: Sequence[Experiment], seeds: Sequence[int], lesson: str = ""
    ) -> JobWorker:
        """Connect to the worker's signals, then `start` it."""
        worker = JobWorker(self, partial(Job.launch, self.store, experiments, seeds, lesson))
        worker.found.connect(self._take_entries)
        for signal in (worker.launched, worker.accepted, worker.finished):
            signal.connect(self.refresh)
        return worker

    def follow(self, page: QObject, runs: Iterable[Run]) -> None:
        """Keep the contents of these runs current, in place of those that `page` named before."""
        if (wanted := frozenset(runs)) != self._followed.get(page):
            self._followed[page] = wanted
            self._folders.followed = frozenset().union(*self._followed.values())
            self.refresh()

    def contents(self, run: Run) -> Contents:
        return self._contents.get(run, _NOTHING_YET)

    def active_groups(self) -> list[Group]:
        return [group for group in self.groups.values() if group.is_active]

    def stop(self, groups: Iterable[Group]) -> None:
        for group in groups:
            with suppress(InputError, OSError):
                for job in jobs_of(group):
                    job.steer("stop")

    def refresh(self) -> None:
        self._folders.wake()

    def shut_down(self) -> None:
        for worker in self.findChildren(Worker):
            worker.shut_down()

    def _take_entries(self, entries: list[Entry]) -> None:
        new = [entry for entry in entries if entry.run.id not in self.entries]
        self._take_listing(Listing([*new, *self.entries.values()], self.unreadable))

    def _take_listing(self, listing: Listing) -> None:
        self.entries = {entry.run.id: entry for entry in listing.entries}
        self.groups = {group.id: group for group in group_entries(listing.entries)}
        self.unreadable = listing.unreadable
        self.listed.emit()

    def _take_contents(self, changed: dict[Run, Contents], followed: frozenset[Run]) -> None:
        # The worker sends a run's contents once, so they stay for as long as it says that it follows it.
        self._contents = {run: old for run, old in self._contents.items() if run in followed} | changed
        self.read.emit()
