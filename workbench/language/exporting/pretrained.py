"""Writing a checkpoint as a model or an adapter that plain transformers loads, on any machine."""

import shutil
from pathlib import Path

import orjson
import torch
from safetensors import safe_open

from workbench.language.exporting.comparison import Outputs, outputs_of
from workbench.language.exporting.reward_tokenizer import end_texts_as_in_training, pad_with_another_token
from workbench.language.exporting.rounding import round_network
from workbench.language.trainers.policy import save_network
from workbench.models.four_bit import four_bit_layers
from workbench.models.loading import load_renderer, read_adapter_base, read_network
from workbench.models.networks import Network
from workbench.models.portable import edited, make_config_portable, make_tokenizer_portable
from workbench.models.rendering import Renderer
from workbench.models.reward_heads import write_scorer_class
from workbench.models.sources import ADAPTER_CONFIG, EXPORTED_BASE, ModelFiles


def export_merged(files: ModelFiles, folder: Path, trust_remote_code: bool) -> tuple[Outputs, float]:
    """Returns the checkpoint's outputs, and how far rounding moved them."""
    network = read_network(files, files.head, trust_remote_code)
    return _write(network, files, load_renderer(files, trust_remote_code), folder)


def export_adapter(
    files: ModelFiles, base: ModelFiles, folder: Path, trust_remote_code: bool
) -> tuple[Outputs, float]:
    """Returns the checkpoint's outputs, and how far rounding moved those of the base.

    A base that only this machine has goes into `folder/base`, as does one that was trained in four bits.
    So does a reward model's, whose settings decide where the score is read.
    """
    renderer, base_name, rounding = load_renderer(files, trust_remote_code), base.name, 0.0
    expected = outputs_of(read_network(files, files.head, trust_remote_code), renderer)
    if files.is_scorer or base.adapters or not base.is_on_hub or four_bit_layers(files.folder):
        base_name, network = EXPORTED_BASE, read_adapter_base(files, files.head, trust_remote_code)
        _, rounding = _write(network, files, renderer, folder / EXPORTED_BASE)
        _point_to_base(folder)
    else:
        renderer.tokenizer.save_pretrained(folder)
        make_tokenizer_portable(folder, renderer.tokenizer.model_input_names)
    for name in (ADAPTER_CONFIG, "adapter_model.safetensors"):
        shutil.copyfile(files.folder / name, folder / name)
    with edited(folder / ADAPTER_CONFIG) as config:
        config["base_model_name_or_path"] = base_name
    return expected, rounding


def _write(network: Network, files: ModelFiles, renderer: Renderer, folder: Path) -> tuple[Outputs, float]:
    """A reward model stays in fp32, because in 16 bits it would give other scores."""
    exact = outputs_of(network, renderer)
    if files.is_scorer:
        end_texts_as_in_training(renderer)
        pad_with_another_token(network, renderer)
    else:
        round_network(network, getattr(torch, files.source_precision))
    save_network(network, renderer, folder)
    make_tokenizer_portable(folder, renderer.tokenizer.model_input_names)
    with edited(folder / "config.json") as config:
        make_config_portable(config)
        write_scorer_class(network, config, folder)
    return exact, 0.0 if files.is_scorer else exact.distance(outputs_of(network.float(), renderer))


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
