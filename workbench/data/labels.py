"""Good and bad labels in rows that are not read as feedback, so that no bad answer passes for a right one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.layouts.columns import guess_columns, plain_name, verdict_columns
from workbench.data.layouts.conventions import read_label, verdict_of
from workbench.data.reading import Reading
from workbench.data.rows import PromptRow, QaRow, Row
from workbench.data.source import Record
from workbench.system.translation import tr

BAD_GOLD = "answer_is_bad"
"""The column that marks a prompt whose own answer is no gold answer."""

# Any other name, such as `label`, may as well give the prompt's class.
_PLAINLY_A_VERDICT = re.compile(r"thumb|vote|feedback|helpful|liked|desirable|ktotag|反馈")
_NO_VERDICT = re.compile(r"sentiment|polarity|(votes|count)$")
# Beside such a column, the label is about that and the row's answer is the gold.
_PREDICTION = re.compile(r"predict|generat(ion|edtext)$|model(response|output|answer)$")
_LEAST_VERDICTS = 0.8


class Labels:
    """Of one file, whose first records are `sample` and whose columns have these `roles`."""

    def __init__(self, reading: Reading, sample: Sequence[Record], roles: dict[str, str]) -> None:
        self._reading, self._sample, self._roles = reading, sample, roles
        self.column = ""
        """The one that judges the answers, if any does."""
        self._names: dict[str, None] = {}
        self._judged, self._is_gold, self._is_zero_neutral = "", False, False
        self._find(sample)

    def applied(self, row: Row, record: Record) -> Row:
        """The row without an answer that is labelled bad. Raises LeftOut if it is nothing without it."""
        if not self.column and not record.fields.keys() <= self._names.keys():
            self._find([*self._sample, record])  # In JSON, a column may first appear in any row.
        label = _label(record, self.column) if self.column else ""
        if verdict_of(label) is not False or (label == "0" and self._is_zero_neutral):
            return row
        if isinstance(row, PromptRow) and not self._is_gold:
            return row
        self._reading.note(
            tr(
                "Answers that column '{name}' labels bad are neither imitated nor taken as correct. If it "
                'does not judge the answers, set label = "" in task.columns.',
                name=self.column,
            )
        )
        if isinstance(row, PromptRow):
            return replace(row, extra={**row.extra, BAD_GOLD: True})
        if isinstance(row, QaRow) and not self._is_gold:
            return replace(row, completion="") if self._judged == self._roles.get("completion") else row
        raise LeftOut(tr("labelled bad"), tr("its label says that the answer is bad"))

    def _find(self, records: Sequence[Record]) -> None:
        source = self._reading.source
        self._names = dict.fromkeys(name for record in records for name in record.fields)
        names, chosen = list(self._names), source.columns.get("label")
        if chosen == "" or not source.find_labels or source.kind not in ("text", "qa", "prompt"):
            return
        roles = self._roles
        if source.kind != "text":
            but_gold = {role: name for role, name in source.columns.items() if role != "answer"}
            roles = guess_columns("text", names, but_gold)
        self._judged = roles.get("completion") or roles.get("messages") or self._roles.get("answer", "")
        if not self._judged:
            return
        self._is_gold = self._judged == (
            self._roles.get("answer") or guess_columns("qa", names, source.columns).get("answer")
        )
        taken = {name for role, name in (*roles.items(), *self._roles.items()) if role != "label"}
        free = [name for name in names if name not in taken]
        if chosen:
            self.column = next((name for name in names if plain_name(name) == plain_name(chosen)), "")
        elif not any(_PREDICTION.match(plain_name(name)) for name in free):
            self.column = next((name for name in verdict_columns(free) if self._judges(name, records)), "")
        self._is_zero_neutral = any(_label(record, self.column) == "-1" for record in records)

    def _judges(self, column: str, records: Sequence[Record]) -> bool:
        """Whether it holds verdicts on the answers, and not ratings, comments or the prompts' classes."""
        if _NO_VERDICT.search(name := plain_name(column)):
            return False
        rated = [
            (label, self._answer(record))
            for record in records
            if (label := _label(record, column)) not in ("", "neutral")
        ]
        others = [label for label, _ in rated if verdict_of(label) is None]
        if len(rated) - len(others) < _LEAST_VERDICTS * len(rated) or any(
            each[0].isdigit() for each in others
        ):
            return False
        return bool(_PLAINLY_A_VERDICT.search(name)) or not _are_classes(rated)

    def _answer(self, record: Record) -> str:
        cells = Cells(record, {"answer": self._judged})
        return (cells.last_answer("answer") or cells.prose("answer")).strip().lower()


def _label(record: Record, column: str) -> str:
    return read_label(Cells(record, {"label": column}))


def _are_classes(rated: Sequence[tuple[str, str]]) -> bool:
    """Whether the answers only say their labels again: always in one way, or in the label's own word."""
    answers = {label: [answer for own, answer in rated if own == label] for label in dict(rated)}
    is_short = all(len(answer.split()) == 1 for _, answer in rated)
    if len(set(rated)) == len(answers) and (is_short or len(rated) > len(answers)):
        return True
    return all(
        len(label) > 1 and 2 * sum(label in text for text in texts) > len(texts)
        for label, texts in answers.items()
    )
