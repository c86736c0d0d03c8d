"""Rewards that check a response against its row's gold answer: a number, a short answer, an agent's turns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from workbench.data.numbers import bare_number, final_number, gold_number, number_text, same_number
from workbench.rewards.scores import Attempt, Score
from workbench.rewards.verifiers.gold import gold_answers
from workbench.rewards.verifiers.matching import Match, agreement
from workbench.rewards.verifiers.tags import Unreadable, final_words, read_blocks, well_formed_turns
from workbench.system.errors import InputError
from workbench.system.translation import tr

RunPrograms = Callable[[Sequence[str]], Sequence[str | None]]
"""What each response gave when it was run as a program, or None where it did not run to its end."""

_ANNOUNCED = re.compile(r"####|\b(?:final )?answer ?:|\bthe (?:final )?answer is\b:?", re.IGNORECASE)
_QUOTED = 60


class Verifier:
    """Its part `format` is 1 where an answer could be read, and `answer` says how right that is."""

    def __init__(self, setting: str = "") -> None:
        self.setting = setting

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        return [self.score(attempt) for attempt in attempts]

    def score(self, attempt: Attempt) -> Score:
        golds = self.check(attempt)
        try:
            return self.judge(_own(final_words(read_blocks(attempt.response)).text, attempt), golds)
        except Unreadable as cause:
            return _no_answer(str(cause))

    def check(self, attempt: Attempt) -> tuple[str, ...]:
        """The row's gold answers. A row without one is refused."""
        if golds := gold_answers(attempt.extra):
            return golds
        columns = ", ".join(map(str, attempt.extra))
        raise InputError(
            tr("There is no gold answer to check against. Put it in a column called ground_truth or answer.")
            + (tr(" The other columns are {columns}.", columns=columns[:300]) if columns else ""),
            self.setting,
        )

    def judge(self, words: str, golds: Sequence[str]) -> Score:
        raise NotImplementedError


class Numeric(Verifier):
    """1 for the right final number, `partial` for a wrong one, and 0 for none."""

    def __init__(self, partial: float = 0.0, run: RunPrograms | None = None, setting: str = "") -> None:
        super().__init__(setting)
        self._partial, self._run = partial, run

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        if self._run is None:
            return super().__call__(attempts)
        outputs = self._run([attempt.response for attempt in attempts])
        return [
            _no_answer(tr("The program did not run to its end."))
            if output is None
            else self.score(replace(attempt, response=output, given=0))
            for attempt, output in zip(attempts, outputs, strict=True)
        ]

    def check(self, attempt: Attempt) -> tuple[str, ...]:
        golds = super().check(attempt)
        if not _numbers(golds):
            raise InputError(
                "The gold answer {quote} is not one number. Fix the row, or use the kind qa.",
                self.setting,
                quote=_quote(golds[0]),
            )
        return golds

    def judge(self, words: str, golds: Sequence[str]) -> Score:
        if (given := final_number(words)) is None:
            raise Unreadable(tr("The response holds no final number."))
        expected = _numbers(golds)
        right = any(same_number(given, number) for number in expected)
        note = f"Read {number_text(given)}; expected {' or '.join(map(number_text, expected[:3]))}."
        return Score(1.0 if right else self._partial, {"format": 1.0, "answer": float(right)}, right, note)


class ShortAnswer(Verifier):
    """The best agreement with any gold answer. It is correct only where that is whole."""

    def __init__(self, match: Match = "exact", setting: str = "") -> None:
        super().__init__(setting)
        self._match: Match = match

    def judge(self, words: str, golds: Sequence[str]) -> Score:
        golds = [gold.rpartition("####")[2] or gold for gold in golds]  # a worked solution ends in its answer
        answer = _ANNOUNCED.split(words)[-1].strip()
        # A gold answer may itself hold the words that announce one.
        best = max(agreement(said, gold, self._match) for said in {answer, words} for gold in golds)
        note = f"Read {_quote(answer)}; expected {' or '.join(map(_quote, golds[:3]))}."
        return Score(best, {"format": float(bool(answer)), "answer": best}, best == 1, note)


class NumberOrShortAnswer(ShortAnswer):
    """A numeric answer where the gold one is a number or a worked solution, and else a short one."""

    def judge(self, words: str, golds: Sequence[str]) -> Score:
        if all(bare_number(gold.rpartition("####")[2]) is not None for gold in golds):
            return Numeric().judge(words, golds)
        return super().judge(words, golds)


class Agent(Verifier):
    """-1 + format, plus the answer's score once a turn is well formed (Agent-R1)."""

    def __init__(self, answers: Verifier, setting: str = "") -> None:
        super().__init__(setting)
        self._answers = answers

    def check(self, attempt: Attempt) -> tuple[str, ...]:
        return self._answers.check(attempt)

    def score(self, attempt: Attempt) -> Score:
        golds, turns = self.check(attempt), 0
        try:
            blocks = read_blocks(attempt.response)
            turns = well_formed_turns(blocks)
            if (last := final_words(blocks)).tag != "answer":
                raise Unreadable(tr("The response gives no <answer>."))
            answer = self._answers.judge(last.text, golds)
        except Unreadable as cause:
            answer = _no_answer(str(cause))
        form = min(1.0, 0.5 * turns)
        return Score(
            -1 + form + (answer.total if turns else 0.0),
            {"format": form, "answer": answer.parts["answer"]},
            answer.correct,
            tr("{note} Well-formed turns: {turns}.", note=answer.note, turns=turns),
        )


def _own(words: str, attempt: Attempt) -> str:
    """Without what a curriculum gave, whose last number is often the answer."""
    if not attempt.given:
        return words
    start = attempt.response.rfind(words)
    return attempt.response[attempt.given :] if start < 0 else words[max(0, attempt.given - start) :]


def _no_answer(cause: str) -> Score:
    return Score(0.0, {"format": 0.0, "answer": 0.0}, False, cause)


def _numbers(golds: Sequence[str]) -> list[Fraction]:
    return [number for gold in golds if (number := gold_number(gold)) is not None]


def _quote(text: str) -> str:
    text = " ".join(text[: 4 * _QUOTED].split())
    return f"'{text}'" if len(text) <= _QUOTED else f"'{text[:_QUOTED]}…'"
