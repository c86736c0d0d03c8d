import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModelForCausalLM

from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.models.memory.cost import Machine, Shape, Workload, memory_parts
from workbench.models.memory.estimate import assess, estimate

GB = 2**30
GPT2 = Shape(124_439_808, 12, 768, 3072, 50257, 768, gated=False)
MACHINE = Machine("cuda", "A GPU", 8 * GB, "fp32", 1e13, 5e11)


def workload(changes=None, name="dpo"):
    document = {"task": {"kind": "language"}, "algorithm": {"name": name, "batch_size": 32}}
    experiment = validate(with_values(document, changes or {}))
    return Workload(experiment, GPT2, np.array([200]), np.array([[100, 50]]), 200)


@pytest.mark.parametrize(
    ("architecture", "own"),
    [
        ("gpt2", {}),
        ("llama", {"intermediate_size": 700, "num_key_value_heads": 2, "tie_word_embeddings": False}),
    ],
)
def test_weights_counted_from_a_config_match_transformers_and_peft(architecture, own):
    sizes = {
        "hidden_size": 256,
        "num_hidden_layers": 2,
        "num_attention_heads": 8,
        "max_position_embeddings": 8,
    }
    config = AutoConfig.for_model(architecture, vocab_size=1000, **sizes, **own)
    with torch.device("meta"):
        network = AutoModelForCausalLM.from_config(config)
    shape = Shape.of(config.to_dict())
    assert shape.parameters == pytest.approx(network.num_parameters(), rel=0.01)  # biases and norms aside
    lora = get_peft_model(network, LoraConfig(r=4, target_modules="all-linear", fan_in_fan_out=not own))
    # GPT-2 has one matrix for queries, keys and values, and so one adapter in place of three.
    assert shape.adapter_weights(4) == lora.get_nb_trainable_parameters()[0] + (0 if own else 2 * 4 * 2 * 256)
    targets = ["q_proj", "v_proj", "down_proj"] if own else ["c_attn", "c_proj"]
    some = [
        each for name, each in lora.named_parameters() if "lora_" in name and name.split(".")[-4] in targets
    ]
    assert shape.adapter_weights(4, targets) == sum(each.numel() for each in some)


def test_full_dpo_holds_two_copies_and_adams_state_and_lora_neither():
    full, lora = (memory_parts(workload({"training.lora": lora}), MACHINE) for lora in (False, True))
    assert (full["weights"], full["gradients and optimizer"]) == (8 * GPT2.parameters, 12 * GPT2.parameters)
    assert lora["weights"] == 4 * GPT2.parameters
    assert lora["gradients and optimizer"] < 0.03 * full["gradients and optimizer"]


def test_a_pair_shares_its_prompt_and_is_cut_as_the_renderer_cuts_it():
    assert [counts.tolist() for counts in workload().tokens()] == [[350], [150]]
    assert [counts.tolist() for counts in workload({"algorithm.max_length": 128}).tokens()] == [[178], [114]]


@pytest.mark.parametrize(
    ("shares", "passes", "expected"), [(True, 1, 25 + 50), (True, 16, 100 + 50), (False, 1, 200 + 50)]
)
def test_a_group_shares_its_prompt_within_a_pass_if_the_model_can(shares, passes, expected):
    lengths = {"algorithm.max_length": 512, "algorithm.max_new_tokens": 50}
    work = workload(lengths | {"training.gradient_accumulation": passes}, "grpo")
    work = replace(work, model=replace(GPT2, shares_prompts=shares))
    assert [counts.tolist() for counts in work.pass_tokens()] == [[expected], [50]]


@pytest.mark.parametrize(
    ("gigabytes", "changed"),
    [
        (8, {"training.gradient_accumulation"}),
        (2.4, {"training.lora", "training.gradient_accumulation"}),
        (1.65, {"training.lora", "training.gradient_accumulation", "training.gradient_checkpointing"}),
        (
            1.3,
            {
                "training.lora",
                "training.load_in_4bit",
                "training.gradient_accumulation",
                "training.gradient_checkpointing",
            },
        ),
    ],
)
def test_the_remedy_is_the_mildest_change_and_it_fits(gigabytes, changed):
    machine = replace(MACHINE, memory=gigabytes * GB)
    remedy = assess([workload()], machine).remedy
    assert set(remedy.changes) == changed
    mended = assess([workload(remedy.changes)], machine)
    assert (mended.remedy, mended.memory) == (None, remedy.memory)


def test_four_bits_hold_the_layers_and_not_the_embeddings():
    parts = memory_parts(workload({"training.load_in_4bit": True}), replace(MACHINE, precision="bf16"))
    layers, one_unpacked = 12 * 12 * 768**2, 2 * 768 * 3072
    expected = layers / 2 + 4 * layers / 64 + 2 * (GPT2.parameters - layers) + one_unpacked
    assert parts["weights"] == pytest.approx(expected, abs=1)


def test_where_only_the_sampling_cache_is_too_large_only_its_batch_is_lowered():
    changes = {"algorithm.max_length": 1024, "algorithm.max_new_tokens": 100, "algorithm.batch_size": 64}
    changes |= {"training.gradient_accumulation": 64, "training.lora": True}
    work = replace(workload(changes, "grpo"), prompts=np.array([900]), responses=np.zeros((1, 0)))
    remedy = assess([work], MACHINE).remedy
    assert remedy.options == "--set algorithm.sampling_batch_size=32"


def test_the_terminal_says_what_would_fit_and_so_does_a_run(tiny_gpt2, workbench, tune, monkeypatch):
    monkeypatch.setattr("workbench.language.preparation._FEWEST_PARAMETERS_ESTIMATED", 0)
    monkeypatch.setattr("workbench.models.memory.inputs._shape", lambda *_: (GPT2, True))
    monkeypatch.setattr(
        "workbench.models.memory.inputs.measure_machine", lambda *_: replace(MACHINE, memory=2 * GB)
    )
    command = ("estimate", "starter-sft", "--set", f"task.model={tiny_gpt2}", "--set", "training.epochs=2")
    status, said, _ = workbench(*command)
    assert status == 0 and "--set training.lora=true" in said
    assert json.loads(workbench(*command, *said.rpartition("(")[2].rstrip(")\n").split(), "--json")[1])[
        "fits"
    ]
    assert "--set training.lora=true" in " ".join(tune("sft", {"training.steps": 1}).record().notices)


def test_sft_on_problems_with_and_without_solutions_is_estimated(tiny_gpt2, write_rows, store):
    rows = [{"question": f"{n} and 1?", "answer": n + 1, "solution": "Add. " * (n % 2)} for n in range(6)]
    task = {"model": str(tiny_gpt2), "dataset": write_rows(rows), "rows": "qa"}
    assert estimate({"task": task, "algorithm": {"name": "sft"}}, store.folder, timed=False).parts["logits"]


def test_a_model_too_large_for_any_setting_is_told_so():
    remedy = assess([workload()], replace(MACHINE, memory=GB // 2)).remedy
    assert not remedy.changes
    assert "smaller model" in remedy.advice


def test_a_pipeline_takes_the_time_of_all_its_stages_and_counts_its_reward_model(tiny_gpt2, store):
    alone = {"task": {"kind": "language", "model": str(tiny_gpt2)}, "algorithm": {"name": "ppo"}}
    alone["training"] = {"precision": "fp32"}
    single = estimate(alone, store.folder)
    whole = estimate(alone | {"stages": {"sft": {}, "reward_model": {}}}, store.folder)
    assert whole.seconds > single.seconds + 20  # at least two more start-ups
    assert "reward models" not in single.parts
    assert whole.parts["reward models"] == whole.parts["weights"] / 2
