import shutil

import pytest
from transformers import AutoModelForCausalLM

from workbench.models.listing import list_models, remember_folder
from workbench.system.errors import InputError


@pytest.fixture(autouse=True)
def own_caches(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "home"))


def cache(model, repository):
    (repository / "refs").mkdir(parents=True)
    (repository / "refs" / "main").write_text("abc")
    return shutil.copytree(model, repository / "snapshots" / "abc")


def test_the_list_has_the_starter_cached_models_folders_and_runs_with_their_sizes(
    tiny_gpt2, tune, store, tmp_path
):
    cache(tiny_gpt2, tmp_path / "hub" / "models--distilbert--distilgpt2")
    (cache(tiny_gpt2, tmp_path / "hub" / "models--owner--half") / "model.safetensors").unlink()
    run = tune("reward-model", {"training.lora": True, "training.steps": 1})
    folder = remember_folder(store, tiny_gpt2)
    choices = list_models(store, store.listing().entries)
    blank = [choice for choice in choices if choice.note == "needs SFT first"]
    assert "starter-coder" in [choice.name for choice in blank]
    here = [choice for choice in choices if choice.place != "download" and choice not in blank]
    assert [(choice.name, choice.place, choice.ability) for choice in here] == [
        ("starter", "starter", "writes"),
        (run.id, "run", "scores"),
        ("distilbert/distilgpt2", "hub", "writes"),
        (folder, "folder", "writes"),
    ]
    assert len({choice.name for choice in choices}) == len(choices)
    parameters = AutoModelForCausalLM.from_pretrained(tiny_gpt2).num_parameters()
    assert [choice.parameters for choice in here[1:]] == [parameters] * 3
    assert here[3].size == sum(path.stat().st_size for path in tiny_gpt2.iterdir())


def test_a_folder_without_a_model_is_refused_and_not_remembered(store, tmp_path):
    with pytest.raises(InputError, match="so it is not a model"):
        remember_folder(store, tmp_path)
    assert not [choice for choice in list_models(store, []) if choice.place == "folder"]
