import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModelForCausalLM

from workbench.models import output_head, packing
from workbench.models.checks import choose_fast_paths
from workbench.models.forward import pad_right
from workbench.models.lora import use_lean_lora
from workbench.models.networks import PACKABLE
from workbench.models.output_head import token_scores
from workbench.objectives import token_distributions

CPU = torch.device("cpu")
# Chosen, then rejected. In the second pair one answer begins the other; the third shares no token.
ROWS = [[1, 2, 3, 4, 5, 0], [6, 7, 0], [8, 9, 1, 0], [1, 2, 3, 7, 0], [6, 7, 0, 3, 3, 3, 3, 2, 0], [2, 0]]
PROMPT_LENGTHS = [2, 1, 1] * 2


def build(architecture, **settings):
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 4, "num_key_value_heads": 2}
    ids = {"bos_token_id": 0, "eos_token_id": 0, "pad_token_id": None}
    config = AutoConfig.for_model(
        architecture, vocab_size=10, intermediate_size=32, initializer_range=0.3, **sizes, **ids, **settings
    )
    torch.manual_seed(0)
    network = AutoModelForCausalLM.from_config(config).eval()
    paths = choose_fast_paths(network)
    assert paths.separate_head and paths.packing == (architecture in PACKABLE)
    return network


def lean(network, rows, prompt_lengths):
    masks = [[place >= n for place in range(len(row))] for row, n in zip(rows, prompt_lengths, strict=True)]
    scores = token_scores(network, pad_right(rows, CPU), pad_right(masks, CPU))
    return torch.stack([values.sum(dim=1) for values in scores], dim=1)


def one_by_one(network, rows, prompt_lengths):
    sums = []
    for row, start in zip(rows, prompt_lengths, strict=True):
        logits, targets = network(torch.tensor([row])).logits[0, start - 1 : -1], torch.tensor(row[start:])
        distribution = torch.distributions.Categorical(logits=logits)
        parts = distribution.log_prob(targets), distribution.entropy(), logits.argmax(dim=-1) == targets
        sums.append(torch.stack([part.sum() for part in parts]))
    return torch.stack(sums)


def assert_same_values_and_gradients(network):
    ours, plain = lean(network, ROWS, PROMPT_LENGTHS), one_by_one(network, ROWS, PROMPT_LENGTHS)
    torch.testing.assert_close(ours, plain, atol=1e-4, rtol=1e-4)
    weights, parameters = (
        torch.linspace(-1, 2, len(ROWS)),
        [each for each in network.parameters() if each.requires_grad],
    )
    gradients = [torch.autograd.grad(sums[:, 0] @ weights, parameters) for sums in (ours, plain)]
    torch.testing.assert_close(*gradients, atol=2e-4, rtol=1e-3)


@pytest.mark.parametrize(
    ("architecture", "settings"),
    [
        *((name, {}) for name in sorted(PACKABLE)),
        ("mistral", {"sliding_window": 3}),
        ("bloom", {}),
        ("gemma2", {"final_logit_softcapping": 2.0}),
        ("granite", {"logits_scaling": 4.0}),
        ("cohere", {}),
    ],
)
def test_the_lean_pass_has_the_values_and_gradients_of_the_models_own(architecture, settings):
    assert_same_values_and_gradients(build(architecture, **settings))


@pytest.mark.parametrize("is_head_learning", [True, False])
@pytest.mark.parametrize(
    ("architecture", "settings"), [("gpt2", {}), ("gemma2", {"final_logit_softcapping": 2.0})]
)
def test_the_head_in_chunks_gives_the_same_result(monkeypatch, architecture, settings, is_head_learning):
    monkeypatch.setattr(output_head, "MOST_LOGITS_KEPT", 70)
    monkeypatch.setattr(token_distributions, "_SLICE_ON_A_CPU", 30)
    network, sizes = build(architecture, **settings), []
    network.lm_head.requires_grad_(is_head_learning)
    assert_same_values_and_gradients(network)
    network.lm_head.register_forward_pre_hook(lambda _, inputs: sizes.append(len(inputs[0])))
    lean(network, ROWS, PROMPT_LENGTHS)[:, 0].sum().backward()
    # A frozen head's logits are neither kept nor computed again.
    assert sorted(sizes) == [7, 7, 7] * (1 + is_head_learning)


def test_attention_in_many_blocks_and_under_checkpointing_gives_the_same_result(monkeypatch):
    monkeypatch.setattr(packing, "_CALL_ON_A_CPU", 0)
    network = build("llama")
    network.activation_checkpointing_enable()
    assert_same_values_and_gradients(network.train())


@pytest.mark.parametrize("architecture", ["gpt2", "qwen2"])
def test_the_lean_lora_layer_has_the_values_and_gradients_of_pefts(architecture):
    settings = {"r": 2, "lora_alpha": 3, "init_lora_weights": False, "fan_in_fan_out": architecture == "gpt2"}
    network = get_peft_model(build(architecture), LoraConfig(target_modules="all-linear", **settings)).eval()
    adapters = [each for each in network.parameters() if each.requires_grad]

    def results():
        logits = network(torch.tensor([ROWS[0]])).logits
        gradients = torch.autograd.grad(logits.square().mean(), adapters)
        with torch.no_grad():
            sampling = network(torch.tensor([ROWS[0]])).logits
        with network.disable_adapter():
            return logits, gradients, network(torch.tensor([ROWS[0]])).logits, sampling

    pefts = results()
    use_lean_lora(network)
    assert not torch.allclose(pefts[0], pefts[2], atol=0.01)
    torch.testing.assert_close(results(), pefts, atol=1e-4, rtol=1e-4)


@pytest.fixture(scope="module")
def gpt2():
    return build("gpt2")


@given(st.lists(st.lists(st.integers(0, 2), min_size=2, max_size=9), min_size=2, max_size=8))
def test_a_rows_score_does_not_depend_on_its_batch_mates(gpt2, rows):
    starts = [len(row) // 2 for row in rows]
    with torch.no_grad():
        ours, plain = lean(gpt2, rows, starts), one_by_one(gpt2, rows, starts)
    torch.testing.assert_close(ours, plain, atol=1e-4, rtol=1e-4)


def test_a_pairs_prompt_is_computed_once_and_only_answers_reach_the_head():
    network, prompt, counts = build("gpt2"), [1, 2] * 10, []
    for module in (network.transformer.h[0], network.lm_head):
        module.register_forward_pre_hook(lambda _, inputs: counts.append(inputs[0].shape[:-1].numel()))
    lean(network, [[*prompt, 3, 4, 0], [*prompt, 5, 0]], [20, 20])
    assert counts == [20 + 2 + 1, 3 + 2]


def test_responses_to_one_prompt_share_it_and_whatever_else_they_begin_with():
    network, prompt, counts = build("llama"), [1, 2] * 10, []
    rows = [[*prompt, *response] for response in ([3, 4, 5, 0], [6, 7, 0], [3, 4, 8, 9, 0], [6, 7, 0])]
    expected = one_by_one(network, rows, [20] * 4)
    network.model.layers[0].register_forward_pre_hook(lambda _, inputs: counts.append(inputs[0].shape[1]))
    torch.testing.assert_close(lean(network, rows, [20] * 4), expected, atol=1e-4, rtol=1e-4)
    assert counts == [20 + 3 + 2 + 2]
