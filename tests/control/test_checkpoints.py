"""What can be done with a checkpoint: evaluate, play, map and export it."""

import json
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from PIL import Image

from tests.control.building import build, quick, run_bare, world
from workbench.control import family
from workbench.control.agent import Agent
from workbench.control.checkpoints import open_saved
from workbench.control.playback.gif import save_gif
from workbench.control.playback.player import play
from workbench.control.rollouts import demonstrations
from workbench.system.errors import InputError
from workbench.training.exporting import export_run

NORMALISED = {"normalise_observations": True, "learning_rate": 0.01}
AGENTS = {
    "nested": quick("ppo", world("Signal"), **NORMALISED),
    "continuous": quick("a2c", "Pendulum-v1", task={"max_episode_steps": 20}, **NORMALISED),
    "q-network": quick("dqn", world("Signal"), **NORMALISED),
    "nested-table": quick("q-learning", world("Signal"), bins=3),
    "continuous-table": quick("q-learning", "Pendulum-v1", 600, task={"max_episode_steps": 20}, bins=2),
}

WITH_TORCH_ALONE = """
import json, runpy, sys
sys.modules.update(workbench=None, gymnasium=None, safetensors=None, numpy=None)
for folder in sys.argv[1:]:
    policy = runpy.run_path(folder + "/policy.py")["Policy"].load()
    print(json.dumps([policy.act(json.loads(line)["observation"]) for line in open(folder + ".jsonl")]))
"""


def test_an_exported_policy_picks_the_same_actions_with_torch_alone(train, tmp_path):
    expected = []
    for name, document in AGENTS.items():
        (run,) = train(document)
        export_run(run, tmp_path / name)
        saved = open_saved(run, "last")
        lines = list(demonstrations.record(saved.agent, saved.experiment.task, 6))
        (tmp_path / f"{name}.jsonl").write_bytes(b"".join(lines))
        expected.append([json.loads(line)["action"] for line in lines])
    command = [sys.executable, "-c", WITH_TORCH_ALONE, *AGENTS]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for line, actions in zip(result.stdout.splitlines(), expected, strict=True):
        assert len(np.unique(actions)) > 1
        np.testing.assert_allclose(json.loads(line), actions, atol=1e-5)


def test_a_reloaded_agent_is_the_one_that_trained_normaliser_and_all(tmp_path):
    trainer = build(AGENTS["nested"], backend="torch")
    run_bare(trainer)
    trainer.save(0, tmp_path)
    observations = np.random.default_rng(0).normal([0, 1000, 1000, 0], [0, 50, 50, 1], (30, 4)).astype("f")
    ppo, agent = trainer.learner, Agent.load(tmp_path)
    features = ppo.normaliser.observations(observations)
    assert abs(features).max() < 5
    np.testing.assert_allclose(agent.outputs(observations), ppo.actor.predict(features), atol=1e-5)
    np.testing.assert_allclose(agent.values(observations), ppo.critic.predict(features)[:, 0], atol=1e-5)


def test_evaluating_a_checkpoint_repeats_the_runs_figure_and_more_episodes_refine_it(train):
    (run,) = train(quick("reinforce"))
    last, summary = run.checkpoints().find(), run.record().summary
    assert family.evaluate(run, last, None).items() <= summary.items()
    assert family.evaluate(run, last, 20)["eval/return"] == summary["eval/return"]
    assert family.evaluate(run, last, 1)["eval/return_deviation"] == 0 < summary["eval/return_deviation"]


def test_a_damaged_or_newer_checkpoint_or_a_changed_environment_is_refused(train):
    (run,) = train(quick("q-learning", "FrozenLake-v1", task={"env_args": {"map_name": "4x4"}}))
    folder = run.checkpoints().find().path
    run.experiment_file.write_text(run.experiment_file.read_text().replace("4x4", "8x8"))
    with pytest.raises(InputError, match="have changed"):
        open_saved(run, "last")
    (folder / "agent.safetensors").write_bytes(b"broken")
    with pytest.raises(InputError, match="damaged"):
        open_saved(run, "last")
    (folder / "agent.json").write_text('{"format": 3}')
    with pytest.raises(InputError, match="newer"):
        open_saved(run, "last")


