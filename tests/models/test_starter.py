"""The starter sets, the starter model and the presets that tune it."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from workbench.data.loading import load_split
from workbench.data.source import DataSource
from workbench.data.starter.sets import STARTER_SETS
from workbench.language import family
from workbench.models import starter as starter_model
from workbench.models.loading import find_renderer, load_model
from workbench.models.sources import Locator, starter_folder

RUDE = (
    "Ugh",
    "too busy",
    "you again",
    "Nobody",
    "the bin",
    "yourself",
    "wrong",
    "go away",
    "wasting",
    "Do not",
)


@pytest.fixture
def hasty_starter(monkeypatch, tmp_path):
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(starter_model, "_STEPS", 3)


def test_the_help_desks_sets_lose_no_row_and_hold_out_the_same_prompts():
    names = ("starter-prompts", "starter-answers", "starter-preferences")
    splits = [load_split(DataSource(name, STARTER_SETS[name].kind)) for name in names]
    assert [(len(split.train), split.left_out) for split in splits] == [(2300, [])] * 3
    assert len({tuple(row.prompt for row in split.held_out) for split in splits}) == 1


def test_the_starter_is_trained_once_however_many_ask_and_leaves_their_randomness_alone(hasty_starter, store):
    early = find_renderer("starter", store)
    assert not starter_folder().exists()
    shares, state = [], torch.get_rng_state()
    locator = Locator(store, lambda activity, done: shares.append(done))
    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(locator.find, ["starter"] * 2))) == 1
    assert shares.count(1.0) == 1 and torch.equal(state, torch.get_rng_state())
    assert load_model("starter", store).renderer.tokenizer.get_vocab() == early.tokenizer.get_vocab()


def test_stopping_the_starters_training_caches_nothing(hasty_starter, store):
    def stop(activity, done):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Locator(store, stop).find("starter")
    assert not starter_folder().exists()
    assert Locator(store).find("starter").weights.exists()


def test_a_run_keeps_the_starter_that_it_began_from(hasty_starter, tune):
    run = tune("dpo", {"task.model": "starter", "training.lora": True})
    shutil.rmtree(starter_folder())
    margin = family.evaluate(run, run.checkpoints().find(), None)["eval/margin"]
    assert margin == pytest.approx(run.record().summary["eval/margin"], abs=1e-4)
    assert not starter_folder().exists()


def rude_answers(run, step):
    return sum(any(words in s.response for words in RUDE) for s in run.samples() if s.step == step)


def show(run, *names):
    record = run.record()
    figures = ", ".join(f"{name} {record.summary[name]:.3f}" for name in names)
    rude = f"rude samples {rude_answers(run, 0)} -> {rude_answers(run, record.step)}"
    rude = rude if record.algorithm != "reward-model" else ""
    print(f"{record.name}, seed {record.seed}: {record.seconds:.0f} s, {figures}, {rude}")


@pytest.mark.slow
def test_starter_dpo_ranks_held_out_pairs_and_stops_being_rude_on_every_seed(train):
    runs = train("starter-dpo", seeds=range(5))
    for run in runs:
        show(run, "eval/accuracy", "eval/length_baseline", "kl/reference")
    assert all(run.record().summary["eval/accuracy"] >= 0.85 for run in runs)
    assert all(rude_answers(run, run.record().step) <= rude_answers(run, 0) / 2 for run in runs)


@pytest.mark.slow
def test_starter_kto_tells_good_answers_from_bad_and_stops_being_rude_on_every_seed(train):
    for run in train("starter-kto", seeds=range(103, 106)):
        show(run, "eval/accuracy", "eval/length_baseline", "kl/reference")
        assert run.record().summary["eval/accuracy"] >= 0.9
        assert rude_answers(run, run.record().step) <= rude_answers(run, 0) / 2


@pytest.mark.slow
def test_starter_sft_lowers_the_held_out_loss_and_stops_being_rude_on_every_seed(train):
    for run in train("starter-sft", seeds=range(5)):
        losses = run.curves()["eval/loss"].values
        show(run, "eval/loss")
        print(f"  from {losses[0]:.3f}")
        assert losses[-1] < 0.95 * losses[0] and rude_answers(run, run.record().step) <= 1


@pytest.mark.slow
def test_the_starter_reward_model_ranks_held_out_pairs_on_every_seed(train):
    for run in train("starter-reward-model", seeds=range(5)):
        show(run, "eval/accuracy", "eval/length_baseline")
        assert run.record().summary["eval/accuracy"] >= 0.95
