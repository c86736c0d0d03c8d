"""The settings of a reward: a weighted sum of parts, each of one kind."""

import re
from typing import Any, Literal, Self, get_args

from pydantic import field_validator, model_validator

from workbench.experiment.settings import Settings, conflict, setting

RewardKind = Literal["keywords", "reward-model", "classifier", "length", "function"]

_RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]+[/\\]?$")
_FUNCTION = re.compile(r".+:[^\W\d]\w*")
# The setting that gives a table's kind away when it names none.
_KIND_OF = {"run": "reward-model", "model": "classifier", "target_length": "length", "function": "function"}


class RewardPart(Settings):
    kind: RewardKind = setting("keywords", "Kind", "What scores a response.", basic=True)
    weight: float = setting(
        1.0, "Weight", "What this part is multiplied by in the sum. A negative one is a penalty.", basic=True
    )
    keywords: tuple[str, ...] = setting(
        ("helpful", "accurate", "clear"),
        "Keywords",
        "The score is the share of these words or phrases that the response holds. Repeats earn nothing.",
        basic=True,
        when={"kind": ("keywords",)},
    )
    run: str = setting(
        "",
        "Reward-model run",
        "An earlier reward-model run. Leave it empty if a stage of this experiment trains one.",
        basic=True,
        picker="run",
        when={"kind": ("reward-model",)},
    )
    model: str = setting(
        "",
        "Classifier",
        "The hub id or folder of a text classifier.",
        basic=True,
        picker="model",
        when={"kind": ("classifier",)},
    )
    label: str = setting(
        "",
        "Label",
        "The class to reward. Left empty, it is the one called positive, or the model's only output.",
        basic=True,
        when={"kind": ("classifier",)},
    )
    output: Literal["probability", "log-odds"] = setting(
        "probability",
        "Output",
        "The label's probability, or its log-odds, which still rank responses once the classifier is sure.",
        when={"kind": ("classifier",)},
    )
    reads_prompt: bool = setting(
        True,
        "Reads the prompt",
        "Whether the classifier is given the prompt and the response, or the response alone.",
        when={"kind": ("classifier",)},
    )
    target_length: int = setting(
        100,
        "Target length",
        "The length in characters that scores 1. Half or twice as many score 0.5.",
        basic=True,
        when={"kind": ("length",)},
        ge=1,
    )
    function: str = setting(
        "",
        "Function",
        "file.py:name or module:name. It takes prompt and response, and returns a number.",
        basic=True,
        picker="function",
        when={"kind": ("function",)},
    )

    @model_validator(mode="before")
    @classmethod
    def _read_shorthand(cls, value: Any) -> Any:
        """Text is a kind, a function, a run or a classifier; a table may leave out a kind that is plain."""
        if isinstance(value, str):
            if value in get_args(RewardKind) or re.fullmatch(r"[a-z-]*", value):
                return {"kind": value}
            name = "function" if _FUNCTION.fullmatch(value) else "run" if _RUN_ID.search(value) else "model"
            value = {name: value}
        if isinstance(value, dict) and "kind" not in value:
            return next(({"kind": kind} for name, kind in _KIND_OF.items() if value.get(name)), {}) | value
        return value

    @field_validator("keywords", mode="before")
    @classmethod
    def _split_at_commas(cls, value: Any) -> Any:
        return [word.strip() for word in value.split(",")] if isinstance(value, str) else value

    @model_validator(mode="after")
    def _name_what_the_kind_needs(self) -> Self:
        if self.kind == "keywords" and not any(word.strip() for word in self.keywords):
            raise conflict("keywords", "There are no keywords. Give at least one.")
        if self.kind == "classifier" and not self.model.strip():
            raise conflict("model", "No classifier is named. Give its hub id or folder.")
        if self.kind == "function" and not _FUNCTION.fullmatch(self.function):
            raise conflict("function", "Name the function as file.py:name or module:name.")
        return self


def reward_setting() -> Any:
    """The declaration of `task.reward`."""
    return setting(
        (RewardPart(),),
        "Reward",
        "What a response is scored by. Several parts are summed with their weights, and each gets a curve.",
        basic=True,
        when={"algorithm.name": ("ppo", "grpo")},
        min_length=1,
    )


def as_parts(value: Any) -> Any:
    """Lets `task.reward` be one part, without the list around it."""
    return [value] if isinstance(value, str | dict | RewardPart) else value
