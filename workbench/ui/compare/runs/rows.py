"""A row of the run list. Its texts are made only when it is seen, so that ten thousand cost little."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTreeWidgetItem

from workbench.analysis.accuracy import group_accuracy_context
from workbench.analysis.statistics.estimates import centre_of
from workbench.runs.groups import Group
from workbench.runs.metrics.catalogue import label_of
from workbench.system.translation import marked, tr
from workbench.ui.compare.styles import colour_at
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import tooltip
from workbench.ui.widgets.icons import swatch
from workbench.ui.widgets.painting import RIGHT
from workbench.ui.widgets.status import status_text, status_tone
from workbench.ui.widgets.theme import theme

COLUMNS = {
    marked("Run"): 210,
    marked("Score"): 58,
    marked("Status"): 82,
    marked("Started"): 92,
    marked("Size"): 70,
    marked("Algorithm"): 110,
    marked("Task"): 140,
    marked("Tags"): 140,
}
NAME, SCORE, STATUS, STARTED, SIZE = range(5)
_Role = Qt.ItemDataRole


@dataclass
class Shared:
    """What the rows of a list have in common, by run id."""

    announce_ticks: Callable[[], None]
    ticked: set[str] = field(default_factory=set)
    sizes: Mapping[str, int] = field(default_factory=dict)
    colours: Mapping[str, int] = field(default_factory=dict)
    """The places in the palette of those that are compared."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """By the id of a group, its name with what tells it from others of that name."""
    repeated: Collection[str] = ()
    """The endings of `labels` that several groups have, as when a whole benchmark was trained again."""


class _Texts:
    def __init__(self, group: Group) -> None:
        self._group = group

    @cached_property
    def ids(self) -> list[str]:
        return [entry.run.id for entry in self._group.entries]

    @cached_property
    def score(self) -> float | None:
        values = self._group.values(self._group.record.score)
        score = float(centre_of(np.array(values))) if values else math.nan
        return score if math.isfinite(score) else None

    @cached_property
    def about(self) -> tuple[str, str, str]:
        """Its algorithm, task and tags."""
        tags = ", ".join(dict.fromkeys(tag for entry in self._group.entries for tag in entry.labels.tags))
        return tr(self._group.algorithm_title), self._group.record.task, tags

    @cached_property
    def words(self) -> str:
        group = self._group
        notes = [entry.labels.note for entry in group.entries]
        started = formatting.moment(group.record.created)
        return " ".join(
            [group.name, group.status, status_text(group), started, *self.about, *notes, *self.ids]
        ).casefold()


class Row(QTreeWidgetItem):
    """A group of seeds, or one seed under its group."""

    def __init__(self, group: Group, shared: Shared, is_seed: bool = False) -> None:
        super().__init__()
        self.group, self.texts, self.is_seed = group, _Texts(group), is_seed
        self.order: Any = ()
        self._shared = shared

    def __lt__(self, other: Any) -> bool:
        return bool(self.order < other.order)

    def show_group(self, group: Group) -> None:
        self.group, self.texts = group, _Texts(group)

    @property
    def label(self) -> str:
        """Labels are found in the background, so one may be missing, or from before a new name."""
        label = self._shared.labels.get(self.group.id, "")
        return label if label.startswith(self.group.name) else self.group.name

    def lines(self) -> tuple[str, str]:
        group, name, rest = self.group, self.group.name, self.label.removeprefix(self.group.name)
        if self.is_seed:
            return self._text(NAME), group.id
        seeds = formatting.plural(len(group.entries), "seed")
        if rest.startswith(" ("):
            difference = rest[2].upper() + "".join(rest[3:].rsplit(")", 1))
            first, second = (name, difference) if rest in self._shared.repeated else (difference, name)
            return first, f"{seeds} · {second}"
        # A trial's name begins with what sets it apart, and an imported series' ends with that.
        first, _, shared = (
            name.rpartition(" · ")[::-1] if group.record.imported_from else name.partition(" · ")
        )
        return first + rest, f"{seeds} · {shared or formatting.moment(group.record.created)}"

    def matches(self, words: Sequence[str]) -> bool:
        return all(word in self.texts.words or word in self.label.casefold() for word in words)

    def cells(self) -> list[str]:
        """As they are copied, with the ids of its runs last."""
        name = f"{self.group.name}, {self._text(NAME)}" if self.is_seed else self.label
        score = "" if self.texts.score is None else f"{self.texts.score:.6g}"
        return [name, score, *map(self._text, range(STATUS, len(COLUMNS))), " ".join(self.texts.ids)]

    def size(self) -> int:
        return sum(self._shared.sizes.get(id, 0) for id in self.texts.ids)

    def order_by(self, column: int) -> tuple[object, ...]:
        group, record = self.group, self.group.record
        age = (record.created, record.colour, -record.seed)
        if column == NAME:
            return self.label.casefold(), record.seed
        if column == SCORE:
            return self.texts.score is not None, self.texts.score or 0, *age
        if column == STARTED:
            return age
        if column in (STATUS, SIZE):
            return group.status if column == STATUS else self.size(), *age
        return self.texts.about[column - SIZE - 1].casefold(), *age

    def data(self, column: int, role: int) -> Any:
        if role == _Role.DisplayRole:
            return self._text(column)
        if role == _Role.ToolTipRole:
            return tooltip(self._tip(column))
        if (column, role) == (NAME, _Role.CheckStateRole):
            ticked = len(self._shared.ticked.intersection(self.texts.ids))
            return bool(ticked) + (ticked == len(self.texts.ids))
        if (column, role) == (NAME, _Role.DecorationRole):
            place = next(
                (it for id in self.texts.ids if (it := self._shared.colours.get(id)) is not None), None
            )
            return swatch(theme().colours.border if place is None else colour_at(place).name())
        if (column, role) == (SCORE, _Role.TextAlignmentRole):
            return RIGHT
        if (column, role) == (STATUS, _Role.ForegroundRole):
            colours = theme().colours
            tones = {"accent": colours.accent_text, "danger": colours.danger, "warning": colours.warning}
            return QColor(tones.get(status_tone(self.group.status), colours.muted))
        return None

    def setData(self, column: int, role: int, value: Any) -> None:
        if role == _Role.CheckStateRole:
            if Qt.CheckState(value) == Qt.CheckState.Checked:
                self._shared.ticked.update(self.texts.ids)
            else:
                self._shared.ticked.difference_update(self.texts.ids)
            self._shared.announce_ticks()

    def _text(self, column: int) -> str:
        group = self.group
        if column == NAME:
            count = f" ×{len(group.entries)}" if group.entries[1:] else ""
            return tr("Seed {seed}", seed=group.record.seed) if self.is_seed else self.label + count
        if column == SCORE:
            return formatting.number(self.texts.score)
        if column == STATUS:
            return status_text(group)
        if column == STARTED:
            return formatting.moment(group.record.created)
        if column == SIZE:
            return formatting.size(size) if (size := self.size()) else ""
        return self.texts.about[column - SIZE - 1]

    def _tip(self, column: int) -> str:
        group = self.group
        if column == SCORE:
            metric = label_of(group.record.score)
            title = tr("{metric}, as the IQM over seeds", metric=metric) if group.entries[1:] else metric
            summaries = [entry.record.summary for entry in group.entries]
            return f"{title}\n{group_accuracy_context(summaries, group.record.score)}".strip()
        if column != NAME:
            return self._text(column)
        algorithm, task, tags = self.texts.about
        subject = (
            tr("{algorithm_title} on {task}", algorithm_title=algorithm, task=task) if algorithm else task
        )
        lines = [self.label, subject, tags, group.entries[0].labels.note]
        return "\n".join(filter(None, lines))
