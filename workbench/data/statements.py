"""Finding where a text states its final answer: in a box, after `####`, or after "the answer is"."""

import re
from typing import Literal, NamedTuple

_BOX_OR_BRACE = re.compile(r"(?P<box>\\(?:boxed|fbox) ?\{)|\\boxed (?P<bare>[^\s$]+)|\\[\\{}]|[{}]")
_BETWEEN_BOXES = re.compile(r"(?:[\s$,]|\\[()\[\], ]|\\q?quad|\\text|[{}]|\b(?:and|or)\b){0,40}+")
_HASHES = re.compile(r"(?<!#)#{3,4}(?!#)")
_ONLY_A_NUMBER = re.compile(r"[-−$]{0,2}[\d.,/]{0,60}\d%?")
_NUMBERED_HEADING = re.compile(r"\**(?:\d++[.):] +\**[^\W\d]|(?i:step|case|part) \d)")
_ANNOUNCEMENT = re.compile(r"answers?(?:\*\*)?(?: (?:is|are)\b:?| ?[:=])|答案[是为]?[:：]?", re.IGNORECASE)
_WITHDRAWAL = re.compile(
    r"\b(?:I was wrong|that(?:['’]s| is| was) (?:wrong|incorrect)|I made an? (?:mistake|error)|my mistake"
    r"|wait,? (?:no|actually)|no,? wait)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.;](?=\s|$)(?<!\\right\.)(?<!\\;)|[。；]")
_LATEX_WORD = re.compile(r"\\(?:text\w*|mbox|mathrm|begin|end) ?\{[^{}]{0,80}\}|\\[A-Za-z]+")
_WORD = re.compile(r"(?!(?:sqrt|sin|cos|tan|log|exp|inf|abs)\b)\b[^\W\d_]{3}|[\u2e80-\u9fff]")
_MATHS = re.compile(r"\\[A-Za-z{]|[-−+*/^=<>±√π×÷≤≥∞]|\d[!:_a-z]|[\da-z] ?, ?[-\da-z]|[\da-z]\(")
_NAME_WITH_A_DASH = re.compile(r"[A-Z]{1,2}-[\dA-Z]+|[Nn]/[Aa]")


class Statement(NamedTuple):
    text: str
    mark: Literal["box", "hashes", "words"]
    rest: str
    """What the text goes on to say, from the next line on."""


def final_statement(text: str) -> Statement | None:
    """The last box. Failing that, whichever is last of `#### answer` and "the answer is"."""
    marked = _after_hashes(text)
    if boxed := _last_box(text):
        corrects_it = marked and not marked[1].rest.strip() and _ONLY_A_NUMBER.fullmatch(marked[1].text)
        is_only_mark = marked and marked[0] > boxed[0] and "###" not in text[: marked[0]]
        return marked[1] if marked and corrects_it and is_only_mark else boxed[1]
    found = [each for each in (marked, _announced(text)) if each]
    return max(found)[1] if found else None


def boxed_answer(text: str) -> str | None:
    return boxed[1].text if (boxed := _last_box(text)) else None


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text, maxsplit=1)[0]


def is_numbered_heading(line: str) -> bool:
    return line.startswith("#") and bool(_NUMBERED_HEADING.match(line.lstrip("# ")))


def is_formula(text: str) -> bool:
    """Whether a short text is written in symbols, as `y+4`, `(3, 4)` and `2\\sqrt{3}` are."""
    if len(text) > 1000 or _NAME_WITH_A_DASH.fullmatch(text.strip()):
        return False
    return bool(_MATHS.search(text)) and not has_words(text)


def has_words(text: str) -> bool:
    """Outside LaTeX's own, and longer than a product of two variables."""
    return bool(_WORD.search(_LATEX_WORD.sub(" ", text)))


def _last_box(text: str) -> tuple[int, Statement] | None:
    """Boxes that stand side by side are one answer with several parts, so that none is picked from them."""
    boxes = _boxes(text)
    if not boxes:
        return None
    parts = [boxes[-1]]
    for box in reversed(boxes[:-1]):
        between = text[box.end : parts[-1].start]
        if "\n" in between or not _BETWEEN_BOXES.fullmatch(between):
            break
        parts.append(box)
    content = ", ".join(dict.fromkeys(box.content for box in reversed(parts)))
    return boxes[-1].start, Statement(content, "box", text[boxes[-1].end :].partition("\n")[2])


class _Box(NamedTuple):
    start: int
    end: int
    content: str


def _boxes(text: str) -> list[_Box]:
    """Those that are closed and not empty. Of nested ones, the innermost."""
    boxes, opening, depth = [], None, 0
    for mark in _BOX_OR_BRACE.finditer(text):
        if mark["bare"]:
            boxes.append(_Box(mark.start(), mark.end(), mark["bare"].removesuffix(".")))
        if mark["box"]:
            opening, depth = mark, 0
        depth += (bool(mark["box"]) or mark[0] == "{") - (mark[0] == "}")
        if opening and not depth:
            if content := text[opening.end() : mark.start()].strip():
                boxes.append(_Box(opening.start(), mark.end(), content))
            opening = None
    return boxes


def _after_hashes(text: str) -> tuple[int, Statement] | None:
    """Markdown's headings begin in the same way. They are numbered, or words with a section after them."""
    last = len(text.rstrip())
    for mark in reversed(list(_HASHES.finditer(text))[-100:]):
        line, _, rest = text[mark.end() : last].lstrip().partition("\n")
        line = line.strip()
        begins_line = not text[: mark.start()].rpartition("\n")[2].strip()
        is_heading = bool(_NUMBERED_HEADING.match(line) or (rest and not _ONLY_A_NUMBER.fullmatch(line)))
        if rest and line.isdecimal() and len(line) < 3:  # Bare numbers are headings if they count up.
            is_heading = bool(re.search(rf"^#+ (?:{int(line) - 1}|{int(line) + 1})$", text, re.MULTILINE))
        if line and not (begins_line and is_heading):
            return mark.start(), Statement(line, "hashes", rest)
    return None


def _announced(text: str) -> tuple[int, Statement] | None:
    for mark in reversed(list(_ANNOUNCEMENT.finditer(text))[-100:]):
        if _WITHDRAWAL.search(text, mark.end()):
            return None
        said = re.sub(r"^[\s*:]*+(?:(?:\$\$|\\\[)\s*\n\s*)?", "", text[mark.end() :])
        line, _, rest = said.partition("\n")
        if line.strip():
            return mark.start(), Statement(line.strip(), "words", rest)
    return None
