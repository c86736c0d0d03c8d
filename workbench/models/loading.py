"""Loading a language model and its tokenizer, in one way for every algorithm, reward and page."""

import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub.errors import StrictDataclassError
from jinja2 import TemplateError
from safetensors import SafetensorError, safe_open
from transformers.activations import NewGELUActivation
from transformers.integrations import hub_kernels
from transformers.models.auto.modeling_auto import MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING_NAMES

from workbench.data.prompting import AS_TRAINED, Prompting
from workbench.models.checks import GeneratesOtherwise, ReadsAhead, choose_fast_paths
from workbench.models.cpu_products import use_quick_products
from workbench.models.downloads import fetch_code
from workbench.models.four_bit import (
    cast_the_rest,
    dequantise,
    four_bit_layers,
    keep_adapters_beside,
    quantise,
)
from workbench.models.networks import Head, Network, backbone
from workbench.models.rendering import Renderer
from workbench.models.reward_heads import scorer_class, with_score_head
from workbench.models.sources import (
    ADAPTER_CONFIG,
    STARTER,
    Announce,
    Locator,
    ModelFiles,
    read_json,
    silent,
    starter_folder,
)
from workbench.models.starter import train_tokenizer
from workbench.runs.store import RunStore
from workbench.system import code_guard
from workbench.system.errors import InputError

_TOKENIZER_FILES = ("tokenizer_config.json", "tokenizer.json", "vocab.json", "vocab.txt", "tokenizer.model")
_TEXT_CONFIGS = ("text_config", "llm_config", "language_config")
_CONTEXT_LENGTHS = ("max_position_embeddings", "n_positions", "max_seq_len", "max_target_positions")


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
    network = load_network(files, head, trust_remote_code, setting=setting, device=device)
    return Model(network, load_renderer(files, trust_remote_code, setting=setting), files)


def find_renderer(
    name: str, store: RunStore, prompting: Prompting = AS_TRAINED, trust_remote_code: bool = False
) -> Renderer:
    """A model's renderer, without loading its weights or waiting for the starter to train."""
    if name == STARTER and not starter_folder().exists():
        return Renderer(train_tokenizer(), prompting)
    return load_renderer(Locator(store).find(name), trust_remote_code, prompting)


def load_renderer(
    files: ModelFiles,
    trust_remote_code: bool = False,
    prompting: Prompting = AS_TRAINED,
    setting: str = "task.model",
) -> Renderer:
    if trust_remote_code:
        _obtain_code(files, setting)
    folders = (*reversed(files.adapters), files.weights)
    folder = next((f for f in folders if any((f / name).exists() for name in _TOKENIZER_FILES)), None)
    if folder is None:
        raise InputError(
            "'{model}' has no tokenizer. Save one into the model's folder.", setting, model=files.name
        )
    with _explained(files, setting):
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=trust_remote_code)
        renderer = Renderer(tokenizer, prompting)
    renderer.stop_ids = tuple(dict.fromkeys((*renderer.stop_ids, *_end_tokens(files))))
    return renderer


def _end_tokens(files: ModelFiles) -> list[int]:
    """Those at which `generate` stops. A chat model may have one for each role that can speak next."""
    settings = read_json(files.weights / "generation_config.json")
    for each in (settings, *_configs(files)):
        if (ends := each.get("eos_token_id")) is not None:
            return ends if isinstance(ends, list) else [ends]
    return []


def load_network(
    files: ModelFiles,
    head: Head,
    trust_remote_code: bool = False,
    dtype: torch.dtype = torch.float32,
    setting: str = "task.model",
    device: torch.device | str = "cpu",
    four_bit: Sequence[str] = (),
) -> Network:
    """On its device, with the fast paths that give its own numbers there.

    A model that was trained in four bits stays so. `four_bit` names more layers to hold that way.
    """
    if four_bit or four_bit_layers(files.folder):
        network = read_compactly(files, head, trust_remote_code, setting)
        quantise(network, four_bit)
        cast_the_rest(network, dtype)
    else:
        network = read_network(files, head, trust_remote_code, dtype, setting)
    network = network.to(device)
    check_network(network, files, setting)
    return network


