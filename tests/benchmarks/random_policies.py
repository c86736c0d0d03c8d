"""Measure a random policy on the built-in environments, and write `resources/reference_scores.toml`.

python -m tests.benchmarks.random_policies [--seconds 6] [ID ...]

It needs the `mujoco` extra. Given ids, it measures those and keeps the other rows.
"""

import argparse
import tomllib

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


def is_built_in(env):
    homes = ("gymnasium.envs.", "workbench.control.envs.arcade.")
    return env in gymnasium.registry and str(gymnasium.spec(env).entry_point).startswith(homes)


def line(env, scores):
    row = ", ".join(f"{name} = {float(f'{value:.4g}')}" for name, value in scores.items())
    return f'"{env}" = {{ {row} }}\n'


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=6, help="for each, or until it has 1,000 episodes")
    parser.add_argument("ids", nargs="*")
    arguments = parser.parse_args()
    rows = tomllib.loads(TABLE.read_text(encoding="utf-8")) if arguments.ids else {}
    for env in arguments.ids or filter(is_built_in, ["CartPole-v0", *list_environments()]):
        scores = play_at_random(ControlTask(env=env), 1000, arguments.seconds)
        rows[env] = scores.model_dump(exclude_none=True)
        print(line(env, rows[env]), end="", flush=True)
    lines = [line(env, scores) for env, scores in sorted(rows.items()) if scores]
    TABLE.write_text(HEADING + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
