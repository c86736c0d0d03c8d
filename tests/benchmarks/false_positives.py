"""How often two groups that are drawn alike are called different, and how often distant ones are."""

import numpy as np

from workbench.analysis.statistics.difference import _rejects, _welch_margin
from workbench.analysis.statistics.estimates import bootstrap, centre_of

TRIALS = 4000
SHAPES = {
    "normal": lambda chance, size: chance.normal(size=size),
    "skewed": lambda chance, size: chance.lognormal(size=size),
    "heavy tails": lambda chance, size: chance.standard_t(2, size=size),
    "solved or not": lambda chance, size: chance.normal(size=size) + 10 * (chance.random(size) < 0.6),
    "at a ceiling": lambda chance, size: np.minimum(500, chance.normal(500, 100, size=size)),
}


def is_higher(first, second, centre="iqm"):
    """`difference(first, second).sign == 1`, some fifty times sooner, as it does not search for the ends."""
    value = float(centre_of(first, centre) - centre_of(second, centre))
    return value > _welch_margin(first, second) and _rejects(first, second, centre)


def called_different(draw, seeds, trials, shift=0.0):
    pairs = draw(np.random.default_rng(seeds), (trials, 2, seeds))
    return np.mean([is_higher(a + shift, b) or is_higher(b, a + shift) for a, b in pairs])


def bootstrap_calls_different(draw, seeds, trials):
    """The usual way: a percentile bootstrap of the difference of IQMs."""
    chance, called = np.random.default_rng(seeds), 0
    for pair in draw(chance, (trials, 2, seeds)):
        first, second = (centre_of(chance.choice(scores, (1000, seeds))) for scores in pair)
        low, high = np.quantile(first - second, [0.025, 0.975])
        called += low > 0 or high < 0
    return called / trials


def interval_covers(draw, seeds, trials):
    """How often a group's bootstrap interval holds the IQM of the distribution that its scores are from."""
    chance = np.random.default_rng(seeds)
    truth = centre_of(draw(chance, 10**6))
    _, low, high = bootstrap(np.sort(draw(chance, (trials, seeds))), "iqm", 1000)
    return np.mean((low <= truth) & (truth <= high))


def main():
    def report(name, rate):
        print(f"{name:36}", *(f"{rate(seeds):8.1%}" for seeds in (3, 5, 10)), flush=True)

    print(f"{'seeds':36}", *(f"{seeds:8}" for seeds in (3, 5, 10)))
    for name, draw in SHAPES.items():
        report(name, lambda seeds, draw=draw: called_different(draw, seeds, TRIALS))
    normal = SHAPES["normal"]
    report("normal, by a percentile bootstrap", lambda seeds: bootstrap_calls_different(normal, seeds, 2000))
    report("normal, two deviations apart", lambda seeds: called_different(normal, seeds, 1000, shift=2))
    for name, draw in SHAPES.items():
        report(
            f"{name}, a group's interval covers",
            lambda seeds, draw=draw: interval_covers(draw, seeds, TRIALS),
        )


if __name__ == "__main__":
    main()
