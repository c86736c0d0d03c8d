"""Sorting the runs of a comparison into the things that are compared."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from workbench.analysis.comparison.labels import (
    differing_settings,
    distinct_labels,
    numbered,
    setting_label,
    setting_labels,
    setting_phrase,
)
from workbench.analysis.comparison.names import Method, Named, methods_of, short_names, task_titles
from workbench.analysis.comparison.seeds import Seed
from workbench.analysis.comparison.tasks import same_tasks, task_of, task_title
from workbench.analysis.curves.bands import Membership
from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.analysis.wording import setting_value
from workbench.experiment.documents import flatten
from workbench.experiment.settings import Document
from workbench.runs.following import Contents
from workbench.runs.groups import Group, group_entries, merge_seeds
from workbench.runs.metrics.catalogue import look_up
from workbench.runs.metrics.completeness import last_step
from workbench.runs.metrics.log import Curve
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system.errors import InputError, suggest
from workbench.system.translation import tr

BY_SEED, BY_NAME, BY_TAGS, UNGROUPED = "seed", "name", "tags", "none"
"""Runs are grouped in one of these ways, or by a setting's dotted key."""


@dataclass(frozen=True)
class Cohort:
    """A group of runs on one task, or a single run, with what each has written."""

    group: Group
    contents: tuple[Contents, ...]
    label: str
    """Its runs' name, with any settings that it takes to tell it apart. Files of data use this."""
    name: str
    """Only what sets it apart from the others, for sentences, legends and tables."""
    method: str
    """Its row among methods by tasks: an algorithm, or one variant of it."""
    task: str
    """Its column there. Cohorts are compared only if this is the same."""
    colour: int
    """Its method's place in the palette. Past the end, the colours come again with dashes."""

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.group.entries

    @property
    def documents(self) -> list[Document]:
        return [each.document for each in self.contents]

    @property
    def branch(self) -> int | None:
        """The step at which all its runs were forked."""
        steps = {entry.record.fork.step if entry.record.fork else None for entry in self.entries}
        return steps.pop() if len(steps) == 1 else None

    @cached_property
    def is_mixed(self) -> bool:
        """Whether its runs differ in more than their seed."""
        known = [(entry, own) for entry, own in zip(self.entries, self.documents, strict=True) if own]
        if len({entry.config_hash for entry, _ in known}) < 2:
            return False
        # The hashes also differ if one file was written before a setting was added.
        forks = {entry.record.fork.step if entry.record.fork else None for entry, _ in known}
        return len(forks) > 1 or bool(differing_settings([own for _, own in known]))

    @cached_property
    def seeds(self) -> list[Seed]:
        return [Seed(entry.record, each) for entry, each in zip(self.entries, self.contents, strict=True)]

    def curves(self, metric: str, against: str = STEPS) -> tuple[tuple[Curve, ...], tuple[Curve, ...]]:
        """Those that can be drawn, and beside each that of `against`, if it is a metric."""
        having = [each.curves for each in self.contents if _can_draw(each, metric, against)]
        across = () if against in (STEPS, SECONDS) else tuple(own[against] for own in having)
        return tuple(own[metric] for own in having), across

    def membership(self, metric: str, against: str, worst: float) -> Membership:
        longest = max(max(seed.record.step, last_step(seed.contents.curves)) for seed in self.seeds)
        tenures = [
            (seed.tenure(metric, longest), _can_draw(seed.contents, metric, against)) for seed in self.seeds
        ]
        return Membership(
            tuple(tenure for tenure, is_drawn in tenures if is_drawn),
            worst,
            tuple(tenure for tenure, is_drawn in tenures if not is_drawn),
        )


def _can_draw(contents: Contents, metric: str, against: str) -> bool:
    if metric not in contents.curves:
        return False
    # An imported log may have no times.
    return (
        bool(contents.curves[metric].seconds[-1])
        if against == SECONDS
        else against in (STEPS, *contents.curves)
    )


def by_task(cohorts: Sequence[Cohort]) -> list[list[int]]:
    """The places of the cohorts that can be compared, a list for each task."""
    places: dict[str, list[int]] = {}
    for place, cohort in enumerate(cohorts):
        places.setdefault(cohort.task, []).append(place)
    return list(places.values())


