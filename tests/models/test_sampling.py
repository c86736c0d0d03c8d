from collections import Counter
from contextlib import nullcontext
from dataclasses import replace

import pytest
import torch
from scipy.stats import chisquare
from transformers import AutoModelForCausalLM, GPT2Config, LlamaConfig

from workbench.models.checks import choose_fast_paths
from workbench.models.logprobs import TokenBatch, action_outputs, response_kl
from workbench.models.networks import set_fast_paths
from workbench.models.output_head import rate_tokens
from workbench.models.sampling import Decoding, row_seeds, sample, stream

END = 0
PROMPTS = [[3, 4, 5, 6, 7], [8], [END, 2], [3, 4, 5, 6, 7], [9, 9, 1]]
CPU = torch.device("cpu")
SHARED = {"vocab_size": 12, "initializer_range": 0.3, "bos_token_id": END, "eos_token_id": END}
CONFIGS = {
    "learnt positions": GPT2Config(n_embd=16, n_layer=2, n_head=2, n_positions=32, **SHARED),
    "rotary positions": LlamaConfig(
        hidden_size=16, intermediate_size=32, num_hidden_layers=2, num_attention_heads=2, **SHARED
    ),
}


def build(config, seed=0, caching="slots"):
    torch.manual_seed(seed)
    network = AutoModelForCausalLM.from_config(config).eval()
    paths = choose_fast_paths(network)
    assert paths.caching == "slots"
    set_fast_paths(network, replace(paths, caching=caching))
    return network


@pytest.fixture(params=[(name, "slots") for name in CONFIGS] + [("learnt positions", "any rows")], ids=str)
def model(request):
    name, caching = request.param
    return build(CONFIGS[name], caching=caching)


def plain_logprobs(model, tokens):
    return model(torch.tensor([tokens])).logits[0].log_softmax(-1).detach()


def test_greedy_responses_equal_those_of_transformers(model):
    responses = sample(model, PROMPTS, Decoding(10, {END}, temperature=0), row_seeds(0, 5))
    for prompt, response in zip(PROMPTS, responses, strict=True):
        tokens = torch.tensor([prompt])
        expected = model.generate(
            tokens, attention_mask=torch.ones_like(tokens), max_new_tokens=10, do_sample=False
        )
        assert response == expected[0, len(prompt) :].tolist()


def test_a_response_does_not_depend_on_its_batch_mates(model):
    decoding, seeds = Decoding(12, {END}), row_seeds(1, 5)
    together = sample(model, PROMPTS, decoding, seeds)
    assert together == [sample(model, [p], decoding, [s])[0] for p, s in zip(PROMPTS, seeds, strict=True)]
    assert len({len(response) for response in together}) > 1
    assert together[0] != together[3]


@pytest.mark.parametrize("temperature", [1.0, 2.0])
def test_the_checkpoints_top_p_and_minimum_length_do_not_bend_the_distribution(temperature):
    model = build(CONFIGS["learnt positions"])
    model.generation_config.update(do_sample=True, top_p=0.1, top_k=2, min_new_tokens=5)
    decoding = Decoding(1, {END}, temperature)
    responses = sample(model, [[3, 4]] * 4000, decoding, row_seeds(0, 4000), batch_size=4000)
    counts = Counter(token for (token,) in responses)
    expected = (plain_logprobs(model, [3, 4])[-1].double() / temperature).softmax(-1) * 4000
    assert len(counts) == 12
    assert chisquare([counts[token] for token in range(12)], expected).pvalue > 0.01


def test_sampling_turns_dropout_off_and_leaves_the_model_and_the_global_generator_as_they_were():
    model = build(CONFIGS["learnt positions"])
    expected = sample(model, PROMPTS, Decoding(12, {END}), row_seeds(0, 5))
    state = torch.get_rng_state()
    assert sample(model.train(), PROMPTS, Decoding(12, {END}), row_seeds(0, 5)) == expected
    assert model.training
    assert torch.equal(state, torch.get_rng_state())


def test_responses_stop_at_the_total_length_or_by_a_rule(model):
    responses = sample(
        model,
        PROMPTS,
        Decoding(3, (), max_length=5),
        row_seeds(0, 5),
        stop=lambda row, response: row == 2 and len(response) == 1,
    )
    assert [len(response) for response in responses] == [0, 3, 1, 0, 2]


def test_a_stream_gives_its_first_token_after_one_forward_pass(model):
    passes = []
    model.base_model.register_forward_hook(lambda *_: passes.append(1))
    next(stream(model, [[3]], Decoding(9, ()), [0]))
    assert len(passes) == 1
    assert torch.is_grad_enabled()


def test_scores_cover_the_response_and_its_end_token_but_not_the_padding_that_equals_it(model):
    prompts, responses = [[3, 4, 5], [8]], [[6, 7, END], [END]]
    batch = TokenBatch.of(prompts, responses)
    logprobs = batch.spread(rate_tokens(action_outputs(model, batch), batch.actions).logprobs)
    first, second = plain_logprobs(model, [3, 4, 5, 6, 7]), plain_logprobs(model, [8])
    expected = [[0, 0, 0, first[2, 6], first[3, 7], first[4, END]], [0, second[0, END], 0, 0, 0, 0]]
    torch.testing.assert_close(logprobs, torch.tensor(expected))


def test_the_kl_is_exact_and_summed_over_a_response(model):
    other = build(model.config, seed=1)
    kl = response_kl(model, lambda: nullcontext(other), TokenBatch.of([[3, 4], [8]], [[5, 6], [7]]))
    ours, theirs = (
        torch.distributions.Categorical(logits=plain_logprobs(each, [3, 4, 5])[1:]) for each in (model, other)
    )
    assert kl[0] == pytest.approx(torch.distributions.kl_divergence(ours, theirs).sum().item(), abs=1e-5)
    assert response_kl(model, lambda: nullcontext(model), TokenBatch.of([[3, 4]], [[5, 6]])) == [0]
