"""The models that a user can pick: the starter, cached hub models, folders and earlier runs, with sizes."""

import math
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import orjson
from safetensors import SafetensorError, safe_open

from workbench.data.starter.sets import BLANK_MODELS
from workbench.models.downloads import cached_model, hub_cache
from workbench.models.sources import (
    EXPORTED_BASE,
    STARTER,
    STARTERS,
    Locator,
    ModelFiles,
    holds_adapter,
    read_json,
    starter_folder,
)
from workbench.runs.store import Entry, RunStore
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError
from workbench.system.locations import data_folder
from workbench.system.translation import tr

Place = Literal["starter", "run", "hub", "folder", "download"]
Ability = Literal["writes", "scores", "encodes"]

_FOLDERS_KEPT = 20
# Old GPT-2 files store their causal masks as though they were weights.
_NOT_WEIGHTS = (".attn.bias", ".masked_bias", ".position_ids")


@dataclass(frozen=True)
class ModelChoice:
    name: str  # what `task.model` takes
    title: str
    place: Place
    ability: Ability
    parameters: int  # 0 where it is not known yet
    size: int  # bytes on disk, or to download
    note: str = ""
    licence: str = ""  # as its model card names it


# Name, ability, parameters and about how many bytes to download.
_SUGGESTED: tuple[tuple[str, Ability, int, int], ...] = (
    ("distilbert/distilgpt2", "writes", 81_912_576, 355_679_200),
    ("openai-community/gpt2", "writes", 124_439_808, 550_960_000),
    ("HuggingFaceTB/SmolLM2-135M-Instruct", "writes", 134_515_008, 272_440_000),
    ("distilbert/distilbert-base-uncased-finetuned-sst-2-english", "scores", 66_955_010, 268_060_000),
)

_LICENCES = {
    "distilbert/distilgpt2": "apache-2.0",
    "openai-community/gpt2": "mit",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "apache-2.0",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "apache-2.0",
}
_CARD_HEAD = 20_000  # bytes of a model card, which begins with its metadata


def list_models(store: RunStore, entries: Sequence[Entry]) -> list[ModelChoice]:
    """Reads only settings and the headers of weight files, and uses no network."""
    here = [*map(_starter, STARTERS), *_runs(store, entries), *_cached(), *_folders(store)]
    names = {choice.name for choice in here}
    return here + [
        ModelChoice(name, name, "download", ability, parameters, size, licence=_LICENCES[name])
        for name, ability, parameters, size in _SUGGESTED
        if name not in names
    ]


def count_parameters(folder: Path) -> int:
    """From the headers of a model's safetensors files. 0 if they are absent or damaged."""
    count = 0
    with suppress(OSError, SafetensorError):
        for path in folder.glob("model*.safetensors"):
            with safe_open(path, framework="numpy") as file:
                names = [name for name in file.keys() if not name.endswith(_NOT_WEIGHTS)]  # noqa: SIM118
                count += sum(math.prod(file.get_slice(name).get_shape()) for name in names)
    return count


def stated_licence(folder: Path) -> str:
    """From the metadata of the model card. One that the hub does not list has a `license_name`."""
    try:
        with (folder / "README.md").open("rb") as file:
            head = file.read(_CARD_HEAD).decode("utf-8-sig", "replace")
    except OSError:
        return ""
    metadata = head.split("\n---")[0] if head.startswith("---") else ""
    fields = dict(
        re.findall(r"""^license(_name)?:(?:\s+-)?[ \t]*["']?([\w.+ -]{1,60})""", metadata, re.MULTILINE)
    )
    return str(fields.get("_name") or fields.get("", "")).strip()


def remember_folder(store: RunStore, folder: Path) -> str:
    """Check that a folder holds a model, and list it from now on. Returns its name."""
    name = Locator(store).in_folder(folder.expanduser().resolve()).name
    folders = [name, *(other for other in _remembered() if other != name)][:_FOLDERS_KEPT]
    with suppress(OSError):  # the choice stands even if it cannot be remembered
        data_folder().mkdir(parents=True, exist_ok=True)
        replace_file(_folders_file(), orjson.dumps({"folders": folders}))
    return name


