"""The settings of an experiment file's `[sweep]` table, apart from what it varies."""

from typing import Literal

from workbench.experiment.settings import Settings, setting

MOST_TRIALS = 1000
MOST_RUNS = 10_000

_SEARCH = {"method": ("search",)}


class SweepSettings(Settings):
    method: Literal["grid", "search"] = setting(
        "grid",
        "Method",
        "A grid trains every combination. A search lets Optuna choose each trial from the results so far, "
        "and takes any number within a range that has no count or step.",
        basic=True,
    )
    trials: int = setting(
        20,
        "Trials",
        "How many choices of settings the search tries, each over all the seeds.",
        basic=True,
        when=_SEARCH,
        ge=1,
        le=MOST_TRIALS,
        unit="trials",
    )
    prune: bool = setting(
        True,
        "Stop poor trials early",
        "From 30% of its steps on, stop a trial whose best score so far is below the median of the "
        "finished trials at that point.",
        basic=True,
        when=_SEARCH,
    )
    recommended: bool = setting(
        True,
        "Recommended settings",
        "Where the algorithm or the environment varies, each trial starts from the settings that are "
        "recommended for it, and keeps those that you chose. Turned off, another algorithm has its defaults.",
    )
    metric: str | None = setting(
        None,
        "Metric",
        "What trials are ranked by: the interquartile mean, over seeds, of this metric's last value.",
        unset="the final score",
        min_length=1,
    )
    goal: Literal["highest", "lowest"] | None = setting(
        None, "Goal", "Which end of the metric is best.", unset="as the metric says"
    )
    at_once: int | None = setting(
        None,
        "Parallel trials",
        "The most trials that train side by side. Left empty, a grid takes all the room there is, and a "
        "search at most a quarter of its trials, so that it has results to learn from.",
        ge=1,
        unit="trials",
    )
    seed: int = setting(
        0, "Search seed", "Fixes the search's own random choices.", when=_SEARCH, ge=0, le=2**31, unit=""
    )
