"""Scoring an agent's last checkpoint over more episodes than its run could spare."""

import math

from workbench.analysis.wording import number
from workbench.runs.metrics.catalogue import label_of
from workbench.runs.run import Run
from workbench.system.translation import tr
from workbench.training.protocol import load_family


def rescore(run: Run, episodes: int) -> str:
    """The score in a sentence, with its standard error where the evaluation gives a deviation."""
    record, checkpoint = run.record(), run.checkpoints().find("last")
    metrics = load_family(record.kind).evaluate(run, checkpoint, episodes)
    score = number(metrics.get(record.score))
    if (deviation := metrics.get(f"{record.score}_deviation")) is not None:
        error = number(deviation / math.sqrt(episodes - 1))
        score = tr("{score} ± {error} (standard error)", score=score, error=error)
    return tr(
        "{name} at step {step:,} is {score}, over {episodes} episodes.",
        name=label_of(record.score),
        step=checkpoint.step,
        score=score,
        episodes=episodes,
    )
