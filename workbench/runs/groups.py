"""Runs that differ only in seed, treated as one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from workbench.experiment.registry import algorithms_for
from workbench.runs.metrics.catalogue import look_up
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
    def out_of_touch(self) -> str:
        """Why the host that trains it cannot be followed, if that is so."""
        return next((entry.record.out_of_touch for entry in self.entries if entry.record.out_of_touch), "")

    @property
    def algorithm_title(self) -> str:
        algorithm = algorithms_for(self.record.kind).get(self.record.algorithm)
        return algorithm.title if algorithm else self.record.algorithm

    @property
    def done(self) -> float:
        return fmean(entry.record.done for entry in self.entries)

    @property
    def seconds(self) -> float:
        return training_seconds([entry.record for entry in self.entries])

    @property
    def steps_per_second(self) -> float | None:
        return sum(entry.record.step for entry in self.entries) / self.seconds if self.seconds else None

    @property
    def seconds_left(self) -> float | None:
        """For the seeds that have not ended, if as many train side by side as now."""
        records = [entry.record for entry in self.entries]
        if not (steps := sum(record.step for record in records)):
            return None
        pace = sum(record.seconds for record in records) / steps
        lanes = [0.0] * max(1, sum(record.status == "running" for record in records))
        for record in sorted(records, key=lambda record: record.status != "running"):
            if record.status in ACTIVE:
                lanes[lanes.index(min(lanes))] += pace * max(0, record.total_steps - record.step)
        return max(lanes)

    def values(self, metric: str) -> list[float]:
        """Each seed's last value, where it has one. One that diverged or failed has the worst: infinite."""
        worst = math.inf if look_up(metric).better == "lower" else -math.inf
        found = [
            None if record.status == "failed" else record.summary[metric]
            for record in (entry.record for entry in self.entries)
            if metric in record.summary or record.status == "failed"
        ]
        return [worst if value is None else value for value in found]

    def median(self, metric: str) -> float | None:
        return median(values) if (values := self.values(metric)) else None


def training_seconds(records: Sequence[Record]) -> float:
    """Time in which several trained side by side counts once."""
    covered, end = 0.0, 0.0
    for began, seconds in sorted((each.began, each.seconds) for own in records for each in own.periods):
        covered += max(0.0, began + seconds - max(began, end))
        end = max(end, began + seconds)
    # Time in no period was recorded before there were any, when the runs of a stack shared one clock.
    stacks: dict[object, float] = {}
    for place, record in enumerate(records):
        stack = ((record.first_job or record.job or [str(place)])[0], record.stack)
        earlier = record.seconds - sum(period.seconds for period in record.periods)
        stacks[stack] = max(stacks.get(stack, 0), earlier)
    return covered + sum(stacks.values())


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
