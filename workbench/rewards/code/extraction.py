"""Finding the program in a response, which may have thoughts, prose and Markdown fences around it."""

import re
from dataclasses import dataclass

_FENCE = re.compile(r"^[ \t]*```+[ \t]*([\w+#-]*)[ \t\r]*$\n?", re.MULTILINE)
_PYTHON = ("", "python", "python3", "py")
_DEFINES = re.compile(r"^(def|class) ", re.MULTILINE)
_MOST_FENCES = 100


@dataclass(frozen=True)
class Code:
    text: str
    start: int
    """Where it begins in the response."""


def find_code(response: str, indented: bool = False) -> Code:
    """The first fenced block that defines something, else the first block, else all of the response.

    With `indented`, the code may be a function's body, and so keeps the spaces that it begins with.
    """
    thought = response.rpartition("</think>")
    begin = len(thought[0] + thought[1])
    blocks = _blocks(response, begin) or [Code(response[begin:], begin)]
    code = next((block for block in blocks if _DEFINES.search(block.text)), blocks[0])
    # Tokenizers put a space between a prompt and the first word of its response.
    stray = not indented or bool(re.match(r" \S", code.text))
    spaces = len(code.text) - len(code.text.lstrip(" ")) if stray else 0
    return Code(code.text[spaces:], code.start + spaces)


def _blocks(response: str, begin: int) -> list[Code]:
    fences = [fence for fence, _ in zip(_FENCE.finditer(response, begin), range(_MOST_FENCES), strict=False)]
    if not fences:
        return []
    before = response[begin : fences[0].start()]
    # A lone bare fence closes code that was begun without one, unless the words before it lead up to it.
    if len(fences) % 2 and not fences[0][1] and before.strip() and not before.rstrip().endswith(":"):
        return [Code(before, begin)]
    ends = [fence.start() for fence in fences[1::2]] + [len(response)]
    return [
        Code(response[opening.end() : end], opening.end())
        for opening, end in zip(fences[::2], ends, strict=False)
        if opening[1].lower() in _PYTHON
    ]
