"""Going through a blind test: which pair is on show, and what a choice or an undoing does."""

from collections.abc import Sequence
from itertools import count, islice
from typing import Literal

from workbench.evaluation.blind_test.records import Choice, Pair, Undoing, Verdict
from workbench.evaluation.blind_test.store import BlindTestStore
from workbench.system.translation import tr

Answer = Literal["left", "right", "tie", "skip"]

FIRST_BATCH, _BATCH = 2, 8
_MOST_EQUAL_IN_A_ROW = 50


class Session:
    """Pairs are written ahead of the person who reads them, so that no choice is followed by a wait."""

    def __init__(self, test_store: BlindTestStore) -> None:
        self.test_store = test_store
        self._waiting: list[Pair] = []
        self._is_exhausted = False
        self._equal_in_a_row = 0

    @property
    def pair(self) -> Pair | None:
        return self._waiting[0] if self._waiting else None

    @property
    def is_over(self) -> bool:
        return self.pair is None and self._has_no_more_pairs

    @property
    def _has_no_more_pairs(self) -> bool:
        return self._is_exhausted or self._equal_in_a_row >= _MOST_EQUAL_IN_A_ROW

    @property
    def can_undo(self) -> bool:
        return self._last_made() is not None

    def why_over(self) -> str:
        if self._is_exhausted:
            return tr("Every prompt has had its pair. Press R for the result.")
        return tr("The two models keep giving equal answers. Try a higher temperature, or other models.")

    def wanted(self) -> list[int]:
        """The numbers of the pairs to write next, or none while enough are waiting."""
        if self._has_no_more_pairs or len(self._waiting) >= _BATCH:
            return []
        taken = {*self.test_store.choices, *(pair.number for pair in self._waiting)}
        size = _BATCH if self._waiting or self._equal_in_a_row else FIRST_BATCH
        return list(islice((number for number in count() if number not in taken), size))

    def take(self, pairs: Sequence[Pair]) -> None:
        """No pairs means that there are no more."""
        self._is_exhausted = not pairs
        self._waiting += pairs
        self._pass_equal_pairs()

    def answer(self, answer: Answer) -> None:
        """Raises InputError, and stays on the pair, if the choice cannot be saved."""
        if pair := self.pair:
            verdicts: dict[Answer, Verdict] = {"left": pair.left, "right": pair.right, "tie": "tie"}
            self._record(pair, verdicts.get(answer, "skip"))
            self._equal_in_a_row = 0
            self._pass_equal_pairs()

    def undo(self) -> None:
        if choice := self._last_made():
            self.test_store.append(Undoing(undo=choice.pair.number))
            self._waiting.insert(0, choice.pair)

    def _last_made(self) -> Choice | None:
        return next(
            (each for each in reversed(self.test_store.choices.values()) if each.verdict != "same"), None
        )

    def _record(self, pair: Pair, verdict: Verdict) -> None:
        self.test_store.append(Choice(pair=pair, verdict=verdict))
        del self._waiting[0]

    def _pass_equal_pairs(self) -> None:
        while (pair := self.pair) and pair.a.strip() == pair.b.strip():
            self._record(pair, "same")
            self._equal_in_a_row += 1
