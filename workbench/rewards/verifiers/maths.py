"""The reward for a mathematical answer: a number, a tuple, a set, an interval, a surd or an expression."""

import re
from fractions import Fraction
from functools import lru_cache

from workbench.data.numbers import final_number, gold_number, quantity, same_number
from workbench.data.statements import final_statement, first_sentence, has_words
from workbench.rewards.scores import Score
from workbench.rewards.verifiers.answers import Verifier, read_and_expected
from workbench.rewards.verifiers.gold import Gold
from workbench.rewards.verifiers.symbolic import Comparer
from workbench.rewards.verifiers.tags import Unreadable
from workbench.system.translation import tr

_LONGEST_ANSWER = 1000
_SPAN = r"(?<!\\)\$\$?((?:[^$\\]|\\.){1,1000}+)\$\$?|\\[(\[](.{1,1000}?)\\[)\]]"
_JOINT = r"[ ,]*+(?:(?:and|or) ++)?"
_FORMULAS = re.compile(rf"(?:{_SPAN})(?:{_JOINT}(?:{_SPAN})){{0,20}}")
# Before an answer in plain text: "so the roots are".
_LEADING_WORDS = re.compile(
    r".*(?:\b(?:is|are|be|get|equals|gives|so|thus|hence|therefore)\b[,:]?|(?<=[a-z]{2}): ) *", re.I
)
# In 2m, 4s^2 and (3), what the numeric reward takes for a unit or a minus may be algebra.
_MAY_BE_ALGEBRA = re.compile(r"[(\[]|\d[A-Za-z](?![A-Za-z]|[-+]?\d)")
_BASE = re.compile(r"\d ?_ ?\{?(\d+)")
# The library reads 4:30 p.m. as a ratio, and drops all that stands between two pieces of text.
_TIME_OR_PHRASE = re.compile(
    r"\d:\d\d.{0,12}[apAP]\.?[mM]|\\text ?\{(?! ?(?:and|or) ?\})[^{}]*\} ?\d.*\\text ?\{"
)
_CLOCK = re.compile(r"[12]?\d:[0-5]\d")
_METRIC_UNIT = re.compile(r"\A-?[\d.,]+([kcm]?m|[km]?g|m?l)(?:\^\d)?\Z")  # 5 cm is not 5 m.
_PLAIN_TO_LATEX = (
    (r",? ?\\text ?\{ ?(?:and|or) ?\}", ", "),
    (r"(?:(?<![\\a-z])sqrt|√) ?(?:\(([^()]*)\)|(\d+|[a-z]))", r"\\sqrt{\1\2}"),
    (r"(?<![\\a-z])pi\b|π", r"\\pi "),
    (r"(?<![\\a-z])inf(?:inity)?\b|∞", r"\\infty "),
    (r"\^\(([^()]*)\)|\^(-?\d\d+)(?!\^)", r"^{\1\2}"),
    ("[−–]", "-"),
    ("±", r"\\pm "),
    ("²", "^2"),
    ("³", "^3"),
    # The library drops a last letter that could be a unit, and would take 2t for 2.
    (r"(?<![\\A-Za-z_^])([a-z])$", r"\1^{1}"),
)

_equal = lru_cache(16_384)(Comparer().equal)


