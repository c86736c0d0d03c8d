"""The shipped R3 and agent experiments. With -s they print the figures in docs/benchmarks.md."""

import pytest

from tests.support.lessons import study
from workbench.analysis.statistics.difference import difference
from workbench.analysis.statistics.estimates import estimate
from workbench.system.locations import EXPERIMENTS

pytestmark = pytest.mark.slow


def accuracies(runs, at):
    return [float(run.curves()["eval/accuracy"].values[at]) for run in runs]


def test_ppo_beats_its_sft_model_from_the_bare_question_with_or_without_a_curriculum(store):
    variants = study(store, "reverse-curriculum")
    start, plain = (accuracies(variants["Plain PPO"], at) for at in (0, -1))
    print(f"\nSFT stage: {start}, {estimate(start)}")
    for label, runs in variants.items():
        scores = accuracies(runs, -1)
        print(f"{label}: {scores}, {estimate(scores)}")
        if label != "Plain PPO":
            print(f"    against plain PPO: {difference(scores, plain)}")
    for label in ("Plain PPO", "R3, staged", "R3, mixed"):
        assert accuracies(variants[label], 0) == start
        for before, after in zip(start, accuracies(variants[label], -1), strict=True):
            assert after > before + 0.1, label
        assert min(accuracies(variants[label], -1)) > max(accuracies(variants["More SFT"], -1))
    assert max(accuracies(variants["R3, staged"], 4)) < min(accuracies(variants["Plain PPO"], 4))


def test_only_r3_gets_past_guessing_where_whole_attempts_seldom_succeed(store):
    variants = study(store, "scarce-reward", [100, 101, 102])
    plain, r3 = variants["Plain PPO"], variants["R3, mixed"]
    rewarded = [float(run.curves()["reward/correct"].values.mean()) for run in plain]
    gain = difference(accuracies(r3, -1), accuracies(plain, -1))
    print(f"\nSFT stage: {accuracies(plain, 0)}\nPlain PPO's right attempts: {rewarded}")
    print(f"Plain PPO: {accuracies(plain, -1)}\nR3: {accuracies(r3, -1)}\n{gain}")
    assert accuracies(r3, 0) == accuracies(plain, 0)
    assert max(rewarded) < 0.1
    # Three seeds do not settle the size of the gain, since R3 starts to rise late in some.
    assert max(run.curves()["eval/accuracy"].values[-1] for run in plain) < 0.06
    assert max(run.curves()["eval/accuracy"].values[-1] for run in r3) > 0.15


def test_the_agent_learns_to_search_and_beats_its_sft_model_on_held_out_questions(train):
    runs = [run for run in train("starter-agent", seeds=(0, 1, 2)) if run.record().algorithm == "ppo"]
    before, after = accuracies(runs, 0), accuracies(runs, -1)
    print(f"\nSFT: {before}, {estimate(before)}\nPPO: {after}, {estimate(after)}")
    assert max(before) < 0.6
    assert min(after) > 0.85
    assert all(run.record().summary["eval/tools/used"] > 0.9 for run in runs)


def test_the_gsm8k_example_trains_for_a_few_updates_on_a_small_hub_model(train, public_data):
    changes = {
        "task.model": "HuggingFaceTB/SmolLM2-135M-Instruct",
        "task.dataset": str(public_data("gsm8k/train.jsonl.gz")),
        "task.held_out": str(public_data("gsm8k/test.jsonl")),
        "task.held_out_rows": 8,
        "stages.sft": {"steps": 3, "batch_size": 4},
        "algorithm": {"batch_size": 10, "max_new_tokens": 96},
        "training": {"steps": 3, "gradient_accumulation": 2, "gradient_checkpointing": False},
    }
    sft, ppo = train(EXPERIMENTS / "examples/gsm8k-r3.toml", changes)
    curves = {name: curve.values.round(3).tolist() for name, curve in ppo.curves().items()}
    losses = sft.curves()["eval/loss"].values
    print(f"\nSFT's held-out loss: {losses}\n{curves}")
    assert losses[-1] < losses[0]
    assert curves["kl/reference"][0] == 0 < ppo.record().summary["kl/reference"]
    assert all(len(curves[f"curriculum/success/{start}"]) == 3 for start in range(5))
    assert min(curves["curriculum/given_tokens"]) > 10
