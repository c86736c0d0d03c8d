"""A process that trains beside a run's leader, and writes nothing into the run."""

from pathlib import Path
from pkgutil import resolve_name

import torch

from workbench.experiment.documents import with_values
from workbench.experiment.registry import algorithm_of
from workbench.experiment.validation import validate
from workbench.runs.store import RunStore
from workbench.system.processes import Message, exit_with_parent, on_request_to_stop, send_to_parent
from workbench.training.distributed.group import Assignment, Group
from workbench.training.protocol import Context


def follow(group: Group, device_type: str) -> None:
    """Train whatever the leader assigns, until it has no more."""
    device = f"cuda:{torch.cuda.current_device()}" if device_type == "cuda" else device_type
    while assignment := group.receive():
        _train(assignment, group, device)


def _train(assignment: Assignment, group: Group, device: str) -> None:
    experiment = validate(with_values(assignment.document, {"training.device": device}))
    store = RunStore(Path(assignment.runs_folder))
    context = Context(
        experiment,
        (experiment.seed,),
        store,
        checkpoints=assignment.checkpoints,
        changed=assignment.changed,
        run=assignment.run,
    )
    trainer = resolve_name(algorithm_of(experiment).trainer)(context)
    for member, checkpoint in enumerate(assignment.checkpoints):
        trainer.restore(member, checkpoint)
    if group.receive():  # The leader has made its first evaluation.
        trainer.train(lambda updates: group.receive())


def main(rendezvous_file: str, device_type: str) -> None:
    """For a follower that the leader itself has started."""
    exit_with_parent()
    on_request_to_stop(lambda: None)  # The leader decides when to stop.
    send_to_parent(Message("ready"))
    follow(Group(device_type, Path(rendezvous_file)), device_type)
