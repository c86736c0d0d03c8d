"""The shipped experiments: ordinary experiment files with a `[preset]` table for the gallery."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from workbench.experiment.documents import settings_in, value_at
from workbench.experiment.files.toml_files import read_document
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing
from workbench.system.errors import InputError, suggest
from workbench.system.locations import EXPERIMENTS

TASK_SETTINGS = {"control": "task.env", "game": "task.game"}
"""By kind, the one setting that names the task. A language task has none, since it takes several."""
_SECONDS = {"s": 1, "min": 60, "h": 3600}


@dataclass(frozen=True)
class Preset:
    name: str
    path: Path
    kind: str
    algorithm: str
    title: str
    description: str
    takes: str
    """About how long one seed takes on two cores, such as "20 s"."""
    order: int
    document: Document = field(compare=False, repr=False)

    @property
    def task(self) -> str:
        return task_of(self.document)

    @property
    def seconds(self) -> float:
        number, unit = self.takes.split()
        return float(number) * _SECONDS[unit]

    def tuning(self) -> dict[str, Any]:
        """Its settings, without those that name its task and its algorithm."""
        tables = {table: self.document.get(table) for table in ("task", "algorithm", "training")}
        naming = ("task.kind", "algorithm.name", *TASK_SETTINGS.values())
        return {key: value for key, value in settings_in(tables) if key not in naming}


def task_of(document: Document) -> str:
    """The environment or the game that it names, if any."""
    key = TASK_SETTINGS.get(pairing(document)[0])
    return str((key and value_at(document, key)) or "")


@cache
def list_presets() -> tuple[Preset, ...]:
    presets = []
    for path in EXPERIMENTS.glob("*.toml"):
        document = read_document(path)
        if "preset" in document:
            names = (path.stem, path, *pairing(document), document["name"])
            presets.append(Preset(*names, **document["preset"], document=document))
    return tuple(sorted(presets, key=lambda preset: (preset.order, preset.name)))


def locate_experiment(file_or_preset: str) -> Path:
    if (path := Path(file_or_preset).expanduser()).is_file():
        return path
    presets = {preset.name: preset.path for preset in list_presets()}
    if file_or_preset in presets:
        return presets[file_or_preset]
    raise InputError(
        "'{preset}' is neither a file nor a preset. {hint}",
        preset=file_or_preset,
        hint=suggest(file_or_preset, presets),
    )
