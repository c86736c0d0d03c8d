"""Numbers and times as programs and spreadsheets write them. Each reader raises ValueError for other text."""

import math
import re
from collections.abc import Iterable
from datetime import UTC, datetime

_PLAINER = str.maketrans({"−": "-", "–": "-", "－": "-", "．": "."} | dict.fromkeys(" \xa0\u202f\u2009'’"))
_ACCOUNTING_MINUS = re.compile(r"\(([\d.,][^()]*)\)|([\d.,].*)-")
_PRINTED_ARRAY = re.compile(r"(?:np\.\w+|tensor|array|Array)\(([^(),]+)(?:,.*)?\)|\[([^\[\],]+)\]")
_NOT_FINITE = re.compile(r"#(?:NUM|DIV/0|VALUE)!|[-+]?(?:∞|nan\(\w+\)|1\.#(?:QNAN|IND|INF)0*)", re.IGNORECASE)
_NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?%?")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ",."}
_FRACTION = {
    ",": re.compile(r"[-+]?[\d.]*,\d+(?:[eE][-+]?\d+)?%?"),
    ".": re.compile(r"[-+]?[\d,]*\.\d+(?:[eE][-+]?\d+)?%?"),
}
_DURATION = re.compile(r"(?:(\d+) days?,? )?(\d+):(\d\d):(\d\d(?:\.\d+)?)")
_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)[ T_]+(\d\d?)[-:](\d\d)(?:[-:](\d\d))?(.*)")
_LONGEST = 100


def looks_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(_plain(cell.strip()[:40])))


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Those that some cell shows beyond doubt, as 1,5 does and 1,500 does not."""
    texts = [_plain(cell) for cell in cells if len(cell) < 40]
    return {
        mark
        for mark in ",."
        if any(_FRACTION[mark].fullmatch(text) and not _GROUPED[mark].fullmatch(text) for text in texts)
    }


def first_ambiguous(cells: Iterable[str]) -> str:
    texts = (_plain(cell) for cell in cells if len(cell) < 40)
    return next((text for text in texts if text.count(",") == 1 and _GROUPED[","].fullmatch(text)), "")


def with_decimal_point(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return _number(cell, ".", ",")


def with_decimal_comma(cell: str) -> float:
    return _number(cell, ",", ".")


def seconds_of(cell: str) -> float:
    """Of a duration such as 1:02:03, or since 1970 for a date that begins with its year."""
    if duration := _DURATION.fullmatch(cell := cell.strip()[:_LONGEST]):
        days, hours, minutes, seconds = map(float, duration.groups("0"))
        return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    if date := _DATE.fullmatch(cell.removesuffix(" UTC")):
        cell = "{}-{:0>2}-{:0>2}T{:0>2}:{}:{}{}".format(*date.groups("00"))
    moment = datetime.fromisoformat(cell)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _plain(cell: str) -> str:
    """(5) and 5- are how accounts write -5."""
    text = cell.strip().translate(_PLAINER)
    if printed := _PRINTED_ARRAY.fullmatch(text):
        return printed[1] or printed[2]
    return f"-{minus[1] or minus[2]}" if (minus := _ACCOUNTING_MINUS.fullmatch(text)) else text


def _number(cell: str, point: str, thousands: str) -> float:
    if len(cell.strip()) > _LONGEST:
        raise ValueError(cell)
    if _NOT_FINITE.fullmatch(text := _plain(cell)):
        return math.nan
    if text.endswith("%"):
        return _number(text.rstrip("%"), point, thousands) / 100
    whole, mark, fraction = text.partition(point)
    if _GROUPED[thousands].fullmatch(whole):
        whole = whole.replace(thousands, "")
    return float(f"{whole}.{fraction}" if mark else whole)
