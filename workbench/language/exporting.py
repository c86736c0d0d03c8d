"""Writing a checkpoint as a model or an adapter that plain transformers loads, on any machine."""

import json
import re
import shutil
from pathlib import Path

import orjson
import torch
from safetensors import safe_open
from tokenizers import AddedToken, Regex, normalizers, processors

from workbench.data.rows import TextRow
from workbench.language.trainers.policy import save_network
from workbench.models.loading import load_renderer, read_network
from workbench.models.networks import Network
from workbench.models.portable import edited, make_config_portable, make_tokenizer_portable
from workbench.models.rendering import Renderer
from workbench.models.reward_heads import write_scorer_class
from workbench.models.sources import ADAPTER_CONFIG, EXPORTED_BASE, ModelFiles

_NEW_PAD = "<|pad|>"


def export_merged(files: ModelFiles, folder: Path, trust_remote_code: bool) -> None:
    network = _exportable(files, files.is_scorer, trust_remote_code)
    _write(network, load_renderer(files, trust_remote_code), folder)


def export_adapter(files: ModelFiles, base: ModelFiles, folder: Path, trust_remote_code: bool) -> None:
    """A base that only this machine has goes into `folder/base`. So does a reward model's, whose settings
    decide where the score is read."""
    renderer, base_name = load_renderer(files, trust_remote_code), base.name
    if files.is_scorer or base.adapters or not base.is_on_hub:
        base_name = EXPORTED_BASE
        _write(_exportable(base, files.is_scorer, trust_remote_code), renderer, folder / EXPORTED_BASE)
        _point_to_base(folder)
    else:
        renderer.tokenizer.save_pretrained(folder)
        make_tokenizer_portable(folder, renderer.tokenizer.model_input_names)
    for name in (ADAPTER_CONFIG, "adapter_model.safetensors"):
        shutil.copyfile(files.folder / name, folder / name)
    with edited(folder / ADAPTER_CONFIG) as config:
        config["base_model_name_or_path"] = base_name


def _exportable(files: ModelFiles, is_scorer: bool, trust_remote_code: bool) -> Network:
    """A reward model stays in fp32, because in 16 bits it would give other scores."""
    network = read_network(files, "score" if is_scorer else "causal", trust_remote_code)
    if not is_scorer:
        _cast(network, getattr(torch, files.source_precision))
    return network


def _point_to_base(folder: Path) -> None:
    """transformers then finds the base from the adapter's folder, wherever that is moved."""
    weights: dict[str, str] = {}
    for file in (folder / EXPORTED_BASE).iterdir():
        if file.suffix == ".safetensors":
            with safe_open(file, "pt") as tensors:
                weights |= dict.fromkeys(tensors.keys(), file.relative_to(folder).as_posix())
        elif file.is_file():
            shutil.copyfile(file, folder / file.name)
    index = {"metadata": {}, "weight_map": weights}
    (folder / "model.safetensors.index.json").write_bytes(orjson.dumps(index, option=orjson.OPT_INDENT_2))


def _write(network: Network, renderer: Renderer, folder: Path) -> None:
    if not network.can_generate():
        _end_texts_as_in_training(renderer)
        _pad_with_another_token(network, renderer)
    save_network(network, renderer, folder)
    make_tokenizer_portable(folder, renderer.tokenizer.model_input_names)
    with edited(folder / "config.json") as config:
        make_config_portable(config)
        write_scorer_class(network, config, folder)


def _cast(network: Network, dtype: torch.dtype) -> None:
    """All but the few weights that transformers itself keeps in fp32."""
    kept = network._keep_in_fp32_modules_strict or ()
    generator = torch.Generator().manual_seed(0)
    for name, parameter in network.named_parameters():
        if parameter.is_floating_point() and not any(re.search(part, name) for part in kept):
            parameter.data = round_without_bias(parameter.data, dtype, generator)
    network.config.dtype = dtype
    for name in network.config.sub_configs:
        if nested := getattr(network.config, name, None):
            nested.dtype = dtype


def round_without_bias(weights: torch.Tensor, dtype: torch.dtype, generator: torch.Generator) -> torch.Tensor:
    """Up or down at random, with odds that keep the mean.

    Most of what training changes is less than half a step of bf16, so rounding to the nearest value
    would give back the untrained weight.
    """
    nearest = weights.to(dtype)
    if not (error := weights - nearest).any():
        return nearest
    other = nearest.nextafter(torch.where(error > 0, torch.inf, -torch.inf).to(dtype))
    chance = error / (other.float() - nearest.float())
    return torch.where(torch.rand(weights.shape, generator=generator) < chance, other, nearest)


def _end_texts_as_in_training(renderer: Renderer) -> None:
    """A reward model was trained to score at the end token, so its tokenizer must close a text with it."""
    tokenizer = renderer.tokenizer
    end = tokenizer.convert_ids_to_tokens(renderer.end_id)
    if tokenizer.chat_template:
        turns = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "ANSWER"}]
        answer = renderer.render(TextRow("a", "ANSWER"), max_length=2**20).responses[0]
        trained, written = (
            text.rpartition("ANSWER")[2]
            for text in (tokenizer.decode(answer), tokenizer.apply_chat_template(turns, tokenize=False))
        )
        if trained != written:
            text = f"text.removesuffix({json.dumps(written)}) + {json.dumps(trained)}"
            template = tokenizer.get_chat_template().removesuffix("\n")
            tokenizer.chat_template = "{% set text %}" + template + "{% endset %}{{ " + text + " }}"
    elif tokenizer.is_fast and tokenizer.encode("a")[-1] != renderer.end_id:
        backend = tokenizer.backend_tokenizer
        opening = tokenizer.encode("")
        marks = {tokenizer.convert_ids_to_tokens(token): token for token in (*opening, renderer.end_id)}
        before = tokenizer.convert_ids_to_tokens(opening)
        backend.post_processor = processors.TemplateProcessing(
            single=[*before, "$A", end], pair=[*before, "$A", "$B", end], special_tokens=list(marks.items())
        )
        # A text that the user has closed already must not get a second one.
        backend.add_special_tokens([AddedToken(end, special=True, normalized=True)])
        strip = normalizers.Replace(Regex(rf"(?<=[\s\S]){re.escape(end)}\z"), "")
        backend.normalizer = normalizers.Sequence([strip, *filter(None, [backend.normalizer])])


def _pad_with_another_token(network: Network, renderer: Renderer) -> None:
    """transformers reads the score at the last token that is not padding."""
    tokenizer = renderer.tokenizer
    if renderer.pad_id == renderer.end_id:
        others = [token for token in tokenizer.all_special_ids if token != renderer.end_id]
        tokenizer.add_special_tokens(
            {"pad_token": tokenizer.convert_ids_to_tokens(others[0]) if others else _NEW_PAD}
        )
        renderer.pad_id = tokenizer.pad_token_id
    tokenizer.pad_token_id, tokenizer.padding_side = renderer.pad_id, "right"
    tokenizer.init_kwargs["padding_side"] = "right"  # on the left, it would shift a GPT-2's positions
    if renderer.pad_id >= network.get_input_embeddings().weight.shape[0]:
        network.resize_token_embeddings(renderer.pad_id + 1, mean_resizing=False)
        network.get_input_embeddings().weight.data[renderer.pad_id] = 0