def _folders_file() -> Path:
    return data_folder() / "model-folders.json"


def _remembered() -> list[str]:
    return [str(folder) for folder in read_json(_folders_file()).get("folders", [])]


def _choice(files: ModelFiles, title: str, place: Place, note: str = "") -> ModelChoice | None:
    """None for a model of some other kind, such as an image classifier."""
    architectures = files.architectures
    ability: Ability
    if files.is_scorer:
        ability = "scores"
    elif (
        not architectures
        or architectures[0].endswith(("ForCausalLM", "LMHeadModel"))
        or (architectures[0].endswith("ForConditionalGeneration") and _wraps_text_model(files))
    ):
        ability = "writes"
    elif architectures[0].endswith("ForMaskedLM") or place == "folder":
        ability = "encodes"
    else:
        return None
    size = sum(path.stat().st_size for path in files.folder.iterdir() if path.is_file())
    note = ", ".join(filter(None, (note, "LoRA" if files.adapters else "")))
    licence = stated_licence(files.folder) or stated_licence(files.weights) or _LICENCES.get(files.name, "")
    return ModelChoice(
        files.name, title, place, ability, count_parameters(files.weights), size, note, licence
    )


def _wraps_text_model(files: ModelFiles) -> bool:
    config = read_json(files.weights / "config.json")
    return "text_config" in config and not config.get("is_encoder_decoder")


def _starter(name: str) -> ModelChoice:
    blank, folder = BLANK_MODELS.get(name), starter_folder(name)
    title, note = (blank.title, tr("needs SFT first")) if blank else (tr("Starter model"), "")
    if folder.exists() and (choice := _choice(ModelFiles(name, folder), title, "starter", note)):
        return choice
    return ModelChoice(name, title, "starter", "writes", 0, 0, note or tr("trained on first use"))


def _files_here(store: RunStore, name: str, folder: Path) -> ModelFiles:
    """As `Locator.in_folder`, but an adapter whose base is not on this machine stays without one."""
    if not holds_adapter(folder):
        return ModelFiles(name, folder)
    if (folder / EXPORTED_BASE).is_dir():
        return ModelFiles(name, folder / EXPORTED_BASE, (folder,))
    base = read_json(folder / "origin.json").get("model")
    base = base or read_json(folder / "adapter_config.json").get("base_model_name_or_path") or ""
    weights = folder / STARTER if base in STARTERS else cached_model(base) or Path(base)
    if (run := store.lookup(base)) and (saved := run.checkpoints().all()) and saved[-1].path != folder:
        weights = _files_here(store, base, saved[-1].path).weights
    return ModelFiles(name, weights, (folder,))


def _runs(store: RunStore, entries: Sequence[Entry]) -> Iterator[ModelChoice]:
    for entry in entries:
        with suppress(OSError, InputError):  # it was deleted or pruned meanwhile
            if entry.record.kind == "language" and (saved := entry.run.checkpoints().all()):
                files = _files_here(store, entry.run.id, saved[-1].path)
                began = time.strftime("%d %b %H:%M", time.localtime(entry.record.created))
                note = f"{began}, seed {entry.record.seed}"
                if choice := _choice(files, entry.name, "run", note):
                    yield choice


def _cached() -> Iterator[ModelChoice]:
    for repository in sorted(hub_cache().glob("models--*"), key=lambda path: path.name.lower()):
        name = repository.name.removeprefix("models--").replace("--", "/", 1)
        folder = cached_model(name)
        if (
            folder
            and (folder / "config.json").exists()
            and (choice := _choice(ModelFiles(name, folder), name, "hub"))
        ):
            yield choice


def _folders(store: RunStore) -> Iterator[ModelChoice]:
    for name in _remembered():
        with suppress(OSError, InputError):
            if choice := _choice(_files_here(store, name, Path(name)), Path(name).name, "folder", name):
                yield choice
