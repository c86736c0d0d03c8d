"""A process that trains beside a run's leader, and writes nothing into the run."""

import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name

import psutil
import torch

from workbench.experiment.documents import with_values
from workbench.experiment.registry import algorithm_of
from workbench.experiment.validation import validate
from workbench.runs.store import RunStore
from workbench.training.distributed.group import Group, Order
from workbench.training.protocol import Context


def follow(group: Group, device_type: str) -> None:
    """Train whatever the leader orders, until it has no more."""
    device = f"cuda:{torch.cuda.current_device()}" if device_type == "cuda" else device_type
    while order := group.hear():
        _train(order, group, device)


def _train(order: Order, group: Group, device: str) -> None:
    experiment = validate(with_values(order.document, {"training.device": device}))
    store = RunStore(Path(order.runs_folder))
    context = Context(
        experiment, (experiment.seed,), store, checkpoints=order.checkpoints, changed=order.changed
    )
    trainer = resolve_name(algorithm_of(experiment).trainer)(context)
    for member, checkpoint in enumerate(order.checkpoints):
        trainer.restore(member, checkpoint)
    if group.hear():  # The leader has made its first evaluation.
        trainer.train(lambda updates: group.hear())


def _leave_with(leader_id: int) -> None:
    """A leader that is killed cannot end its followers."""
    with suppress(psutil.Error):
        leader = psutil.Process(leader_id)
        while leader.is_running() and leader.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def _serve(folder: Path, device_type: str, leader_id: int) -> None:
    threading.Thread(target=_leave_with, args=(leader_id,), daemon=True).start()
    mark = folder / os.environ["RANK"]
    mark.touch()
    try:
        follow(Group(device_type, folder / "meeting"), device_type)
    except Exception as error:
        traceback.print_exc()
        mark.write_text(f"{type(error).__name__}: {error}", "utf-8")
        mark.rename(mark.with_suffix(".failure"))
        os._exit(1)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
