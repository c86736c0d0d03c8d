"""Comparing a short answer with a gold one, as SQuAD and HotpotQA do."""

import re
from collections import Counter
from typing import Literal
from unicodedata import normalize

from workbench.data.numbers import bare_number, same_number
from workbench.data.statements import is_formula

Match = Literal["exact", "f1", "substring"]

# What is kept changes the meaning: 1.5 km, 3:45, -5 degrees, C++, C#, A-.
_PUNCTUATION = re.compile(
    r"(?P<kept>(?<=\d)(?:[.:/-]|,(?!\d{3}))(?=\d)|(?<!\S)-(?=\d)|(?<=\w)(?:\++|#)(?!\w)|(?<=\b[a-z])-(?!\S)"
    r"|[+=<>^]|(?<=\w)[*/](?=\d))"
    r"|[^\w\s]|_"
)
_SYMBOL = re.compile(r"\\?[^\W\d_]+|[\d.]*\d|[^\s$\"'.`]")
# Chinese and Japanese have no spaces, so each of their characters is a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")
_ARTICLES = frozenset({"a", "an", "the"})
_VERDICTS = (["yes"], ["no"], ["noanswer"])


def plain_words(text: str) -> list[str]:
    """The words without case, punctuation or articles, unless those are all there is, as in "The The"."""
    if not text.isascii():  # In pieces, because a long run of accents takes quadratic time.
        text = re.sub(r"\S{1,200}", lambda piece: normalize("NFKC", piece[0]), text)
    words = _WORD.findall(_PUNCTUATION.sub(r"\g<kept>", folded := _folded(text)))
    # The last word is no article, as in "vitamin A".
    kept = [word for word in words[:-1] if word not in _ARTICLES] + words[-1:]
    return (words if _ARTICLES.issuperset(words) else kept) or folded.strip().rstrip(".").split()


def _folded(text: str) -> str:
    return re.sub("[−–]", "-", text.upper().casefold())  # Folding alone leaves Turkish ı apart from I.


def _symbols(text: str) -> list[str]:
    return _SYMBOL.findall(_folded(text).replace("**", ""))


def agreement(answer: str, gold: str, match: Match) -> float:
    """From 0 to 1. Two bare numbers are compared as numbers, or 1.5 would equal 15."""
    if (expected := bare_number(gold)) is not None and (given := bare_number(answer)) is not None:
        return float(same_number(given, expected))
    if is_formula(gold) or is_formula(
        answer.strip("*").removeprefix("- ")
    ):  # Its signs count, and it is right or wrong.
        said, wanted = _symbols(answer), _symbols(gold)
        if match != "substring" or is_formula(answer):
            return float(said == wanted)
        return float(f" {' '.join(wanted)} " in f" {' '.join(said)} ")
    said, wanted = plain_words(answer), plain_words(gold)
    if not said or not wanted:
        return 0.0
    if (said, wanted) in ((["yes"], ["true"]), (["no"], ["false"])):  # BoolQ stores its yes as true.
        return 1.0
    if match == "substring":
        return float(f" {' '.join(wanted)} " in f" {' '.join(said)} ")
    if match == "exact" or said in _VERDICTS or wanted in _VERDICTS:
        return float(said == wanted)
    return 2 * (Counter(said) & Counter(wanted)).total() / (len(said) + len(wanted))
