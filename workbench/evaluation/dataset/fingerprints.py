"""Digests of the files that an evaluation depends on, so that a saved one is reused only while they last."""

import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

import workbench
from workbench.data.reading import split_part
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.models.downloads import hub_cache
from workbench.models.sources import Locator, ModelFiles
from workbench.runs.checkpoints import manifest
from workbench.runs.store import RunStore
from workbench.system.user_code import import_user_module
from workbench.training.fingerprints import hash_files, named

_OF_A_MODEL = ("*model*.safetensors", "[!.]*.json", "*.jinja", "*.txt", "*.model", "*.tiktoken", "*.py")
_OF_ITS_RUN = (manifest.FILE, manifest.SCORES)


def model_digest(files: ModelFiles) -> list[str]:
    """Of its weights, settings and tokenizer. A folder in the hub's cache is named by its revision."""
    return [
        folder.name
        if folder.is_relative_to(hub_cache())
        else _hash(file for kind in _OF_A_MODEL for file in folder.glob(kind) if file.name not in _OF_ITS_RUN)
        for folder in (files.weights, *files.adapters)
    ]


def named_digests(experiment: LanguageExperiment, store: RunStore) -> list[object]:
    """Of the models, functions and documents that its reward and its tools name, once those are loaded."""
    digests: list[object] = []
    for key, name in named(experiment, ("model", "run", "function", "dataset")):
        if key.endswith(".function"):
            digests.append(_code_digest(name.rpartition(":")[0], key))
        elif key.endswith(".documents"):
            path = Path(split_part(name)[0])
            digests.append(_hash([path, *path.rglob("*")]))
        elif key.startswith("task.reward."):
            digests.append(model_digest(Locator(store, setting=key).find(name)))
    return digests


def _code_digest(module: str, setting: str) -> str:
    """Of the module, and of the user's modules that were imported from its folder or from below it."""
    file = Path(import_user_module(module, setting).__file__ or "").resolve()
    folder = file.parents[module.count(".")] if not module.endswith(".py") else file.parent
    libraries = [Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")]
    libraries.append(Path(workbench.__file__).parent)
    names = (getattr(each, "__dict__", {}).get("__file__") for each in list(sys.modules.values()))
    beside = [Path(name) for name in names if isinstance(name, str) and name.startswith(str(folder))]
    own = [path for path in beside if path.suffix == ".py" and not any(map(path.is_relative_to, libraries))]
    return _hash([file, *own])


def _hash(files: Iterable[Path]) -> str:
    return hash_files(sorted({file for file in files if file.is_file()}))
