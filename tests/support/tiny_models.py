"""Fixtures that train tiny random language models."""

import gc
import json

import pytest

PAIRS = [
    {"prompt": f"How do I {job} my {thing}?", "chosen": chosen, "rejected": rejected}
    for job, chosen, rejected in [
        ("fix", "Find the loose part and tighten it.", "Now go away."),
        ("clean", "Use mild soap.", "Ugh, what a silly question. Stop wasting my time."),
        ("sell", "Take a clear photo. I hope that is helpful.", "No."),
    ]
    for thing in ("bike", "old lamp", "favourite little kettle", "chair", "new guitar", "clock")
]


@pytest.fixture(autouse=True)
def quick_collections():
    """Each run ends by collecting garbage, and looking through the libraries' objects outlasts a tiny run."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture(scope="session")
def make_tiny_model(tmp_path_factory):
    """Saves a random model of two narrow layers, and returns its folder.

    Like GPT-2, it has dropout and pads with its end token. Keywords change its tokenizer.
    """
    import copy

    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    from workbench.models.starter import train_tokenizer

    starter_tokenizer = train_tokenizer()
    starter_tokenizer.pad_token = None

    def make(architecture="gpt2", **tokenizer_settings):
        tokenizer = copy.deepcopy(starter_tokenizer)
        for name, value in tokenizer_settings.items():
            setattr(tokenizer, name, value)
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
        if architecture == "llama":
            sizes |= {"intermediate_size": 64, "attention_dropout": 0.1}
        config = AutoConfig.for_model(
            architecture,
            vocab_size=len(tokenizer),
            max_position_embeddings=512,
            initializer_range=0.1,
            bos_token_id=None,
            eos_token_id=tokenizer.eos_token_id,
            **sizes,
        )
        torch.manual_seed(0)
        folder = tmp_path_factory.mktemp(architecture)
        AutoModelForCausalLM.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def tiny_gpt2(make_tiny_model):
    return make_tiny_model()


@pytest.fixture
def write_rows(tmp_path):
    def write(rows, name="rows.jsonl"):
        (tmp_path / name).write_text("\n".join(json.dumps(row, ensure_ascii=False) for row in rows), "utf-8")
        return str(tmp_path / name)

    return write


@pytest.fixture
def tune(train, tiny_gpt2, write_rows):
    """`tune("dpo", {"training.steps": 5})` trains the tiny model on a few pairs, and returns the last run."""

    def tune(algorithm, changes=None, **options):
        document = {
            "task": {"model": str(tiny_gpt2), "dataset": write_rows(PAIRS, "pairs.jsonl")},
            "algorithm": {"name": algorithm, "learning_rate": 3e-3, "batch_size": 4},
            "training": {"steps": 3, "device": "cpu", "precision": "fp32"},
        }
        document["task"]["held_out_fraction"] = 0.25
        if algorithm != "reward-model":
            document["algorithm"]["sample_tokens"] = 4
        return train(document, changes, **options)[-1]

    return tune
