"""Roles for columns that people named in their own words, such as "Better reply (edited)"."""

import re
from collections.abc import Iterable

_GOOD = r"\b(chosen|preferred|accepted|better|best|good|winner|winning)\b|好|优"
_HINTS = {
    # It comes first, so that it takes "not preferred".
    "rejected": r"\b(rejected|dispreferred|worse|worst|bad|poor|loser|losing)\b|差|拒"
    rf"|(\b(non|not|less|least)\W+|不)({_GOOD})",
    "chosen": _GOOD,
    "prompt": r"\b(prompt|question|instruction|query|request)s?\b|问题|提问|指令",
    "completion": r"\b(answer|reply|response|completion|output)s?\b|回答|回复|答案",
}
_NOT_TEXT = r"\b(id|no|number|score|rating|rank|date|time|type|length|model|by|is)\b|编号|分数|评分"


def _words(column: str) -> str:
    return re.sub(r"[_\d]|(?<=[a-z])(?=[A-Z])", " ", column).casefold()


def hinted_roles(columns: Iterable[str]) -> dict[str, str]:
    """Role -> column, for each role that the words of exactly one free column point to."""
    words = {column: _words(column) for column in columns if len(column) < 80}
    free = [column for column in words if not re.search(_NOT_TEXT, words[column])]
    found = {}
    for role, hint in _HINTS.items():
        matching = [column for column in free if re.search(hint, words[column])]
        free = [column for column in free if column not in matching]
        if len(matching) == 1:
            found[role] = matching[0]
    # Beside one answer that is called good or bad, the only other answer is its opposite.
    for side, opposite in (("chosen", "rejected"), ("rejected", "chosen")):
        is_answer = re.search(rf"{_HINTS['completion']}|^{side}$", words.get(found.get(side, ""), ""))
        if is_answer and opposite not in found and "completion" in found:
            found[opposite] = found.pop("completion")
    return found
