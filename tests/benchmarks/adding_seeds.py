"""How often adding seeds until decided gives a false verdict, and how often it finds a true difference.

A trial counts the ordinary verdict on the first seeds too, and then looks after every further seed.
"""

import sys
from functools import cache

import numpy as np

from tests.benchmarks.false_positives import is_higher
from workbench.analysis.statistics.difference import FEWEST_SEEDS
from workbench.analysis.statistics.estimates import centre_of
from workbench.analysis.statistics.sequential import MOST_SEEDS, boundary_after, looks, rank_statistic

TRIALS = 10_000
SEED = 100
# Each turns a normal score z into its own kind. A better group's z is higher.
SHAPES = {
    "normal": lambda z, noise: z,
    "skewed": lambda z, noise: np.exp(z),
    "two humps": lambda z, noise: 10 * (z > -0.25) + noise,
    "tied at a ceiling": lambda z, noise: np.minimum(500, 500 + 100 * z),
    "tied, 0 or 1": lambda z, noise: (z > 0).astype(float),
}


class Trials:
    """Two groups' scores for each trial. A look's statistic is the same whatever the test began with."""

    def __init__(self, shape, count, shift=0.0, spread=1.0):
        (a, b), noise = np.random.default_rng(SEED).normal(size=(2, 2, count, MOST_SEEDS))
        self.first, self.second = SHAPES[shape](spread * a + shift, noise[0]), SHAPES[shape](b, noise[1])
        self.z = cache(self._z)

    def verdicts(self, began, budget=MOST_SEEDS):
        """Each trial's sign, and the seeds that its smaller group had by then."""
        signs, seeds = np.zeros(len(self.first)), np.full(len(self.first), min(began))
        if min(began) >= FEWEST_SEEDS:
            a, b = self.first[:, : began[0]], self.second[:, : began[1]]
            leads = np.sign(centre_of(a) - centre_of(b))
            signs += [lead * is_higher(lead * x, lead * y) for lead, x, y in zip(leads, a, b, strict=True)]
        for look in looks(began, (budget, budget)):
            is_open, z = signs == 0, self.z(*look)
            signs[is_open] = (np.sign(z) * (abs(z) >= boundary_after(began)))[is_open]
            seeds[is_open] = min(look)
        return signs, seeds

    def uncorrected(self):
        """The false verdicts of a rank test at 5% that is simply repeated after each seed."""
        return np.mean(
            np.abs([self.z(*look) for look in looks((1, 1), (MOST_SEEDS,) * 2)]).max(axis=0) >= 1.96
        )

    def _z(self, n, m):
        parts = zip(np.array_split(self.first, 40), np.array_split(self.second, 40), strict=True)
        return np.concatenate([rank_statistic(a[:, :n], b[:, :m]) for a, b in parts])


def main(count=TRIALS):
    def report(name, cells):
        print(f"{name:40}", *(f"{cell!s:>12}" for cell in cells), flush=True)

    starts = [(1, 1), (2, 10), (3, 3), (4, 4), (5, 5)]
    report(f"False verdicts by {MOST_SEEDS} seeds, from", starts)
    for shape in SHAPES:
        trials = Trials(shape, count)
        report(shape, [f"{np.mean(trials.verdicts(began)[0] != 0):.2%}" for began in starts])
        report("  with no correction", [f"{trials.uncorrected():.1%}"])
    signs, _ = Trials("normal", count, spread=3).verdicts((1, 1))
    report("normal, one three times as wide", [f"{np.mean(signs != 0):.2%}"])
    starts = [(1, 1), (3, 3), (5, 5)]
    for shift in (1, 2):
        report(f"{shift} std apart: found by 20, mean seeds", starts)
        for shape in SHAPES:
            trials = Trials(shape, count // 5, shift)
            found = [trials.verdicts(began, budget=20) for began in starts]
            report(shape, [f"{np.mean(signs > 0):.0%}, {seeds.mean():.1f}" for signs, seeds in found])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
