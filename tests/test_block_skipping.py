"""The example of conditional computation."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import torch

FOLDER = Path(__file__).parents[1] / "examples" / "block_skipping"


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)


@pytest.fixture
def untrained(monkeypatch):
    classifier = import_module("spiral_classifier").trained_classifier(steps=5)
    monkeypatch.setattr("skipping.trained_classifier", lambda: classifier)
    return classifier


def test_only_the_chosen_blocks_are_computed_and_paid_for(untrained):
    environment, computed = import_module("skipping").BlockSkipping(price=0.25), []
    hooks = [
        block.register_forward_hook(lambda *_, index=index: computed.append(index))
        for index, block in enumerate(untrained.blocks)
    ]
    environment.reset(seed=0)
    environment.step(np.array([0, 1, 0, 0, 1, 0]))
    for hook in hooks:
        hook.remove()
    assert computed == [1, 4]

    point = environment.point
    features = untrained.stem(point) + untrained.blocks[2](untrained.stem(point))
    answer = untrained.head(features).argmax()
    for label, reward, accuracy in ((answer, 0.75, 1), ((answer + 1) % 3, -0.25, 0)):
        environment.label = label
        outcome = environment.step(np.array([0, 0, 1, 0, 0, 0]))[1:]
        assert outcome == (reward, True, False, {"accuracy": accuracy, "blocks": 1})


def test_training_the_classifier_neither_uses_nor_moves_the_runs_random_numbers():
    train, weights = import_module("spiral_classifier").trained_classifier.__wrapped__, []
    for seed in (1, 2):
        before = torch.manual_seed(seed).get_state()
        weights.append(train(steps=5).head.weight)
        assert torch.equal(torch.get_rng_state(), before)
    assert torch.equal(*weights)


def test_the_experiment_draws_accuracy_and_cost(untrained, train):
    (run,) = train(FOLDER / "skipping.toml", {"training.steps": 1024, "training.eval_episodes": 20})
    summary = run.record().summary
    assert summary["reward/mean"] == pytest.approx(summary["info/accuracy"] - 0.02 * summary["info/blocks"])


@pytest.mark.slow
def test_the_policy_beats_every_fixed_choice_of_the_same_cost(train):
    fixed = import_module("accuracy_against_cost").fixed_accuracies()
    print(f"\nfixed: {np.round(fixed, 3).tolist()}")
    for run in train(FOLDER / "skipping.toml", seeds=range(100, 103)):
        blocks, accuracy = (run.record().summary[f"eval/info/{name}"] for name in ("blocks", "accuracy"))
        print(f"{blocks:.2f} blocks, accuracy {accuracy:.3f}")
        assert blocks < 3 and accuracy > np.interp(blocks, range(len(fixed)), fixed) + 0.02
