"""A TRL trainer's update in passes of any size: TRL computes each pass's loss, and we add them up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import torch
from accelerate.utils import gather_object
from torch import Tensor

from workbench.language.trainers.accumulation import accumulate_gradients, process_count
from workbench.language.trainers.policy import Policy

_COLLECTIVES = ("gather", "gather_for_metrics", "reduce")
_Measured = dict[str, tuple[float, int]]  # each metric's mean, and how many things it is the mean of


@dataclass(frozen=True)
class Pass:
    inputs: dict[str, Any]
    share: float
    """What TRL's loss of these inputs is multiplied by, so that all the passes add up to the batch's."""
    counts: Mapping[str, int] = field(default_factory=dict)
    """For each of TRL's metrics that is not a mean over the rows, how many things it is the mean of."""


@dataclass(frozen=True)
class Share:
    """This process's part of an update's batch."""

    rows: int
    take: Callable[[slice], Pass]


def training_step(trainer: Any, policy: Policy, share: Share, pass_size: int) -> Tensor:
    """Stands in for the trainer's own, which can neither split a batch further nor begin it again."""

    def backward(rows: slice) -> tuple[Tensor, _Measured]:
        piece, count = share.take(rows), len(range(share.rows)[rows])
        with _alone(trainer) as logged, trainer.compute_loss_context_manager():
            loss = piece.share * trainer.compute_loss(trainer.model, piece.inputs)
        trainer.accelerator.backward(loss)
        return loss.detach(), {
            name: (each[-1], piece.counts.get(name, count)) for name, each in logged.items()
        }

    passes = accumulate_gradients(policy.trainable(), policy.micro_batches, share.rows, pass_size, backward)
    for name, mean in _means(gather_object([measured for _, measured in passes])).items():
        trainer._metrics["train"][name].append(mean)
    # The trainer logs the mean over the processes.
    return torch.stack([loss for loss, _ in passes]).sum() * process_count()


@contextmanager
def _alone(trainer: Any) -> Iterator[Mapping[str, list[float]]]:
    """Meanwhile TRL logs into what is yielded, and does not meet the other processes for its metrics."""
    kept, trainer._metrics["train"] = trainer._metrics["train"], defaultdict(list)
    for name in _COLLECTIVES:
        setattr(trainer.accelerator, name, lambda tensor, *_, **__: tensor)
    try:
        yield trainer._metrics["train"]
    finally:
        trainer._metrics["train"] = kept
        for name in _COLLECTIVES:
            delattr(trainer.accelerator, name)


def _means(passes: list[_Measured]) -> dict[str, float]:
    totals, means = Counter[str](), defaultdict[str, float](float)
    for measured in passes:
        totals.update({name: count for name, (_, count) in measured.items()})
    for measured in passes:
        for name, (mean, count) in measured.items():
            means[name] += mean * (count / max(1, totals[name]))
    return means
