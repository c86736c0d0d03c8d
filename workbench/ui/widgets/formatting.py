"""Numbers, durations and sizes as the window writes them."""

import time

from workbench.analysis.wording import duration, number, setting_value
from workbench.system.translation import tr

__all__ = ["compact", "duration", "moment", "number", "plural", "setting_value", "size"]


def compact(value: float) -> str:
    """12.5k for 12,500."""
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.4g}{suffix}"
    return f"{value:.4g}"


def size(count: float) -> str:
    if 0 < count < 2**20:
        return f"{max(1, count / 2**10):.0f} kB"
    return f"{count / 2**30:.1f} GB" if count >= 2**30 else f"{count / 2**20:.0f} MB"


def moment(timestamp: float) -> str:
    """The time for today, and the date otherwise."""
    then = time.localtime(timestamp)
    return time.strftime("%H:%M" if then[:3] == time.localtime()[:3] else tr("%d %b %Y"), then)


def plural(count: int, noun: str) -> str:
    """`noun` is an English literal, from which both forms are offered for translation."""
    return tr(f"{{count:,}} {noun}{'' if count == 1 else 's'}", count=count)
