"""Runs that differ only in seed, treated as one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from workbench.experiment.registry import algorithms_for
from workbench.runs.record import ACTIVE, Record, Status
from workbench.runs.store import Entry

MOST_TELLING_FIRST: tuple[Status, ...] = (
    "running", "paused", "queued", "failed", "interrupted", "stopped", "finished",
)  # fmt: skip


@dataclass(frozen=True)
class Group:
    id: str
    entries: tuple[Entry, ...]

    @property
    def name(self) -> str:
        return self.entries[0].name

    @property
    def record(self) -> Record:
        """The first run's record, for what the seeds have in common."""
        return self.entries[0].record

    @property
    def status(self) -> Status:
        return min((entry.record.status for entry in self.entries), key=MOST_TELLING_FIRST.index)

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    @property
    def algorithm_title(self) -> str:
        algorithm = algorithms_for(self.record.kind).get(self.record.algorithm)
        return algorithm.title if algorithm else self.record.algorithm

    @property
    def done(self) -> float:
        return fmean(entry.record.done for entry in self.entries)

    @property
    def seconds(self) -> float:
        """Training time, counting once the time that seeds spent together."""
        stacks: dict[tuple[str, int], float] = {}
        for entry in self.entries:
            stack = (entry.record.job or [entry.run.id])[0], entry.record.stack
            stacks[stack] = max(stacks.get(stack, 0), entry.record.seconds)
        return sum(stacks.values())

    @property
    def steps_per_second(self) -> float | None:
        return sum(entry.record.step for entry in self.entries) / self.seconds if self.seconds else None

    @property
    def seconds_left(self) -> float | None:
        return self.seconds * (1 - self.done) / self.done if self.done else None

    def values(self, metric: str) -> list[float]:
        """Each seed's last value, where it has one."""
        return [value for entry in self.entries if (value := entry.record.summary.get(metric)) is not None]

    def median(self, metric: str) -> float | None:
        return median(values) if (values := self.values(metric)) else None


def group_entries(entries: Iterable[Entry]) -> list[Group]:
    """Those that were started together. Newest group first, each in order of seed."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.record.group or entry.run.id, []).append(entry)
    found = [
        Group(id, tuple(sorted(members, key=lambda entry: entry.record.seed)))
        for id, members in groups.items()
    ]
    return sorted(found, key=lambda group: (-group.record.created, -group.record.colour))


def merge_seeds(groups: Sequence[Group]) -> list[Group]:
    """Join groups that were started apart, but have one name and config hash. They stay newest first.

    A seed that was trained again would count twice, so a group that repeats one stays apart.
    """
    merged: list[list[Group]] = []
    open_to: dict[tuple[str, str], tuple[list[Group], set[int]]] = {}
    for group in reversed(groups):
        config_hashes = {entry.config_hash for entry in group.entries}
        seeds = {entry.record.seed for entry in group.entries}
        key = group.name, config_hashes.pop()
        if config_hashes or not key[1]:
            merged.append([group])
        elif key in open_to and seeds.isdisjoint(open_to[key][1]):
            open_to[key][0].append(group)
            open_to[key][1].update(seeds)
        else:
            merged.append([group])
            open_to[key] = merged[-1], seeds
    return [
        Group(parts[0].id, tuple(entry for part in parts for entry in part.entries))
        if parts[1:]
        else parts[0]
        for parts in reversed(merged)
    ]
