"""Loading a dataset for training: its usable rows, and the ones held out from them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar, cast

from workbench.data.rows import PreferenceRow, Row, RowProblem, prompt_text, responses
from workbench.data.scan import fingerprint, scan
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


def count_causes(problems: Iterable[RowProblem]) -> str:
    counts = Counter(problem.category for problem in problems)
    return joined(", ", (category + f": {count:,}" for category, count in counts.most_common()))


def refusal(problem: RowProblem, source: DataSource) -> InputError:
    return InputError(
        "{problem}. Fix the row, or set skip_broken_rows to leave such rows out.",
        source.setting,
        problem=problem,
    )


def load_rows(source: DataSource) -> tuple[list[Row], list[RowProblem]]:
    """The usable rows and the others. A broken row is refused unless the source says to skip it."""
    rows, left_out = [], []
    for item in scan(source):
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


def load_split(source: DataSource, held_out: str = "", fraction: float = 0.1, at_most: int = 200) -> Split[R]:
    """Rows to train on and rows to evaluate on, the same whatever the run's seed.

    `held_out` names a second dataset; a training row that shares a prompt with it is left out.
    Without one, `fraction` of the rows are held out. Either way there are `at_most` of them.
    """
    rows, left_out = load_rows(source)
    if held_out:
        others, others_left_out = load_rows(held_out_source(source, held_out))
        evaluation = _shuffled(others)[:at_most]
        taken = {prompt_key(row): row.number for row in others}
        train = [row for row in rows if prompt_key(row) not in taken]
        left_out += [overlap(row, taken[key]) for row in rows if (key := prompt_key(row)) in taken]
        left_out += others_left_out
        if not train:
            raise InputError(
                "Every prompt of {source} is held out too. Hold out other rows.",
                source.setting,
                source=source.name,
            )
    else:
        train, evaluation = _hold_out(rows, min(at_most, max(1, round(fraction * len(rows)))))
        if not evaluation:
            raise InputError(
                "{source} has only one prompt, so none can be held out. Add rows or a held-out set.",
                source.setting,
                source=source.name,
            )
    return Split(cast(list[R], train), cast(list[R], evaluation), left_out)


def held_out_source(source: DataSource, name: str) -> DataSource:
    return replace(source, name=name, setting="task.held_out")


def prompt_key(row: Row) -> int:
    """Equal for rows whose prompts differ only in case and spacing. Without a prompt, the text counts."""
    text = prompt_text(row.prompt) or next(iter(responses(row).values()))
    return fingerprint(" ".join(text.casefold().split()))


def overlap(row: Row, held_out_number: int) -> RowProblem:
    cause = tr("its prompt is also in the held-out rows, at row {number}", number=held_out_number)
    return RowProblem(row.number, cause, tr("also held out"), excerpt=prompt_text(row.prompt)[-240:])


def _shuffled(rows: Sequence[Row]) -> list[Row]:
    """In an order that looks random, so that the first few are a fair sample of a sorted file."""
    return sorted(rows, key=prompt_key)


def _hold_out(rows: Sequence[Row], wanted: int) -> tuple[list[Row], list[Row]]:
    """Whole prompts are taken in the order of their fingerprints, so the file's order does not matter."""
    keys = [prompt_key(row) for row in rows]
    sizes = Counter(keys)
    taken: set[int] = set()
    room = wanted
    for key in sorted(sizes):
        if sizes[key] <= room and len(taken) + 1 < len(sizes):
            taken.add(key)
            room -= sizes[key]
    if not taken and len(sizes) > 1:  # every prompt has more rows than were asked for
        taken.add(min(sizes, key=lambda key: (sizes[key], key)))
    train = [row for row, key in zip(rows, keys, strict=True) if key not in taken]
    return train, _shuffled([row for row, key in zip(rows, keys, strict=True) if key in taken])
