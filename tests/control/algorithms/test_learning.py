"""Every control preset, trained to its end on each back end, and judged by its last checkpoint."""

from itertools import product
from statistics import median

import gymnasium as gym
import numpy as np
import pytest

from tests.control.building import BACKENDS
from workbench.control.checkpoints import open_saved
from workbench.experiment.files.presets import list_presets

SEEDS = range(100, 105)
"""None of them was used to tune a preset."""
TARGETS = {
    "cartpole-reinforce": (450, None),
    "cartpole-ppo": (475, 100_000),
    "cartpole-dqn": (475, 50_000),
    "cartpole-a2c": (475, 500_000),
    "cartpole-trpo": (475, 100_000),
    "lunarlander-ppo": (200, 1_000_000),
    "pendulum-ppo": (-200, 100_000),
    "pendulum-sac": (-200, 20_000),
    "pendulum-td3": (-200, 20_000),
    "acrobot-ppo": (-100, 1_000_000),
}
"""The least median return, and the steps that the RL Baselines3 Zoo's agent had."""
TABULAR = (
    "frozenlake-q-learning",
    "cliffwalking-q-learning",
    "taxi-q-learning",
    "frozenlake-value-iteration",
)
IMITATORS = ("cartpole-bc", "cartpole-gail")
ARCADE = ("snake-ppo", "falling-blocks-ppo")
"""Their targets are in tests/control/envs/test_arcade_learning.py."""


def final_returns(preset, runs):
    returns = [run.record().summary["eval/return"] for run in runs]
    last = runs[-1].record()
    print(f"\n{preset}, {last.backend}: {last.step:,} steps, returns {np.round(returns, 3).tolist()}")
    return returns


def test_every_control_preset_has_a_target():
    assert {preset.name for preset in list_presets() if preset.kind == "control"} == {
        *TARGETS,
        *TABULAR,
        *IMITATORS,
        *ARCADE,
    }


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "backend"), [*product(TARGETS, BACKENDS)])
def test_a_preset_reaches_its_target(preset, backend, train):
    if backend == "compiled" and preset in ("cartpole-trpo", "pendulum-sac", "pendulum-td3"):
        pytest.skip("it has no compiled back end")
    target, budget = TARGETS[preset]
    runs = train(preset, {"training.backend": backend}, seeds=SEEDS)
    assert (min if preset == "cartpole-ppo" else median)(final_returns(preset, runs)) >= target
    assert budget is None or all(run.record().step <= budget for run in runs)


@pytest.mark.slow
@pytest.mark.parametrize("preset", IMITATORS)
def test_imitation_reaches_nine_tenths_of_its_expert(preset, train):
    expert, *imitators = final_returns(preset, train(preset, seeds=SEEDS))
    assert expert >= 475 and median(imitators) >= 0.9 * expert


def exact_return(env, limit, actions=None):
    """By value iteration over the time limit: the return of `actions`, or the best that any policy has."""
    world = gym.make(env).unwrapped
    outcomes = [
        (state, action, *outcome)
        for state, row in world.P.items()
        for action in row
        for outcome in row[action]
    ]
    state, action, chance, following, reward, terminated = map(np.array, zip(*outcomes, strict=True))
    values = np.zeros(len(world.P))
    for _ in range(limit):
        table = np.zeros((len(values), world.action_space.n))
        np.add.at(table, (state, action), chance * (reward + values[following] * ~terminated))
        values = table.max(1) if actions is None else table[np.arange(len(values)), actions]
    return world.initial_state_distrib @ values


def test_the_oracle_knows_the_published_optima():
    assert exact_return("CliffWalking-v1", 200) == -13
    assert exact_return("Taxi-v4", 200) == pytest.approx(7.93)
    assert exact_return("FrozenLake-v1", 100) == pytest.approx(0.744, abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "backend"), [*product(TABULAR, BACKENDS)])
def test_q_learning_comes_within_five_percent_of_the_optimum_on_every_seed(preset, backend, train):
    runs = train(preset, {"training.backend": backend}, seeds=SEEDS)
    sampled, task = final_returns(preset, runs), runs[0].experiment().task
    limit = task.max_episode_steps or gym.spec(task.env).max_episode_steps
    agents, world = [open_saved(run, "last").agent for run in runs], gym.make(task.env).unwrapped
    space = agents[0].spaces.observations
    states = space.pack(range(len(world.P)))
    if space.mask:
        space.mask_of(states)[:] = [world.action_mask(state) for state in range(len(world.P))]
    exact = [exact_return(task.env, limit, agent.act(states)) for agent in agents]
    optimum = exact_return(task.env, limit)
    print(f"exact returns {np.round(exact, 3).tolist()}, optimum {optimum:.3f}")
    assert min(exact) >= optimum - 0.05 * abs(optimum)
    if task.env == "FrozenLake-v1":
        assert median(sampled) == median(run.record().summary["eval/success"] for run in runs) >= 0.7
