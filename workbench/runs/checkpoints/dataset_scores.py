"""A checkpoint's scores on datasets. They lie in its folder, so they last exactly as long as its weights."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, JsonValue

from workbench.runs.files.small_files import read_small
from workbench.runs.record import Seconds
from workbench.system.atomic import replace_file

_FOLDER = "evaluations"


class DatasetScore(BaseModel, frozen=True, allow_inf_nan=False):
    created: Seconds
    dataset: str
    """Its name, without its folder."""
    reward: str
    rows: int
    score: float
    interval: tuple[float, float] | None
    trained_rows: int
    """How many of the rows were in the training data."""
    cut_off_rows: int
    conditions: dict[str, JsonValue] = {}
    """The settings that bear on the score and differ from their defaults."""


def dataset_scores(checkpoint: Path) -> list[DatasetScore]:
    """Oldest first."""
    found = []
    for file in (checkpoint / _FOLDER).glob("*.json"):
        with suppress(OSError, ValueError):
            found.append(DatasetScore.model_validate_json(read_small(file)))
    return sorted(found, key=lambda each: each.created)


def save_dataset_score(checkpoint: Path, evaluation: str, score: DatasetScore) -> None:
    """A run that cannot be written goes without. The evaluation itself is saved elsewhere."""
    with suppress(OSError):
        (checkpoint / _FOLDER).mkdir(exist_ok=True)
        replace_file(checkpoint / _FOLDER / f"{evaluation}.json", score.model_dump_json().encode())
