import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import distributions as reference

from workbench.objectives.distributions import Categorical, Gaussian


def draws(seed, count):
    return torch.randn(count, 2, 5, 3, generator=torch.Generator().manual_seed(seed))


def assert_same(ours, theirs, actions):
    torch.testing.assert_close(ours[0].log_prob(actions), theirs[0].log_prob(actions))
    torch.testing.assert_close(ours[0].entropy(), theirs[0].entropy())
    torch.testing.assert_close(ours[0].kl(ours[1]), reference.kl_divergence(*theirs), atol=1e-4, rtol=1e-4)


@given(st.integers(0, 1000))
def test_a_categorical_agrees_with_torch(seed):
    *logits, scores = 5 * draws(seed, 3)
    theirs = [reference.Categorical(logits=each) for each in logits]
    assert_same([Categorical(each.log_softmax(-1)) for each in logits], theirs, scores.argmax(-1))


@given(st.integers(0, 1000))
def test_a_gaussian_agrees_with_torch(seed):
    *parameters, actions = draws(seed, 5)
    ours = [Gaussian(*parameters[:2]), Gaussian(*parameters[2:])]
    assert_same(
        ours,
        [reference.Independent(reference.Normal(each.mean, each.log_std.exp()), 1) for each in ours],
        actions,
    )
