"""A multiple-choice question's options: reading them, listing them, and finding the one that a gold names."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from string import ascii_uppercase as LETTERS
from typing import Any, NamedTuple

from workbench.data.layouts.cells import Cells, LeftOut
from workbench.system.translation import marked, tr


class Options(NamedTuple):
    texts: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """What the file calls them: letters, unless it has names of its own."""


def read_options(cells: Cells) -> Options:
    """From a list, from labels with their texts, or from one column for each."""
    value = cells.options()
    if isinstance(value, Mapping) and isinstance(value.get("text"), list):  # ARC's layout
        value = dict(zip(value.get("label") or LETTERS, value["text"], strict=False))
    elif isinstance(value, list) and all(isinstance(each, Mapping) and "text" in each for each in value):
        value = {each.get("label", place): each["text"] for place, each in zip(LETTERS, value, strict=False)}
    elif isinstance(value, list) and len(value) <= len(LETTERS):
        value = dict(zip(LETTERS, value, strict=False))
    if value is None or isinstance(value, str):
        return Options()
    if (
        not isinstance(value, Mapping)
        or len(value) > len(LETTERS)
        or any(isinstance(text, list | Mapping) for text in value.values())
    ):
        raise cells.wrong("options", "should hold a list of at most 26 texts")
    labels, texts = (
        list(map(str, value)),
        ["" if text is None else str(text).strip() for text in value.values()],
    )
    while texts and not texts[-1]:  # a table has columns for its longest question
        texts.pop()
    bare = [
        re.sub(rf"(?i)^\(?{letter} ?[.):、．]\s*", "", t) for letter, t in zip(LETTERS, texts, strict=False)
    ]
    if all(short != text for short, text in zip(bare, texts, strict=True)):
        texts = bare
    return Options(tuple(texts), tuple(labels[: len(texts)]))


def listing(options: Options, prompt: str) -> str:
    """The lines to add to a prompt, unless it lists the options already."""
    lettered = list(zip(LETTERS, options.texts, strict=False))
    if all(re.search(rf"\b{letter}\W{{0,4}}{re.escape(text)}", prompt) for letter, text in lettered):
        return ""
    return "\n".join(f"{letter}. {text}" for letter, text in lettered)


def _place_in(names: Iterable[object], gold: str) -> int | None:
    return next((place for place, name in enumerate(names) if str(name).casefold() == gold.casefold()), None)


def _by_label(gold: str, options: Options) -> int | None:
    label = re.sub(r"(?i)^(?:option|choice|选项) ?", "", gold).strip("(). ")
    place = _place_in(options.labels, label)
    return _place_in(LETTERS[: len(options.texts)], label) if place is None else place


def _by_text(gold: str, options: Options) -> int | None:
    if gold in options.texts:  # "Co" is not "CO"
        return options.texts.index(gold)
    place = _place_in(options.texts, gold)
    lettered = re.fullmatch(r"\(?([A-Z])[.):]\s*(.+)", gold)
    if place is None and lettered and _place_in(options.texts, lettered[2]) == LETTERS.index(lettered[1]):
        return LETTERS.index(lettered[1])
    return place


_LABEL, _TEXT = marked("an option's letter"), marked("an option's text")
_FROM_0, _FROM_1 = marked("an index from 0"), marked("an index from 1")
_NOTATIONS: dict[str, Callable[[str, Options], int | None]] = {
    _LABEL: _by_label,
    _TEXT: _by_text,
    _FROM_0: lambda gold, options: _place_in(range(len(options.texts)), gold.removesuffix(".0")),
    _FROM_1: lambda gold, options: _place_in(range(1, len(options.texts) + 1), gold.removesuffix(".0")),
}


def gold_notations(questions: Sequence[tuple[Any, Options]]) -> list[str]:
    """The notations that fit the most of a column's golds and differ on some, likeliest first."""
    places = {
        name: tuple(place(str(gold).strip(), options) for gold, options in questions)
        for name, place in _NOTATIONS.items()
    }
    # Beside options that are text, a gold that is stored as a number is an index even if an option spells it.
    is_typed = all(type(gold) in (int, float) for gold, _ in questions)
    order = (_LABEL, _FROM_0, _FROM_1, _TEXT) if is_typed else tuple(_NOTATIONS)
    fewest_misses = min(found.count(None) for found in places.values())
    best: dict[tuple[int | None, ...], str] = {}
    for name in order:
        if places[name].count(None) == fewest_misses:
            best.setdefault(places[name], name)
    return list(best.values())


def gold_letter(gold: str, options: Options, notation: str) -> str:
    gold = gold.strip()
    # Letters and texts may be mixed, since neither can be taken for an index.
    for name in (notation, _LABEL, _TEXT) if not gold.isdigit() else (notation,):
        if (place := _NOTATIONS[name](gold, options)) is not None:
            return LETTERS[place]
    cause = tr("its answer, {gold}, is not {notation}", gold=repr(gold[:60]), notation=tr(notation))
    raise LeftOut(tr("answer not among the options"), cause)
