"""Finding, loading, scoring with and exporting models."""

import json
import shutil

import pytest
import torch
from transformers import (
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    DistilBertConfig,
    GenerationConfig,
)

from workbench.language import family
from workbench.models.loading import load_model
from workbench.models.sampling import Decoding, sample
from workbench.models.scoring import score_responses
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


def test_a_reward_models_own_code_runs_only_with_leave(tune, tmp_path, monkeypatch):
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "modules"))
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
    export_run(run, tmp_path / "out", adapter=adapter)
    expected = greedy_here(run.id, store)
    assert expected != greedy_here(str(copied), store)
    shutil.rmtree(store.folder)
    assert greedy_in_plain_transformers(tmp_path / "out") == expected
    assert greedy_here(str(tmp_path / "out"), store) == expected
    assert (tmp_path / "out" / "adapter_config.json").exists() == adapter


def test_a_run_that_trained_all_its_weights_has_no_adapter_to_export(tune, tmp_path):
    with pytest.raises(InputError, match="no adapter"):
        export_run(tune("sft"), tmp_path / "out", adapter=True)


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
