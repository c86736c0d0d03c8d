"""Ranges of numbers as people write them: `1e-4..1e-2 log x5`, `0 to 1 step 0.25`."""

import math
import re
from dataclasses import dataclass
from typing import Any

from workbench.system.errors import InputError

MOST_VALUES = 1000
_USUAL_COUNT = 5
_MOST_WHOLE_NUMBERS_LISTED = 10
_LARGEST = 1e15
_TO = re.compile(r"\.{2,3}|…|\sto(?:\s|$)")
_NUMBER = r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|(?:\d[\d_]*+\.?\d*+|\.\d++)(?:e[-+]?\d++)?)"
_PART = re.compile(
    rf"[\s,]*+(?:(?P<log>log)|[x×]\s*+(?P<count>\d{{1,18}})|(?:step|by)\s*+(?P<step>{_NUMBER}))(?![\d.])"
)


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    whole: bool
    logarithmic: bool = False
    count: int | None = None
    step: float | None = None

    @property
    def is_continuous(self) -> bool:
        """Whether a search may take any number in it."""
        return self.count is None and self.step is None

    def values(self) -> list[Any]:
        """What a grid takes of it."""
        span = self.high - self.low
        if self.step:
            count = math.floor(span / self.step + 1e-9) + 1
            digits = 12 - math.floor(math.log10(max(abs(self.low), abs(self.high))))
            numbers = [round(self.low + index * self.step, digits) + 0.0 for index in range(count)]
        elif self.whole and not (self.count or self.logarithmic) and span < _MOST_WHOLE_NUMBERS_LISTED:
            numbers = [self.low + index for index in range(round(span) + 1)]
        else:
            gaps = (self.count or _USUAL_COUNT) - 1
            inner = [self.tidy(self._at(index / gaps), gaps) for index in range(1, gaps)]
            numbers = [self.low, *inner, self.high]
        return list(dict.fromkeys(round(number) if self.whole else number for number in numbers))

    def tidy(self, number: float, gaps: int = 20) -> Any:
        """Without the digits that are small beside one of so many gaps."""
        if self.whole:
            return round(number)
        extent = number * math.log(self.high / self.low) if self.logarithmic else self.high - self.low
        rounded = round(number, 2 - math.floor(math.log10(max(extent / gaps, 1e-300))))
        return min(max(rounded + 0.0, self.low), self.high)

    def _at(self, share: float) -> float:
        if self.logarithmic:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + share * (self.high - self.low)

    def __str__(self) -> str:
        low, high, step = (
            repr(number).removesuffix(".0").replace("e-0", "e-")
            for number in (self.low, self.high, self.step)
        )
        spacing = f" x{self.count}" if self.count else f" step {step}" if self.step else ""
        return f"{low}..{high}{' log' * self.logarithmic}{spacing}"


def is_range(text: str) -> bool:
    return bool(_TO.search(text))


def parse_range(text: str, whole: bool | None) -> Range:
    """`whole` is whether the setting takes whole numbers, or None to judge by how the ends are written."""
    bare = text.lower().replace("−", "-")
    first, rest = [*_TO.split(bare, maxsplit=1), ""][:2]
    low, high = re.fullmatch(_NUMBER, first.strip()), re.match(_NUMBER, rest := rest.strip())
    options: dict[str, Any] = {}
    at = high.end() if high else 0
    while (part := _PART.match(rest, at)) and part.lastgroup not in options:
        options[str(part.lastgroup)], at = part[str(part.lastgroup)], part.end()
    if not low or not high or at < len(rest):
        raise InputError(
            "This is not a range. Write 0.9..0.99, 0..1 step 0.25, or 1e-4..1e-2 log x5 for 5 values."
        )
    if whole is None:
        whole = not re.search("[.e]", low[0] + high[0] + options.get("step", ""))
    step = _number(options["step"]) if "step" in options else None
    count = int(options["count"]) if "count" in options else None
    return _checked(Range(_number(low[0]), _number(high[0]), whole, "log" in options, count, step))


def _number(text: str) -> float:
    return float(text.replace(",", "").replace("_", ""))


def _checked(found: Range) -> Range:
    low, high, step = found.low, found.high, found.step
    if max(abs(low), abs(high), step or 0) > _LARGEST:
        raise InputError("A range cannot go beyond 1e15. Use smaller numbers.")
    if low >= high:
        raise InputError("A range must run upwards. Put its lower end first.")
    if found.logarithmic and low < 1 / _LARGEST**2:
        raise InputError("A log range must begin above 0. Raise its lower end, or leave out log.")
    if found.whole and not all(number.is_integer() for number in (low, high, step or 0.0)):
        raise InputError("This setting takes whole numbers, so its range needs whole ends and steps.")
    if step is not None and (found.count is not None or found.logarithmic):
        raise InputError("A step goes with neither log nor a count. Leave one of them out.")
    if (step is not None and step <= 0) or (found.count is not None and found.count < 2):
        raise InputError("A range needs a step above 0, or a count of 2 or more.")
    if (found.count or 0) > MOST_VALUES or (step and (high - low) / step >= MOST_VALUES):
        raise too_many_values()
    return found


def too_many_values() -> InputError:
    return InputError(
        "This is more than {most:,} values. Take fewer, or search a plain range.", most=MOST_VALUES
    )