def usual_metric(entries: Iterable[Entry]) -> str:
    """The metric that most of the runs name as their score."""
    scores = Counter(entry.record.score for entry in entries)
    return next((score for score, _ in scores.most_common() if score), "reward/mean")


def curve_of_score(cohorts: Sequence[Cohort], metric: str) -> str:
    """The score itself, or the reward where a run is evaluated too seldom for that to make a curve."""
    curves = [each.curves for cohort in cohorts for each in cohort.contents if not cohort.group.is_active]
    is_sparse = any(metric in own and len(own[metric].steps) < 3 and "reward/mean" in own for own in curves)
    return "reward/mean" if is_sparse else metric


def worst_values(cohorts: Sequence[Cohort], metric: str) -> list[float]:
    """What a lost run of each cohort counts as: the worst value that any run on its task ever logged."""
    found = [math.nan] * len(cohorts)
    better = look_up(metric).better
    if better and any(seed.is_lost(metric) for cohort in cohorts for seed in cohort.seeds):
        worse = np.fmax if better == "lower" else np.fmin
        for places in by_task(cohorts):
            values = [seed.score(metric) for place in places for seed in cohorts[place].seeds]
            values += [worse.reduce(curve.values) for at in places for curve in cohorts[at].curves(metric)[0]]
            for place in places:
                found[place] = float(worse.reduce(values))
    return found


def form_cohorts(
    entries: Sequence[Entry],
    contents_of: Callable[[Run], Contents],
    group_by: str = BY_SEED,
    metric: str = "",
) -> list[Cohort]:
    """In the order in which each first appears in `entries`; by a setting, in the order of its values.

    `metric` decides which of them have the same task, as a reward is part of the task only for a reward.
    """
    metric = metric or usual_metric(entries)
    named = [
        part
        for name, group in _groups(entries, contents_of, group_by)
        for part in _split_by_task(name, group, contents_of)
    ]
    groups = [group for _, group in named]
    contents = [tuple(contents_of(entry.run) for entry in group.entries) for group in groups]
    documents = [own[0].document for own in contents]
    tasks = _tasks(groups, contents, metric)
    if group_by in (BY_SEED, UNGROUPED):
        methods = methods_of(list(map(Named, groups, documents, tasks)))
    else:
        labels = setting_labels(documents)
        methods = [
            Method(_value_name(*each, group_by, labels)) for each in zip(groups, documents, strict=True)
        ]
    rows = _rows(methods, tasks)
    places = {row: place for place, row in enumerate(dict.fromkeys(rows))}
    colours = [places[row] for row in rows]
    whole_names = distinct_labels([name for name, _ in named], documents)
    return list(map(Cohort, groups, contents, whole_names, short_names(methods, tasks), rows, tasks, colours))


def _groups(
    entries: Sequence[Entry], contents_of: Callable[[Run], Contents], group_by: str
) -> list[tuple[str, Group]]:
    if group_by == BY_SEED:
        order = {entry.run.id: place for place, entry in enumerate(entries)}
        groups = merge_seeds(group_entries(entries))
        groups.sort(key=lambda group: min(order[entry.run.id] for entry in group.entries))
        return [(group.name, group) for group in groups]
    if group_by == UNGROUPED:
        return [
            (tr("{name}, seed {seed}", name=each.name, seed=each.record.seed), Group(each.run.id, (each,)))
            for each in entries
        ]
    members = _by_value(entries, contents_of, group_by)
    return [(label, Group(label, tuple(own))) for label, own in members.items()]


def _tasks(groups: Sequence[Group], contents: Sequence[Sequence[Contents]], metric: str) -> list[str]:
    """The title of each group's task. The run that says most about it stands for the group."""
    known = []
    for group, own in zip(groups, contents, strict=True):
        runs = {it.config_hash or it.run.id: (it, each) for it, each in zip(group.entries, own, strict=True)}
        known.append(max((task_of(it.record, each.document, metric) for it, each in runs.values()), key=len))
    parts = same_tasks(known)
    firsts = [max(places, key=lambda place: len(known[place])) for places in parts]
    titles = task_titles([(groups[first], contents[first][0].document) for first in firsts], metric)
    by_place = {place: title for places, title in zip(parts, titles, strict=True) for place in places}
    return [by_place[place] for place in range(len(groups))]


