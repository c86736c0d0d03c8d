"""What an algorithm gives the training loop, and what it gets from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Protocol, cast

from typing_extensions import TypeVar

from workbench.experiment.base import AlgorithmSettings, Experiment
from workbench.experiment.registry import KINDS
from workbench.runs.behaviour.samples import GridMap, Sample
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.runs.record import ReferenceScores
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.training.export_forms import ExportForm

if TYPE_CHECKING:
    from workbench.training.devices import Device
    from workbench.training.recorder import BatchRecorder

E = TypeVar("E", bound=Experiment, default=Experiment, covariant=True)
S = TypeVar("S", bound=AlgorithmSettings, default=AlgorithmSettings, covariant=True)


@dataclass(frozen=True)
class Context(Generic[E, S]):
    """What a trainer is built from. A *member* is an index into `seeds`, of which there is one."""

    experiment: E
    seeds: tuple[int, ...]
    store: RunStore
    announce: Callable[[str, float | None], None] = lambda activity, done: None
    """Show what slow preparation is doing, and the share done. It raises if the user has asked to stop."""
    notify: Callable[[str], None] = lambda notice: None
    """Tell the user something that stays with the run, such as how many rows were left out."""
    checkpoints: tuple[Checkpoint, ...] = ()
    """Each member's, where the run is resumed or forked."""
    changed: frozenset[str] = frozenset()
    """In a fork, the dotted keys of the settings that differ from those of its checkpoint."""
    run: Run | None = None
    """The first member's, for what was stored in it before training."""

    @property
    def settings(self) -> S:
        """The algorithm's settings. Its registration pairs their class with the trainer that gets them."""
        return cast(S, self.experiment.algorithm)


@dataclass(frozen=True)
class Update:
    """Where one member stands after an iteration. Leave out a metric that has no value this time."""

    step: int
    metrics: Metrics


@dataclass(frozen=True)
class Evaluation:
    metrics: Metrics
    samples: Sequence[Sample] = field(default_factory=tuple)


Report = Callable[[Mapping[int, Update]], Sequence[int]]
"""Hands the loop each member's update, and returns the members that are to continue.

The call logs, pauses, evaluates and saves as it is due. A member leaves when it reaches
`training.steps`, or when a `loss/` metric of its own is not finite; it must not change after that.
"""


class Trainer(ABC):
    """Built as `Trainer(context)`. Raising InputError there refuses the experiment."""

    device: "Device"
    backend = ""
    """Which implementation trains, where the algorithm has several. The run records it."""
    tokens = 0
    """How many it has trained on since it was built, if it counts them. Monitor draws their rate."""
    evaluates_first = False
    """Whether the run also begins with an evaluation."""
    batch_recorder: "BatchRecorder | None" = None
    """What the recorder asks for each update's samples."""

    @abstractmethod
    def train(self, report: Report) -> None:
        """Call `report` after every iteration, until it returns no members."""

    @abstractmethod
    def evaluate(self, members: Sequence[int], final: bool) -> Sequence[Evaluation]:
        """One evaluation for each of `members`, on random streams that training does not use."""

    @abstractmethod
    def save(self, member: int, folder: Path) -> None:
        """Write a member's checkpoint into an empty folder."""

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        """Resume from what `save` wrote as though training had never stopped, under the present settings.

        It is called for each member before `train`. Without it, runs cannot be resumed or forked.
        """
        raise NotImplementedError

    def reference_scores(self) -> ReferenceScores | None:
        """A random policy's score and the solved score, where the task has them. It is asked once."""
        return None

    def grid(self, member: int) -> GridMap | None:
        """The member's values and greedy actions, where the task is a grid world."""
        return None


class Family(Protocol):
    """The functions of a module that serves one kind of task."""

    def check(self, context: Context) -> None:
        """Raise InputError for whatever can be found wrong without slow preparation.

        It runs for every stage before the first one trains, so a run that it names may still be queued.
        """

    def fingerprints(self, context: Context) -> dict[str, str]:
        """The revision or hash of each model or dataset that is no plain file, by its setting."""

    def evaluate(self, run: Run, checkpoint: Checkpoint, episodes: int | None) -> Metrics:
        """The `eval/` metrics of a saved checkpoint, over `episodes` episodes or held-out rows."""

    def export(self, run: Run, checkpoint: Checkpoint, folder: Path, form: ExportForm) -> None:
        """Write a model that loads without this project, and a README.md that says how to use it."""


class Preparation(Protocol):
    """Fills in what a job's runs leave to their data. Each function says whether it rewrote an experiment."""

    def before_checks(self, contexts: Mapping[Run, Context]) -> bool: ...

    def after_checks(self, contexts: Mapping[Run, Context]) -> bool:
        """For what is slow, and so should not keep a refusal waiting."""


PreparationStep = Callable[[Mapping[Run, Context]], bool]


def load_preparation(kind: str) -> Preparation | None:
    return import_module(KINDS[kind].preparation) if KINDS[kind].preparation else None


def load_family(kind: str) -> Family:
    return import_module(KINDS[kind].family)