def test_two_runs_play_from_the_same_start_and_save_as_one_gif(train, tmp_path):
    short = {"max_episode_steps": 6}
    runs = [*train(quick("ppo", task=short)), *train(quick("dqn", task=short), seeds=[1])]
    policy, values = (list(play(run, "last", seed=3)) for run in runs)
    assert (policy[0].picture == values[0].picture).all() and policy[0].observation == values[0].observation
    assert policy[0].observation != next(play(runs[0], "best", seed=4)).observation
    assert [frame.episode_return for frame in policy] == [frame.step for frame in policy] == list(range(7))
    assert (policy[-1].action, policy[-1].ending) == (None, "truncated")
    for frame in (*policy[:-1], *values[:-1]):
        assert frame.action == np.argmax(frame.probabilities) and sum(frame.probabilities) == pytest.approx(1)
    assert values[0].value == max(values[0].action_values) and policy[0].action_names == (
        "push left",
        "push right",
    )

    assert save_gif(runs, ["last", "last"], 3, tmp_path / "both.gif") == 4
    with Image.open(tmp_path / "both.gif") as gif:
        assert (gif.n_frames, gif.width) == (4, 960)
    with pytest.raises(InputError, match="cannot be written"):
        save_gif(runs[:1], ["last"], 3, tmp_path / "absent" / "one.gif")


def test_a_continuous_policy_shows_its_mean_and_std(train):
    (run,) = train(
        quick("reinforce", "Pendulum-v1", 1, {"max_episode_steps": 5}, baseline="mean", initial_spread=0.5)
    )
    frame = next(play(run, "last", 0))
    assert frame.action == frame.mean and frame.spread == pytest.approx([1.0], abs=0.02)  # Torque reaches 2.
    assert frame.probabilities is None and frame.value is None


def test_an_environment_without_a_picture_plays_but_makes_no_gif(train, tmp_path):
    (run,) = train(quick("q-learning", world("Counter")))
    frames = list(play(run, "last", 0))
    assert frames[-1].picture is None and (frames[-1].ending, frames[-1].value) == ("terminated", 0)
    with pytest.raises(InputError, match="draws no picture"):
        save_gif([run], ["last"], 0, tmp_path / "none.gif")


def test_the_map_shows_true_values_and_every_greedy_arrow(train):
    lake = {"env_args": {"desc": ["SFH", "FFG"], "is_slippery": False}}
    (run,) = train(
        quick("q-learning", "FrozenLake-v1", 1500, lake, learning_rate=1, gamma=0.5, epsilon_end=1)
    )
    grid = run.grid()
    assert (grid.rows, grid.columns, run.record().summary["eval/success"]) == (2, 3, 1)
    assert [(cell.mark, cell.value, cell.arrows) for cell in grid.cells] == [
        ("start", 0.25, ["down", "right"]), ("", 0.5, ["down"]), ("hole", None, []),
        ("", 0.5, ["right"]), ("", 1, ["right"]), ("goal", None, []),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "env", "shape", "goal"),
    [("ppo", "CliffWalking-v1", (4, 12), (3, 11)), ("dqn", "Taxi-v4", (5, 5), (0, 4))],
)
def test_networks_have_maps_too(name, env, shape, goal):
    grid = build(quick(name, env)).grid(0)
    assert (grid.rows, grid.columns) == shape
    assert [(cell.row, cell.column) for cell in grid.cells if cell.mark == "goal"] == [goal]
    assert all(len(cell.arrows) == 1 and cell.value is not None for cell in grid.cells if not cell.mark)
    assert build(quick(name)).grid(0) is None


def test_taxis_map_has_a_wall_wherever_driving_right_goes_nowhere():
    taxi = gym.make("Taxi-v4").unwrapped
    for cell in build(quick("q-learning", "Taxi-v4")).grid(0).cells:
        state = taxi.encode(cell.row, cell.column, 4, 1)
        assert cell.wall_on_right == (taxi.P[state][2][0][1] == state and cell.column < 4)