class Maths(Verifier):
    """1 for an answer that equals the gold one, `partial` for another, and 0 for none."""

    def __init__(self, partial: float = 0.0, seconds: float = 3.0, setting: str = "") -> None:
        super().__init__(setting)
        self._partial, self._seconds = partial, seconds

    def judge(self, words: str, gold: Gold) -> Score:
        answer = final_expression(words)
        if not answer or len(answer) > _LONGEST_ANSWER:
            raise Unreadable(tr("The response holds no final answer."))
        verdicts = [self._compare(each, answer, gold.decimal_comma) for each in gold.answers]
        right, note = any(verdicts), read_and_expected(answer, gold.answers)
        if not right and None in verdicts:
            note += tr(" They could not be compared within {seconds:g} seconds.", seconds=self._seconds)
        return Score(1.0 if right else self._partial, {"format": 1.0, "answer": float(right)}, right, note)

    def _compare(self, gold: str, answer: str, decimal_comma: bool) -> bool | None:
        """Two plain numbers are compared as the numeric reward does, which knows units and is quick."""
        gold = final_expression(gold) if "$" in gold or final_statement(gold) else gold
        # The library takes a word for a product, so that "seat" equals "east", and it ignores a base.
        if (word := _word(gold)) and list(word) != sorted(word):
            return _word(answer) == word
        if (base := _BASE.findall(gold)) and _BASE.findall(answer) not in (base, []):
            return False
        units = [
            found[1] for each in (gold, answer) if (found := _METRIC_UNIT.search(_letters_and_signs(each)))
        ]
        if len(set(units)) > 1:
            return False
        if any(map(_TIME_OR_PHRASE.search, (gold, answer))) or all(map(_CLOCK.fullmatch, (gold, answer))):
            return _letters_and_signs(gold) == _letters_and_signs(answer)
        if "=" in gold and "=" in answer:  # x = 3 is not y = 3.
            return _equal(_latex(gold, None), _latex(answer, None), self._seconds)
        is_number = decimal_comma or gold_number(answer) is not None
        given = quantity(answer, decimal_comma) if is_number and not _MAY_BE_ALGEBRA.search(answer) else None
        is_loss = gold.startswith("(") and given is not None  # (1,250) is a point only beside another
        expected = gold_number(gold) if is_loss or not _MAY_BE_ALGEBRA.search(gold) else None
        if expected is not None and given is not None:
            if same_number(given, expected):
                return True
            if ("%" in gold) == ("%" in answer):
                return False
        return _equal(_latex(gold, expected), _latex(answer, given), self._seconds)


def final_expression(text: str) -> str:
    """What is stated as the answer, or else the formula or number that the text ends with."""
    stated = final_statement(text)
    if stated and stated.mark == "box":
        return stated.text
    said = first_sentence(stated.text) if stated else ""
    if stated and (quantity(said) is not None or not re.search(r"[\d$]", stated.rest)):
        return _formulas(_FORMULAS.search(said)) or _plain_answer(said, f"The answer is {said}") or said
    if stated and (formulas := _FORMULAS.fullmatch(said)):
        return _formulas(formulas)
    lines = [line for line in text.splitlines()[-100:] if line.strip(" $\\[]")]
    last = lines[-1][-2 * _LONGEST_ANSWER :].strip().removesuffix(".") if lines else ""
    if last.count("{") > last.count("}"):  # It was cut off.
        return ""
    *_, formulas = None, *_FORMULAS.finditer(last)
    if formulas and not re.search(r"\d", last[formulas.end() :]):
        return _formulas(formulas)
    return _plain_answer(_LEADING_WORDS.sub("", last, count=1), text) or (
        last if _word(text) and " " not in last else ""
    )


def _formulas(run: re.Match[str] | None) -> str:
    """Formulas side by side, as in "$2$ and $3$", are one answer. Between two prices stand words."""
    spans = [(span[1] or span[2]).strip() for span in re.finditer(_SPAN, run[0])] if run else []
    return "" if any(map(has_words, spans)) else ", ".join(spans).removesuffix(".")


def _plain_answer(said: str, text: str) -> str:
    said = re.sub(r"(?<!\\)\$|\*\*$|^\*\*", "", said.strip()).replace("**", "^")
    if quantity(said) is not None or not has_words(re.sub(r"\band\b", "", said)):
        return said
    return "" if (number := final_number(text)) is None else str(number)


def _word(text: str) -> str:
    plain = _letters_and_signs(text)
    return plain if len(plain) > 2 and plain.isalpha() and plain != "inf" else ""


def _letters_and_signs(text: str) -> str:
    return re.sub(r"\\(?:text\w*|mathrm|mbox|[,! ])|[{}\s]|\.(?!\d)", "", text).casefold()


def _latex(text: str, number: Fraction | None) -> str:
    if number is not None and "%" not in text and not re.fullmatch(r"-?\d*\.\d+", text):
        return str(number)
    text = re.sub(r"(?<!\\right)\.$", "", " ".join(text.split()))
    for pattern, replacement in _PLAIN_TO_LATEX:
        text = re.sub(pattern, replacement, text)
    return text.strip()
