"""A comparison as text that fits a terminal."""

import textwrap
import unicodedata
from collections.abc import Sequence

from workbench.analysis.comparison.benchmark import AGGREGATES, Benchmark
from workbench.analysis.comparison.score_table import Column, score_table
from workbench.analysis.exports.plain_text import printable
from workbench.analysis.exports.results_table import Figure, caption, score_columns

_GAP = "  "
_MOST_NAMED = 6
_MOST_UNCLEAR = 3


def comparison_text(benchmark: Benchmark, width: int = 80) -> str:
    comparison, paragraphs = benchmark.comparison, []
    if len(benchmark.tasks) > 1:
        paragraphs += _over_tasks(benchmark, width)
    if len(benchmark.tasks) == 1 or comparison.threshold is not None:
        columns = score_table(comparison)
        shown = fitting(columns, width)
        paragraphs.append(table_text(shown, width))
        if titles := [each.title for each in columns[:-1] if each not in shown]:
            more = f" and {len(titles) - _MOST_NAMED} more" * (len(titles) > _MOST_NAMED)
            paragraphs.append(
                _filled([f"They also differ in: {', '.join(titles[:_MOST_NAMED])}{more}."], width)
            )
    return "\n\n".join([*paragraphs, *(_filled([each], width) for each in _verdicts(benchmark))])


def fitting(columns: Sequence[Column], width: int) -> list[Column]:
    """The columns that are needed, and as many of the optional ones as there is room for."""
    room = width + len(_GAP) - sum(_room_for(each) for each in columns if not each.is_optional)
    shown = []
    for column in columns:
        if not column.is_optional or _room_for(column) <= room:
            shown.append(column)
            room -= _room_for(column) * column.is_optional
    return shown


def table_text(columns: Sequence[Column], width: int) -> str:
    """Columns that do not fit continue below, beside the first one again. A long cell takes several lines."""
    first, *others = columns
    width += len(_GAP)
    first_room = min(_room_for(first), max(width // 2, width - sum(map(_room_for, others))))
    blocks: list[list[tuple[Column, int]]] = []
    for column in others:
        room = min(_room_for(column), width - first_room)
        if not blocks or sum(own for _, own in blocks[-1]) + room > width:
            blocks.append([(first, first_room)])
        blocks[-1].append((column, room))
    return "\n\n".join(map(_block_text, blocks))


def cells_wide(text: str) -> int:
    """Chinese letters take two of a terminal's cells."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")


def _over_tasks(benchmark: Benchmark, width: int) -> list[str]:
    scores = [
        Column(each.title, [str(figure or "–") for figure in each.figures])
        for each in score_columns(benchmark)[: len(benchmark.tasks)]
    ]
    paragraphs = [table_text([Column("Algorithm", benchmark.methods), *scores], width)]
    paragraphs.append(_filled([" ".join(caption(benchmark))], width))
    if overall := benchmark.overall:
        aggregates = [
            Column(title, [str(Figure(each.aggregates[name], 2)) for each in overall])
            for name, title in AGGREGATES.items()
            if name != "median"
        ]
        paragraphs.append(
            table_text([Column("Normalised", [it.method for it in overall]), *aggregates], width)
        )
    return list(filter(None, [*paragraphs, _filled([*benchmark.scale_sentences, *benchmark.notes], width)]))


def _verdicts(benchmark: Benchmark) -> list[str]:
    """Over several tasks there are many, which would push the table off the screen."""
    comparison = benchmark.comparison
    unclear = {it.sentence for it in comparison.verdicts if it.is_different is False and not it.sequential}
    if len(benchmark.tasks) == 1 or len(unclear) <= _MOST_UNCLEAR:
        return comparison.sentences
    rest = f"There is no clear difference in {len(unclear)} pairs, which --json lists."
    return [*(each for each in comparison.sentences if each not in unclear), rest]


def _block_text(block: Sequence[tuple[Column, int]]) -> str:
    lines = []
    for row in zip(*([column.title, *column.cells] for column, _ in block), strict=True):
        cells = [_wrapped(text, room - len(_GAP)) for text, (_, room) in zip(row, block, strict=True)]
        for line in range(max(map(len, cells))):
            texts = ["".join(own[line : line + 1]) for own in cells]
            padded = (
                text + " " * (room - cells_wide(text)) for text, (_, room) in zip(texts, block, strict=True)
            )
            lines.append("".join(padded).rstrip())
    return "\n".join(lines)


def _room_for(column: Column) -> int:
    return len(_GAP) + max(cells_wide(one_line(text)) for text in (column.title, *column.cells))


def _wrapped(text: str, width: int) -> list[str]:
    text = one_line(text)
    for letters in range(max(1, width), 0, -1):
        lines = textwrap.wrap(text, letters, break_on_hyphens=False)
        if all(cells_wide(line) <= width for line in lines):
            break
    return lines


def _filled(sentences: Sequence[str], width: int) -> str:
    return "\n".join(line for sentence in sentences for line in _wrapped(sentence, width))
