import pytest
import torch
from torch.nn import functional

from workbench.training import products

pytestmark = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="torch has no oneDNN")


@pytest.fixture(autouse=True)
def on_any_processor(monkeypatch):
    monkeypatch.setattr(products, "onednn_is_quicker", lambda: True)


def with_two_derivatives(linear, x, weight, bias):
    outputs = linear(x, weight, bias)
    first = torch.autograd.grad(outputs.tanh().mean(), (x, weight, bias), create_graph=True)
    return outputs, *first, *torch.autograd.grad(sum(each.norm() for each in first), (x, weight, bias))


@pytest.mark.parametrize("rows", [(128,), (4, 32)])
@pytest.mark.parametrize("is_transposed", [False, True])
def test_a_large_layer_has_the_values_and_derivatives_of_torchs(rows, is_transposed):
    torch.manual_seed(0)
    weight = (torch.randn(200, 180).T if is_transposed else torch.randn(180, 200)) / 16
    inputs = [each.requires_grad_() for each in (torch.randn(*rows, 200), weight, torch.randn(180))]
    ours = with_two_derivatives(products.linear, *inputs)
    assert "Onednn" in ours[0].grad_fn.name()
    for got, wanted in zip(ours, with_two_derivatives(functional.linear, *inputs), strict=True):
        assert (got - wanted).abs().max() < 1e-5 * wanted.abs().max()


def test_small_layers_and_other_precisions_are_left_to_torch():
    x, weight = torch.ones(256, 256), torch.ones(256, 256, requires_grad=True)
    with torch.autocast("cpu"):
        assert products.linear(x, weight).dtype == torch.bfloat16
    for outputs in (products.linear(x[:1], weight), products.linear(x.double(), weight.double())):
        assert "Onednn" not in outputs.grad_fn.name()
