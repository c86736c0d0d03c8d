"""What an export holds, for plain transformers on another machine."""

import json
import os
import re
import shutil
import stat
import tomllib

import pytest
import torch
import transformers
from huggingface_hub import ModelCard
from peft import PeftModel
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from tests.models.tiny_families import save_tiny, tiny_config
from workbench.language import family
from workbench.language.exporting import pretrained
from workbench.language.exporting.rounding import round_without_bias
from workbench.models.loading import load_model
from workbench.models.portable import edited, make_config_portable
from workbench.models.scoring import score_responses
from workbench.models.sources import read_json
from workbench.system.errors import InputError
from workbench.training.exporting import export_run

LORA = {"training.lora": True, "algorithm.learning_rate": 2e-2}
PROMPT = "How do I fix my bike?"
ANSWERS = ["No.", "Find the loose part and tighten it. I hope that is helpful.", "Use mild soap."]
TEMPLATE = (
    "{% for m in messages %}{{ m.role }}:\n{{ m.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}assistant:\n{% endif %}"
)


def settings(folder, name="config.json"):
    return json.loads((folder / name).read_text())


@pytest.mark.parametrize(
    "changes", [LORA, pytest.param({"stages.sft": {"steps": 1}}, marks=pytest.mark.slow)]
)
def test_an_export_keeps_the_sources_precision_and_end_tokens_and_suits_transformers_4(
    tune, store, tmp_path, changes
):
    source = save_tiny("llama", tmp_path, rope_parameters={"rope_type": "default", "rope_theta": 1e5})
    network = AutoModelForCausalLM.from_pretrained(source, dtype=torch.bfloat16)
    network.generation_config.eos_token_id = [40, 41]
    network.save_pretrained(source)
    run, out = tune("dpo", changes | {"task.model": source}), tmp_path / "out"
    export_run(run, out)

    assert {each.dtype for each in load_file(out / "model.safetensors").values()} == {torch.bfloat16}
    assert (settings(out)["rope_theta"], settings(out)["torch_dtype"]) == (1e5, "bfloat16")
    tokenizer = settings(out, "tokenizer_config.json")
    assert tokenizer["tokenizer_class"] == "PreTrainedTokenizerFast"
    assert tokenizer["model_input_names"] == ["input_ids", "attention_mask"]
    ends = {40, 41, AutoTokenizer.from_pretrained(out).eos_token_id}
    assert set(settings(out, "generation_config.json")["eos_token_id"]) == ends
    for name in (source, run.id, str(out)):
        assert set(load_model(name, store).renderer.stop_ids) == ends
    (tmp_path / "ordinary").touch()
    assert {stat.S_IMODE(file.stat().st_mode) for file in (*out.iterdir(), tmp_path / "ordinary")} == {
        stat.S_IMODE((tmp_path / "ordinary").stat().st_mode)
    }


LINEAR = {"rope_type": "linear", "factor": 8.0}
BY_LAYER = {
    "full_attention": LINEAR | {"rope_theta": 5e5},
    "sliding_attention": {"rope_type": "default", "rope_theta": 2e4},
}


@pytest.mark.parametrize(
    ("name", "rope", "expected"),
    [
        ("llama", LINEAR | {"rope_theta": 5e5}, {"rope_theta": 5e5, "rope_scaling": LINEAR}),
        (
            "gpt_neox",
            {"rope_theta": 5e5, "partial_rotary_factor": 0.5},
            {"rotary_emb_base": 5e5, "rotary_pct": 0.5},
        ),
        ("gemma3_text", BY_LAYER, {"rope_theta": 5e5, "rope_scaling": LINEAR, "rope_local_base_freq": 2e4}),
    ],
)
def test_rotary_settings_are_also_spelt_as_in_transformers_4(name, rope, expected):
    config = tiny_config(name, rope_parameters=rope)
    saved = json.loads(config.to_json_string())
    make_config_portable(saved)
    assert saved.items() >= expected.items()
    assert transformers.CONFIG_MAPPING[name].from_dict(saved).rope_parameters == config.rope_parameters


@pytest.mark.parametrize("four_bits", [False, True])
def test_an_exported_adapter_holds_no_path_and_loads_once_moved(tune, store, tmp_path, four_bits):
    run, tokens = tune("sft", LORA | {"training.load_in_4bit": four_bits}), torch.arange(9)[None]
    expected = load_model(run.id, store).network(tokens).logits
    export_run(run, tmp_path / "out", form="adapter")
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    for file in filter(os.path.isfile, moved.rglob("*")):
        assert os.fsencode(tmp_path.parent.name) not in file.read_bytes(), file
    by_peft = PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(moved / "base"), moved)
    for network in (
        AutoModelForCausalLM.from_pretrained(moved),
        by_peft,
        load_model(str(moved), store).network,
    ):
        torch.testing.assert_close(network(tokens).logits, expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("template", "adapter"),
    [
        (None, False),
        (TEMPLATE, True),
        pytest.param(TEMPLATE, False, marks=pytest.mark.slow),
        pytest.param(None, True, marks=pytest.mark.slow),
    ],
)
def test_an_exported_reward_model_gives_the_checkpoints_scores_in_an_ordinary_batch(
    tune, store, make_tiny_model, tmp_path, template, adapter
):
    """Its tokenizer pads with the end token, at which it scores."""
    run = tune("reward-model", LORA | {"task.model": str(make_tiny_model(chat_template=template))})
    expected = pytest.approx(
        score_responses(load_model(run.id, store, head="score"), [PROMPT] * 3, ANSWERS), abs=1e-4
    )
    export_run(run, out := tmp_path / "out", form="adapter" if adapter else None)
    shutil.rmtree(store.folder)
    assert score_responses(load_model(str(out), store, head="score"), [PROMPT] * 3, ANSWERS) == expected
    network, tokenizer = (
        AutoModelForSequenceClassification.from_pretrained(out),
        AutoTokenizer.from_pretrained(out),
    )
    if template:
        chats = [
            [{"role": "user", "content": PROMPT}, {"role": "assistant", "content": text}] for text in ANSWERS
        ]
        batches = [tokenizer.apply_chat_template(chats, padding=True, return_tensors="pt")]
    else:
        texts = ([f"{PROMPT} {text}{end}" for text in ANSWERS] for end in ("", "<|end|>"))
        batches = [tokenizer(each, padding=True, return_tensors="pt") for each in texts]
    for inputs in batches:
        assert network(**inputs).logits[:, 0].tolist() == expected


