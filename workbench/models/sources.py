"""Finding a model's files from its name: the starter, a hub id, a folder or an earlier run."""

import json
import math
import os
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import orjson
from safetensors import safe_open

from workbench.data.starter.sets import BLANK_MODELS
from workbench.models.downloads import cached_model, fetch_model, hub_cache, hub_files
from workbench.models.networks import Head
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.locations import cache_folder
from workbench.system.translation import marked

STARTER = "starter"
STARTERS = (STARTER, *BLANK_MODELS)
ADAPTER_CONFIG = "adapter_config.json"
EXPORTED_BASE = "./base"
"""How an exported adapter names the base model that it brings with it."""
_ORIGIN = "origin.json"
_HUB_IS_BUSY = marked("Waiting for the hub, which has had too many requests")
_PRECISIONS = {"F32": "float32", "BF16": "bfloat16", "F16": "float16"}

Announce = Callable[[str, float | None], None]


def silent(activity: str, done: float | None) -> None:
    """An `Announce` for callers that show no progress."""


def starter_folder(name: str = STARTER) -> Path:
    """Where a starter is cached. The number goes up whenever its data or its training changes."""
    if blank := BLANK_MODELS.get(name):
        return cache_folder() / f"{name}-model-{blank.version}-{blank.layers}x{blank.width}x{blank.heads}"
    return cache_folder() / "starter-model-1"


@dataclass(frozen=True)
class ModelFiles:
    """A model is whole weights, and the LoRA adapters that are merged into them in turn."""

    name: str
    weights: Path
    adapters: tuple[Path, ...] = ()
    step: int | None = None
    """Which checkpoint it is, where `name` is a run."""

    @property
    def folder(self) -> Path:
        """The newest part, which holds the tokenizer if it brings one."""
        return (self.weights, *self.adapters)[-1]

    @property
    def architectures(self) -> tuple[str, ...]:
        return tuple(read_json(self.weights / "config.json").get("architectures") or ())

    @property
    def is_scorer(self) -> bool:
        """Whether it gives a text a score, rather than continuing it."""
        if self.adapters:
            return read_json(self.folder / ADAPTER_CONFIG).get("task_type") == "SEQ_CLS"
        return any(name.endswith("ForSequenceClassification") for name in self.architectures)

    @property
    def head(self) -> Head:
        return "score" if self.is_scorer else "causal"

    @property
    def is_on_hub(self) -> bool:
        """Whether its name finds it on any machine."""
        is_named = self.step is None and not Path(self.name).is_absolute()
        return is_named and self.folder.is_relative_to(hub_cache())

    @property
    def source_precision(self) -> str:
        """Torch's name for the precision of the first model in its line. Checkpoints are all in fp32."""
        if (recorded := read_json(self.weights / _ORIGIN).get("precision")) in _PRECISIONS.values():
            return str(recorded)
        counts = Counter[str]()
        for path in self.weights.glob("model*.safetensors"):
            with safe_open(path, framework="numpy") as file:
                for tensor in map(file.get_slice, file.keys()):
                    counts[tensor.get_dtype()] += math.prod(tensor.get_shape())
        return _PRECISIONS[max(_PRECISIONS, key=lambda precision: counts[precision])]

    def record_as_origin(self, checkpoint: Path) -> None:
        """Note in a checkpoint that training began from this model: its LoRA base, and its reference."""
        origin = {"model": self.name, "step": self.step, "precision": self.source_precision}
        (checkpoint / _ORIGIN).write_bytes(orjson.dumps(origin))
        if self.name in STARTERS:
            # Each machine trains a slightly different starter, so a run keeps the one that it used.
            shutil.copytree(self.weights, checkpoint / STARTER)


