"""Loading a dataset for training: its usable rows, and the ones held out from them."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Generic, NamedTuple, TypeVar, cast

from workbench.data.prompt_keys import asked_keys, text_key
from workbench.data.reading import Reading, split_part
from workbench.data.rows import PreferenceRow, Row, RowProblem, prompt_text, responses
from workbench.data.scan import scan
from workbench.data.source import DataSource
from workbench.system.errors import InputError
from workbench.system.translation import joined, tr

R = TypeVar("R", bound=Row)


@dataclass(frozen=True)
class Split(Generic[R]):
    """No prompt is on both sides. `R` is the row type of the source's kind."""

    train: list[R]
    held_out: list[R]
    left_out: list[RowProblem]
    notices: list[str] = field(default_factory=list)
    """What the user should know of the reading, such as the columns that are unused."""

    def summary(self) -> str:
        counts = tr(
            "{count:,} rows to train on, {held_out:,} held out",
            count=len(self.train),
            held_out=len(self.held_out),
        )
        if promptless := sum(isinstance(row, PreferenceRow) and not row.prompt for row in self.train):
            counts += tr(", {count:,} pairs without a prompt", count=promptless)
        if not self.left_out:
            return counts
        return tr(
            "{counts}, {count:,} left out ({causes})",
            counts=counts,
            count=len(self.left_out),
            causes=count_causes(self.left_out),
        )


@dataclass(frozen=True)
class SplitPlan:
    """How a run divides prompts, by their `asked_keys`, so that other runs and datasets can do the same."""

    held_out: frozenset[int] = frozenset()
    """Those that this run is evaluated on."""
    reserved: frozenset[int] = frozenset()
    """Those that it must not train on, because it or another stage holds them out."""
    trained: frozenset[int] = frozenset()
    """Those that it, or a run that it builds on, trains on."""


def count_causes(problems: Iterable[RowProblem]) -> str:
    counts = Counter(problem.category for problem in problems)
    return joined(", ", (category + f": {count:,}" for category, count in counts.most_common()))


def refusal(problem: RowProblem, source: DataSource) -> InputError:
    return InputError(
        "{problem}. Fix the row, or set skip_broken_rows to leave such rows out.",
        source.setting,
        problem=problem,
    )


def load_rows(source: DataSource, reading: Reading | None = None) -> tuple[list[Row], list[RowProblem]]:
    """The usable rows and the others. A broken row is refused unless the source says to skip it."""
    rows, left_out = [], []
    for item in scan(source, reading):
        if not isinstance(item, RowProblem):
            rows.append(item)
        elif item.broken and not source.skip_broken_rows:
            raise refusal(item, source)
        else:
            left_out.append(item)
    if not rows and not left_out:
        raise InputError("{source} has no rows.", source.setting, source=source.name)
    if not rows:
        raise InputError(
            "{source} has no usable rows ({causes}). {example}.",
            source.setting,
            source=source.name,
            causes=count_causes(left_out),
            example=left_out[0],
        )
    return rows, left_out