def test_an_export_writes_over_nothing_and_leaves_nothing_when_it_fails(tune, tmp_path, monkeypatch):
    run, out = tune("sft"), tmp_path / "out"
    out.mkdir()

    def fail(run, checkpoint, folder, form):
        (folder / "half").touch()
        raise InputError("It failed.")

    def race(run, checkpoint, folder, form):
        (folder / "config.json").write_text("exported")
        (out / "config.json").write_text("mine")

    monkeypatch.setattr(family, "export", fail)
    for folder in (out, tmp_path / "new"):
        with pytest.raises(InputError, match="It failed"):
            export_run(run, folder)
    assert not list(out.iterdir()) and not (tmp_path / "new").exists()
    monkeypatch.setattr(family, "export", race)
    for folder in (out, out, out / "config.json"):
        with pytest.raises(InputError, match="already holds"):
            export_run(run, folder)
    assert {file.name: file.read_text() for file in out.iterdir()} == {"config.json": "mine"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("qwen3_moe", {"num_experts": 4}),
        ("mamba2", {"time_step_limit": [0.0, float("inf")]}),
        ("granitemoehybrid", {"layer_types": ["mamba", "attention"]}),
    ],
)
def test_settings_that_transformers_5_renamed_are_read_alike_by_both_versions(tmp_path, name, expected):
    config = tiny_config(name)
    config.save_pretrained(tmp_path)
    with edited(tmp_path / "config.json") as saved:
        make_config_portable(saved)
    assert read_json(tmp_path / "config.json").items() >= expected.items()
    again = transformers.AutoConfig.from_pretrained(tmp_path)
    assert len({json.dumps([getattr(each, key) for key in expected]) for each in (again, config)}) == 1


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("change", [1e-4, -1e-4, 0.0])
def test_a_change_too_small_for_16_bits_survives_on_average(dtype, change):
    weights = torch.full((40_000,), 0.75 + change)
    assert (weights.to(dtype) == 0.75).all()
    rounded = round_without_bias(weights, dtype, torch.Generator().manual_seed(0))
    assert rounded.dtype == dtype and len(rounded.unique()) == (2 if change else 1)
    assert rounded.double().mean() - 0.75 == pytest.approx(change, rel=0.1)


@pytest.mark.parametrize("form", ["safetensors", "adapter"])
def test_an_export_that_loads_as_another_model_is_removed(tune, tmp_path, monkeypatch, form):
    def spoil(config):
        config["layer_norm_epsilon"] = 0.1

    run = tune("sft", LORA)
    monkeypatch.setattr(pretrained, "make_config_portable", spoil)
    with pytest.raises(InputError, match="does not give the checkpoint's outputs"):
        export_run(run, tmp_path / "out", form=form)
    assert not (tmp_path / "out").exists()


def test_the_model_card_has_the_data_scores_and_settings_of_every_stage_and_no_path(
    tune, workbench, tmp_path
):
    source = save_tiny("llama", tmp_path)
    run = tune("dpo", {"task.model": source, "stages.sft": {"steps": 1}, "name": "Polite <b>| bot"})
    assert workbench("export", run.id, tmp_path / "out", "--format", "gguf", "--quantization", "q8_0")[0] == 0
    assert {file.name for file in (tmp_path / "out").iterdir()} == {
        "model-q8_0.gguf",
        "Modelfile",
        "README.md",
    }
    card = ModelCard.load(tmp_path / "out" / "README.md")
    assert card.data.pipeline_tag == "text-generation"
    assert r"# Polite \<b\>\| bot" in card.text and str(tmp_path.parent) not in card.text
    assert re.findall(r"\| (sft|dpo) \| .* \| pairs.jsonl .*\| (\d) \|", card.text) == [
        ("sft", "1"),
        ("dpo", "3"),
    ]
    assert f"| {run.checkpoints().find('last').scores['eval/accuracy']:.4g} | 95% interval" in card.text
    assert (
        tomllib.loads(card.text.split("```toml")[1].removesuffix("```\n"))["algorithm"]["learning_rate"]
        == 3e-3
    )


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ("--format onnx", "safetensors, gguf"),
        ("--quantization q8_0", "Add --format gguf"),
        ("--format gguf --adapter", "Leave out"),
    ],
)
def test_a_format_that_does_not_suit_the_run_is_refused_with_the_cure(
    tune, workbench, tmp_path, options, cure
):
    status, _, said = workbench(
        "export", tune("sft", {"training.steps": 1}).id, tmp_path / "out", *options.split()
    )
    assert status == 2 and cure in said
