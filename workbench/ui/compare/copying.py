"""Putting a table's rows on the clipboard, as a spreadsheet pastes them."""

import re
from collections.abc import Iterable

from PySide6.QtWidgets import QApplication

from workbench.analysis.exports.plain_text import as_cell, printable

_NUMBER = re.compile(r"-[\d,.]+(e[-+]?\d+)?")


def copy_rows(rows: Iterable[Iterable[str]]) -> None:
    QApplication.clipboard().setText("\n".join("\t".join(map(_cell, row)) for row in rows))


def _cell(text: str) -> str:
    text = " ".join(printable(text).split())
    if _NUMBER.fullmatch(text):
        return text
    # A spreadsheet takes off quotation marks, and could find a formula inside them.
    return f"'{text}" if text.startswith('"') else as_cell(text)
