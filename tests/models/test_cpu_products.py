import copy

import pytest
import torch
from transformers.pytorch_utils import Conv1D

from tests.models.tiny_families import tiny_network
from workbench.models import cpu_products
from workbench.models.checks import choose_fast_paths
from workbench.models.cpu_products import packed_weights, use_quick_products
from workbench.models.sampling import Decoding, sample
from workbench.training import products

LAYERS = {
    "linear": lambda: torch.nn.Linear(64, 96),
    "head": lambda: torch.nn.Linear(64, 101, bias=False),
    "gpt-2": lambda: Conv1D(96, 64),
}
SHAPES = [(1,), (1, 1), (8, 1), (2, 3), (70,)]


@pytest.fixture
def quickened(monkeypatch):
    """`quickened(network)` is a copy with the quick layers, as on AMD's processors."""
    if not torch.cpu.get_capabilities().get("avx512_bf16"):
        pytest.skip("This processor keeps torch's own layers.")
    monkeypatch.setattr(products, "onednn_is_quicker", lambda: True)
    monkeypatch.setattr(products, "_FEWEST_MULTIPLICATIONS", 1)
    monkeypatch.setattr(cpu_products, "_FEWEST_WEIGHTS", 0)

    def quickened(network):
        use_quick_products(quick := copy.deepcopy(network))
        return quick

    return quickened


def random_layer(kind):
    torch.manual_seed(0)
    layer = LAYERS[kind]()
    for parameter in layer.parameters():
        torch.nn.init.normal_(parameter, std=0.1)
    return layer


@pytest.mark.parametrize("is_frozen", [False, True])
@pytest.mark.parametrize("kind", LAYERS)
def test_in_fp32_the_values_and_gradients_are_the_layers_own(quickened, kind, is_frozen):
    plain = random_layer(kind).requires_grad_(not is_frozen)
    quick = quickened(plain)

    def results(layer, x, loss):
        y = layer(x)
        return y, torch.autograd.grad(loss(y), [x] if is_frozen else [x, *layer.parameters()])

    for shape in SHAPES:
        x = torch.randn(*shape, 64, requires_grad=True)
        assert "Onednn" in quick(x).grad_fn.name()
        for loss in (torch.sum, lambda y: y.sin().sum()):  # The first one's gradient has strides of 0.
            torch.testing.assert_close(results(quick, x, loss), results(plain, x, loss), atol=2e-5, rtol=1e-5)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("kind", LAYERS)
def test_packed_weights_give_the_layers_own_product(quickened, kind, dtype):
    plain = random_layer(kind).to(dtype)
    quick = quickened(plain)
    with torch.no_grad(), torch.autocast("cpu"), packed_weights(quick):
        for shape in SHAPES:
            x = torch.randn(*shape, 64).to(dtype)
            torch.testing.assert_close(quick(x), plain(x), atol=0.02, rtol=0)
        assert quick.packed
    assert quick.packed is None


def test_sampling_follows_the_weights_as_they_change(quickened):
    network = quickened(tiny_network("llama").bfloat16())
    choose_fast_paths(network)

    def likeliest():
        return sample(network, [[3, 4, 5]], Decoding(1, (), temperature=0), [0])[0][0]

    before = likeliest()
    network.lm_head.weight.data[before - 1] = 2 * network.lm_head.weight.data[before]
    assert likeliest() == (before - 1) % len(network.lm_head.weight)


def test_only_so_many_weights_are_held_twice(quickened, monkeypatch):
    monkeypatch.setattr(cpu_products, "_MOST_WEIGHTS_PACKED", 2 * 64 * 64)
    network = quickened(torch.nn.Sequential(*(torch.nn.Linear(64, 64) for _ in range(3))).bfloat16())
    with torch.no_grad(), packed_weights(network):
        network(torch.ones(2, 64, dtype=torch.bfloat16))
        assert [bool(layer.packed) for layer in network] == [True, True, False]