class Dataset:
    """A run's rows, and the choice of those to hold out, which is the same whatever the run's seed.

    It is evaluated on the dataset that `held_out` names, or else on its own validation or test rows, or else
    on `fraction` of its rows: `at_most` of them in each case.

    Runs of version 0.1 stored no plan. `as_in_version_0_1` divides the rows as they did, so that they resume.
    """

    def __init__(
        self,
        source: DataSource,
        held_out: str = "",
        fraction: float = 0.1,
        at_most: int = 200,
        as_in_version_0_1: bool = False,
    ) -> None:
        self._source, self._at_most, self._is_early = source, at_most, as_in_version_0_1
        self._left_out: list[RowProblem] = []
        self._notices: list[str] = []
        own = self._read(source)
        named = self._read(held_out_source(source, held_out)) if held_out else []
        rows = own + named
        keys = [(prompt_key(row),) for row in rows] if as_in_version_0_1 else asked_keys(rows)
        keyed = [_Keyed(row, each[0], each) for row, each in zip(rows, keys, strict=True)]
        own_keyed, named_keyed = keyed[: len(own)], keyed[len(own) :]
        self._rows = [each for each in own_keyed if not each.row.split]
        self._marked = [each for each in own_keyed if each.row.split]
        validation = [each for each in self._marked if each.row.split == "validation"]
        self._given = named_keyed or validation or self._marked
        self._wanted = min(at_most, max(1, round(fraction * len(self._rows))))
        if not self._rows:
            raise InputError(
                "{source} marks every row for validation or testing, and those are never trained on. "
                "Choose its training rows, or name these, as in {source}#test.",
                source.setting,
                source=source.name,
            )

    @property
    def keys(self) -> frozenset[int]:
        """Of the prompts that it could train on."""
        return frozenset(key for each in self._rows for key in each.taught)

    def plan(self, others: SplitPlan | None = None, needed_later: Set[int] = frozenset()) -> SplitPlan:
        """Where it can, it holds out what `others` hold out, and nothing that they train on or will need."""
        others = others or SplitPlan()
        given = {each.key for each in self._given}
        held_out = (given - others.trained or given) if given else self._choose(others, needed_later)
        reserved = others.reserved | held_out | given | {each.key for each in self._marked}
        trained = (each.taught for each in self._rows if reserved.isdisjoint(each.taught))
        return SplitPlan(frozenset(held_out), reserved, others.trained.union(*trained))

    def split(self, plan: SplitPlan | None = None) -> Split[Row]:
        """A plan that was made for other rows is extended to these."""
        if plan is None or plan.held_out.isdisjoint(each.key for each in self._given or self._rows):
            plan = self.plan(plan)
        held_out = _shuffled([each.row for each in self._given or self._rows if each.key in plan.held_out])
        numbers = {each.key: each.row.number for each in (*self._marked, *self._given)}
        train, left_out = [], list(self._left_out)
        for row, key, taught in self._rows:
            if plan.reserved.isdisjoint(taught):
                train.append(row)
            elif found := [numbers[each] for each in taught if each in numbers]:
                left_out.append(overlap(row, found[0]))
            elif self._given or key not in plan.held_out:
                left_out.append(_held_out_elsewhere(row))
        if not train:
            raise InputError(
                "Every prompt of {source} is held out too. Hold out other rows.",
                self._source.setting,
                source=self._source.name,
            )
        if not held_out:
            raise InputError(
                "{source} has only one prompt, so none can be held out. Add rows or a held-out set.",
                self._source.setting,
                source=self._source.name,
            )
        notices = list(self._notices)
        if self._marked:
            count = len(self._marked)
            notices.append(
                tr("The dataset's own validation and test rows are not trained on: {count:,}.", count=count)
            )
        if seen := sum(each.key not in plan.held_out for each in self._given):
            notices.append(
                tr(
                    "Held-out rows left unscored, because an earlier run trained on them: {count:,}.",
                    count=seen,
                )
            )
        return Split(train, held_out[: self._at_most] if self._given else held_out, left_out, notices)

    def _read(self, source: DataSource) -> list[Row]:
        reading = Reading(source)
        rows, left_out = load_rows(source, reading)
        self._left_out += left_out
        self._notices += reading.notices()
        if not self._is_early:
            return rows
        # It read all of a file, but only the training part of a folder or a hub dataset.
        if os.path.isfile(split_part(source.name)[0]):  # noqa: PTH113 - pathlib raises on odd text
            return [replace(row, split="") for row in rows]
        return [row for row in rows if not row.split] or [replace(row, split="") for row in rows]

    def _choose(self, others: SplitPlan, needed_later: Set[int]) -> set[int]:
        """Whole prompts are taken in the order of their fingerprints, so the file's order does not matter."""
        sizes = Counter(each.key for each in sorted(self._rows, key=lambda each: prompt_key(each.row)))
        unseen = [key for key in sizes if key not in others.trained]
        shared = [key for key in unseen if key in others.reserved]
        taken = _fitting(shared, sizes, self._at_most, len(shared)) or set(shared[:1])
        spare = sum(key not in others.reserved for key in sizes) - 1  # one prompt stays to train on
        free = [key for key in unseen if key not in others.reserved]
        room = self._wanted - sum(sizes[key] for key in taken)
        for candidates in ([key for key in free if key not in needed_later], free, list(sizes)):
            taken |= _fitting(candidates, sizes, room, spare)
            if not taken and candidates and spare > 0:  # every prompt has more rows than were asked for
                taken.add(min(candidates, key=sizes.__getitem__))
            if taken:
                break
        return taken


class _Keyed(NamedTuple):
    row: Row
    key: int
    taught: tuple[int, ...]
    """Its own key, and those of a conversation's earlier prompts."""


def _fitting(keys: Sequence[int], sizes: Counter[int], room: int, most: int) -> set[int]:
    """The first of the prompts, `most` at most, whose rows together fit in `room`."""
    taken: set[int] = set()
    for key in keys:
        if sizes[key] <= room and len(taken) < most:
            taken.add(key)
            room -= sizes[key]
    return taken


def load_split(source: DataSource, held_out: str = "", fraction: float = 0.1, at_most: int = 200) -> Split[R]:
    """The split of a run that has no other stages and builds on no earlier run."""
    return cast(Split[R], Dataset(source, held_out, fraction, at_most).split())


def held_out_source(source: DataSource, name: str) -> DataSource:
    return replace(source, name=name, setting="task.held_out")


def prompt_key(row: Row) -> int:
    """Equal for rows whose prompts differ only in case and spacing. Without a prompt, the text counts."""
    return text_key(prompt_text(row.prompt) or next(iter(responses(row).values())))


def overlap(row: Row, held_out_number: int) -> RowProblem:
    cause = tr("its prompt is also in the held-out rows, at row {number}", number=held_out_number)
    return RowProblem(row.number, cause, tr("also held out"), excerpt=prompt_text(row.prompt)[-240:])


def _held_out_elsewhere(row: Row) -> RowProblem:
    cause = tr("another row, stage or earlier run holds its prompt out")
    return RowProblem(row.number, cause, tr("also held out"), excerpt=prompt_text(row.prompt)[-240:])


def _shuffled(rows: Sequence[Row]) -> list[Row]:
    """In an order that looks random, so that the first few are a fair sample of a sorted file."""
    return sorted(rows, key=prompt_key)
