"""What an evaluation stores and reports, as records that need no torch."""

from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, field_validator

from workbench.evaluation.dataset.request import Request
from workbench.runs.record import Seconds
from workbench.system.stored_text import Worded

FORMAT_VERSION = 1
LETTERS = ascii_uppercase
"""What the models are called in tables and sentences."""
REWARD_NEEDED = "reward"
"""The setting that a refusal names when only the choice of a reward is missing."""

Interval = tuple[float, float] | None
"""At 95%. A single row gives none."""


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @field_validator("prompt", "expected", "left_out", "text", "note", mode="before", check_fields=False)
    @classmethod
    def _make_storable(cls, text: object) -> object:
        """A dataset or a program's output can hold half of a surrogate pair, which JSON in UTF-8 cannot."""
        return text.encode(errors="replace").decode() if isinstance(text, str) else text


class Header(Worded, BaseModel):
    format: int = FORMAT_VERSION
    created: Seconds
    request: Request
    """With absolute paths and fixed checkpoints, so that it can be asked again from anywhere."""
    names: list[str]
    """The models as the user named them."""
    titles: list[str]
    dataset: str
    reward: str
    max_new_tokens: int
    notices: list[str] = []
    """What was chosen for the user."""
    warnings: list[str] = []
    """What makes a score mean less than it seems to."""


class DatasetRow(_Record):
    number: int
    """Where the user finds it in the dataset."""
    prompt: str
    expected: str = ""
    """The gold answers or the tests."""
    trained: tuple[int, ...] = ()
    """The models whose training data has its prompt."""
    left_out: str = ""
    """Why no model is asked it."""


class Answer(_Record):
    """`model` and `row` are places among the header's models and among the rows that are asked."""

    model: int
    row: int
    sample: int
    text: str
    tokens: int
    cut_off: bool
    score: float | None
    """None where scoring failed. The note then says why."""
    correct: bool | None = None
    parts: dict[str, float] = {}
    note: str = ""


class PassAtK(_Record):
    k: int
    score: float
    interval: Interval


class ModelScore(_Record):
    """The figures rest on the rows that were scored for every model. The lists hold rows' numbers."""

    name: str
    score: float
    """The mean reward."""
    interval: Interval
    pass_at_k: list[PassAtK]
    parts: dict[str, float]
    mean_tokens: float
    cut_off_rows: list[int]
    failed_rows: list[int]
    trained_rows: list[int]


class Difference(_Record):
    """Model b against model a."""

    a: str
    b: str
    difference: float
    """The score of b less the score of a."""
    interval: Interval
    fixed: int
    """The rows that b gets right and a does not. Without verdicts, those on which b scores higher."""
    broken: int
    different: bool
    """Whether the rows show a difference beyond chance."""


class Summary(_Record):
    models: list[ModelScore]
    differences: list[Difference]
    """Of each model with each later one, in the order of `itertools.combinations`."""
    rows: int


class Progress(NamedTuple):
    activity: str
    done: float | None = None
    notices: tuple[str, ...] = ()
    """Those that are new."""
    folder: Path | None = None
    """Where it is saved, once that is known."""
