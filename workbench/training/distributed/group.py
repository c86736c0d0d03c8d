"""Several processes that train one run together: the first leads, and the others follow it.

Every process builds the same trainer, whose Accelerator finds the group that is opened here. The leader
alone evaluates and writes the run folder. After each update it broadcasts whether to continue, so
they wait while it is paused, evaluating or saving.
"""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import torch
import torch.distributed as distributed

from workbench.experiment.settings import Document
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.processes import AttachedChild
from workbench.system.translation import tr
from workbench.training.devices import choose_device
from workbench.training.loop import Broadcast, GiveUp
from workbench.training.protocol import Context

T = TypeVar("T")

# One process may still be loading or scoring while another waits for its gradients. A pause has no end.
_WAIT_FOR_GRADIENTS, _WAIT_FOR_THE_LEADER = timedelta(hours=2), timedelta(days=20)
_SECONDS_TO_NOTICE_A_FAILURE = 20
_FOLLOWER = "workbench.training.distributed.follower:main"


@dataclass(frozen=True)
class Assignment:
    """What a follower is to train."""

    document: Document
    runs_folder: str
    checkpoints: tuple[Checkpoint, ...]
    changed: frozenset[str]
    run: Run | None

    @classmethod
    def of(cls, context: Context) -> "Assignment":
        return cls(
            context.experiment.document(),
            str(context.store.folder),
            context.checkpoints,
            context.changed,
            context.run,
        )


class Group:
    """This process's membership. Without `rendezvous_file`, the launcher's variables say where to meet."""

    def __init__(self, device_type: str, rendezvous_file: Path | None = None) -> None:
        rank, size = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
        if device_type == "cuda":
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
        distributed.init_process_group(
            "nccl" if device_type == "cuda" and distributed.is_nccl_available() else "gloo",
            store=distributed.FileStore(str(rendezvous_file), size) if rendezvous_file else None,
            rank=rank,
            world_size=size,
            timeout=_WAIT_FOR_GRADIENTS,
        )
        self._steering = distributed.new_group(backend="gloo", timeout=_WAIT_FOR_THE_LEADER)

    def broadcast(self, message: T) -> T:
        distributed.broadcast_object_list([message], group=self._steering, group_src=0)
        return message

    def receive(self) -> Any:
        box = [None]
        distributed.broadcast_object_list(box, group=self._steering, group_src=0)
        return box[0]

    def close(self) -> None:
        distributed.destroy_process_group()
        forget_accelerate_state()


def forget_accelerate_state() -> None:
    """Accelerate keeps its first device and group for the life of a process, which may train many runs."""
    from accelerate.state import AcceleratorState, GradientState

    AcceleratorState._reset_state(reset_partial_state=True)
    GradientState._reset_state()


def shared_device_type(device_setting: str, processes: int) -> str:
    """cuda or cpu, if that many processes on this machine can each have one."""
    device = choose_device(device_setting).torch
    if device.type == "mps" or (device.type == "cuda" and device.index):
        raise InputError(
            "{processes} processes cannot share the device {device}. "
            "Use one process, or the device cuda or cpu.",
            "training.device",
            processes=processes,
            device=device,
        )
    if device.type == "cuda" and processes > (count := torch.cuda.device_count()):
        raise InputError(
            "Each process needs a GPU of its own, and this machine has {count}. Use at most {count}.",
            "training.processes",
            count=count,
        )
    return device.type


@contextmanager
def start_followers(context: Context, processes: int, give_up: GiveUp) -> Iterator[Broadcast]:
    """Start followers on this machine, and end them whatever happens.

    `give_up` is called from another thread if one dies and this process keeps waiting for it.
    """
    device_type = shared_device_type(context.experiment.training.device, processes)
    over = threading.Event()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, _share_of_this_machine(processes):
        rendezvous_file, group = Path(name, "rendezvous"), None
        followers: list[AttachedChild] = []
        try:
            for rank in map(str, range(1, processes)):
                variables = {"RANK": rank, "LOCAL_RANK": rank}
                followers.append(AttachedChild(_FOLLOWER, rendezvous_file, device_type, variables=variables))
            while not all("ready" in follower.received for follower in followers):
                context.announce(f"Starting {processes} processes", None)
                if failure := _follower_failure(followers):
                    raise failure
                time.sleep(0.1)
            threading.Thread(target=_watch, args=(followers, over, give_up), daemon=True).start()
            group = Group(device_type, rendezvous_file)
            group.broadcast(Assignment.of(context))
            context.notify(tr("Training on {processes} processes.", processes=processes))
            yield group.broadcast
            over.set()
            group.broadcast(None)
        except RuntimeError as error:
            # A broken connection is only the symptom.
            time.sleep(1)
            raise _follower_failure(followers) or error from error.__cause__
        finally:
            over.set()
            for follower in followers:
                follower.kill()
            if group:
                group.close()


@contextmanager
def _share_of_this_machine(processes: int) -> Iterator[None]:
    """The variables that a launcher would set for rank 0, with connections kept to this machine."""
    threads = torch.get_num_threads()
    share = max(1, threads // processes)
    variables = {"RANK": "0", "LOCAL_RANK": "0", "OMP_NUM_THREADS": str(share)}
    variables |= {"WORLD_SIZE": str(processes), "LOCAL_WORLD_SIZE": str(processes)}
    if sys.platform != "win32":
        loopback = "lo" if sys.platform == "linux" else "lo0"
        variables |= {"GLOO_SOCKET_IFNAME": loopback, "NCCL_SOCKET_IFNAME": loopback}
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    torch.set_num_threads(share)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)


def _follower_failure(followers: Sequence[AttachedChild]) -> RuntimeError | None:
    """Why a follower died, if one has. The first to fail takes the others with it."""
    numbered = list(enumerate(followers, 2))
    if failures := [(failure, number) for number, each in numbered if (failure := each.failure())]:
        first, number = min(failures)
        return RuntimeError(f"Process {number} failed. {first.cause}")
    for number, follower in numbered:
        if status := follower.process.poll():
            return RuntimeError(f"Process {number} died with status {status}, perhaps for lack of memory.")
    return None


def _watch(followers: Sequence[AttachedChild], over: threading.Event, give_up: GiveUp) -> None:
    while not over.wait(0.5):
        if (failure := _follower_failure(followers)) and not over.wait(_SECONDS_TO_NOTICE_A_FAILURE):
            give_up(failure)
            return
