"""Logs that the real libraries wrote, held to what those libraries read from them."""

import json
import shutil

import numpy as np
import pandas
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tests.support.made_up_logs import points
from workbench.cli import main

SHARED_NAMES = {
    "train/loss": "loss/total",
    "train/learning_rate": "optimiser/learning_rate",
    "train/grad_norm": "optimiser/gradient_norm",
    "val/loss": "eval/loss",
    "val/accuracy": "eval/accuracy",
    "train/reward_gap": "reward/mean",
    "val/reward_gap": "eval/margin",
    "train/chosen_reward_mean": "reward/chosen",
    "train/rejected_reward_mean": "reward/rejected",
}


def as_tensorboard_reads(folder):
    reader = EventAccumulator(str(folder), size_guidance={"scalars": 0}).Reload()
    return {
        tag: [(each.step, each.value) for each in reader.Scalars(tag)] for tag in reader.Tags()["scalars"]
    }


@pytest.mark.parametrize("algorithm", ["sft", "reward-model"])
def test_published_event_files_give_every_scalar_that_tensorboard_finds(imported, public_data, algorithm):
    outcome = imported(folder := public_data(f"logs/tensorboard-{algorithm}"))
    expected = {SHARED_NAMES.get(tag, tag): each for tag, each in as_tensorboard_reads(folder).items()}
    assert points(outcome) == expected
    assert (outcome.record.kind, outcome.record.algorithm, outcome.notes) == ("language", algorithm, ())
    assert outcome.record.seconds > 1000


def test_a_published_trainer_state_keeps_every_entry(imported, public_data):
    file = public_data("logs/transformers/trainer_state.json")
    history, found = json.loads(file.read_text())["log_history"], points(imported(file))
    for name in {name for entry in history for name in entry} - {"step"}:
        expected = list({entry["step"]: entry[name] for entry in history if name in entry}.items())
        assert found.pop(SHARED_NAMES.get(f"train/{name}", name)) == expected
    assert not found


def test_a_trainer_state_that_repeats_the_epoch_in_each_entry_needs_no_note(imported, public_data):
    assert imported(public_data("logs/transformers")).notes == ()


@pytest.fixture(scope="module")
def sb3(tmp_path_factory):
    """A short training with every one of Stable-Baselines3's logs on."""
    from stable_baselines3 import PPO
    from stable_baselines3.common.callbacks import EvalCallback
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.logger import configure

    folder = tmp_path_factory.mktemp("sb3")
    environments = make_vec_env("CartPole-v1", 2, seed=0, monitor_dir=str(folder))
    model = PPO("MlpPolicy", environments, n_steps=64, n_epochs=1, seed=0, device="cpu")
    model.set_logger(logger := configure(str(folder), ["csv", "tensorboard"]))
    evaluation = EvalCallback(make_vec_env("CartPole-v1", seed=1), None, None, 2, 100, str(folder), verbose=0)
    model.learn(640, evaluation)
    logger.close()
    environments.close()
    return folder


def test_progress_is_by_timesteps_with_entropy_the_right_way_up(imported, sb3):
    outcome = imported(sb3 / "progress.csv")
    table = pandas.read_csv(sb3 / "progress.csv", index_col="time/total_timesteps")
    found = points(outcome)
    assert found["reward/mean"] == list(table["rollout/ep_rew_mean"].dropna().items())
    assert found["entropy"] == list((-table["train/entropy_loss"]).dropna().items())
    assert found["kl/update"] == list(table["train/approx_kl"].dropna().items())
    assert found["train/n_updates"] == list(table["train/n_updates"].dropna().items())
    assert (outcome.record.kind, outcome.record.algorithm, outcome.notes) == ("control", "ppo", ())


def test_the_monitors_of_two_environments_merge_as_the_library_merges_them(imported, sb3, tmp_path):
    from stable_baselines3.common.monitor import load_results

    folder = shutil.copytree(sb3, tmp_path / "only", ignore=shutil.ignore_patterns("e*", "p*"))
    outcome, episodes = imported(folder), load_results(str(folder))
    assert points(outcome)["reward/mean"] == list(zip(episodes.l.cumsum(), episodes.r, strict=True))
    assert outcome.record.task == "CartPole-v1"


def test_evaluations_give_the_mean_and_spread_of_their_episodes(imported, sb3):
    saved, found = np.load(sb3 / "evaluations.npz"), points(imported(sb3 / "evaluations.npz"))
    assert found["eval/return"] == list(zip(saved["timesteps"], saved["results"].mean(1), strict=True))
    assert [value for _, value in found["eval/return_deviation"]] == saved["results"].std(1).tolist()


def test_a_folder_of_all_of_them_is_one_run_whichever_was_imported_first(imported, sb3, store):
    first, whole, again = imported(sb3 / "progress.csv"), imported(sb3), imported(sb3 / "evaluations.npz")
    assert [first.change, whole.change, again.change] == ["new", "updated", "unchanged"]
    assert store.runs() == [first.run] and whole.notes == ()
    assert {"reward/mean", "monitor/r", "eval/return", "entropy", "loss/total"} <= points(whole).keys()


def test_imported_runs_can_be_printed_compared_and_diagnosed(sb3, public_data, store, capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--runs-dir", str(store.folder)]) == 0
        return capsys.readouterr().out

    results = json.loads(run("import", sb3, public_data("logs"), "--json"))
    assert len(results) == 4
    for result in results:
        assert {"id", "path", "seed", "status", "steps", "seconds", "summary"} <= result.keys()
        last = run("metrics", result["id"], "--name", "loss/total").splitlines()[-1]
        assert float(last.split(",")[2]) == result["summary"]["loss/total"]
        assert isinstance(json.loads(run("diagnose", result["id"], "--json")), list)
    compared = run("compare", *(result["id"] for result in results), "--metric", "loss/total", "--json")
    assert len(json.loads(compared)["groups"]) == 4


def test_pytorchs_writer_is_read_in_both_styles_past_text_and_histograms(imported, tmp_path):
    from torch.utils.tensorboard import SummaryWriter

    with SummaryWriter(tmp_path / "log") as writer:
        for step in (1, 2):
            writer.add_scalar("old", step / 2, step)
            writer.add_scalar("new", step / 4, step, new_style=True)
            writer.add_scalar("exact", step / 10, step, new_style=True, double_precision=True)
            writer.add_scalar("stepless", step)
            writer.add_text("words", "hello", step)
            writer.add_histogram("weights", np.arange(9), step)
    assert points(imported(tmp_path / "log")) == {
        "old": [(1, 0.5), (2, 1)],
        "new": [(1, 0.25), (2, 0.5)],
        "exact": [(1, 0.1), (2, 0.2)],
        "stepless": [(0, 1), (1, 2)],
    }


def test_the_state_that_transformers_saves_may_hold_nan(imported, tmp_path):
    from transformers.trainer_callback import TrainerState

    history = [{"loss": 2.0, "step": 1}, {"loss": float("nan"), "step": 2}, {"train_runtime": 7.5, "step": 2}]
    TrainerState(log_history=history).save_to_json(tmp_path / "trainer_state.json")
    outcome = imported(tmp_path / "trainer_state.json")
    assert str(points(outcome)["loss/total"]) == "[(1.0, 2.0), (2.0, nan)]"
    assert (outcome.record.summary["loss/total"], outcome.record.seconds) == (None, 7.5)
