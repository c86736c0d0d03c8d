"""Every causal family in transformers, as a tiny random model, against its own forward pass and `generate`.

`pytest -m "slow or not slow" -s tests/models/test_families.py -k own_numbers` prints the counts.
"""

import random
from collections import defaultdict

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file

from tests.models.tiny_families import FAMILIES, save_tiny, tiny_network
from workbench.models import forward
from workbench.models.checks import choose_fast_paths
from workbench.models.forward import pad_right
from workbench.models.loading import load_model, load_network
from workbench.models.networks import backbone, fast_paths
from workbench.models.output_head import token_scores
from workbench.models.sampling import Decoding, sample
from workbench.models.scoring import score_responses
from workbench.models.sources import ModelFiles
from workbench.models.trained_parts import TrainedParts, find_parts
from workbench.system.errors import InputError

CPU = torch.device("cpu")
PROMPTS = [[3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13], [8], [20, 2, 9], [9, 9, 11], [20, 2, 9]]
ROOM = [6, 6, 3, 6, 6]
COMMON = [
    "gpt2",
    "llama",
    "qwen3",
    "qwen3_moe",
    "gemma3",
    "mamba",
    "hyperclovax",
    "modernbert-decoder",
    "recurrent_gemma",
    "bert",
]
READ_AHEAD = ["cpmant", "prophetnet", "xlm", "xlnet"]
# RoBERTa's kin count positions from another start when they generate, and Dory's cache is an approximation.
GENERATE_OTHERWISE = [
    "camembert",
    "data2vec-text",
    "dory",
    "roberta",
    "roberta-prelayernorm",
    "xlm-roberta",
    "xlm-roberta-xl",
    "xmod",
]
REFUSED = dict.fromkeys(READ_AHEAD, "depends on later tokens") | dict.fromkeys(
    GENERATE_OTHERWISE, "generates from other"
)
REFUSED["gemma4_unified_assistant"] = "fails on a plain text"  # it drafts from another model's states
# Gemma 3n's image encoder needs timm, and the others take sound or another model's states.
NOT_BUILT = ["gemma3n", "gemma4_assistant", "musicgen", "musicgen_melody"]
LORA = {"training.lora": True, "training.steps": 2, "algorithm.learning_rate": 2e-2}


def each(families, in_ci):
    return [name if name in in_ci else pytest.param(name, marks=pytest.mark.slow) for name in families]


@pytest.fixture(scope="module")
def outcomes():
    found = defaultdict(list)
    yield found
    for outcome, families in found.items():
        print(f"\n{outcome}: {len(families)}: {' '.join(families)}")


def generated(network, prompt, count):
    tokens = torch.tensor([prompt])
    network.generation_config = transformers.GenerationConfig(pad_token_id=0, decoder_start_token_id=0)
    network.generation_config.use_cache = network.config.model_type != "blt"  # which fails with a cache
    output = network.generate(
        tokens, attention_mask=torch.ones_like(tokens), max_new_tokens=count, eos_token_id=None
    )
    return output[0, len(prompt) :].tolist()


