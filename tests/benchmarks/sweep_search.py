"""How close a search comes to a known best setting, beside as many trials drawn at random."""

import math
from statistics import median

import numpy as np

from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.validation import validate
from workbench.jobs.sweeps.folder import SweepLog, Trial
from workbench.jobs.sweeps.results import Outcome
from workbench.jobs.sweeps.search import Search

TRIALS, SEEDS = 30, 20
RATE, GAMMA, EPOCHS = "algorithm.learning_rate", "algorithm.gamma", "algorithm.epochs"
VARIED = {RATE: "1e-6..1e-1 log", GAMMA: "0.8..1", EPOCHS: "1..20"}


def loss(values):
    """The squared distance from the best settings, with each range scaled to 1."""
    gaps = (math.log10(values[RATE]) + 3) / 5, (values[GAMMA] - 0.97) / 0.2, (values[EPOCHS] - 6) / 19
    return sum(gap**2 for gap in gaps)


def searched(seed):
    search = Search(Sweep(ExperimentFile(validate({}), (0,)), {"method": "search", "seed": seed}, VARIED))
    log, outcomes = SweepLog.model_construct(higher_is_better=False, planned=TRIALS, trials=[]), []
    for number in range(1, TRIALS + 1):
        values = next(search.proposals(log, outcomes))
        log.trials.append(Trial(values=values, runs=[]))
        outcomes.append(Outcome(number, values, (), "finished", loss(values), (), 1, 0, ""))
    return min(outcome.score for outcome in outcomes)


def at_random(seed):
    draw = np.random.default_rng(seed)
    return min(
        loss({RATE: 10 ** draw.uniform(-6, -1), GAMMA: draw.uniform(0.8, 1), EPOCHS: draw.integers(1, 21)})
        for _ in range(TRIALS)
    )


if __name__ == "__main__":
    ours, blind = (median(map(method, range(SEEDS))) for method in (searched, at_random))
    print(f"Median best loss after {TRIALS} trials: {ours:.4f} searched, {blind:.4f} at random.")
