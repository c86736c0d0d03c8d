"""Run folders written without training, for tests of what reads them."""

from pathlib import Path

from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.training.run_writer import RunWriter


def troubled(trouble, steps=100_000):
    """An experiment on an environment that goes wrong after a few updates."""
    return {
        "task": {
            "env": f"{Path(__file__).with_name('troubled_environments.py')}:Corridor",
            "env_args": {"trouble": trouble},
        },
        "algorithm": {"name": "ppo", "rollout_steps": 64, "epochs": 1},
        "training": {"steps": steps, "eval_every": 0},
    }


def make_runs(store, changes=None, seeds=(0,), points=None, status="finished"):
    """`points` maps a step to its metrics."""
    experiment = validate(with_values({"training": {"steps": 30}}, changes or {}))
    runs = create_runs(store, [experiment], seeds)
    for run, seed in zip(runs, seeds, strict=True):
        writer = RunWriter(run)
        usual = {
            step: {"reward/mean": step + seed, "entropy": 1 / step, "eval/return": 100.0 + seed}
            for step in (10, 20, 30)
        }
        for step, metrics in (points or usual).items():
            writer.log(step, step / 10, metrics)
        writer.end(status)
    return runs
