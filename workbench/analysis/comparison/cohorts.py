"""Sorting the runs of a comparison into the things that are compared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.analysis.comparison.labels import differing_settings, distinct_labels, setting_label
from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.analysis.wording import setting_value
from workbench.experiment.documents import flatten
from workbench.experiment.settings import Document
from workbench.runs.following import Contents
from workbench.runs.groups import Group, group_entries, merge_seeds
from workbench.runs.metrics.log import Curve
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system.errors import InputError, suggest
from workbench.system.translation import tr

BY_SEED, BY_NAME, BY_TAGS, UNGROUPED = "seed", "name", "tags", "none"
"""Runs are grouped in one of these ways, or by a setting's dotted key."""


@dataclass(frozen=True)
class Cohort:
    """A group of runs, or a single one, with what each has written."""

    group: Group
    label: str
    contents: tuple[Contents, ...]
    colour: int
    """Its place in the palette."""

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

    def curves(self, metric: str, against: str = STEPS) -> tuple[tuple[Curve, ...], tuple[Curve, ...]]:
        """Those that can be drawn, and beside each that of `against`, if it is a metric."""
        having = [each.curves for each in self.contents if metric in each.curves]
        if against not in (STEPS, SECONDS):
            having = [own for own in having if against in own]
            return tuple(own[metric] for own in having), tuple(own[against] for own in having)
        # An imported log may have no times.
        return tuple(own[metric] for own in having if against == STEPS or own[metric].seconds[-1]), ()


def form_cohorts(
    entries: Sequence[Entry], contents_of: Callable[[Run], Contents], group_by: str = BY_SEED
) -> list[Cohort]:
    """In the order in which each first appears in `entries`; by a setting, in the order of its values."""
    if group_by in (BY_SEED, UNGROUPED):
        order = {entry.run: place for place, entry in enumerate(entries)}
        if group_by == BY_SEED:
            groups = merge_seeds(group_entries(entries))
            groups.sort(key=lambda group: min(order[entry.run] for entry in group.entries))
            names = [group.name for group in groups]
        else:
            groups = [Group(entry.run.id, (entry,)) for entry in entries]
            names = [tr("{name}, seed {seed}", name=each.name, seed=each.record.seed) for each in entries]
        labels = distinct_labels(names, [contents_of(group.entries[0].run).document for group in groups])
        colours = [group.record.colour for group in groups]
    else:
        members = _by_value(entries, contents_of, group_by)
        groups = [Group(label, tuple(own)) for label, own in members.items()]
        labels, colours = list(members), list(range(len(groups)))
    return [
        Cohort(group, label, tuple(contents_of(entry.run) for entry in group.entries), colour)
        for group, label, colour in zip(groups, labels, colours, strict=True)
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
