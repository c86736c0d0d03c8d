"""A few updates of each family of algorithm on a device, compared with the same updates on the CPU."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from workbench.doctor.hardware import cure_for
from workbench.doctor.tiny import tiny_experiment
from workbench.experiment.documents import with_values
from workbench.experiment.registry import find_algorithm
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.runs.metrics.log import Curve
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.installation import repair_command
from workbench.system.translation import joined, marked, tr
from workbench.training.devices import Device
from workbench.training.process import train_job

_COMPARED = ("loss/", "optimiser/gradient_norm", "entropy", "value/mean")
_SMALLEST_SCALE = 0.01
"""A curve that stays nearer to 0, such as the mean of whitened advantages, is rounding alone."""


@dataclass(frozen=True)
class Trial:
    family: str
    kind: str
    algorithm: str
    changes: Mapping[str, object] = field(default_factory=dict)
    precision: str = ""
    """On the device, in place of the CPU's fp32."""

    @property
    def title(self) -> str:
        return tr("training: {family}", family=tr(self.family))

    @property
    def tolerance(self) -> float:
        return 0.05 if self.precision else 0.01


TRIALS = (
    Trial(marked("policy gradients (PPO)"), "control", "ppo"),
    Trial(marked("Q-values (DQN)"), "control", "dqn"),
    Trial(marked("soft actor-critic (SAC)"), "control", "sac"),
    Trial(marked("SFT with LoRA"), "language", "sft", {"training.lora": True}, precision="auto"),
    Trial(marked("preferences (DPO)"), "language", "dpo"),
    Trial(marked("language PPO"), "language", "ppo"),
    Trial(marked("language GRPO"), "language", "grpo"),
    Trial(marked("self-play (AlphaZero)"), "game", "alphazero"),
)


def compare_with_cpu(trial: Trial, device: Device, folder: Path) -> tuple[bool, str]:
    """On the CPU itself, this shows that training works and repeats its numbers."""
    tiny = with_values(tiny_experiment(find_algorithm(trial.kind, trial.algorithm), folder), trial.changes)
    precision = {"training.precision": trial.precision} if trial.precision else {}
    expected = _train(with_values(tiny, {"training.device": "cpu"}), folder, Device("cpu"))
    found = _train(with_values(tiny, {"training.device": str(device.place), **precision}), folder, device)
    name, difference = largest_difference(found, expected)
    if difference <= trial.tolerance:
        return True, tr("Its curves are within {difference:.2%} of the CPU's.", difference=difference)
    if math.isinf(difference):
        fault = tr("Its {metric} is missing or not finite.", metric=name)
    else:
        fault = tr(
            "Its {metric} differs from the CPU's by {difference:.1%}.", metric=name, difference=difference
        )
    return False, joined(" ", (fault, cure_for(device)))


def largest_difference(found: Mapping[str, Curve], expected: Mapping[str, Curve]) -> tuple[str, float]:
    """The curve that differs most, and by what share of its largest value."""

    def difference(name: str) -> float:
        if name not in found or name not in expected or len(found[name].values) != len(expected[name].values):
            return math.inf
        ours, theirs = found[name].values, expected[name].values
        share = np.abs(ours - theirs).max() / max(np.abs(theirs).max(), _SMALLEST_SCALE)
        return float(share) if np.isfinite(share) else math.inf

    worst = max(["loss/total", *(name for name in expected if name.startswith(_COMPARED))], key=difference)
    return worst, difference(worst)


def _train(document: Document, folder: Path, device: Device) -> dict[str, Curve]:
    """As any run is trained, with its evaluations and its checkpoint."""
    (run,) = create_runs(RunStore(folder / "runs"), [validate(document)], [0])
    train_job([run])
    if (record := run.record()).status != "finished":
        raise InputError(
            "It failed on {device}: {cause}. Close RL Workbench, and run: {command}",
            device=device.label,
            cause=record.error.strip().partition("\n")[0].rstrip("."),
            command=repair_command(),
        )
    return run.curves()
