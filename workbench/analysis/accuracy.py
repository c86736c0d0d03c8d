"""An accuracy with the count that it rests on and its 95% interval: as metrics, and in words."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.analysis.statistics.estimates import wilson_interval
from workbench.system.translation import tr


def accuracy_metrics(name: str, share: float, count: int) -> dict[str, float]:
    return _metrics(name, share, count, wilson_interval(share, count))


def grouped_accuracy(name: str, right: Sequence[float], counts: Sequence[float]) -> dict[str, float]:
    """For items that come in groups and are alike within one, as a row's tokens are.

    The interval is that of as many independent items as would have the same variance (Kish's effective size).
    """
    total, groups = sum(counts), len(counts)
    share = sum(right) / total
    residuals = np.asarray(right) - share * np.asarray(counts)
    variance = groups / max(1, groups - 1) * float(residuals @ residuals) / total**2
    effective = min(total, share * (1 - share) / variance) if variance else groups
    return _metrics(name, share, int(total), wilson_interval(share, max(1, round(effective))))


def accuracy_context(summary: Mapping[str, float | None], name: str) -> str:
    """What must be read with the metric `name`. Empty unless it was logged with an interval."""
    low, high, count = (summary.get(_beside(name, part)) for part in ("low", "high", "count"))
    if low is None or high is None:
        return ""
    text = tr("95% interval {low:.2f} to {high:.2f}", low=low, high=high)
    if count is not None:
        text += tr(", n = {count:,}", count=int(count))
    if name == "eval/accuracy" and (baseline := summary.get("eval/length_baseline")) is not None:
        text += tr("; by length alone {baseline:.2f}", baseline=baseline)
    return text


def accuracy_figures(summary: Mapping[str, float | None], name: str) -> dict[str, float | None]:
    """The numbers of `accuracy_context`, for scripts."""
    if not accuracy_context(summary, name):
        return {}
    figures = {"value": summary.get(name)}
    figures |= {part: summary.get(_beside(name, part)) for part in ("low", "high", "count")}
    return figures | (
        {"length_baseline": summary.get("eval/length_baseline")} if name == "eval/accuracy" else {}
    )


def group_accuracy_context(summaries: Sequence[Mapping[str, float | None]], name: str) -> str:
    """Seeds share their held-out rows, so more of them add no rows. The middle run stands for them all."""
    scored = sorted(
        (each for each in summaries if accuracy_context(each, name)), key=lambda it: it.get(name) or 0
    )
    if len(scored) < 2:
        return accuracy_context(scored[0], name) if scored else ""
    return tr("median run: {context}", context=accuracy_context(scored[(len(scored) - 1) // 2], name))


def _metrics(name: str, share: float, count: int, interval: tuple[float, float]) -> dict[str, float]:
    figures = {"low": interval[0], "high": interval[1], "count": count}
    return {name: share} | {_beside(name, part): value for part, value in figures.items()}


def _beside(name: str, part: str) -> str:
    """`eval/accuracy_low` for `eval/accuracy`, and `eval/accuracy_low/hard` for `eval/accuracy/hard`."""
    family, *level = name.removeprefix("eval/").split("/", 1)
    return "/".join([f"eval/{family}_{part}", *level]) if name.startswith("eval/") else ""
