"""What live diagnosis costs on a long run: python -m tests.benchmarks.diagnosis.cost"""

import time

import numpy as np

from workbench.analysis.diagnosis.diagnoser import Diagnoser
from workbench.runs.metrics.log import Curve
from workbench.runs.record import Record

_METRICS = ("reward/mean", "reward/judge", "kl/update", "kl/reference", "entropy", "loss/total", "value/mean")
_METRICS += ("value/explained_variance", "response/length", "response/ended", "response/repetition")
_LOOKS = 20


def measure(points):
    """Milliseconds of CPU time for the first look, and for each later one that finds 1% more points."""
    steps, random = np.arange(1.2 * points), np.random.default_rng(0)
    values = {name: random.uniform(0.1, 1, len(steps)) for name in _METRICS}
    record = Record(
        created=0, name="", kind="language", algorithm="ppo", task="", seed=0, score="", total_steps=1
    )
    diagnoser, times = Diagnoser(record, {}), []
    for count in np.linspace(points, len(steps), _LOOKS + 1, dtype=int):
        curves = {
            name: Curve(steps[:count], each[:count], steps[:count], name) for name, each in values.items()
        }
        began = time.process_time()
        diagnoser.examine(curves)
        times.append(1000 * (time.process_time() - began))
    return times[0], np.mean(times[1:])


if __name__ == "__main__":
    for points in (1000, 1_000_000):
        print("{:>9,} points: {:.0f} ms at first, then {:.1f} ms a look".format(points, *measure(points)))
