"""Measure a random policy on Gymnasium's environments, and write `resources/reference_scores.toml`.

python -m tests.benchmarks.random_policies [--seconds 6]

It needs the `mujoco` extra.
"""

import argparse

import gymnasium

from workbench.analysis.reference_scores import TABLE
from workbench.control.envs.inspection import list_environments
from workbench.control.envs.reference_scores import play_at_random
from workbench.experiment.control.experiment import ControlTask

HEADING = """\
# Written by `python -m tests.benchmarks.random_policies`.
# solved: the reward_threshold with which the environment is registered.
# random: the mean return of uniformly random legal actions, with its standard error.
"""


def is_gymnasiums(env):
    return env in gymnasium.registry and str(gymnasium.spec(env).entry_point).startswith("gymnasium.envs.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=6, help="for each, or until it has 1,000 episodes")
    seconds, lines = parser.parse_args().seconds, []
    for env in sorted(filter(is_gymnasiums, ["CartPole-v0", *list_environments()])):
        scores = play_at_random(ControlTask(env=env), 1000, seconds).model_dump(exclude_none=True)
        if scores:
            row = ", ".join(f"{name} = {float(f'{value:.4g}')}" for name, value in scores.items())
            lines.append(f'"{env}" = {{ {row} }}\n')
            print(lines[-1], end="", flush=True)
    TABLE.write_text(HEADING + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
