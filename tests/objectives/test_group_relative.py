import math

import pytest
import torch

from workbench.objectives.group_relative import (
    group_advantages,
    kl_estimates,
    leave_one_out_advantages,
    sequence_log_ratios,
    token_weights,
)
from workbench.objectives.policy import clipped_surrogate

MASK = torch.tensor([[True, True, True], [True, False, False]])


@pytest.mark.parametrize(("scaling", "deviation"), [("none", 1), ("group", 2), ("batch", math.sqrt(14 / 5))])
def test_an_advantage_is_the_distance_from_the_groups_mean_in_deviations(scaling, deviation):
    advantages = group_advantages(torch.tensor([[0.0, 2, 4], [4, 4, 4]]), scaling)
    assert advantages[0].tolist() == pytest.approx([-2 / deviation, 0, 2 / deviation], rel=2e-4)


def test_a_tied_groups_advantages_are_exactly_zero_though_its_mean_is_rounded():
    scores = torch.full((1, 7), 0.7)
    assert scores.mean() != scores[0, 0]
    assert not group_advantages(scores, "group").any()


def test_rloos_baseline_is_the_mean_of_the_other_responses():
    assert leave_one_out_advantages(torch.tensor([[1.0, 2, 6]])).tolist() == [[1 - 4, 2 - 3.5, 6 - 1.5]]


def test_gspos_ratio_is_the_geometric_mean_over_a_responses_trained_tokens():
    ratios = torch.tensor([[2.0, 4, 8], [0.5, 9, 9]])
    assert sequence_log_ratios(ratios.log(), MASK).exp()[:, 0].tolist() == pytest.approx([4, 0.5])


def test_dapos_upper_clip_lets_a_ratio_gain_further_and_leaves_the_lower_one():
    ratios = torch.tensor([1.25, 1.5, 0.75], requires_grad=True)
    objective = clipped_surrogate(ratios, torch.tensor([1.0, 1, -1]), 0.2, 0.28)
    assert objective.tolist() == pytest.approx([1.25, 1.28, -0.8])
    assert torch.autograd.grad(objective.sum(), ratios)[0].tolist() == [1, 0, 0]


def test_the_kl_estimate_has_the_value_and_gradient_of_the_exact_kl_on_average():
    logits, reference = torch.tensor([0.0, math.log(3)], requires_grad=True), torch.tensor([0.5, 0.5]).log()
    logprobs = logits.log_softmax(0)
    mean = torch.tensor([0.25, 0.75]) @ kl_estimates(logprobs, logprobs.detach(), reference)
    assert mean.item() == pytest.approx(0.25 * math.log(0.5) + 0.75 * math.log(1.5))
    slope = 0.25 * 0.75 * math.log(3)
    assert torch.autograd.grad(mean, logits)[0].tolist() == pytest.approx([-slope, slope])


@pytest.mark.parametrize(
    ("averaging", "weights"),
    [("dapo", [1 / 4] * 4), ("grpo", [1 / 6] * 3 + [1 / 2]), ("dr_grpo", [1 / 10] * 4)],
)
def test_tokens_are_averaged_over_the_batch_within_each_response_or_by_a_fixed_length(averaging, weights):
    found = token_weights(MASK, averaging, max_length=5)
    assert found[MASK].tolist() == pytest.approx(weights)
    assert not found[~MASK].any()
