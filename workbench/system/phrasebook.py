"""Translating a message that was already worded in English, by another process or in a saved run.

Errors and notices are stored and printed in English, so that they read the same everywhere. The window
recognises each of their sentences by its template, and puts the values into the translation's places.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from string import Formatter

_BETWEEN_SENTENCES = re.compile(r"(?<=[.?]) +(?=[^a-z ]|[\w-]*[_./:])")
_KEY_BEFORE_MESSAGE = re.compile(r"(?:[\w-]+(?:\.[\w-]+)*: )?")
# Matching a sentence with several places takes more than linear time.
_LONGEST = 600


def sentences(text: str) -> list[str]:
    return _BETWEEN_SENTENCES.split(text.strip())


@dataclass(frozen=True)
class _Phrase:
    literals: tuple[str, ...]
    places: tuple[str, ...]
    """One fewer than the literals, between which they stand."""
    translation: str

    @classmethod
    def of(cls, template: str, translation: str) -> "_Phrase":
        literals, places = [""], []
        for literal, place, _, _ in Formatter().parse(template):
            literals[-1] += literal
            if place is not None:
                places.append(place)
                literals.append("")
        return cls(tuple(literals), tuple(places), re.sub(r"\{(\w+)[:!][^}]*\}", r"{\1}", translation))

    def values_in(self, sentence: str) -> dict[str, str] | None:
        if not all(literal in sentence for literal in self.literals):
            return None
        match = re.fullmatch("(.*?)".join(map(re.escape, self.literals)), sentence)
        return dict(zip(self.places, match.groups(), strict=True)) if match else None


def is_recognisable(template: str) -> bool:
    """A lone word could as well be the user's."""
    return len(re.findall("[A-Za-z]{2,}", " ".join(_Phrase.of(template, "").literals))) >= 2


class Phrasebook:
    def __init__(self, translations: Mapping[str, str]) -> None:
        """`translations` are by template, as in "There is no column '{name}'."."""
        phrases = (_Phrase.of(*pair) for pair in translations.items() if is_recognisable(pair[0]))
        self._phrases = sorted(phrases, key=lambda phrase: -sum(map(len, phrase.literals)))

    def reword(self, message: str) -> str:
        """What it does not recognise stays as it is."""
        return "\n".join(map(self._line, message.split("\n")))

    def _line(self, line: str) -> str:
        key = (_KEY_BEFORE_MESSAGE.match(line) or [""])[0]
        parts = sentences(line[len(key) :])
        reworded = [self._closed(part) for part in parts]
        return line if reworded == parts else key + " ".join(reworded).replace("。 ", "。")

    def _closed(self, sentence: str) -> str:
        """A clause may have been given its full stop only after it was worded."""
        if (reworded := self._sentence(sentence)) != sentence or not sentence.endswith("."):
            return reworded
        clause = sentence.removesuffix(".")
        return sentence if (reworded := self._sentence(clause)) == clause else f"{reworded}。"

    def _sentence(self, sentence: str) -> str:
        for phrase in self._phrases if len(sentence) <= _LONGEST else ():
            if (values := phrase.values_in(sentence)) is not None:
                clauses = {
                    place: self._sentence(value)
                    for place, value in values.items()
                    if " " in value and f"'{value}'" not in sentence
                }
                return phrase.translation.format_map(values | clauses)
        return sentence
