"""Editing the tags and note that a group's runs share, while each run keeps those of its own."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import and_

from workbench.runs.record import Labels
from workbench.runs.run import Run


class GroupLabels:
    """The group's tags are those that every run has, and its note is the lines that every run's has."""

    def __init__(self, labels: dict[Run, Labels]) -> None:
        self.tags = _in_all([each.tags for each in labels.values()])
        self.note = "\n".join(_in_all([_lines(each.note) for each in labels.values()]))
        # A tag that is being typed may for a moment spell one of these, which must outlast it.
        self._own_tags = {run: set(each.tags) - set(self.tags) for run, each in labels.items()}

    def write(self, name: str | None = None, tags: list[str] | None = None, note: str | None = None) -> None:
        """What is None stays as it is."""
        for run, own_tags in self._own_tags.items():
            labels = run.labels()
            if name is not None:
                labels.name = name
            if tags is not None:
                kept = [tag for tag in labels.tags if tag in own_tags or tag not in self.tags]
                labels.tags = list(dict.fromkeys([*tags, *kept]))
            if note is not None:
                labels.note = "\n".join([*_lines(note), *_without(_lines(labels.note), _lines(self.note))])
            run.write_labels(labels)
        self.tags = self.tags if tags is None else tags
        self.note = self.note if note is None else note


def _lines(note: str) -> list[str]:
    return note.split("\n") if note else []


def _in_all(lists: Sequence[list[str]]) -> list[str]:
    shared = reduce(and_, map(Counter, lists))
    return _without(lists[0], list((Counter(lists[0]) - shared).elements()))


def _without(texts: list[str], others: list[str]) -> list[str]:
    """Less one of each of `others`, so that a text which is there twice is not lost."""
    left = list(texts)
    for text in others:
        if text in left:
            left.remove(text)
    return left