def _value_name(group: Group, document: Document, group_by: str, labels: dict[str, str]) -> str:
    if group_by in (BY_NAME, BY_TAGS):
        return group.id
    if group_by == "algorithm.name" and document:
        return tr(group.algorithm_title)
    phrase = setting_phrase(group_by, flatten(document).get(group_by), labels)
    return phrase[0].upper() + phrase[1:] if group_by in labels else phrase


def _rows(methods: Sequence[Method], tasks: Sequence[str]) -> list[str]:
    """No two on one task are alike, or one would take the other's cell."""
    rows = list(map(str, methods))
    for task in set(tasks):
        places = [place for place, own in enumerate(tasks) if own == task]
        for place, row in zip(places, numbered([rows[place] for place in places]), strict=True):
            rows[place] = row
    return rows


def _split_by_task(
    name: str, group: Group, contents_of: Callable[[Run], Contents]
) -> list[tuple[str, Group]]:
    entries = group.entries
    if len(entries) == 1 or (entries[0].config_hash and len({each.config_hash for each in entries}) == 1):
        return [(name, group)]
    documents = [contents_of(entry.run).document for entry in entries]
    parts = same_tasks([task_of(entry.record, own) for entry, own in zip(entries, documents, strict=True)])
    titles = [task_title(entries[part[0]].record, documents[part[0]]) for part in parts]
    return [
        (
            f"{name}, {title}" if title and len(set(titles)) > 1 else name,
            Group(group.id, tuple(entries[place] for place in part)),
        )
        for part, title in zip(parts, titles, strict=True)
    ]


def check_grouping(group_by: str, documents: Sequence[Document]) -> None:
    ways = [BY_SEED, BY_NAME, BY_TAGS, UNGROUPED]
    keys = {key for document in documents for key in flatten(document)}
    if group_by not in (*ways, *keys):
        whole_keys = [key for key in sorted(keys) if key.endswith(f".{group_by}")]
        advice = suggest(
            whole_keys[0] if whole_keys else group_by, [*ways, *whole_keys, *differing_settings(documents)]
        )
        raise InputError(
            "These runs have no setting '{group_by}' to group by. {advice}", group_by=group_by, advice=advice
        )


def settings_that_differ(cohorts: Sequence[Cohort]) -> dict[str, list[str]]:
    """By dotted key, each cohort's value as text, or its values where its own runs differ."""
    known = [[document for document in cohort.documents if document] for cohort in cohorts]
    table = {}
    # Each seed of a pipeline names its own earlier runs, which is no difference that the user made.
    earlier = {key for cohort in cohorts for entry in cohort.entries for key in entry.record.parents}
    for key, values in differing_settings([document for own in known for document in own]).items():
        texts = iter(map(setting_value, values))
        cells = [list(dict.fromkeys(next(texts) for _ in own)) for own in known]
        if key in earlier:
            cells = [[tr("each its own")] if cell[1:] else cell for cell in cells]
        table[key] = [" | ".join(cell[:3]) + " …" * (len(cell) > 3) or "–" for cell in cells]
    return table


def _by_value(
    entries: Sequence[Entry], contents_of: Callable[[Run], Contents], key: str
) -> dict[str, list[Entry]]:
    found: list[tuple[Any, str, Entry]] = []
    for entry in entries:
        if key == BY_NAME:
            found.append((0, entry.name, entry))
        elif key == BY_TAGS:
            found.append((0, ", ".join(sorted(entry.labels.tags)) or tr("No tags"), entry))
        else:
            value = flatten(contents_of(entry.run).document).get(key)
            found.append((value if isinstance(value, int | float) else 0, setting_label(key, value), entry))
    members: dict[str, list[Entry]] = {}
    for _, label, entry in sorted(found, key=lambda each: each[0]):
        members.setdefault(label, []).append(entry)
    return members
