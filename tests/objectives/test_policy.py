import pytest
import torch

from workbench.objectives.policy import clipped_surrogate, conjugate_gradient


def test_clipping_removes_the_gain_of_moving_far_but_never_the_loss():
    ratios = torch.tensor([1.5, 1.5, 0.5, 0.5, 1.1], requires_grad=True)
    surrogate = clipped_surrogate(ratios, torch.tensor([2.0, -2, 2, -2, 2]), 0.2)
    assert surrogate.tolist() == pytest.approx([2.4, -3, 1, -1.6, 2.2])
    assert torch.autograd.grad(surrogate.sum(), ratios)[0].tolist() == [0, -2, 2, 0, 2]


def test_conjugate_gradient_solves_a_system_even_when_it_is_solved_at_once():
    factor = torch.randn(6, 6, generator=torch.Generator().manual_seed(0), dtype=torch.float64)
    matrix = factor @ factor.T + torch.eye(6)
    for target in (torch.arange(6.0).double(), torch.zeros(6).double()):
        solution = conjugate_gradient(matrix.mv, target, 10)
        torch.testing.assert_close(solution, torch.linalg.solve(matrix, target), atol=1e-5, rtol=0)
