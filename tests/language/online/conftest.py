import json
from itertools import product

import pytest
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoTokenizer, GenerationConfig, GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.training.protocol import Context

WORDS = ["<end>", "good", "bad", "a", "b", "c", "d", "call"]


@pytest.fixture(scope="session")
def awkward_model(tmp_path_factory):
    """A GPT-2 of eight words, with dropout, no padding token, and sampling settings that must not leak."""
    folder = tmp_path_factory.mktemp("awkward")
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(WORDS)}, "a"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<end>").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"n_embd": 16, "n_layer": 1, "n_head": 2, "n_positions": 32, "vocab_size": len(WORDS)}
    network = GPT2LMHeadModel(GPT2Config(**sizes, bos_token_id=0, eos_token_id=0, initializer_range=0.1))
    network.generation_config = GenerationConfig(do_sample=True, top_p=0.1, min_new_tokens=6, eos_token_id=0)
    network.save_pretrained(folder)
    prompts = [" ".join(words) for length in (1, 2, 3) for words in product("abcd", repeat=length)]
    (folder / "prompts.jsonl").write_text("\n".join(json.dumps({"prompt": prompt}) for prompt in prompts))
    return folder


@pytest.fixture
def online(awkward_model):
    """`online("ppo", {"training.steps": 2})` is an experiment that rewards the word "good"."""

    def document(algorithm, changes=None):
        task = {"model": str(awkward_model), "dataset": str(awkward_model / "prompts.jsonl")}
        settings = {
            "name": algorithm,
            "batch_size": 8,
            "max_length": 24,
            "max_new_tokens": 6,
            "learning_rate": 3e-3,
        } | ({} if algorithm == "grpo" else {"kl_coefficient": 0.2})
        whole = {
            "task": task | {"reward": [{"keywords": ["good"]}], "held_out_fraction": 0.4},
            "algorithm": settings | ({} if algorithm == "ppo" else {"group_size": 4}),
            "training": {"steps": 3, "eval_every": 0, "device": "cpu", "precision": "fp32"},
        }
        return with_values(whole, changes or {})

    return document


@pytest.fixture
def ppo(online, store):
    from workbench.language.algorithms.ppo import Ppo

    return lambda changes=None, **plugins: Ppo(
        Context(validate(online("ppo", changes)), (0,), store), **plugins
    )


@pytest.fixture
def assert_same_training():
    """Two runs logged the same curves and ended with the same weights."""

    def weights(run):
        files = sorted(run.checkpoints().find().path.glob("*.safetensors"))
        return {name: tensor for file in files for name, tensor in load_file(file).items()}

    def check(first, second):
        curves = first.curves(), second.curves()
        for name in ("loss/total", "optimiser/gradient_norm", "reward/mean", "kl/reference", "entropy"):
            if name in curves[0] or name.startswith(("loss", "optimiser")):
                assert list(curves[0][name].values) == pytest.approx(
                    list(curves[1][name].values), abs=2e-5
                ), name
        for (name, ours), theirs in zip(weights(first).items(), weights(second).values(), strict=True):
            # Softmax ignores the keys' bias, so its gradient is rounding noise, which Adam magnifies.
            if not name.endswith("c_attn.bias"):
                torch.testing.assert_close(
                    ours, theirs, atol=2e-5, rtol=0, msg=lambda text, n=name: f"{n}: {text}"
                )

    return check


@pytest.fixture
def problems(tiny_gpt2, write_rows):
    """`problems("ppo", row, changes)` is an experiment on eight variations of one row, checked by number."""

    def document(algorithm, row, changes=None):
        rows = [{"prompt": f"Question {number}?"} | row for number in range(8)]
        task = {"model": str(tiny_gpt2), "dataset": write_rows(rows), "held_out_fraction": 0.25}
        settings = {"name": algorithm, "batch_size": 4, "max_length": 400, "max_new_tokens": 60}
        whole = {
            "task": task | {"reward": [{"kind": "numeric"}]},
            "algorithm": settings | ({"kl_coefficient": 0.2} if algorithm == "ppo" else {"group_size": 2}),
            "training": {"steps": 2, "eval_every": 0, "device": "cpu", "precision": "fp32"},
        }
        return with_values(whole, changes or {})

    return document


@pytest.fixture
def solver(problems, store):
    from workbench.language.algorithms.ppo import Ppo

    return lambda row, changes=None: Ppo(Context(validate(problems("ppo", row, changes)), (0,), store))


@pytest.fixture
def script(monkeypatch, tiny_gpt2):
    """`script(write)` has the policy write `write(text so far)` and its end token, as far as it is let."""
    tokenizer = AutoTokenizer.from_pretrained(tiny_gpt2)

    def script(write):
        def turn(row, prompt, decoding, stop):
            tokens = [*tokenizer.encode(write(tokenizer.decode(prompt))), tokenizer.eos_token_id]
            tokens = tokens[: decoding.room(prompt)]
            stops = (end for end in range(1, len(tokens)) if stop and stop(row, tokens[:end]))
            return tokens[: next(stops, None)]

        def sample(model, prompts, decoding, seeds, batch_size, stop, next_turn):
            for row, text in enumerate(prompts):
                while following := next_turn(row, tokens := turn(row, text, decoding, stop)):
                    text = [*text, *tokens, *following.given]

        monkeypatch.setattr("workbench.language.generation.rollouts.sample", sample)

    return script
