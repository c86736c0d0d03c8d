"""The shipped experiments: ordinary experiment files with a `[preset]` table for the gallery."""

from dataclasses import dataclass
from pathlib import Path

from workbench.experiment.files.toml_files import read_document
from workbench.experiment.validation import pairing
from workbench.system.errors import InputError, suggest
from workbench.system.locations import EXPERIMENTS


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


def list_presets() -> list[Preset]:
    presets = []
    for path in EXPERIMENTS.glob("*.toml"):
        document = read_document(path)
        if "preset" in document:
            presets.append(
                Preset(path.stem, path, *pairing(document), document["name"], **document["preset"])
            )
    return sorted(presets, key=lambda preset: (preset.order, preset.name))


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
