"""The parts that every experiment has, whichever kind of task it trains on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import field_validator, model_validator

from workbench.experiment.capabilities import Capabilities
from workbench.experiment.seeds import LARGEST_SEED
from workbench.experiment.settings import Document, Settings, conflict, setting
from workbench.system.translation import tr


class Task(Settings):
    kind: str

    def title(self) -> str:
        """A few words for the run list, such as the environment's id."""
        raise NotImplementedError


class AlgorithmSettings(Settings):
    name: str


class Training(Settings):
    steps: int = setting(100_000, "Steps", "How long to train.", basic=True, ge=1, unit="steps")
    device: str = setting(
        "auto",
        "Device",
        "Where to train: auto, cpu, cuda, cuda:1 or mps. Auto takes CUDA, then MPS, then the CPU, "
        "but leaves small control networks on the CPU, where they run faster.",
        basic=True,
        picker="device",
    )
    host: str | None = setting(
        None,
        "Host",
        "The machine to train on over ssh, by the name that you gave it on the Queue page or with "
        "`workbench hosts add`.",
        basic=True,
        picker="host",
        unset="this machine",
    )
    eval_every: int | None = setting(
        None,
        "Evaluate every",
        "Steps between evaluations, each of which also saves a checkpoint. 0 evaluates only at the end.",
        ge=0,
        unit="steps",
    )
    keep_checkpoints: int = setting(
        20,
        "Checkpoints kept",
        "How many of the newest checkpoints stay. So do the best, and a quarter as many spread over the run.",
        ge=1,
        unit="checkpoints",
    )
    save_every_seconds: float = setting(
        600.0,
        "Save at least every",
        "Seconds after which a checkpoint is saved even between evaluations: the most that a crash can cost.",
        gt=0,
        unit="seconds",
    )
    stop_at: float | None = setting(
        None,
        "Stop at a score",
        "The run finishes at the first evaluation that reaches this score: the return, the held-out reward "
        "or accuracy, or for SFT a held-out loss this low.",
        unset="never",
        unit="score",
    )
    stop_on_fault: bool = setting(
        False,
        "Stop on a severe fault",
        "Save and stop when diagnosis finds a severe fault, such as diverging values or a hacked reward.",
    )

    @field_validator("device")
    @classmethod
    def _name_a_known_device(cls, device: str) -> str:
        kind, _, index = device.strip().lower().partition(":")
        if kind not in ("auto", "cpu", "cuda", "mps") or (index and not (kind == "cuda" and index.isdigit())):
            raise ValueError(
                tr("'{device}' is not a device. Use auto, cpu, cuda, cuda:N or mps.", device=device)
            )
        return f"{kind}:{index}" if index else kind

    @field_validator("host", mode="before")
    @classmethod
    def _read_a_hosts_name(cls, host: Any) -> Any:
        """Empty text is this machine. `--set` reads a name such as 4090 as a number."""
        return str(host).strip() or None if type(host) in (str, int) else host

    @model_validator(mode="after")
    def _evaluate_in_order_to_stop(self) -> Self:
        if self.stop_at is not None and self.eval_every == 0:
            raise conflict(
                "stop_at",
                "With training.eval_every = 0, nothing is evaluated before the end, so the run could never "
                "stop at this score. Set how often to evaluate, or leave this empty.",
            )
        return self

    def evaluation_interval(self) -> int:
        """Steps between evaluations, or 0 for none before the last."""
        return max(1, self.steps // 10) if self.eval_every is None else self.eval_every

    def steps_past(self, step: int) -> int:
        """This length, or where that leaves nothing to train after `step`, its least multiple that does."""
        return self.steps * (step // self.steps + 1)

    def length_past(self, step: int) -> tuple[str, float]:
        """`steps_past`, as the setting that this length was given in and its value."""
        return "training.steps", self.steps_past(step)

    @property
    def is_length_known(self) -> bool:
        """False while `steps` has still to be counted from the data."""
        return True

    def is_evaluation_due(self, step: int, evaluated_at: int) -> bool:
        interval = self.evaluation_interval()
        return bool(interval) and step // interval > evaluated_at // interval


class Stage(Settings):
    """A run that is trained first, and whose result the rest of the experiment uses."""

    def document(self, final: Document) -> Document:
        """This stage's own experiment, given the final one as the earlier stages left it."""
        raise NotImplementedError

    def feed(self, final: Document, run_id: str) -> Document:
        """The final experiment, changed to use this stage's run."""
        raise NotImplementedError


class Stages(Settings):
    """Optional `Stage` settings, declared in the order in which they train."""


class Experiment(Settings):
    """A validated experiment. Send its `document()` to another process, not the object."""

    name: str = setting("", "Name", "What the run is called in lists and legends.", basic=True)
    seed: int = setting(
        0, "Seed", "Fixes the environment, network and sampling.", ge=0, le=LARGEST_SEED, unit=""
    )
    task: Task
    algorithm: AlgorithmSettings
    training: Training
    stages: Stages = Stages()

    def document(self) -> Document:
        """Every setting, defaults included, as plain values."""
        document: dict[str, Any] = self.model_dump(mode="json", exclude_none=True)
        if not document["stages"]:
            del document["stages"]
        return document


@dataclass(frozen=True)
class Algorithm:
    """An algorithm's registration: all that the window and the training process know of it."""

    kind: str
    title: str
    settings: type[AlgorithmSettings]
    trainer: str
    """`module:Class` of its `Trainer`, named rather than imported so that settings stay free of torch."""
    objective: str
    """What it optimises, in Qt's subset of HTML."""
    explanation: str
    """Three sentences on how it works."""
    score: str
    """The `eval/` metric that picks the best checkpoint and stands as the run's final score."""
    absent: Mapping[str, str] = field(default_factory=dict)
    """Why it has no curve for one of the main metrics."""
    starting_point: Document = field(default_factory=dict)
    """Task and training settings that suit it, which the form applies when it is picked."""
    for_the_starter: Mapping[str, float] = field(default_factory=dict)
    """Its settings for the starter model. The defaults suit a hub model, and hardly move one so small."""
    capabilities: Capabilities = field(default_factory=Capabilities)

    @property
    def name(self) -> str:
        return str(self.settings.model_fields["name"].default)
