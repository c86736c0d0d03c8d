import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from workbench.objectives.token_rewards import adapted_beta, kl_penalties, token_rewards, whiten

MASK = torch.tensor([[True, True, True], [True, False, False]])


@pytest.mark.parametrize(("kind", "expected"), [("kl", [1, -2]), ("abs", [1, 2]), ("full", [0.25, 0.5])])
def test_the_three_kl_penalties(kind, expected):
    logprobs, reference, exact = torch.tensor([[-1, -3], [-2, -1], [0.25, 0.5]])
    assert kl_penalties(kind, logprobs, reference, exact).tolist() == expected


def test_every_action_pays_for_kl_and_only_the_last_gets_the_score():
    penalties = torch.tensor([[1.0, -2, 4], [2, 9, 9]])
    rewards = token_rewards(torch.tensor([10.0, 20]), penalties, 0.5, MASK)
    assert rewards.tolist() == [[-0.5, 1, 8], [19, 0, 0]]


@given(st.integers(0, 999), st.floats(-1e6, 1e6))
def test_whitening_ignores_what_is_outside_the_mask(seed, outside):
    values = torch.randn(2, 3, generator=torch.Generator().manual_seed(seed)) * 5 + 3
    whitened = whiten(values.masked_fill(~MASK, outside), MASK)
    assert whitened[MASK].mean().item() == pytest.approx(0, abs=1e-5)
    assert whitened[MASK].std().item() == pytest.approx(1, abs=1e-4)
    assert not whitened[~MASK].any()


def test_whitening_one_value_or_equal_values_stays_finite():
    assert whiten(torch.tensor([3.0]), torch.tensor([True])).tolist() == [3]
    assert not whiten(torch.full((2, 3), 3.0), MASK).any()


@pytest.mark.parametrize(("kl", "error"), [(6, 0), (6.6, 0.1), (60, 0.2), (0, -0.2)])
def test_beta_follows_the_textbook_controller_with_its_error_clipped(kl, error):
    assert adapted_beta(0.2, kl, 6, 256, 10_000) == pytest.approx(0.2 * (1 + error * 256 / 10_000), rel=1e-4)


def test_no_horizon_makes_beta_negative():
    assert adapted_beta(0.2, 0, 6, 64, 1) == pytest.approx(0.2 * math.exp(-12.8))