def check_network(network: Network, files: ModelFiles, setting: str = "task.model") -> None:
    """Chooses its fast paths, and refuses a model for which even the plain path would be wrong."""
    use_quick_products(network)
    try:
        with reading_text(files, setting):
            choose_fast_paths(network)
    except ReadsAhead:
        raise InputError(
            "'{model}' is not a causal language model: its output at a token depends on later tokens. "
            "Choose a causal one.",
            setting,
            model=files.name,
        ) from None
    except GeneratesOtherwise:
        raise InputError(
            "In transformers, '{model}' generates from other probabilities than its forward pass gives, so "
            "it would not write what it was trained to. Choose another model.",
            setting,
            model=files.name,
        ) from None


def read_network(
    files: ModelFiles,
    head: Head,
    trust_remote_code: bool = False,
    dtype: torch.dtype = torch.float32,
    setting: str = "task.model",
) -> Network:
    """Frozen, on the CPU, without dropout, and with its adapters merged in. A new score head is zero.

    An adapter that was trained in four bits is merged into the rounded weights that it was trained on.
    """
    if not any(map(four_bit_layers, files.adapters)):
        return _read(files, head, trust_remote_code, dtype, setting)
    network = _read(files, head, trust_remote_code, torch.float32, setting)
    dequantise(network)
    cast_the_rest(network, dtype)
    return network


def read_adapter_base(files: ModelFiles, head: Head, trust_remote_code: bool = False) -> Network:
    """`read_network` without the last adapter: the very weights that this was trained on."""
    network = _read(replace(files, adapters=files.adapters[:-1]), head, trust_remote_code, torch.float32, "")
    quantise(network, four_bit_layers(files.folder))
    dequantise(network)
    return network


def read_compactly(
    files: ModelFiles, head: Head, trust_remote_code: bool = False, setting: str = "task.model"
) -> Network:
    """In as little memory as loses nothing: four-bit layers stay so, and 16-bit files are not widened."""
    is_merged_first = files.adapters and not four_bit_layers(files.adapters[0])
    dtype = torch.float32 if is_merged_first else _stored_dtype(files)
    return _read(files, head, trust_remote_code, dtype, setting)


def _stored_dtype(files: ModelFiles) -> torch.dtype:
    found = set[str]()
    for path in files.weights.glob("model*.safetensors"):
        with suppress(SafetensorError), safe_open(path, framework="pt") as file:  # Loading explains damage.
            found |= {tensor.get_dtype() for tensor in map(file.get_slice, file.keys())}
    kinds = " ".join(sorted(found & {"BF16", "F16", "F32"}))
    return {"BF16": torch.bfloat16, "F16": torch.float16}.get(kinds, torch.float32)


def _read(
    files: ModelFiles, head: Head, trust_remote_code: bool, dtype: torch.dtype, setting: str
) -> Network:
    if trust_remote_code:
        _obtain_code(files, setting)
    refuse_wrong_head(files, head, setting)
    # A config.json can name an attention kernel on the hub, and RWKV asks for one whatever `use_kernels` is.
    hub_kernels.get_kernel_hub = _refuse_kernel
    with _explained(files, setting):
        config = transformers.AutoConfig.from_pretrained(files.weights, trust_remote_code=trust_remote_code)
        loader = _loader(config, head, files, setting)
        network, report = loader.from_pretrained(
            files.weights,
            dtype=dtype,
            use_safetensors=True,
            use_kernels=False,
            trust_remote_code=trust_remote_code,
            ignore_mismatched_sizes=head == "score",
            output_loading_info=True,
            **({"num_labels": 1} if head == "score" else {}),
        )
        fresh = {*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}
        _refuse_missing(fresh, head, files, setting)
        _start_head(network, fresh)
        if head == "score" and network.can_generate():
            network = with_score_head(network)
        for adapter in files.adapters:
            if head == "score" and read_json(adapter / ADAPTER_CONFIG).get("task_type") == "CAUSAL_LM":
                _merge(_with_layers_of(network, config, trust_remote_code), adapter, setting)
            else:
                network = _merge(network, adapter, setting)
            if four_bit_layers(adapter):  # A score head lies outside a language model's adapter.
                cast_the_rest(network, torch.float32)
    _remove_dropout(network)
    _fuse_activations(network)
    return network.requires_grad_(False).eval()


