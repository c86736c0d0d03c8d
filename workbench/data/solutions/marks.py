"""Finding the final answer that a dataset marks at the end of a worked solution."""

import re

_HASHES = re.compile(r"(?:^|\s)#{3,4}(?!#)\s*(\S[^\n]*)\Z")
_TAGGED = re.compile(r"<answer>((?:(?!<answer>).)*)</answer>\Z", re.DOTALL)
_ANNOUNCED = re.compile(
    r"(?:[.\n]\s*(?:(?:so|thus|therefore|hence),? )?(?:the )?(?:final )?answer(?: is\b:?|:)"
    r"|[。\n](?:所以|因此)?，?答案(?:[是为][:：]?|[:：])) *(\S[^\n]{0,80}?)[.。]?\Z",
    re.IGNORECASE,
)
_BOX = re.compile(r"\\(?:boxed|fbox)\s*(?:\{|(?<=\s)([^\s$]+))")
_BRACE = re.compile(r"\\.|[{}]")
_END = 2000  # the characters in which a closing mark is looked for


def marked_answer(text: str) -> str | None:
    """What a closing `####`, `###` or <answer> marks; else the last box; else a closing "The answer is"."""
    end = text.strip()[-_END:]
    if mark := _HASHES.search(end) or _TAGGED.search(end):
        return _boxed(mark[1]) or mark[1].strip() or None
    return _boxed(text) or (mark[1] if (mark := _ANNOUNCED.search(end)) else None)


def _boxed(text: str) -> str | None:
    if not (boxes := list(_BOX.finditer(text))):
        return None
    box, depth = boxes[-1], 1
    if box[1]:  # \boxed 5
        return box[1]
    for brace in _BRACE.finditer(text, box.end()):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return text[box.end() : brace.start()].strip() or None
    return None
