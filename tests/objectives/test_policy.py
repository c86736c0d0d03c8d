import pytest
import torch

from workbench.objectives.policy import adapted_kl_coefficient, clipped_surrogate, conjugate_gradient


def test_clipping_removes_the_gain_of_moving_far_but_never_the_loss():
    ratios = torch.tensor([1.5, 1.5, 0.5, 0.5, 1.1], requires_grad=True)
    surrogate = clipped_surrogate(ratios, torch.tensor([2.0, -2, 2, -2, 2]), 0.2)
    assert surrogate.tolist() == pytest.approx([2.4, -3, 1, -1.6, 2.2])
    assert torch.autograd.grad(surrogate.sum(), ratios)[0].tolist() == [0, -2, 2, 0, 2]


def test_beta_doubles_above_one_and_a_half_targets_and_halves_below_two_thirds():
    kl = torch.tensor([0.0151, 0.0149, 0.0067, 0.0066])
    assert adapted_kl_coefficient(torch.ones(4), kl, 0.01).tolist() == [2, 1, 1, 0.5]


def test_beta_recovers_from_a_long_calm():
    beta = torch.ones(1)
    for kl in [0.0] * 300 + [1.0] * 14:
        beta = adapted_kl_coefficient(beta, torch.tensor([kl]), 0.01)
    assert beta > 1


def test_conjugate_gradient_solves_each_system_even_when_one_is_solved_at_once():
    factors = torch.randn(3, 6, 6, generator=torch.Generator().manual_seed(0), dtype=torch.float64)
    matrices = factors @ factors.mT + torch.eye(6)
    targets = torch.tensor([[1.0], [0], [-3]], dtype=torch.float64) * torch.arange(6)
    solution = conjugate_gradient(lambda vectors: (matrices @ vectors[..., None])[..., 0], targets, 10)
    torch.testing.assert_close(solution, torch.linalg.solve(matrices, targets), atol=1e-5, rtol=0)
