import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.distributions import Categorical, kl_divergence

from workbench.objectives.token_distributions import token_statistics


@given(st.integers(0, 999), st.integers(1, 7), st.sampled_from([2, 11, 100_000]), st.sampled_from([1, 0.7]))
def test_slice_by_slice_equals_torch_in_value_and_gradient(seed, rows, vocabulary, temperature):
    generator = torch.Generator().manual_seed(seed)
    logits, reference = 3 * torch.randn(2, rows, vocabulary, generator=generator)
    logits.requires_grad_()
    tokens = torch.randint(vocabulary, (rows,), generator=generator)
    weights = torch.randn(rows, generator=generator)
    plain = Categorical(logits=logits / temperature)
    found = token_statistics(logits, tokens, temperature, reference)
    ours, theirs = found.logprobs, plain.log_prob(tokens)
    close = {"atol": 1e-3, "rtol": 1e-4}
    torch.testing.assert_close(ours, theirs, **close)
    torch.testing.assert_close(*(torch.autograd.grad(x @ weights, logits) for x in (ours, theirs)), **close)
    torch.testing.assert_close(found.entropy, plain.entropy(), **close)
    other = Categorical(logits=reference / temperature)
    torch.testing.assert_close(found.exact_kl, kl_divergence(plain, other), **close)
    torch.testing.assert_close(found.reference_logprobs, other.log_prob(tokens), **close)


def test_a_token_that_cannot_be_drawn_adds_nothing():
    even, skewed = torch.tensor([[[1.0, 1, 0]], [[1, 3, 0]]]).log()
    found = token_statistics(even, torch.tensor([0]), reference_logits=skewed)
    assert found.entropy.item() == pytest.approx(math.log(2))
    assert found.exact_kl.item() == pytest.approx(0.5 * math.log(2) + 0.5 * math.log(2 / 3))


def test_in_16_bits_a_token_that_is_nearly_certain_keeps_its_gradient():
    logits = torch.tensor([[8.0, 0.0]], dtype=torch.bfloat16, requires_grad=True)
    token_statistics(logits, torch.tensor([0])).logprobs.backward()
    assert logits.grad[0].tolist() == pytest.approx([1 / (1 + math.exp(8)), -1 / (1 + math.exp(8))], rel=0.01)