@dataclass(frozen=True)
class Locator:
    """Turns names into files, training the starter or downloading a model if need be."""

    store: RunStore
    announce: Announce = silent
    setting: str = "task.model"

    def check(self, name: str, checkpoint: str = "last") -> ModelFiles | None:
        """Refuse a missing model without slow work. None means that its files are still to come."""
        if name in STARTERS:
            return self.find(name) if starter_folder(name).exists() else None
        if run := self.store.lookup(name):
            record = run.record()
            if record.kind == "language" and record.status in ACTIVE:
                return None
        elif _is_hub_id(name) and not cached_model(name):
            hub_files(name, self.setting, lambda: self.announce(_HUB_IS_BUSY, None))
            return None
        return self.find(name, checkpoint)

    def find(self, name: str, checkpoint: str = "last") -> ModelFiles:
        if name in STARTERS:
            if not starter_folder(name).exists():
                # Named rather than imported, so that the window can use this module without torch.
                resolve_name("workbench.models.starter:build_starter")(
                    starter_folder(name), self.announce, name
                )
            return ModelFiles(name, starter_folder(name))
        if run := self.store.lookup(name):
            return self._checkpoint(name, run, checkpoint)
        if os.path.isdir(name):  # noqa: PTH112 - pathlib raises on odd text
            Checkpoint(Path(name).resolve(), 0, {}).fetch()  # It may be one that was left on a host.
            return self.in_folder(Path(name).resolve())
        if not _is_hub_id(name):
            raise InputError(
                "There is no model folder or run '{name}'. Give starter, a hub id such as owner/name, a "
                "folder, or the id of a run in {folder}.",
                self.setting,
                name=name,
                folder=self.store.folder,
            )
        folder = fetch_model(
            name,
            lambda progress: self.announce(f"Downloading {name}", progress.done / max(1, progress.total)),
            setting=self.setting,
        )
        return self.in_folder(folder, name)

    def in_folder(self, folder: Path, name: str = "", step: int | None = None) -> ModelFiles:
        name = name or str(folder)
        is_adapter = holds_adapter(folder)
        if not is_adapter and not (folder / "config.json").exists():
            raise InputError(
                "{folder} holds no config.json, so it is not a model. Choose the folder that has one.",
                self.setting,
                folder=folder,
            )
        if not any(folder.glob("adapter_model.safetensors" if is_adapter else "model*.safetensors")):
            raise InputError(
                "{folder} has no weights in safetensors format, and other formats can run code as they "
                "load. Save the model again with save_pretrained.",
                self.setting,
                folder=folder,
            )
        if not is_adapter:
            return ModelFiles(name, folder, step=step)
        base = self.origin_of(folder)
        return ModelFiles(name, base.weights, (*base.adapters, folder), step)

    def origin_of(self, folder: Path) -> ModelFiles:
        """The model that a checkpoint or an adapter was trained from."""
        if origin := read_json(folder / _ORIGIN):
            name, step = origin["model"], origin["step"]
        else:
            name, step = read_json(folder / ADAPTER_CONFIG).get("base_model_name_or_path") or "", None
        if name == EXPORTED_BASE:
            name = str(folder / name)
        if name in STARTERS and (folder / STARTER).is_dir():
            return ModelFiles(name, folder / STARTER)
        if step is not None and not self.store.lookup(name):
            name = Path(name).name  # the runs may have moved together
        try:
            if not name or Path(name).resolve() == folder.resolve():
                raise InputError("It does not name its base model.")
            return self.find(name, "last" if step is None else str(step))
        except InputError as error:
            raise InputError(
                "{folder} needs the model that it was trained from. {cause}",
                self.setting,
                folder=folder,
                cause=error.problems[0].message,
            ) from None

    def _checkpoint(self, name: str, run: Run, which: str) -> ModelFiles:
        if run.record().kind != "language":
            raise InputError(
                "Run {id} trained no language model. Choose a run that did.", self.setting, id=run.id
            )
        try:
            checkpoint = run.checkpoints().find(which)
        except InputError as error:
            raise InputError(str(error), self.setting) from None
        return self.in_folder(checkpoint.path, name, checkpoint.step)


def holds_adapter(folder: Path) -> bool:
    """An adapter may come with a copy of its base's config.json."""
    is_whole = (folder / "config.json").exists() and any(folder.glob("model*.safetensors"))
    return (folder / ADAPTER_CONFIG).exists() and not is_whole


def _is_hub_id(name: str) -> bool:
    """`owner/name`, or one of the old ids without an owner; a run's id begins with its date."""
    looks_local = name.startswith((".", "/", "~")) or name.count("/") > 1 or set(name) & set("\\: ")
    return not (looks_local or name[:8].isdecimal() or os.path.exists(name))  # noqa: PTH110


def read_json(file: Path) -> dict[str, Any]:
    """Empty where the file is absent or damaged; loading the model then says what is wrong."""
    try:
        return dict(json.loads(file.read_bytes()))  # not orjson: Mamba 2's settings hold Infinity
    except (OSError, ValueError, TypeError):
        return {}