@torch.no_grad()
def assert_own_numbers(network, own):
    greedy = Decoding(max(ROOM), (), temperature=0)
    responses = sample(network, PROMPTS, greedy, range(5), stop=lambda row, text: len(text) == ROOM[row])
    assert responses == [generated(own, *row) for row in zip(PROMPTS, ROOM, strict=True)]
    texts = [prompt + response for prompt, response in zip(PROMPTS, responses, strict=True)]
    trained = pad_right([[True] * len(text) for text in texts], CPU)
    for text, ours in zip(texts, token_scores(network, pad_right(texts, CPU), trained).logprobs, strict=True):
        tokens = torch.tensor([text])
        logprobs = own(input_ids=tokens, use_cache=False).logits[0, :-1].log_softmax(-1)
        expected = logprobs.gather(1, tokens[0, 1:, None])[:, 0]
        torch.testing.assert_close(ours[: len(expected)], expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("family", each(FAMILIES, [*COMMON, "xlm-roberta", "xlm"]))
def test_a_family_gives_its_own_numbers_or_is_refused_with_the_reason(family, tmp_path, outcomes):
    if family in NOT_BUILT:
        outcomes["not built"].append(family)
        pytest.skip("it does not build as a tiny model that reads text")
    own = tiny_network(family)
    own.save_pretrained(tmp_path)
    if family in REFUSED:
        with pytest.raises(InputError, match=REFUSED[family]):
            load_network(ModelFiles(family, tmp_path), "causal")
        outcomes["refused"].append(family)
        return
    network = load_network(ModelFiles(family, tmp_path), "causal")
    assert_own_numbers(network, own)
    paths = fast_paths(network)
    is_fast = paths.padding and paths.separate_head and paths.caching in ("slots", "any rows")
    outcomes["equal by the fast paths" if is_fast else f"equal by {paths}"].append(family)
    assert is_fast or family not in ("gpt2", "llama", "qwen3", "qwen3_moe", "gemma3", "mamba")


def test_a_fast_path_that_differs_steps_aside_even_if_only_large_logits_show_it(monkeypatch):
    network = tiny_network("gemma2", final_logit_softcapping=30.0)
    network.lm_head.weight.data *= 0.01
    assert choose_fast_paths(network).separate_head
    monkeypatch.setattr(forward, "logits_of", lambda network, hidden: network.lm_head(hidden))
    paths = choose_fast_paths(network)
    assert not paths.separate_head and paths.padding and paths.caching == "any rows"
    assert_own_numbers(network, network)


def test_a_model_that_padding_disturbs_reads_one_text_at_a_time():
    network = tiny_network("gemma")
    # As though each token's state depended on how many texts are in the batch.
    network.model.norm.register_forward_hook(lambda _, inputs, states: states * len(states))
    paths = choose_fast_paths(network)
    assert (paths.padding, paths.caching) == (False, "one row")
    assert_own_numbers(network, network)


def test_the_plain_path_gives_the_models_own_numbers():
    network = tiny_network("llama")
    assert fast_paths(network).caching == "none"
    assert_own_numbers(network, network)


def test_rounding_in_bf16_does_not_turn_the_fast_paths_off():
    network = tiny_network("llama")
    assert choose_fast_paths(network) == choose_fast_paths(network.bfloat16())


def test_in_bf16_a_shift_of_all_a_tokens_logits_is_no_difference():
    """A trained model's logits have a large common part, whose rounding changes with the attention kernel."""
    network, is_packed = tiny_network("llama").bfloat16(), []
    network.model.register_forward_pre_hook(
        lambda _, __, options: is_packed.append("packed_attention" in options), with_kwargs=True
    )
    network.lm_head.register_forward_hook(lambda _, __, logits: logits + is_packed[-1] * logits.std())
    assert choose_fast_paths(network).caching == "slots"


def test_in_bf16_wrong_positions_are_still_found():
    network = tiny_network("llama").bfloat16()
    for layer in network.model.layers:  # Attention as sharp as a trained model's.
        layer.self_attn.q_proj.weight.data *= 30

    def by_place_in_the_line(_, inputs, options):
        return inputs, options | {"position_ids": None}

    assert choose_fast_paths(network).packing
    network.model.register_forward_pre_hook(by_place_in_the_line, with_kwargs=True)
    assert not choose_fast_paths(network).packing


def test_the_check_draws_no_random_number_and_makes_few_passes():
    network, passes = tiny_network("llama"), []
    network.model.register_forward_hook(lambda *_: passes.append(torch.rand(1)))
    before = torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate()
    choose_fast_paths(network)
    assert (torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate()) == before
    assert len(passes) == 8


def assert_adapter_learnt(run):
    """A matrix B that is still zero got no gradient."""
    weights = load_file(run.checkpoints().find().path / "adapter_model.safetensors")
    assert {
        name: bool(each.any()) for name, each in weights.items() if "lora_B" in name and not each.any()
    } == {}


AWKWARD = [
    "mamba",
    "falcon_mamba",
    "mamba2",
    "falcon_h1",
    "nemotron_h",
    "llama4",
    "rwkv",
    "mistral3",
    "gemma3",
]
AWKWARD += ["hyperclovax", "modernbert-decoder", "recurrent_gemma", "qwen3_5", "gpt_oss", "gemma4"]


@pytest.mark.parametrize("family", each(AWKWARD, ["mamba", "llama4"]))
def test_lora_trains_each_of_its_layers(tune, store, tmp_path, family):
    run = tune("sft", LORA | {"task.model": save_tiny(family, tmp_path)})
    assert_adapter_learnt(run)
    assert fast_paths(load_model(run.id, store).network).padding


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["ppo", "grpo", "dpo"])
@pytest.mark.parametrize("lora", [True, False])
@pytest.mark.parametrize("family", AWKWARD)
def test_every_algorithm_trains_an_awkward_family(tune, train, write_rows, tmp_path, family, lora, algorithm):
    changes = LORA | {"task.model": save_tiny(family, tmp_path), "training.lora": lora}
    if algorithm == "dpo":
        run = tune("dpo", changes)
        assert run.curves()["loss/total"].values[0] == pytest.approx(np.log(2), abs=1e-4)
    else:
        prompts = write_rows([{"prompt": "Say " + "more " * count} for count in range(8)])
        task = {"dataset": prompts, "reward": [{"keywords": ["the"]}], "held_out_fraction": 0.25}
        settings = {"name": algorithm, "batch_size": 4, "max_new_tokens": 4}
        settings |= {"group_size": 2} if algorithm == "grpo" else {}
        (run,) = train({"task": task, "algorithm": settings, "training": {"device": "cpu"}}, changes)
        assert run.curves()["kl/reference"].values[0] == pytest.approx(0, abs=1e-5)
    assert np.isfinite(run.curves()["loss/total"].values).all()


