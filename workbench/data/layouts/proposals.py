"""Proposing the reward that can check a dataset's rows."""

import re
from collections import defaultdict
from collections.abc import Sequence

from workbench.data.numbers import gold_number
from workbench.data.rows import CodeRow, QaRow, Row
from workbench.data.statements import is_formula

_LETTER = re.compile(r"\(?[A-J]\)?\.?")
_MOST_WORDS = 12  # in an answer that can be matched word for word


def propose_reward(rows: Sequence[Row]) -> str:
    """The kind of reward that can check every row, or "" where the rows give no ground for one."""
    if rows and all(isinstance(row, CodeRow) for row in rows):
        return "code"
    by_source = defaultdict(list)
    for row in rows:
        if not isinstance(row, QaRow):
            return ""
        by_source[str(row.extra.get("data_source", ""))].append(row)
    kinds = {_verifier_for(questions) for questions in by_source.values()}
    if kinds == {"numeric", "math"}:
        return "math"
    if not kinds or "" in kinds:
        return ""
    return kinds.pop() if len(kinds) == 1 else "by-source"


def _verifier_for(rows: Sequence[QaRow]) -> str:
    golds = [row.answers[0].strip() for row in rows]
    if all(row.options or _LETTER.fullmatch(gold) for row, gold in zip(rows, golds, strict=True)):
        return "choice"
    others = [gold for gold in golds if gold_number(gold) is None]
    if not others:
        return "numeric"
    words = [gold for gold in others if not is_formula(gold)]
    if 2 * len(words) < len(golds) and (len(words) < len(others) or 5 * len(words) < len(golds)):
        return "math"
    return "qa" if 2 * sum(len(gold.split()) > _MOST_WORDS for gold in words) < len(golds) else ""
