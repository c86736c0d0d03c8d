"""A setting's value as the text that a user types, and back."""

import math
import re
from fractions import Fraction
from typing import Any

import tomlkit

from workbench.experiment.files.toml_text import TomlError, parse_toml
from workbench.experiment.settings import Description


def to_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        return table.as_string().strip()[1:-1].strip()
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace("e-0", "e-")
    return f"{value:,}" if isinstance(value, int) and abs(value) >= 10_000 else str(value)


def from_text(description: Description, text: str) -> Any:
    """Text that is no value of the setting's type comes back as it is, for validation to explain."""
    text = text.strip()
    if not text and description.optional:
        return None
    if description.type is dict:
        return table_from_text(text)
    if description.many:
        parts = re.split("," if description.type is str else r"[,\s]+", text.strip("[]()"))
        return [_scalar(description.type, part.strip()) for part in parts if part.strip()]
    return _scalar(description.type, text)


def _scalar(kind: type, text: str) -> Any:
    if kind not in (int, float):
        return text
    if kind is int and (short := re.fullmatch(r"(\d+(?:\.\d+)?) ?([kKM])", text)):  # As plots write 12,500.
        count = Fraction(short[1]) * (10**6 if short[2] == "M" else 10**3)
        return int(count) if count.denominator == 1 else text
    # Commas only as thousands, so that 0,99 is refused rather than read as 99.
    bare = text.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text) and kind is int else text
    try:
        value = float(bare.replace("−", "-"))
    except ValueError:
        return text
    return int(value) if kind is int and math.isfinite(value) and value.is_integer() else value


def table_from_text(text: str) -> Any:
    body = text if text.startswith("{") else f"{{{text}}}"
    try:
        return parse_toml("table = " + re.sub(r"=\s*(True|False)\b", lambda m: m[0].lower(), body))["table"]
    except TomlError:
        return text
