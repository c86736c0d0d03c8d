import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.distributions import Categorical, kl_divergence

from workbench.objectives.token_distributions import chosen_logprobs, entropies, exact_kl


@given(st.integers(0, 999), st.integers(1, 7), st.sampled_from([2, 11, 100_000]))
def test_slice_by_slice_equals_torch_in_value_and_gradient(seed, rows, vocabulary):
    generator = torch.Generator().manual_seed(seed)
    logits, reference = 3 * torch.randn(2, rows, vocabulary, generator=generator)
    logits.requires_grad_()
    tokens = torch.randint(vocabulary, (rows,), generator=generator)
    weights = torch.randn(rows, generator=generator)
    plain = Categorical(logits=logits)
    ours, theirs = chosen_logprobs(logits, tokens), plain.log_prob(tokens)
    close = {"atol": 1e-3, "rtol": 1e-4}
    torch.testing.assert_close(ours, theirs, **close)
    torch.testing.assert_close(*(torch.autograd.grad(x @ weights, logits) for x in (ours, theirs)), **close)
    torch.testing.assert_close(entropies(logits), plain.entropy(), **close)
    expected = kl_divergence(plain, Categorical(logits=reference))
    torch.testing.assert_close(exact_kl(logits, reference), expected, **close)


def test_a_token_that_cannot_be_drawn_adds_nothing():
    even, skewed = torch.tensor([[[1.0, 1, 0]], [[1, 3, 0]]]).log()
    assert entropies(even).item() == pytest.approx(math.log(2))
    assert exact_kl(even, skewed).item() == pytest.approx(0.5 * math.log(2) + 0.5 * math.log(2 / 3))
