"""Reading a judge's grade from its reply, which may quote the response that it grades."""

import re

from workbench.rewards.scores import Attempt
from workbench.rewards.verifiers.tags import after_thinking

_GRADE = r"(?P<grade>-?\d{1,9}(?:\.\d{1,9})?)(?!\d|[.,]\d|\s*(?:%|[-–]\s*\d|(?:to|or) \d))"
_OUT_OF = r"(?:[*\]]*\s*(?:/|out of)\s*(?P<top>\d{1,9}))?"
_LABEL = r"""\b(?:score|grade|rating)["'*\s]{0,4}[:：=]["'*\[\s]{0,6}"""
_LABELLED = re.compile(_LABEL + _GRADE + _OUT_OF, re.IGNORECASE)
_ALONE = re.compile(
    rf"""(?:```(?:json)?)?[\s{{"'*\[]*(?:{_LABEL})?{_GRADE}{_OUT_OF}[\s}}"'*\].`]*""", re.IGNORECASE
)


def without_own_grades(response: str) -> str:
    """For a judge whose reply is begun with "Score:". It tends to copy a number that followed that word."""
    return _LABELLED.sub(lambda match: "" if "score" in match[0].lower() else match[0], response)


def read_grade(reply: str, response: str, scale: tuple[int, ...]) -> float | None:
    """None unless the reply gives one grade, on the scale, that is the judge's own.

    Among other words, a grade that the response gives itself may be a quotation, so it does not count.
    """
    if (start := after_thinking(Attempt("", reply))) is None:
        return None
    reply = reply[start:].strip()
    if alone := _ALONE.fullmatch(reply[:200]):
        found = [alone] if len(reply) <= 200 else []
    else:
        claimed = {float(match["grade"]) for match in _LABELLED.finditer(response)}
        found = [match for match in _LABELLED.finditer(reply) if float(match["grade"]) not in claimed]
    if len({float(match["grade"]) for match in found}) > 1:
        # Grades for several criteria, or a change of mind: the verdict is the one on the last line.
        found = [match for match in found if "\n" not in reply[match.end() :]]
    if len({float(match["grade"]) for match in found}) != 1:
        return None
    (lowest, highest), grade, top = scale, float(found[-1]["grade"]), found[-1]["top"]
    return grade if lowest <= grade <= highest and int(top or highest) == highest else None