def _loader(config: Any, head: Head, files: ModelFiles, setting: str) -> Any:
    """The class whose `from_pretrained` reads the files. A family with no classifier is read as a writer."""
    writer, kind = _writer(config), type(config)
    if head == "causal":
        if writer:
            return writer
        raise InputError(
            "'{model}' is of the family {family}, which is not a causal language model. Choose a causal one.",
            setting,
            model=files.name,
            family=config.model_type,
        )
    if config.model_type in MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING_NAMES:
        return transformers.AutoModelForSequenceClassification
    if writer and kind in transformers.MODEL_MAPPING and kind.__module__.startswith("transformers."):
        return scorer_class(config) if ModelFiles("", files.weights).is_scorer else writer
    if "AutoModelForSequenceClassification" in (getattr(config, "auto_map", None) or {}):
        return transformers.AutoModelForSequenceClassification
    raise InputError(
        "'{model}' is of the family {family}, which cannot take a reward head. Choose another model.",
        setting,
        model=files.name,
        family=config.model_type,
    )


def _writer(config: Any) -> Any:
    """The class that loads it as a language model, or None."""
    if config.is_encoder_decoder:
        return None
    if "AutoModelForCausalLM" in (getattr(config, "auto_map", None) or {}):
        return transformers.AutoModelForCausalLM
    is_causal = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    # Mllama's text model loads alone, but could not be loaded again once saved.
    can_be_alone = type(config.get_text_config()) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    if type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING and not (is_causal and can_be_alone):
        return transformers.AutoModelForImageTextToText
    return transformers.AutoModelForCausalLM if is_causal else None


def _refuse_missing(fresh: set[str], head: Head, files: ModelFiles, setting: str) -> None:
    """Only a reward model's head may be new. transformers would fill any other gap at random."""
    if head == "causal" and fresh:
        raise InputError(
            "'{model}' lacks weights that generating needs, such as {fresh}. Choose a causal language model.",
            setting,
            model=files.name,
            fresh=min(fresh),
        )
    if in_layers := [name for name in fresh if re.search(r"\.\d+\.", name)]:
        raise InputError(
            "'{model}' lacks weights that a reward model needs, such as {fresh}. Choose another model.",
            setting,
            model=files.name,
            fresh=min(in_layers),
        )


def _start_head(network: Network, fresh: set[str]) -> None:
    """The same at every load, because a LoRA checkpoint does not hold a new pooling layer."""
    generator = torch.Generator().manual_seed(0)
    for name, parameter in network.named_parameters():
        if name in fresh and parameter.shape[0] == 1:
            torch.nn.init.zeros_(parameter)
        elif name in fresh and parameter.dim() == 2:
            # Drawn in fp32, because 16 bits would draw other numbers.
            parameter.data.copy_(torch.empty(parameter.shape).normal_(std=0.02, generator=generator))


def _obtain_code(files: ModelFiles, setting: str) -> None:
    code_guard.require_consent(code_guard.MODEL_CODE)
    for folder in (files.weights, *files.adapters):
        maps = [
            read_json(folder / name).get("auto_map") or {}
            for name in ("config.json", "tokenizer_config.json")
        ]
        # Such as "modeling.Model". transformers itself fetches "owner/other--modeling.Model".
        classes = re.findall(r"[\"'](\w+)\.\w+[\"']", repr(maps))
        fetch_code(folder, {f"{module}.py" for module in classes}, setting)


def _refuse_kernel(name: str, **_: Any) -> None:
    raise ImportError(f"it asks for the kernel {name}, and no kernel is fetched from the hub")


