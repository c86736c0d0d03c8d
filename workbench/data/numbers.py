"""Finding the final number of a text, however it is written."""

import re
from collections.abc import Callable
from fractions import Fraction

_MOST_DIGITS = 200
_DECIMAL = r"(?:(?:\d{1,3}(?:,\d{3}){1,40}+(?!\d)|\d++)(?:\.\d++)?|\.\d++)(?:[eE][-+]?\d{1,3}(?!\d))?"
_NUMBER = re.compile(
    # A dash after a word or a bracket is no sign, and a digit in `m^2` or `CO2` is no number.
    r"(?:(?<![\dA-Za-z)-])(?P<minus>-)|(?<![\dA-Za-z^_]))"
    rf"(?:(?P<whole>\d++) (?=\d++/\d))?(?P<top>{_DECIMAL})(?: ?/ ?(?P<bottom>-?{_DECIMAL}))?"
)
_PLAINER: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = (
    (re.compile("[−–－]"), "-"),
    (re.compile(r"(?<=\d)(?:\{,\}|,?\\[,!]|[\u00a0\u2009\u202f])(?=\d{3})"), ","),
    (re.compile(r"\\?[$€£¥₹]|\*\*|\^\{\d\}"), ""),
    (re.compile(r"(?<=\d)(?=\\[dt]?frac)"), " "),
    (re.compile(r"\\[dt]?frac(?:\{ *+([-\d.,]++) *+\}|(\d))(?:\{ *+([-\d.,]++) *+\}|(\d))"), r"\1\2/\3\4"),
    (
        re.compile(r"(?<!\S)\d{1,3}(?: \d{3}){1,5}(?![\d/])(?=\.?\s*+\Z)"),
        lambda number: number[0].replace(" ", ","),
    ),
    *((re.compile(f" ?{sign}"), f" {plain}") for sign, plain in (("½", "1/2"), ("¼", "1/4"), ("¾", "3/4"))),
)
_HASHES = re.compile(r"(?<!#)####(?!#)\s*+(?=[-+.\d])(.*)")
_BOX = re.compile(r"\\(?:boxed|fbox) ?\{((?:[^{}]|\{[^{}]{0,200}+\}){0,400}+)\}")
_ANNOUNCED = re.compile(r"answer(?: is\b| ?[:=])|^A:|答案", re.IGNORECASE)
_DIGIT = re.compile(r"\d")


def final_number(text: str) -> Fraction | None:
    """The number after the last `####`, in the last `\\boxed{}`, after "the answer is", or else the last."""
    text = _plain(text)
    if marked := _HASHES.findall(text) or _BOX.findall(text):
        return _result(marked[-1])
    line = next((line for line in reversed(text.splitlines()) if _DIGIT.search(line)), "")
    *before, announced = _ANNOUNCED.split(line)
    if before and _DIGIT.search(announced):
        return _result(announced)
    numbers = list(_NUMBER.finditer(line))
    return _value(numbers[-1]) if numbers else None


def bare_number(text: str) -> Fraction | None:
    """The number, where the text is nothing but one."""
    number = _NUMBER.fullmatch(_plain(text).strip().removesuffix("."))
    return _value(number) if number else None


def gold_number(text: str) -> Fraction | None:
    """As `final_number`, but nothing for 2,5 or 2x+1, whose last digits are not their value."""
    if len(text.split()) > 1 or re.search(r"####|\\boxed|[:=]", text):
        return final_number(text)
    return bare_number(re.sub(r"(?<=\d)(?:\\?%|°|[^\W\d_]{1,12})\.?$", "", text.strip()))


def same_number(given: Fraction, expected: Fraction) -> bool:
    """0.333333 is a third, but a million and one is not a million."""
    return abs(given - expected) <= min(Fraction(1), abs(expected)) / 100_000


def number_text(number: Fraction) -> str:
    return (
        f"{number.numerator}" if number.denominator == 1 or abs(number) > 1e300 else f"{float(number):.10g}"
    )


def _plain(text: str) -> str:
    for pattern, replacement in _PLAINER:
        text = pattern.sub(replacement, text)
    return text


def _result(statement: str) -> Fraction | None:
    """7 in "7 apples for 2 days", in "3 + 4 = 7" and in "x = 7"."""
    left, equals, right = statement.rpartition("=")
    is_sum = equals and not re.search(r"[^\W\d]{2}", left)
    number = _NUMBER.search(right if is_sum else statement)
    return _value(number) if number else None


def _value(number: re.Match[str]) -> Fraction | None:
    if len(number[0]) > _MOST_DIGITS:
        return None
    whole, top, bottom = (
        Fraction((number[part] or absent).replace(",", ""))
        for part, absent in (("whole", "0"), ("top", "0"), ("bottom", "1"))
    )
    return (-1 if number["minus"] else 1) * (whole + top / bottom) if bottom else None
