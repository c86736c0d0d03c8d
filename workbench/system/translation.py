"""The words of the window in the user's language, for code that may not import Qt.

English is the source language. The window installs a translator; the command line and the training
process never do, so what they print and store is the same everywhere.
"""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def tr(text: str, /, **values: object) -> str:
    """`text` in the window's language, with `values` put into its `{named}` places. Never a user's text."""
    translated = _translate(text)
    return translated.format(**values) if values else translated


def marked(text: str) -> str:
    """Marks a constant for translation. It stays English until `tr` is given it."""
    return text


def use_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate
