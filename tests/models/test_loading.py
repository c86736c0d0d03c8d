"""Finding, loading, scoring with and exporting models."""

import json
import shutil

import pytest
import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from safetensors.torch import load_file, save_file
from transformers import (
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    DistilBertConfig,
    GenerationConfig,
)

from tests.models.stand_in_hub import REPOSITORIES, hub  # noqa: F401
from workbench.language import family
from workbench.language.trainers.policy import load_policy, restore_policy
from workbench.models.loading import context_length, load_model, load_network
from workbench.models.sampling import Decoding, sample
from workbench.models.scoring import score_responses
from workbench.models.sources import Locator, ModelFiles
from workbench.rewards.scores import Attempt
from workbench.rewards.scoring.for_run import score_with_run
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.training.exporting import export_run

PROMPT = "How do I fix my bike?"
ANSWERS = ["No.", "Find the loose part and tighten it. I hope that is helpful.", "Use mild soap."]
LORA = {"training.lora": True, "algorithm.learning_rate": 2e-2}


@pytest.fixture
def copied(tiny_gpt2, tmp_path):
    return shutil.copytree(tiny_gpt2, tmp_path / "copied")


def greedy_here(name, store):
    model = load_model(name, store)
    decoding = Decoding(12, model.renderer.stop_ids, temperature=0)
    return sample(model.network, [model.renderer.prompt_ids(PROMPT)], decoding, [0])[0]


def greedy_in_plain_transformers(folder):
    inputs = AutoTokenizer.from_pretrained(folder)(PROMPT, return_tensors="pt")
    output = AutoModelForCausalLM.from_pretrained(folder).generate(**inputs, max_new_tokens=12)
    return output[0, inputs.input_ids.shape[1] :].tolist()


@pytest.mark.parametrize("architecture", ["gpt2", "llama"])
def test_a_loaded_model_has_no_dropout_even_in_training_mode(make_tiny_model, store, architecture):
    folder, tokens = make_tiny_model(architecture), torch.arange(20)[None]
    expected = AutoModelForCausalLM.from_pretrained(folder)(tokens).logits
    torch.testing.assert_close(load_model(str(folder), store).network.train()(tokens).logits, expected)


@pytest.mark.parametrize("name", ["./no/such/folder", "20260101-000000-abcdef", "C:\\models\\mine"])
def test_a_missing_model_is_refused_beside_its_setting(tune, name):
    (problem,) = tune("dpo", {"task.model": name}, may_fail=True).record().refusal
    assert problem.setting == "task.model" and name in problem.message


def pickle_only(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")


def needs_code(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))


@pytest.mark.parametrize(
    ("damage", "advice"),
    [
        (pickle_only, "safetensors"),
        (needs_code, "task.trust_remote_code"),
        (lambda folder: (folder / "config.json").unlink(), "no config.json"),
        (lambda folder: (folder / "config.json").write_text("{"), "cannot be loaded"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"half"), "cannot be loaded"),
        (lambda folder: [file.unlink() for file in folder.glob("tokenizer*")], "no tokenizer"),
    ],
)
def test_an_unusable_folder_is_refused_with_its_cause_and_nothing_in_it_runs(copied, store, damage, advice):
    damage(copied)
    with pytest.raises(InputError, match=advice):
        load_model(str(copied), store)
    assert not (copied / "ran").exists()


def test_a_reward_models_own_code_runs_only_with_consent(tune, tmp_path):
    run = tune("reward-model")
    needs_code(folder := run.checkpoints().find().path)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"architectures": ["ForSequenceClassification"]}))
    with pytest.raises(InputError, match="trust_remote_code"):
        score_with_run(run, [Attempt("a", "b")])
    assert not (folder / "ran").exists()
    with pytest.raises(AttributeError, match="Config"):  # Its module is only the mark.
        score_with_run(run, [Attempt("a", "b")], run_functions=True)
    assert (folder / "ran").exists()


def test_a_reward_model_and_a_policy_cannot_stand_in_for_each_other(tune, store, tiny_gpt2):
    refused = tune("dpo", {"task.model": tune("reward-model", LORA).id}, may_fail=True)
    assert "scores text" in refused.record().error
    with pytest.raises(InputError, match="not a reward model"):
        load_model(str(tiny_gpt2), store, head="score")


@pytest.mark.parametrize("changes", [{}, LORA, LORA | {"stages.sft": {"steps": 2, "learning_rate": 2e-2}}])
def test_a_text_scores_the_same_in_training_alone_in_any_batch_and_after_export(
    tune, store, tmp_path, changes
):
    run = tune("reward-model", changes)
    model = load_model(run.id, store, head="score")
    shown = [sample for sample in run.samples() if sample.step]
    again = score_responses(model, [sample.prompt for sample in shown], [sample.response for sample in shown])
    assert again == pytest.approx([score for sample in shown for score in sample.scores.values()], abs=1e-4)

    together = score_responses(model, [PROMPT] * 4, [*ANSWERS, ""])
    assert len({round(score, 4) for score in together}) == 4
    alone = [score_responses(model, [PROMPT], [answer])[0] for answer in [*ANSWERS, ""]]
    assert alone == pytest.approx(together, abs=1e-5)

    export_run(run, tmp_path / "out")
    network = AutoModelForSequenceClassification.from_pretrained(tmp_path / "out")
    inputs = AutoTokenizer.from_pretrained(tmp_path / "out")(f"{PROMPT} No.<|end|>", return_tensors="pt")
    assert network(**inputs).logits.item() == pytest.approx(together[0], abs=1e-5)


def test_an_encoder_can_become_a_reward_model(tune, store, copied):
    config = DistilBertConfig(
        vocab_size=1024, dim=16, hidden_dim=32, n_layers=1, n_heads=2, initializer_range=0.2
    )
    AutoModelForSequenceClassification.from_config(config).save_pretrained(copied)
    run = tune(
        "reward-model", {"task.model": str(copied), "training.steps": 20, "algorithm.learning_rate": 1e-2}
    )
    model = load_model(run.id, store, head="score")
    good, bad = score_responses(model, [PROMPT] * 2, ["Find the loose part and tighten it.", "Now go away."])
    assert good > bad == pytest.approx(score_responses(model, [PROMPT], ["Now go away."])[0], abs=1e-5)


@pytest.mark.parametrize(
    ("changes", "adapter"),
    [
        ({}, False),
        (LORA, False),
        (LORA, True),
        (LORA | {"stages.sft": {"steps": 4, "learning_rate": 2e-2}}, True),
    ],
    ids=["full", "merged", "adapter", "adapter on an earlier run"],
)
def test_an_export_gives_the_same_greedy_output_in_plain_transformers(
    tune, store, copied, tmp_path, changes, adapter
):
    if not adapter:
        GenerationConfig(do_sample=True, top_p=0.1, repetition_penalty=5.0).save_pretrained(copied)
    longer = {"training.steps": 12, "algorithm.learning_rate": 2e-2}
    run = tune("sft", changes | longer | {"task.model": str(copied)})
    export_run(run, tmp_path / "out", form="adapter" if adapter else None)
    expected = greedy_here(run.id, store)
    assert expected != greedy_here(str(copied), store)
    shutil.rmtree(store.folder)
    assert greedy_in_plain_transformers(tmp_path / "out") == expected
    assert greedy_here(str(tmp_path / "out"), store) == expected
    assert (tmp_path / "out" / "adapter_config.json").exists() == adapter


def test_a_run_that_trained_all_its_weights_has_no_adapter_to_export(tune, tmp_path):
    with pytest.raises(InputError, match="no adapter"):
        export_run(tune("sft"), tmp_path / "out", form="adapter")


def test_runs_still_load_once_moved_and_say_so_if_the_run_they_need_is_gone(tune, store, tmp_path):
    first = tune("sft")
    second = tune("dpo", LORA | {"task.model": str(first.path)})
    expected = greedy_here(second.id, store)
    moved = RunStore(store.folder.rename(tmp_path / "moved"))
    assert greedy_here(second.id, moved) == expected
    shutil.rmtree(moved.folder / first.id)
    run = Run(moved.folder / second.id)
    with pytest.raises(InputError, match=f"trained from.*{first.id}"):
        family.evaluate(run, run.checkpoints().find(), None)


def test_a_later_run_can_start_from_any_checkpoint_that_was_kept(tune):
    first = tune("sft", {"training.eval_every": 1, "training.keep_checkpoints": 3})
    second = tune("sft", {"task.model": first.id, "task.checkpoint": 2})
    assert second.curves()["eval/loss"].values[0] == pytest.approx(first.curves()["eval/loss"].values[2])


@pytest.mark.parametrize(
    ("config", "length"),
    [
        ({"text_config": {"max_position_embeddings": 77}, "max_position_embeddings": 5}, 77),
        ({"text_config": {"model_type": "gemma3_text"}}, 131_072),
        ({"llm_config": {"max_position_embeddings": 77}}, 77),
        ({"max_seq_len": 77}, 77),
        ({"model_type": "mamba"}, None),
    ],
)
def test_the_context_length_is_that_of_the_language_model_inside(tmp_path, config, length):
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert context_length(ModelFiles("model", tmp_path)) == length


def test_any_of_a_models_end_tokens_stops_a_response(copied, store):
    whole = greedy_here(str(copied), store)
    GenerationConfig(eos_token_id=[5, whole[3]]).save_pretrained(copied)
    stopped = whole[: whole.index(whole[3]) + 1]
    assert greedy_here(str(copied), store) == greedy_in_plain_transformers(copied) == stopped != whole


@pytest.mark.parametrize("head", ["causal", "score"])
@pytest.mark.parametrize(
    "change", [lambda name: name.replace(".h.1.", ".h.7."), lambda name: "other." + name]
)
def test_an_adapter_whose_weights_do_not_all_fit_is_refused(tiny_gpt2, store, tmp_path, head, change):
    config = LoraConfig(task_type="CAUSAL_LM", target_modules=["c_fc"], fan_in_fan_out=True)
    get_peft_model(AutoModelForCausalLM.from_pretrained(tiny_gpt2), config).save_pretrained(tmp_path)
    files, file = Locator(store).in_folder(tmp_path), tmp_path / "adapter_model.safetensors"
    load_network(files, head)
    save_file({change(name): weight.clone() for name, weight in load_file(file).items()}, file)
    with pytest.raises(InputError, match="does not fit its base model"):
        load_network(files, head)


def test_no_kernel_is_fetched_from_the_hub_even_if_the_config_names_one(hub, copied, store, monkeypatch):  # noqa: F811
    monkeypatch.delenv("USE_HUB_KERNELS")  # as in a script that uses the API
    assert not load_model(str(copied), store).network.use_kernels
    config = json.loads((copied / "config.json").read_text())
    (copied / "config.json").write_text(json.dumps(config | {"attn_implementation": "kernels-community/x"}))
    with pytest.raises(InputError, match="no kernel is fetched"):
        load_model(str(copied), store)
    assert not hub.requests


OWN_CODE = {
    "sizes.py": "from transformers import GPT2Config\n"
    "class Config(GPT2Config):\n    model_type = 'own-gpt'\n",
    "own.py": "from transformers import GPT2LMHeadModel\nfrom .sizes import Config\nfrom .extra import SIGN\n"
    "class Model(GPT2LMHeadModel):\n    config_class, sign = Config, SIGN\n",
    "extra.py": "SIGN = 'own'\n",
}


def test_a_hub_models_own_code_is_fetched_only_after_consent(
    hub,  # noqa: F811
    tune,
    store,
    tiny_gpt2,
    tmp_path,
    monkeypatch,
):
    files = {file.name: file.read_bytes() for file in tiny_gpt2.iterdir()}
    classes = {"AutoConfig": "sizes.Config", "AutoModelForCausalLM": "own.Model"}
    config = json.loads(files["config.json"]) | {"model_type": "own-gpt", "auto_map": classes}
    texts = OWN_CODE | {"config.json": json.dumps(config)}
    monkeypatch.setitem(
        REPOSITORIES, "owner/own", files | {name: text.encode() for name, text in texts.items()}
    )
    with pytest.raises(InputError, match="trust_remote_code"):
        load_model("owner/own", store)
    assert not any(".py" in request for request in hub.requests)

    run = tune("sft", LORA | {"task.model": "owner/own", "task.trust_remote_code": True})
    hub.requests.clear()
    export_run(run, tmp_path / "merged")
    assert load_model(str(tmp_path / "merged"), store, trust_remote_code=True).network.sign == "own"
    export_run(run, tmp_path / "adapter", form="adapter")
    adapter = json.loads((tmp_path / "adapter" / "adapter_config.json").read_text())
    assert adapter["base_model_name_or_path"] == "owner/own"
    assert not hub.requests


@pytest.mark.parametrize("algorithm", ["sft", "reward-model"])
def test_restoring_an_adapter_gives_its_weights_and_leaves_them_trainable(tune, algorithm):
    run = tune(algorithm, LORA)
    folder = run.checkpoints().find().path
    policy = load_policy(family.saved_context(run), "causal" if algorithm == "sft" else "score")
    trainable = list(map(id, policy.trainable()))
    restore_policy(policy, folder, trust_remote_code=False)
    assert list(map(id, policy.trainable())) == trainable
    saved = load_file(folder / "adapter_model.safetensors")
    torch.testing.assert_close(get_peft_model_state_dict(policy.network), saved)
