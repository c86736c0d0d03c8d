"""Finding the program in a response, which may have thoughts, prose and Markdown fences around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

_FENCE = re.compile(r"(?<!`)```++[ \t]*+([\w+#-]*+)[ \t\r]*+(?:</answer>)?$\n?", re.MULTILINE)
_ANSWER = re.compile(r"<answer>(.*?)(?:</answer>|\Z)", re.DOTALL)
_PYTHON = ("", "python", "python3", "py", "py3")
_MOST_FENCES = 200


@dataclass(frozen=True)
class Code:
    text: str
    start: int
    """Where it begins in the response."""
    is_closed: bool = True


def find_code(response: str, begin: int = 0, signs: Sequence[str] = (), indented: bool = False) -> Code:
    """The last closed block from `begin` on that looks like the program. Without a block, all of the text.

    `signs` are patterns that tell the program from other blocks, the surest first.
    With `indented`, the code may be a function's body, and so keeps the spaces that it begins with.
    """

    def rank(block: Code) -> tuple[object, ...]:
        fits = [bool(re.search(sign, block.text, re.MULTILINE)) for sign in signs]
        surest = fits.index(True) if any(fits) else len(fits)
        return -surest, block.is_closed, block.start

    answer = _ANSWER.search(response, begin)
    unfenced = Code(answer[1], answer.start(1)) if answer else Code(response[begin:], begin)
    code = max(_blocks(response, begin), key=rank, default=unfenced)
    # Tokenizers put a space between a prompt and the first word of its response.
    stray = not indented or bool(re.match(r" \S", code.text))
    spaces = len(code.text) - len(code.text.lstrip(" ")) if stray else 0
    return Code(code.text[spaces:], code.start + spaces)


def _blocks(response: str, begin: int) -> list[Code]:
    fences = list(islice(_FENCE.finditer(response, begin), _MOST_FENCES))
    blocks: list[Code] = []
    before = response[begin : fences[0].start()] if fences else ""
    # A lone bare fence closes code that was begun without one, unless the words before it lead up to it.
    if len(fences) % 2 and not fences[0][1] and before.strip() and not before.rstrip().endswith(":"):
        blocks, fences = [Code(before, begin)], fences[1:]
    ends = [fence.start() for fence in fences[1::2]] + [len(response)]
    for opening, end in zip(fences[::2], ends, strict=False):
        if opening[1].lower() in _PYTHON:
            # In a Markdown list, the fence and the code are indented alike.
            margin = response[: opening.start()].rpartition("\n")[2]
            text = response[opening.end() : end]
            lines = (line.removeprefix(margin) for line in text.split("\n"))
            is_indented = margin.isspace() and text.startswith(margin)
            blocks.append(Code("\n".join(lines) if is_indented else text, opening.end(), end < len(response)))
    return blocks