SCORERS = [
    "granite",
    "gemma4",
    "gemma4_text",
    "lfm2",
    "cohere",
    "qwen3_5",
    "mamba",
    "mistral3",
    "llama4",
    "gemma3",
]


@pytest.mark.parametrize("family", each([*SCORERS, "modernbert-decoder", "rwkv", "falcon_h1"], ["granite"]))
@pytest.mark.parametrize("lora", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_a_reward_head_trains_on_any_backbone_and_scores_alike_after_export(
    tune, store, workbench, tmp_path, family, lora
):
    run = tune("reward-model", LORA | {"task.model": save_tiny(family, tmp_path), "training.lora": lora})
    shown = [sample for sample in run.samples() if sample.step]
    texts = [sample.prompt for sample in shown], [sample.response for sample in shown]
    expected = pytest.approx([score for sample in shown for score in sample.scores.values()], abs=1e-3)
    assert len(set(expected.expected)) > 2
    assert score_responses(load_model(run.id, store, head="score"), *texts) == expected

    out = tmp_path / "out"
    assert workbench("export", run.id, out)[0] == 0
    assert score_responses(load_model(str(out), store, head="score"), *texts) == expected
    network = transformers.AutoModelForSequenceClassification.from_pretrained(out, trust_remote_code=True)
    joined = list(map(" ".join, zip(*texts, strict=True)))
    inputs = transformers.AutoTokenizer.from_pretrained(out)(joined, padding=True, return_tensors="pt")
    assert network(**inputs).logits[:, 0].tolist() == expected


@pytest.mark.parametrize("family", each(["qwen3_5", "gemma3", "llama4", "mistral3", "opt"], ["qwen3_5"]))
def test_a_reward_model_on_a_lora_run_starts_from_its_merged_weights(tune, store, tmp_path, family):
    source = save_tiny(family, tmp_path)
    run = tune("sft", LORA | {"task.model": source})
    policy, untrained = load_model(run.id, store), load_model(source, store)
    networks = load_network(policy.files, "score"), policy.network, untrained.network
    tokens = torch.tensor(PROMPTS[:1])
    ours, merged, base = (backbone(network)(input_ids=tokens).last_hidden_state for network in networks)
    torch.testing.assert_close(ours, merged)
    assert not torch.allclose(ours, base, atol=1e-2)


@pytest.mark.slow
@pytest.mark.parametrize("changes", [{}, LORA])
@pytest.mark.parametrize("family", ["gemma3", "mistral3"])
def test_a_multimodal_model_trains_on_two_processes(tune, tmp_path, family, changes):
    changes = changes | {"task.model": save_tiny(family, tmp_path), "training.steps": 3}
    one, two = (tune("sft", changes | {"training.processes": count}).curves() for count in (1, 2))
    assert list(two["loss/total"].values) == pytest.approx(list(one["loss/total"].values), abs=1e-3)


def test_towers_that_see_no_text_are_frozen_and_get_no_adapter():
    network = tiny_network("gemma3")
    parts = find_parts(network)
    towers = ("model.vision_tower.", "model.multi_modal_projector.")
    assert list(parts.frozen) == [name for name, _ in network.named_parameters() if name.startswith(towers)]
    assert parts.without_lora and all(name.startswith(towers) for name in parts.without_lora)


def test_a_resumed_run_trains_the_weights_that_it_trained_before(tmp_path):
    network = tiny_network("gemma3")
    assert find_parts(network, tmp_path) == TrainedParts()
    find_parts(network).save(tmp_path)
    assert find_parts(network, tmp_path) == find_parts(network)
