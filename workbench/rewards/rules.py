"""Rewards that a rule computes from a response's text: keywords and length."""

import re
from collections.abc import Iterable, Sequence

from workbench.rewards.scores import Attempt, Score

# A letter or digit of a script that sets words apart with spaces: not Thai, Chinese or Japanese.
_WORD_LETTER = r"[^\W\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"


class Keywords:
    """The share of the keywords that a response holds as whole words, in any case."""

    def __init__(self, keywords: Iterable[str]) -> None:
        distinct = dict.fromkeys(" ".join(keyword.casefold().split()) for keyword in keywords)
        self._patterns = [_whole_word(keyword) for keyword in distinct if keyword]

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        texts = (" ".join(attempt.response.casefold().split()) for attempt in attempts)
        return [
            Score(sum(bool(pattern.search(text)) for pattern in self._patterns) / len(self._patterns))
            for text in texts
        ]


def _whole_word(keyword: str) -> re.Pattern[str]:
    before = f"(?<!{_WORD_LETTER})" if re.match(_WORD_LETTER, keyword[0]) else ""
    after = f"(?!{_WORD_LETTER})" if re.match(_WORD_LETTER, keyword[-1]) else ""
    return re.compile(before + re.escape(keyword) + after)


class Length:
    """1 at the target length in characters, and the ratio of the shorter to the longer elsewhere."""

    def __init__(self, target: int) -> None:
        self._target = target

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        lengths = (len(attempt.response.strip()) for attempt in attempts)
        return [Score(min(length, self._target) / max(length, self._target)) for length in lengths]
