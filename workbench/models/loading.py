"""Loading a language model and its tokenizer, in one way for every algorithm, reward and page."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import torch
import transformers
from safetensors import SafetensorError
from transformers.activations import NewGELUActivation

from workbench.models.rendering import Renderer
from workbench.models.sources import STARTER, Announce, Locator, ModelFiles, read_json, silent, starter_folder
from workbench.models.starter import train_tokenizer
from workbench.runs.store import RunStore
from workbench.system import code_guard
from workbench.system.errors import InputError

Head = Literal["causal", "score"]
"""What a network gives: the next token's logits, or one number for a whole text."""

Network = Any
"""A transformers model, perhaps wrapped by peft."""

_TOKENIZER_FILES = ("tokenizer_config.json", "tokenizer.json", "vocab.json", "vocab.txt", "tokenizer.model")


@dataclass(frozen=True)
class Model:
    network: Network
    renderer: Renderer
    files: ModelFiles


def load_model(
    name: str,
    store: RunStore,
    device: torch.device | str = "cpu",
    head: Head = "causal",
    checkpoint: str = "last",
    *,
    trust_remote_code: bool = False,
    announce: Announce = silent,
    setting: str = "task.model",
) -> Model:
    """A frozen model, to sample from or to score with."""
    files = Locator(store, announce, setting).find(name, checkpoint)
    if head == "score" and not files.is_scorer:
        raise InputError("'{name}' is not a reward model. Choose a reward-model run.", setting, name=name)
    network = load_network(files, head, trust_remote_code, setting=setting)
    return Model(network.to(device), load_renderer(files, trust_remote_code, setting=setting), files)


def find_renderer(
    name: str, store: RunStore, chat_template: bool = True, trust_remote_code: bool = False
) -> Renderer:
    """A model's renderer, without loading its weights or waiting for the starter to train."""
    if name == STARTER and not starter_folder().exists():
        return Renderer(train_tokenizer())
    return load_renderer(Locator(store).find(name), trust_remote_code, chat_template)


def load_renderer(
    files: ModelFiles,
    trust_remote_code: bool = False,
    chat_template: bool = True,
    setting: str = "task.model",
) -> Renderer:
    if trust_remote_code:
        code_guard.require_consent(code_guard.MODEL_CODE)
    folders = (*reversed(files.adapters), files.weights)
    folder = next((f for f in folders if any((f / name).exists() for name in _TOKENIZER_FILES)), None)
    if folder is None:
        raise InputError(
            "'{model}' has no tokenizer. Save one into the model's folder.", setting, model=files.name
        )
    with _explained(files, setting):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=trust_remote_code)
    if not chat_template:
        tokenizer.chat_template = None
    return Renderer(tokenizer)


def load_network(
    files: ModelFiles,
    head: Head,
    trust_remote_code: bool = False,
    dtype: torch.dtype = torch.float32,
    setting: str = "task.model",
) -> Network:
    """Frozen, on the CPU, without dropout, and with its adapters merged in. A new score head is zero."""
    if trust_remote_code:
        code_guard.require_consent(code_guard.MODEL_CODE)
    refuse_wrong_head(files, head, setting)
    loader, options = transformers.AutoModelForCausalLM, {}
    if head == "score":
        loader, options = transformers.AutoModelForSequenceClassification, {"num_labels": 1}
    with _explained(files, setting):
        network, report = loader.from_pretrained(
            files.weights,
            dtype=dtype,
            use_safetensors=True,
            trust_remote_code=trust_remote_code,
            ignore_mismatched_sizes=head == "score",
            output_loading_info=True,
            **options,
        )
        fresh = {*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}
        if head == "causal" and fresh:
            raise InputError(
                "'{model}' lacks weights that generating needs, such as {fresh}. Choose a causal language "
                "model.",
                setting,
                model=files.name,
                fresh=min(fresh),
            )
        for name, parameter in network.named_parameters():
            if name in fresh and parameter.shape[0] == 1:
                torch.nn.init.zeros_(parameter)
        for adapter in files.adapters:
            network = _merged(network, adapter)
    _remove_dropout(network)
    _fuse_activations(network)
    return network.requires_grad_(False).eval()


def refuse_wrong_head(files: ModelFiles, head: Head, setting: str = "task.model") -> None:
    if head == "causal" and files.is_scorer:
        raise InputError(
            "'{model}' scores text and cannot write any. Choose a language model.", setting, model=files.name
        )


def context_length(files: ModelFiles) -> int | None:
    """The most tokens that the model can read, where it says."""
    config = read_json(files.weights / "config.json")
    return config.get("max_position_embeddings") or config.get("n_positions")


def _merged(network: Network, adapter: Path) -> Network:
    from peft import PeftConfig, PeftModel  # slow to import, and most models have no adapter

    config = PeftConfig.from_pretrained(adapter)
    if not network.can_generate() and config.task_type == "CAUSAL_LM":
        config.task_type = None  # a reward model that starts from a LoRA policy takes its layers alone
    merged = PeftModel.from_pretrained(network, adapter, config=config, torch_device="cpu").merge_and_unload()
    vars(merged).pop("peft_config", None)
    return merged


def _remove_dropout(network: Network) -> None:
    """Trainers switch to training mode, where dropout would make one text score differently twice."""
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
        for name, value in vars(module).items():
            if ("dropout" in name or name == "layerdrop") and isinstance(value, float):
                setattr(module, name, 0.0)


def _fuse_activations(network: Network) -> None:
    """GPT-2 spells its GELU out in eight operations, most of which keep a tensor for the backward pass."""
    for name, module in list(network.named_modules()):
        if isinstance(module, NewGELUActivation):
            network.set_submodule(name, torch.nn.GELU(approximate="tanh"))


@contextmanager
def _explained(files: ModelFiles, setting: str) -> Iterator[None]:
    """Quietens the library's loading report, and turns its errors into advice."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        yield
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        if "memory" in str(error):
            raise
        if "trust_remote_code" in str(error):
            raise InputError(
                "'{model}' needs its own Python code. If you trust it, set task.trust_remote_code.",
                setting,
                model=files.name,
            ) from error
        raise InputError(
            "'{model}' cannot be loaded: {cause}. Check its files, or choose another model.",
            setting,
            model=files.name,
            cause=str(error).strip().partition("\n")[0].rstrip("."),
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
