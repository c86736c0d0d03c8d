import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoConfig, AutoModelForCausalLM

from workbench.models import forward
from workbench.models.checks import PACKABLE, choose_fast_paths
from workbench.models.forward import pad_right, token_scores

CPU = torch.device("cpu")
# Chosen, then rejected. In the second pair one answer begins the other; the third shares no token.
ROWS = [[1, 2, 3, 4, 5, 0], [6, 7, 0], [8, 9, 1, 0], [1, 2, 3, 7, 0], [6, 7, 0, 3, 3, 3, 3, 2, 0], [2, 0]]
PROMPT_LENGTHS = [2, 1, 1] * 2


def build(architecture, **settings):
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "num_key_value_heads": 2}
    ids = {"bos_token_id": 0, "eos_token_id": 0, "pad_token_id": None}
    config = AutoConfig.for_model(
        architecture, vocab_size=10, intermediate_size=32, initializer_range=0.3, **sizes, **ids, **settings
    )
    torch.manual_seed(0)
    network = AutoModelForCausalLM.from_config(config).eval()
    paths = choose_fast_paths(network)
    assert paths.separate_head and paths.packing == (architecture in PACKABLE)
    return network


def lean(network, rows, prompt_lengths, paired):
    masks = [[place >= n for place in range(len(row))] for row, n in zip(rows, prompt_lengths, strict=True)]
    scores = token_scores(network, pad_right(rows, CPU), pad_right(masks, CPU), paired)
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
    ours, plain = lean(network, ROWS, PROMPT_LENGTHS, True), one_by_one(network, ROWS, PROMPT_LENGTHS)
    torch.testing.assert_close(ours, plain, atol=1e-4, rtol=1e-4)
    weights, parameters = torch.linspace(-1, 2, len(ROWS)), list(network.parameters())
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


def test_logits_too_many_to_keep_are_recomputed_to_the_same_result(monkeypatch):
    monkeypatch.setattr(forward, "_MOST_LOGITS_KEPT", 70)
    monkeypatch.setattr(forward, "_LOGITS_IN_CACHE", 30)
    assert_same_values_and_gradients(build("gpt2"))


@pytest.fixture(scope="module")
def gpt2():
    return build("gpt2")


@given(st.lists(st.lists(st.integers(0, 2), min_size=2, max_size=9), min_size=2, max_size=8), st.booleans())
def test_a_rows_score_does_not_depend_on_its_batch_mates(gpt2, rows, paired):
    paired, starts = paired and len(rows) % 2 == 0, [len(row) // 2 for row in rows]
    with torch.no_grad():
        ours, plain = lean(gpt2, rows, starts, paired), one_by_one(gpt2, rows, starts)
    torch.testing.assert_close(ours, plain, atol=1e-4, rtol=1e-4)


def test_a_pairs_prompt_is_computed_once_and_only_answers_reach_the_head():
    network, prompt, counts = build("gpt2"), [1, 2] * 10, []
    for module in (network.transformer.h[0], network.lm_head):
        module.register_forward_pre_hook(lambda _, inputs: counts.append(inputs[0].shape[:-1].numel()))
    lean(network, [[*prompt, 3, 4, 0], [*prompt, 5, 0]], [20, 20], paired=True)
    assert counts == [20 + 2 + 1, 3 + 2]


def test_responses_to_one_prompt_share_it_and_whatever_else_they_begin_with():
    network, prompt, counts = build("llama"), [1, 2] * 10, []
    rows = [[*prompt, *response] for response in ([3, 4, 5, 0], [6, 7, 0], [3, 4, 8, 9, 0], [6, 7, 0])]
    expected = one_by_one(network, rows, [20] * 4)
    network.model.layers[0].register_forward_pre_hook(lambda _, inputs: counts.append(inputs[0].shape[1]))
    torch.testing.assert_close(lean(network, rows, [20] * 4, paired=False), expected, atol=1e-4, rtol=1e-4)
    assert counts == [20 + 3 + 2 + 2]
