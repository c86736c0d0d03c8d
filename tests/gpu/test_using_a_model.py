"""What is done with a model after training, and the rewards that are models themselves."""

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from workbench.evaluation.chat import answers
from workbench.evaluation.chat.records import ChatModel, Question
from workbench.training.exporting import export_run

pytestmark = pytest.mark.gpu


def test_a_lora_run_chats_on_the_gpu_as_its_export_does_on_the_cpu(train, tiny, store, gpu, tmp_path):
    (run,) = train(tiny("language", "sft", {"training.lora": True}))
    chat = ChatModel(run.id)
    *_, answer = answers.answer(store.folder, chat, Question("a b", max_new_tokens=10))
    model = answers.load_chat_model(store.folder, chat, False)
    assert model.network.device.type == gpu.torch.type
    export_run(run, tmp_path / "exported")
    prompt = torch.tensor([model.renderer.prompt_ids("a b")])
    written = AutoModelForCausalLM.from_pretrained(tmp_path / "exported").generate(prompt, max_new_tokens=10)
    assert answer.text == model.renderer.decode(written[0, prompt.shape[1] :].tolist())


def test_models_score_responses_on_the_gpu_as_on_the_cpu(train, tiny, tmp_path):
    (scorer,) = train(tiny("language", "reward-model"))
    source, folder = tiny("language", "ppo")["task"]["model"], tmp_path / "classifier"
    AutoModelForSequenceClassification.from_pretrained(source, num_labels=2).save_pretrained(folder)
    AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    parts = [
        {"kind": "reward-model", "run": scorer.id},
        {"kind": "classifier", "model": str(folder), "label": "LABEL_1"},
    ]
    experiment = tiny("language", "ppo", {"task.reward": parts, "training.steps": 1})
    ours, theirs = (train(experiment, changes)[0].record() for changes in ({}, {"training.device": "cpu"}))
    assert ours.summary["reward/mean"] == pytest.approx(theirs.summary["reward/mean"], abs=1e-3)
