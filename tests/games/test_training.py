import io
import runpy
import shutil

import numpy as np
import pytest
import torch

from tests.games.building import game, own, tiny
from tests.games.oracles import against_mcts, positions_after, share_optimal
from tests.jobs.resuming.breaking import assert_same, broken_off, fork, points, resume
from workbench.experiment.games.alphazero import AlphaZeroSettings
from workbench.games import self_play
from workbench.games.agent import Agent
from workbench.games.alphazero import AlphaZero
from workbench.games.checkpoints import load_agent
from workbench.runs.metrics.catalogue import CATALOGUE, main_metrics
from workbench.system import code_guard
from workbench.system.errors import InputError


def untrained(name, **settings):
    return Agent.untrained(game(name), AlphaZeroSettings(hidden_sizes=(16,), games=8, **settings), 0)


def last_agent(run):
    return load_agent(run, run.checkpoints().find())


@pytest.fixture
def play(workbench, monkeypatch):
    def play(run, text, *options, is_terminal=False):
        monkeypatch.setattr("sys.stdin", typed := io.StringIO(text))
        typed.isatty = lambda: is_terminal
        return workbench("play", run.path, *options)

    return play


def test_with_lambda_1_each_position_learns_the_result_for_its_own_player():
    agent = untrained(own("MovesTwice"), simulations=2, value_lambda=1, opening_moves=0)
    examples, metrics = self_play.self_play(agent, np.random.default_rng(0), lambda: None)
    first_moves = examples.observations.ravel() == 9
    assert set(examples.values) == {-1, 1}
    assert (examples.values[first_moves].mean() + 1) / 2 == metrics["self_play/first_player_score"]
    assert (examples.values[examples.observations.ravel() == 1] == 1).all()
    assert not examples.policies[~examples.legal].any()


def test_the_kl_and_the_entropy_are_exact_sums_over_the_legal_moves():
    learner, old = AlphaZero(untrained("tic-tac-toe", simulations=2), 0), untrained("tic-tac-toe")
    metrics = learner.iterate(0, 0.05, lambda: None).metrics
    held = learner.buffer.state()
    inputs = old.tensors(held["observations"], held["legal"], held["players"])
    before, after = (
        torch.distributions.Categorical(logits=each.network(*inputs)[0]) for each in (old, learner.agent)
    )
    assert metrics["kl/update"] == pytest.approx(
        torch.distributions.kl_divergence(before, after).mean().item(), rel=1e-3
    )
    assert metrics["entropy"] == pytest.approx(np.log(held["legal"].sum(1)).mean(), abs=0.01)


def test_a_run_resumes_exactly_after_a_stop_or_a_crash_and_so_does_a_fork(train):
    (unbroken,) = train(tiny())
    assert {*main_metrics("game"), "eval/elo"} <= unbroken.curves().keys() <= CATALOGUE.keys()
    for how, step in (("stop", 10), ("crash", 55)):
        with broken_off(step, how):
            (run,) = train(tiny(), may_fail=True)
        assert run.record().status != "finished"
        assert_same(resume([run])[0], unbroken)
    first = unbroken.checkpoints().all()[0].step
    assert points(fork(unbroken, first)) == points(unbroken)
    with pytest.raises(InputError, match="not those that the checkpoint learnt from"):
        fork(unbroken, first, {"task.game": "connect-four"})


def test_a_run_that_diverges_fails_with_the_cause(train):
    (run,) = train(tiny(changes={"algorithm.learning_rate": 1e30}), may_fail=True)
    assert "Lower the learning rate" in run.record().error


def test_play_answers_each_line_and_refuses_an_impossible_one(train, play, workbench):
    (run,) = train(tiny(changes={"training.steps": 1}))
    assert play(run, "[0, 3, 1, 4]\n\n[0, 4, 3]\n", "--simulations", 100)[:2] == (0, "2\n6\n")
    for line, said in (("[4, 4]", "Move 2 is 4"), ("[0,3,1,4,2]", "is over"), ("[true]", "whole numbers")):
        status, output, error = play(run, f"[0, 3, 1, 4]\n{line}\n", "--simulations", 20)
        assert (status, output) == (2, "2\n")
        assert "Line 2" in error and said in error
    typed = "9\n" + "".join(f"{cell}\n" for cell in range(9))
    status, _, said = play(run, typed, "--simulations", 100, is_terminal=True)
    assert (
        status == 0 and " 0 1 2\n 3 4 5" in said and "not one of the legal" in said and "agent wins" in said
    )
    assert workbench("evaluate", run.path)[1].startswith(
        f"eval/score  {run.record().summary['eval/score']:.6g}"
    )


def test_someone_elses_game_is_not_run_without_consent(train, play, tmp_path):
    (run,) = train(tiny(own("nim"), {"training.steps": 1}))
    copy = type(run)(shutil.copytree(run.path, tmp_path / "copied" / run.id))
    code_guard.forget()
    with pytest.raises(InputError, match="--trust-code"):
        last_agent(copy)
    assert "--trust-code" in play(copy, "[]\n")[2]
    # Its moves are the environment's own actions, which begin at 1.
    assert play(copy, "[3, 3]\n", "--trust-code")[:2] == (0, "3\n")


@pytest.mark.parametrize(
    ("name", "network", "form"),
    [
        ("connect-four", "auto", "torch"),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in (
                ("connect-four", "auto", "onnx"),
                (own("nim"), "auto", "onnx"),
                ("tic-tac-toe", own("Encoder"), "torch"),
                ("tic-tac-toe", own("Encoder"), "onnx"),
            )
        ),
    ],
)
def test_the_example_in_an_exports_readme_runs(train, workbench, tmp_path, monkeypatch, name, network, form):
    (run,) = train(
        tiny(name, {"training.steps": 1, "algorithm.network": network, "algorithm.simulations": 0})
    )
    folder = tmp_path / "exported"
    assert workbench("export", run.path, folder, "--format", form)[0] == 0
    monkeypatch.chdir(folder)
    example = (folder / "README.md").read_text().split("```python")[1].split("```")[0]
    names = runpy.run_path("policy.py") if form == "torch" else {}
    exec(example.replace("from policy import Policy", ""), names)
    agent = last_agent(run)
    blank = agent.game.start(np.zeros(1, int))
    blank.observations[:] = 0
    assert names["action"] == agent.predict(blank)[0].argmax() + agent.game.spec.first_move


@pytest.mark.slow
def test_the_preset_plays_tic_tac_toe_perfectly(train):
    assert share_optimal(last_agent(train("tic-tac-toe", seeds=[100])[0]), 100) >= 0.99


@pytest.mark.slow
def test_the_preset_beats_openspiels_mcts_at_connect_four(train):
    pytest.importorskip("pyspiel")
    assert against_mcts(last_agent(train("connect-four", seeds=[100])[0]), 200, 200, 100).mean() >= 0.7


@pytest.mark.slow
def test_the_network_alone_learns_the_rule_of_nim(train):
    (run,) = train({"task": {"game": own("nim"), "game_args": {"stones": 15}}, "training": {"steps": 8000}})
    agent = last_agent(run)
    piles = [left for left in range(1, 16) if left % 4]
    found = agent.search(0)(positions_after(agent.game, [(0,) * (15 - left) for left in piles]))
    assert (found.moves + 1).tolist() == [left % 4 for left in piles]
