import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from workbench.objectives.advantages import explained_variance, generalized_advantages, standardised

REWARDS, VALUES, NEXT_VALUES = torch.tensor([[1.0, 2, 3], [0.5, 1, 2], [1, 2, 4]])
NEVER = torch.zeros(3, dtype=torch.bool)
MIDDLE = torch.tensor([False, True, False])


@pytest.mark.parametrize(
    ("terminated", "ended", "gae_lambda", "expected"),
    [
        (NEVER, NEVER, 0.0, [1, 2, 3]),
        (NEVER, NEVER, 0.5, [1.6875, 2.75, 3]),
        (NEVER, NEVER, 1.0, [2.75, 3.5, 3]),
        (MIDDLE, MIDDLE, 1.0, [1.5, 1, 3]),
        (NEVER, MIDDLE, 1.0, [2, 2, 3]),
    ],
)
def test_advantages_have_their_hand_computed_values(terminated, ended, gae_lambda, expected):
    assert (
        generalized_advantages(REWARDS, VALUES, NEXT_VALUES, terminated, ended, 0.5, gae_lambda).tolist()
        == expected
    )


@given(st.lists(st.tuples(st.floats(-5, 5), st.floats(-5, 5)), min_size=1, max_size=20), st.floats(0, 1))
def test_lambda_one_gives_the_return_less_the_value(steps, gamma):
    rewards, values = torch.tensor(steps).T
    last = torch.arange(len(steps)) == len(steps) - 1
    returns = [sum(gamma**k * reward for k, (reward, _) in enumerate(steps[t:])) for t in range(len(steps))]
    advantages = generalized_advantages(rewards, values, values.roll(-1), last, last, gamma, 1.0)
    np.testing.assert_allclose(advantages + values, returns, atol=1e-4)


def test_standardising_is_by_row_and_leaves_a_lone_sample_finite():
    assert standardised(torch.tensor([[1.0, 2, 3], [7, 7, 7]])).tolist() == [[-1, 0, 1], [0, 0, 0]]
    assert standardised(torch.tensor([[4.0]])).item() == 4


def test_explained_variance_is_one_when_exact_zero_when_constant_and_undefined_without_variance():
    targets = torch.tensor([[1.0, 3], [1, 3], [2, 2]])
    np.testing.assert_equal(
        explained_variance(torch.tensor([[1.0, 3], [9, 9], [0, 1]]), targets).numpy(), [1, 0, np.nan]
    )
