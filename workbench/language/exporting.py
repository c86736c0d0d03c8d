"""Writing a checkpoint as a model or an adapter that plain transformers loads."""

import shutil
from pathlib import Path

import orjson

from workbench.language.trainers.policy import save_network
from workbench.models.loading import load_network, load_renderer
from workbench.models.sources import ADAPTER_CONFIG, STARTERS, ModelFiles, read_json


def export_merged(files: ModelFiles, folder: Path, trust_remote_code: bool) -> None:
    network = load_network(files, "score" if files.is_scorer else "causal", trust_remote_code)
    save_network(network, load_renderer(files, trust_remote_code), folder)


def export_adapter(files: ModelFiles, base: ModelFiles, folder: Path, trust_remote_code: bool) -> None:
    """A base that only this project can find, such as the starter or a run, goes into `folder/base`."""
    base_name = base.name
    if base.name in STARTERS or base.step is not None or base.adapters:
        base_name = str((folder / "base").resolve())
        export_merged(base, Path(base_name), trust_remote_code)
    config = read_json(files.folder / ADAPTER_CONFIG) | {"base_model_name_or_path": base_name}
    (folder / ADAPTER_CONFIG).write_bytes(orjson.dumps(config, option=orjson.OPT_INDENT_2))
    shutil.copy(files.folder / "adapter_model.safetensors", folder)
    load_renderer(files, trust_remote_code).tokenizer.save_pretrained(folder)