def refuse_wrong_head(files: ModelFiles, head: Head, setting: str = "task.model") -> None:
    if head == "causal" and files.is_scorer:
        raise InputError(
            "'{model}' scores text and cannot write any. Choose a language model.", setting, model=files.name
        )


def context_length(files: ModelFiles) -> int | None:
    """The most tokens that the model can read, where it says."""
    configs = _configs(files)
    # A nested config leaves out what its family has by default.
    if len(configs) > 1 and (family := configs[0].get("model_type")) in transformers.CONFIG_MAPPING:
        defaults = transformers.CONFIG_MAPPING[family]
        configs.append({name: getattr(defaults, name, None) for name in _CONTEXT_LENGTHS})
    lengths = (config.get(name) for config in configs for name in _CONTEXT_LENGTHS)
    return next((length for length in lengths if isinstance(length, int) and length > 0), None)


def _configs(files: ModelFiles) -> list[dict[str, Any]]:
    """The language model's settings, then those of the multimodal model around it, if there is one."""
    config = read_json(files.weights / "config.json")
    return [config[name] for name in _TEXT_CONFIGS if isinstance(config.get(name), dict)] + [config]


def _with_layers_of(scorer: Network, config: Any, trust_remote_code: bool) -> Network:
    """An empty language model around a reward model's layers, so that they have the names in its adapter."""
    with torch.device("meta"):
        writer = _writer(config).from_config(config, trust_remote_code=trust_remote_code)
    decoder = _decoder(writer)
    place = next(name for name, module in writer.named_modules() if module is decoder)
    writer.set_submodule(place, _decoder(scorer))
    return writer


def _decoder(network: Network) -> Network:
    body = backbone(network)
    return getattr(body, "language_model", body)


def _merge(network: Network, adapter: Path, setting: str) -> Network:
    from peft import PeftModel  # slow to import, and most models have no adapter

    with matching_adapter(adapter, setting), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*(to a meta parameter|no longer tied)")  # see `_with_layers_of`
        warnings.filterwarnings("ignore", "fan_in_fan_out")  # peft corrects it
        if layers := four_bit_layers(adapter):
            quantise(network, layers)
            cast_the_rest(network, torch.float32)
        adapted = PeftModel.from_pretrained(
            network, adapter, torch_device="cpu", strict_adapter_check="error"
        )
    keep_adapters_beside(adapted)
    merged = adapted.merge_and_unload()
    vars(merged).pop("peft_config", None)
    return merged


@contextmanager
def matching_adapter(adapter: Path, setting: str = "task.model") -> Iterator[None]:
    """Explains peft's error where an adapter has weights that the model has no place for, or lacks some."""
    try:
        yield
    except (AttributeError, RuntimeError, ValueError) as error:
        if "memory" in str(error):
            raise
        raise InputError(
            "The adapter in {folder} does not fit its base model: {cause}. "
            "Check that it names the model that it was trained on.",
            setting,
            folder=adapter,
            cause=textwrap.shorten(str(error), 240, placeholder="…").rstrip("."),
        ) from error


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
def reading_text(files: ModelFiles, setting: str = "task.model") -> Iterator[None]:
    """Around a trial pass. Some models also need an image, a sound or another model's states."""
    try:
        with _quiet():
            yield
    except (ValueError, TypeError, AttributeError, LookupError, RuntimeError) as error:
        if "memory" in str(error):
            raise
        raise InputError(
            "'{model}' fails on a plain text: {cause}. Choose another model.",
            setting,
            model=files.name,
            cause=_first_line(error),
        ) from error


@contextmanager
def _quiet() -> Iterator[None]:
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        yield
    finally:
        transformers.logging.set_verbosity(verbosity)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")


@contextmanager
def _explained(files: ModelFiles, setting: str) -> Iterator[None]:
    """Quietens the library's loading report, and turns its errors into advice."""
    try:
        with _quiet():
            yield
    except (
        OSError,
        ValueError,
        KeyError,
        RuntimeError,
        ImportError,
        SafetensorError,
        TemplateError,
        StrictDataclassError,
    ) as error:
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
            cause=_first_line(error),
        ) from error
