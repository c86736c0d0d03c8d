"""Numbers, durations and settings as the window, verdicts and reports write them."""

import math

from workbench.system.translation import tr


def number(value: float | None) -> str:
    if value is None or not math.isfinite(value):
        return "–"
    if 1000 <= abs(value) < 1e7:
        return f"{value:,.0f}"
    return f"{value:.4g}" if abs(value) >= 1 else f"{value:.3g}".replace("e-0", "e-")


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return tr("{hours} h {minutes} min", hours=minutes // 60, minutes=minutes % 60)
    if minutes:
        return tr("{minutes} min {seconds} s", minutes=minutes, seconds=rest)
    return tr("{seconds} s", seconds=rest)


def setting_value(value: object) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return tr("on") if value else tr("off")
    if isinstance(value, list):
        return ", ".join(map(setting_value, value))
    return f"{value:.6g}".replace("e-0", "e-") if isinstance(value, float) else str(value)
