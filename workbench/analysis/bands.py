"""One band from the curves of several seeds, which may differ in steps and length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.analysis.thinning import Array


@dataclass(frozen=True)
class Band:
    steps: Array
    mean: Array
    least: Array
    greatest: Array


def band(curves: Sequence[tuple[Array, Array]]) -> Band:
    """Curves are `(steps, values)`. Each counts between its own first and last step, and no further."""
    curves = [curve for curve in curves if len(curve[0])]
    steps = np.unique(np.concatenate([own for own, _ in curves] or [np.empty(0)]))
    total, count = np.zeros(len(steps)), np.zeros(len(steps))
    least, greatest = np.full(len(steps), np.nan), np.full(len(steps), np.nan)
    for own, values in curves:
        aligned = np.interp(steps, own, values, left=np.nan, right=np.nan)
        present = np.isfinite(aligned)
        total += np.where(present, aligned, 0)
        count += present
        least, greatest = np.fmin(least, aligned), np.fmax(greatest, aligned)
    return Band(
        steps, np.divide(total, count, out=np.full(len(steps), np.nan), where=count > 0), least, greatest
    )
