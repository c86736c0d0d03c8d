"""An experiment for any algorithm that makes a few updates in a moment, and needs no network."""

import json
from itertools import product
from pathlib import Path

from workbench.experiment.base import Algorithm
from workbench.experiment.settings import Document

_END, _WORDS = "<end>", ("good", "bad", "a", "b", "c", "d", "e")
# An algorithm takes those of these settings that it has.
_CONTROL: Document = {
    "hidden_sizes": [16, 16],
    "envs": 2,
    "rollout_steps": 8,
    "episodes": 2,
    "epochs": 2,
    "minibatch_size": 8,
    "learning_starts": 16,
    "gradient_steps": 2,
    "buffer_size": 64,
    "conjugate_steps": 3,
    "demonstration_episodes": 2,
    "discriminator_steps": 1,
}
_GAME: Document = {
    "hidden_sizes": [16],
    "channels": [4, 4],
    "games": 2,
    "simulations": 3,
    "opening_moves": 0,
    "minibatch_size": 8,
    "reuse": 1.0,
}
_LANGUAGE: Document = {
    "learning_rate": 3e-3,
    "batch_size": 4,
    "group_size": 2,
    "max_length": 24,
    "max_new_tokens": 6,
    "sample_tokens": 3,
    "sample_prompts": 2,
    "kl_coefficient": 0.1,
}


def tiny_experiment(algorithm: Algorithm, folder: Path) -> Document:
    """A language model and its data are written into `folder`, unless they are there."""
    sizes, build = {
        "control": (_CONTROL, lambda: _control(algorithm)),
        "game": (_GAME, _game),
        "language": (_LANGUAGE, lambda: _language(algorithm, folder)),
    }[algorithm.kind]
    settings = {name: value for name, value in sizes.items() if name in algorithm.settings.model_fields}
    return {"algorithm": {"name": algorithm.name, **settings}, **build()}


def _control(algorithm: Algorithm) -> Document:
    environment = "Pendulum-v1" if algorithm.capabilities.continuous_actions else "CartPole-v1"
    if algorithm.capabilities.needs_transitions:
        environment = "FrozenLake-v1"
    document: Document = {
        "task": {"kind": "control", "env": environment, "max_episode_steps": 8},
        "training": {"steps": 48, "eval_every": 0, "backend": "torch"},
    }
    if algorithm.capabilities.uses_demonstrations:
        document["stages"] = {"expert": {"steps": 8, "algorithm": {"rollout_steps": 8, "epochs": 1}}}
    return document


def _game() -> Document:
    return {
        "task": {"kind": "game", "game": "gomoku", "board_size": 4, "in_a_row": 3, "max_moves": 6},
        "training": {"steps": 36, "eval_every": 0, "eval_episodes": 2},
    }


def _language(algorithm: Algorithm, folder: Path) -> Document:
    if not (model := folder / "model").exists():
        _write_model(model)
    kind = getattr(algorithm.settings, "data_kind", "prompt")
    (dataset := folder / f"{kind}.jsonl").write_text("\n".join(map(json.dumps, _rows(kind))), "utf-8")
    task: Document = {"kind": "language", "model": str(model), "dataset": str(dataset), "held_out_rows": 4}
    if algorithm.capabilities.samples_responses:
        task["reward"] = [{"kind": "keywords", "keywords": ["good"]}]
    return {"task": task, "training": {"steps": 3, "eval_every": 0, "precision": "fp32"}}


def _rows(kind: str) -> list[dict[str, object]]:
    prompts = [" ".join(words) for length in (1, 2, 3) for words in product("abc", repeat=length)]
    answers: list[dict[str, object]] = [{}]
    if kind == "text":
        answers = [{"response": "good d"}, {"response": "good"}]
    elif kind == "preference":
        answers = [{"chosen": "good d", "rejected": "bad"}, {"chosen": "good", "rejected": "bad e e"}]
    elif kind == "feedback":
        answers = [{"response": "good d", "label": True}, {"response": "bad", "label": False}]
    return [{"prompt": prompt} | answers[number % len(answers)] for number, prompt in enumerate(prompts)]


def _write_model(folder: Path) -> None:
    """A random Llama of eight words."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    vocabulary = {word: number for number, word in enumerate((_END, *_WORDS))}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="e"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    config = LlamaConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=1,
        num_attention_heads=2,
        num_key_value_heads=1,
        max_position_embeddings=128,
        initializer_range=0.1,
        bos_token_id=None,
        eos_token_id=0,
    )
    torch.manual_seed(0)
    LlamaForCausalLM(config).save_pretrained(folder)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token=_END).save_pretrained(folder)
