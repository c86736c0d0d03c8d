"""One batch's gradient, added up over as many passes as memory needs, and over the processes that share it.

No process waits for another during its passes. So one that runs out of memory can begin its share again in
smaller passes, and the others need not know. That rules out DistributedDataParallel, which does wait.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from accelerate.utils import gather_object
from torch import distributed, nn

from workbench.models.memory.micro_batches import MicroBatches

T = TypeVar("T")


def process_count() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def my_share(items: Sequence[T]) -> Sequence[T]:
    rank, count = distributed.get_rank() if distributed.is_initialized() else 0, process_count()
    return items[len(items) * rank // count : len(items) * (rank + 1) // count]


def start_alike(parameters: Sequence[nn.Parameter]) -> None:
    """Every process takes the first one's weights."""
    for parameter in parameters if process_count() > 1 else ():
        distributed.broadcast(parameter.data, src=0)


def accumulate_gradients(
    parameters: Sequence[nn.Parameter],
    micro_batches: MicroBatches,
    rows: int,
    pass_size: int,
    backward: Callable[[slice], T],
) -> list[T]:
    """`backward` takes some of this process's `rows`, and back-propagates their share of the batch's loss."""

    def attempt(size: int) -> list[T]:
        for parameter in parameters:  # A pass that failed may have added some of its gradient.
            parameter.grad = None
        return [backward(slice(start, start + size)) for start in range(0, rows, size)]

    results = micro_batches.run("update", min(rows, pass_size), attempt)
    if process_count() > 1:
        _add_over_processes(parameters, micro_batches)
    return results


def _add_over_processes(parameters: Sequence[nn.Parameter], micro_batches: MicroBatches) -> None:
    """A weight that no process used, such as an idle expert's, keeps no gradient, as in one process."""
    reports = gather_object([([each.grad is not None for each in parameters], micro_batches.limits)])
    for _, limits in reports:
        micro_batches.lower(limits)  # Only the first process tells the user, and saves them.
    sums = []
    for place, parameter in enumerate(parameters):
        if any(used[place] for used, _ in reports):
            parameter.grad = torch.zeros_like(parameter) if parameter.grad is None else parameter.grad
            sums.append(distributed.all_reduce(parameter.grad, async_op=True))
    for each in sums:
        each.wait()
