"""An evaluation's rows, sorted by what became of them between two models, and searched."""

from collections.abc import Sequence
from typing import Literal

from workbench.evaluation.dataset.results import Results, RowResult
from workbench.evaluation.dataset.wording import warnings

Group = Literal["fixed", "broken", "correct", "wrong", "all", "unscored", "left out"]


class RowIndex:
    """Building it reads every row, and searching it is quick. `models` holds one place, or a and b."""

    def __init__(self, results: Results, models: Sequence[int]) -> None:
        self.results, self.models = results, tuple(models)
        self.warnings = [*results.header.warnings, *warnings(results)]
        own: tuple[Group, ...] = ("fixed", "broken") if len(models) > 1 else ("correct", "wrong")
        self._groups: dict[Group, list[tuple[str, RowResult]]] = {
            group: [] for group in (*own, "all", "unscored", "left out")
        }
        for result in results.rows:
            answers = [answer for model in models for answer in result.answers[model]]
            entry = _searched(result, *(text for each in answers for text in (each.text, each.note)))
            self._groups["all"].append(entry)
            if group := self._group_of(result):
                self._groups[group].append(entry)
        self._groups["left out"] = [_searched(RowResult(row, ()), row.left_out) for row in results.left_out]

    def find(self, words: str = "") -> dict[Group, list[RowResult]]:
        """The rows of each group that hold all the words, in any case."""
        groups = self._groups
        for word in words.casefold().split():
            groups = {
                group: [each for each in entries if word in each[0]] for group, entries in groups.items()
            }
        return {group: [result for _, result in entries] for group, entries in groups.items()}

    def _group_of(self, result: RowResult) -> Group | None:
        if not result.is_scored:
            return "unscored"
        if len(self.models) > 1:
            change = result.change(*self.models)
            return None if change == "same" else change
        correct = result.correct(self.models[0])
        return None if correct is None else "correct" if correct else "wrong"


def _searched(result: RowResult, *texts: str) -> tuple[str, RowResult]:
    return "\n".join((result.row.prompt, result.row.expected, *texts)).casefold(), result
