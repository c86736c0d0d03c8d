"""Rewards that check a response against its row's gold answer: a number, a short answer, an agent's turns."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from workbench.data.numbers import bare_number, final_number, gold_number, number_text, same_number
from workbench.data.statements import final_statement
from workbench.rewards.scores import Attempt, Score
from workbench.rewards.verifiers.gold import Gold, read_gold
from workbench.rewards.verifiers.matching import Match, agreement
from workbench.rewards.verifiers.tags import Unreadable, final_words, read_blocks, well_formed_turns
from workbench.system.errors import InputError
from workbench.system.translation import tr

RunPrograms = Callable[[Sequence[Attempt]], Sequence[str | None]]
"""What each response gave when it was run as a program, or None where it did not run to its end."""

_ANNOUNCED = re.compile(r"\b(?:final )?answer ?:|\bthe (?:final )?answer is\b:?", re.IGNORECASE)
_QUOTED = 60


class Verifier:
    """Its part `format` is 1 where an answer could be read, and `answer` says how right that is."""

    def __init__(self, setting: str = "") -> None:
        self.setting = setting

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        return [self.score(attempt) for attempt in attempts]

    def score(self, attempt: Attempt) -> Score:
        gold = self.check(attempt)
        try:
            return self.judge(_own(final_words(read_blocks(attempt)).text, attempt), gold)
        except Unreadable as cause:
            return _no_answer(str(cause))

    def check(self, attempt: Attempt) -> Gold:
        """A row without a gold answer is refused."""
        if (gold := read_gold(attempt.extra)).answers:
            return gold
        columns = ", ".join(map(str, attempt.extra))
        raise InputError(
            tr("There is no gold answer to check against. Put it in a column called ground_truth or answer.")
            + (tr(" The other columns are {columns}.", columns=columns[:300]) if columns else ""),
            self.setting,
        )

    def judge(self, words: str, gold: Gold) -> Score:
        raise NotImplementedError


class Numeric(Verifier):
    """1 for the right final number, `partial` for a wrong one, and 0 for none."""

    def __init__(self, partial: float = 0.0, run: RunPrograms | None = None, setting: str = "") -> None:
        super().__init__(setting)
        self._partial, self._run = partial, run

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        if self._run is None:
            return super().__call__(attempts)
        outputs = self._run(attempts)
        return [
            _no_answer(tr("The program did not run to its end."))
            if output is None
            else self.score(Attempt("", output, attempt.extra))
            for attempt, output in zip(attempts, outputs, strict=True)
        ]

    def check(self, attempt: Attempt) -> Gold:
        gold = super().check(attempt)
        if not _numbers(gold):
            raise InputError(
                "The gold answer {quote} is not one number. Use the kind math, which reads expressions, "
                "tuples and sets, or fix the row.",
                self.setting,
                quote=quote(gold.answers[0]),
            )
        return gold

    def judge(self, words: str, gold: Gold) -> Score:
        expected = _numbers(gold)
        if gold.decimal_comma and all(abs(number) >= 1000 for number in expected):
            words = re.sub(r"(?<=\d)\.(?=\d{3}(?!\d))", "", words)  # Else 3.142 is pi in either convention.
        if (given := final_number(words, gold.decimal_comma)) is None:
            raise Unreadable(tr("The response's final answer is not one number."))
        right = any(same_number(given, number) for number in expected)
        note = _note(number_text(given), [number_text(number) for number in expected])
        return Score(1.0 if right else self._partial, {"format": 1.0, "answer": float(right)}, right, note)


class ShortAnswer(Verifier):
    """The best agreement with any gold answer. It is correct only where that is whole."""

    def __init__(self, match: Match = "exact", setting: str = "") -> None:
        super().__init__(setting)
        self._match: Match = match

    def judge(self, words: str, gold: Gold) -> Score:
        stated = final_statement(words)
        answer = stated.text if stated and stated.mark != "words" else _ANNOUNCED.split(words)[-1].strip()
        answer = re.sub(r"\\text(?:bf)?\{([^{}]*)\}", r"\1", answer)
        # A gold answer may itself hold the words that announce one.
        is_whole = any(agreement(words, each, "exact") for each in gold.answers)
        best = 1.0 if is_whole else max(agreement(answer, each, self._match) for each in gold.answers)
        note = read_and_expected(answer, gold.answers)
        return Score(best, {"format": float(bool(answer)), "answer": best}, best == 1, note)


class NumberOrShortAnswer(ShortAnswer):
    """A numeric answer where the gold one is a number, and else a short one."""

    def judge(self, words: str, gold: Gold) -> Score:
        if all(bare_number(answer) is not None for answer in gold.answers) and _numbers(gold):
            return Numeric().judge(words, gold)
        return super().judge(words, gold)


class Agent(Verifier):
    """-1 + format, plus the answer's score once a turn is well formed (Agent-R1)."""

    def __init__(self, answers: Verifier, setting: str = "") -> None:
        super().__init__(setting)
        self._answers = answers

    def check(self, attempt: Attempt) -> Gold:
        return self._answers.check(attempt)

    def score(self, attempt: Attempt) -> Score:
        gold, turns = self.check(attempt), 0
        try:
            blocks = read_blocks(attempt)
            turns = well_formed_turns(blocks)
            if (last := final_words(blocks)).tag != "answer":
                raise Unreadable(tr("The response gives no <answer>."))
            answer = self._answers.judge(last.text, gold)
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


def _numbers(gold: Gold) -> list[Fraction]:
    return [number for answer in gold.answers if (number := gold_number(answer)) is not None]


def read_and_expected(answer: str, golds: Sequence[str]) -> str:
    return _note(quote(answer), [quote(gold) for gold in golds[:3]])


def _note(read: str, expected: Sequence[str]) -> str:
    return tr("Read {read}; expected {expected}.", read=read, expected=" or ".join(expected[:3]))


def quote(text: str) -> str:
    text = " ".join(text[: 4 * _QUOTED].split())
    return f"'{text}'" if len(text) <= _QUOTED else f"'{text[:_QUOTED]}…'"
