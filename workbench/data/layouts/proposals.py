"""Proposing roles for columns that people named in their own words, such as "Better reply (edited)".

Training never relies on this. The Data page shows a proposal as corrections, which the user can change.
"""

import re
from collections.abc import Iterable, Sequence

from workbench.data.layouts.columns import guess_columns, guess_kind, missing_roles
from workbench.data.rows import Kind

_HINTS = {
    "chosen": r"\b(chosen|preferred|accepted|better|best|good|winner|winning)\b|好|优",
    "rejected": r"\b(rejected|dispreferred|worse|worst|bad|poor|loser|losing)\b|差|拒",
    "prompt": r"\b(prompt|question|instruction|query|request)s?\b|问题|提问|指令",
    "completion": r"\b(answer|reply|response|completion|output)s?\b|回答|回复|答案",
}
_NOT_TEXT = r"\b(id|no|number|score|rating|rank|date|time|type|length|model|by)\b|编号|分数|评分"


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
    return found


def propose(columns: Sequence[str]) -> tuple[Kind, dict[str, str]]:
    """The kind of rows, and the corrections that it needs beyond the names that are known."""
    kind, hinted = guess_kind(columns), hinted_roles(columns)
    if kind not in ("text", "prompt", "preference"):
        return kind, {}
    # Beside one answer that is called good or bad, the only other answer is its opposite.
    for side, opposite in (("chosen", "rejected"), ("rejected", "chosen")):
        if re.search(_HINTS["completion"], _words(hinted.get(side, ""))) and "completion" in hinted:
            hinted.setdefault(opposite, hinted["completion"])
    wanted: tuple[tuple[Kind, set[str]], ...] = (
        ("preference", {"prompt", "chosen", "rejected"}),
        ("text", {"prompt", "completion"}),
        ("prompt", {"prompt"}),
    )
    for candidate, roles in wanted:
        known = guess_columns(candidate, columns, {})
        is_enough = not missing_roles(candidate, known)
        own = {role: hinted[role] for role in roles & set(hinted) if role not in known}
        own = {role: column for role, column in own.items() if column not in known.values()}
        if is_enough and candidate != "preference":
            return candidate, {}
        if not missing_roles(candidate, known | own):
            return candidate, own
    return kind, {}
