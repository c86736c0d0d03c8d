"""What only a whole column can say of its gold answers: whether 3,142 is pi, and which option a 1 names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.layouts.columns import guess_columns
from workbench.data.layouts.conventions import settle
from workbench.data.layouts.options import gold_letter, read_options
from workbench.data.numbers import quantity
from workbench.data.reading import Reading
from workbench.data.rows import PromptRow, QaRow, Row
from workbench.data.solutions.marks import marked_answer
from workbench.data.source import Record
from workbench.data.statements import has_words, is_formula
from workbench.system.translation import tr

_LONGEST_BARE_ANSWER = 12  # in words
_PLACEHOLDERS = ("proof", "notfound")  # NuminaMath's
_DIGITS = re.compile(r"\d+(?:[.,]\d+)+")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WITH_POINT = re.compile(r"\d+\.\d+|[1-9]\d{0,2}(?:,\d\d\d?)*,\d{3}(?:\.\d+)?")
_WITH_COMMA = re.compile(r"\d+,\d+|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")


class GoldColumn:
    """Of one file, whose first records are `sample`. A doubt about it becomes a notice of the reading."""

    def __init__(self, reading: Reading, sample: Sequence[Record]) -> None:
        self._reading = reading
        names = list(dict.fromkeys(name for record in sample for name in record.fields))
        chosen = {role: name for role, name in reading.source.columns.items() if role != "completion"}
        self._layout = settle(guess_columns("qa", names, chosen), sample, chosen)
        golds = [gold for record in sample for gold in _golds(Cells(record, self._layout.columns))[:1]]
        self._are_solutions = 2 * sum(marked_answer(gold) is not None for gold in golds) > len(golds)
        self._are_maths = 2 * sum(not has_words(gold) for gold in golds) > len(golds)

    def settled(self, row: Row, record: Record) -> Row:
        if isinstance(row, QaRow) and self._has_no_answer(row, record):
            raise LeftOut(tr("no final answer"), tr("its solution marks no final answer, as in a proof"))
        if isinstance(row, PromptRow) and (columns := self.columns(record)):
            return replace(row, extra={**row.extra, **columns})
        if isinstance(row, QaRow) and not row.options and self._has_decimal_commas(row.answers):
            answers = tuple(map(_with_point, row.answers))
            return replace(row, answers=answers, extra={**row.extra, "decimal_comma": True})
        return row

    def columns(self, record: Record) -> dict[str, Any]:
        """What to add to a record's columns, so that a reward can read its gold answer without the others."""
        cells = Cells(record, self._layout.columns)
        golds = _golds(cells)
        with suppress(LeftOut):
            if golds and (options := read_options(cells)).texts:
                if self._layout.doubt:
                    self._reading.note(self._layout.doubt)
                letters = [gold_letter(gold, options, self._layout.notation) for gold in golds]
                return {"ground_truth": _one_or_list(letters), "options": list(options.texts)}
        if self._has_decimal_commas(golds):
            return {"ground_truth": _one_or_list([*map(_with_point, golds)]), "decimal_comma": True}
        return {}

    def _has_no_answer(self, row: QaRow, record: Record) -> bool:
        """Where the other rows have one. A verifier would have to guess which formula of a proof is meant."""
        gold = row.answers[0]
        if self._are_solutions and len(gold.split()) > _LONGEST_BARE_ANSWER and has_words(gold):
            return gold in _golds(Cells(record, self._layout.columns))
        return self._are_maths and gold in _PLACEHOLDERS

    def _has_decimal_commas(self, golds: Sequence[str]) -> bool:
        return any(map(_is_in_doubt, golds)) and self._writes_decimal_commas

    @cached_property
    def _writes_decimal_commas(self) -> bool:
        """It takes a pass of its own, since the one value that decides may stand in the last row."""
        seen: Counter[str] = Counter()
        examples: dict[str, str] = {}
        with closing(Reading(self._reading.source).records()) as records:
            for gold in self._all_golds(records):
                seen[notation := _notation(gold)] += 1
                examples.setdefault(notation, gold)
        # Among expressions or words, 2,5 is a list.
        if seen["formula"] >= max(1, seen["comma"]) or 4 * seen["words"] > seen.total():
            return False
        if bool(seen["comma"]) != bool(seen["point"]):
            return bool(seen["comma"])
        name = self._layout.columns["answer"]
        if seen["comma"]:
            self._reading.note(
                tr(
                    "Column '{name}' has both {comma} and {point}, so a comma is not read as a decimal mark. "
                    "If it is one, write every number in the same way.",
                    name=name,
                    comma=examples["comma"],
                    point=examples["point"],
                )
            )
            return False
        # A spreadsheet separates cells with semicolons where the comma is its decimal mark.
        by_locale = tr("semicolons") in self._reading.format
        if (example := examples.get("either")) and (by_locale or "," in example):
            self._reading.note(
                tr(
                    "In column '{name}', {example} can be read in two ways, and is read as {number}. If that "
                    "is wrong, write thousands as in 3142, and decimals as in 3.1420.",
                    name=name,
                    example=example,
                    number=_with_point(example) if by_locale else example.replace(",", ""),
                )
            )
        return by_locale

    def _all_golds(self, records: Iterator[Record]) -> Iterator[str]:
        for record in records:
            yield from _golds(Cells(record, self._layout.columns))


def lone_gold(gold: str) -> dict[str, Any]:
    """As `GoldColumn.columns`, for an answer that is typed and so has no column."""
    return {"ground_truth": _with_point(gold), "decimal_comma": True} if _notation(gold) == "comma" else {}


def _golds(cells: Cells) -> tuple[str, ...]:
    with suppress(LeftOut):
        return () if cells.lacks("answer") else cells.golds("answer")
    return ()


def _is_in_doubt(gold: str) -> bool:
    """Whether it is a number that the two conventions read differently."""
    digits = _DIGITS.search(gold) if len(gold) < 100 else None
    return bool(digits and _WITH_COMMA.fullmatch(digits[0]) and quantity(gold, True) is not None)


def _notation(gold: str) -> str:
    if quantity(gold, decimal_comma=True) is None:
        return "formula" if is_formula(gold) else "words"
    if not (digits := _DIGITS.search(gold)):
        return "whole"
    if _EITHER.fullmatch(digits[0]):
        return "either"
    return "point" if _WITH_POINT.fullmatch(digits[0]) else "comma"


def _with_point(gold: str) -> str:
    if not _is_in_doubt(gold):
        return gold
    return _DIGITS.sub(lambda digits: digits[0].replace(".", "").replace(",", "."), gold)


def _one_or_list(texts: list[str]) -> str | list[str]:
    return texts[0] if len(texts) == 1 else texts
