"""The host does not wait for the device at each token or minibatch. Only the pretend device counts that."""

import pytest

from tests.gpu.test_algorithms import CONTROL
from workbench.experiment.registry import find_algorithm
from workbench.models.loading import load_model
from workbench.models.sampling import Decoding, sample

pytestmark = pytest.mark.gpu

# What repeats gradient steps on the same experience.
MORE_MINIBATCHES = {"epochs": 4, "gradient_steps": 5, "discriminator_steps": 3}


def more_minibatches(kind, name):
    fields = find_algorithm(kind, name).settings.model_fields
    return {f"algorithm.{key}": value for key, value in MORE_MINIBATCHES.items() if key in fields}


@pytest.mark.parametrize(
    ("kind", "name"),
    [*(("control", name) for name in CONTROL if more_minibatches("control", name)), ("language", "ppo")],
)
def test_more_minibatches_bring_no_more_waits(pretend, tiny, train, monkeypatch, kind, name):
    # A slow iteration is preceded by a copy of the weights, so the machine's load would change the count.
    monkeypatch.setattr("workbench.control.trainers.trainer._LONG_ITERATION", float("inf"))
    counts = []
    for changes in ({}, more_minibatches(kind, name)):
        # The weights stay as they are, so that both runs play and sample alike.
        still = {"algorithm.learning_rate": 1e-20, "training.steps": 1 if kind == "language" else 24}
        with pretend.counting_reads() as reads:
            train(tiny(kind, name, still | changes))
        counts.append(reads)
    assert counts[0].total() > 0
    assert not counts[1] - counts[0]


@pytest.mark.parametrize("prompts", [[(3, 4), (5, 6)], [(3,), (4, 5, 6)]], ids=["even", "padded"])
def test_sampling_waits_once_for_eight_tokens(pretend, tiny, store, gpu, prompts):
    network, counts = load_model(tiny("language", "ppo")["task"]["model"], store, gpu.torch).network, []
    for tokens in (1, 8, 40):
        with pretend.counting_reads() as reads:
            sample(network, prompts, Decoding(tokens, ()), [0, 1])
        counts.append(reads.total())
    assert counts == [counts[0], counts[0], counts[0] + 4]
