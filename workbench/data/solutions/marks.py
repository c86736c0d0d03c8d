"""Finding the final answer that a dataset marks at the end of a worked solution."""

import re

from workbench.data.statements import boxed_answer

_HASHES = re.compile(r"(?:^|\s)#{3,4}(?!#)\s*(\S[^\n]*)\Z")
_TAGGED = re.compile(r"<answer>((?:(?!<answer>).)*)</answer>\Z", re.DOTALL)
_ANNOUNCED = re.compile(
    r"(?:[.\n]\s*(?:(?:so|thus|therefore|hence),? )?(?:the )?(?:final )?answer(?: is\b:?|:)"
    r"|[。\n](?:所以|因此)?，?答案(?:[是为][:：]?|[:：])) *(\S[^\n]{0,80}?)[.。]?\Z",
    re.IGNORECASE,
)
_END = 2000  # the characters in which a closing mark is looked for


def marked_answer(text: str) -> str | None:
    """What a closing `####`, `###` or <answer> marks; else the last box; else a closing "The answer is"."""
    end = text.strip()[-_END:]
    if mark := _HASHES.search(end) or _TAGGED.search(end):
        return boxed_answer(mark[1]) or mark[1].strip() or None
    return boxed_answer(text) or (mark[1] if (mark := _ANNOUNCED.search(end)) else None)
