"""Text in the user's language, for code that may not import Qt.

English is the source language. The window installs a translator. The command line and the training process
never do, so their text carries its template and values, and the window translates it when it arrives.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from numbers import Integral, Real
from typing import Any

Value = str | int | float

_translate: Callable[[str], str] = str


class Translatable(str):
    """Text in this process's language that knows the English template and values that it was made from."""

    template: str
    values: Mapping[str, Value]

    def __new__(cls, template: str, values: Mapping[str, Value]) -> "Translatable":
        translated = _translate(template)
        text = super().__new__(cls, translated.format_map(values) if values else translated)
        text.template, text.values = template, values
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return Translatable, (self.template, self.values)

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> str:
        return tr("{first}{second}", first=self, second=other)

    def __radd__(self, other: str) -> str:
        return tr("{first}{second}", first=other, second=self)


def tr(text: str, /, **values: object) -> str:
    """`text` in the window's language, with `values` put into its `{named}` places. Never a user's text."""
    if isinstance(text, Translatable):
        return text
    return Translatable(text, {name: _plain(value) for name, value in values.items()})


def marked(text: str) -> str:
    """Marks a constant for translation. It stays English until `tr` is given it."""
    return text


def joined(separator: str, texts: Iterable[str]) -> str:
    """As `separator.join`, but each text can still be translated. It is meant for a few texts."""
    first, *rest = list(texts) or [""]
    return reduce(lambda start, text: start + separator + text, rest, first)


def english(text: Any) -> Any:
    if not isinstance(text, Translatable):
        return text
    values = {name: english(value) for name, value in text.values.items()}
    return text.template.format_map(values) if values else text.template


def use_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def _plain(value: object) -> Value:
    if isinstance(value, Real) and not isinstance(value, bool):
        return int(value) if isinstance(value, Integral) else float(value)
    return str(value)
