"""Several processes that train one run together: the first leads, and the others follow it.

Every process builds the same trainer, whose Accelerator finds the group that is opened here. The leader
alone evaluates and writes the run folder. After each update it tells the others whether to go on, so
they wait while it is paused, evaluating or saving.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import torch
import torch.distributed as distributed

from workbench.experiment.settings import Document
from workbench.runs.checkpoints.store import Checkpoint
from workbench.system.errors import InputError
from workbench.system.processes import child_command, child_environment, kill_descendants
from workbench.system.translation import tr
from workbench.training.devices import choose_device
from workbench.training.loop import Tell
from workbench.training.protocol import Context

T = TypeVar("T")

# One process may still be loading or scoring while another waits for its gradients. A pause has no end.
_WAIT_FOR_GRADIENTS, _WAIT_FOR_THE_LEADER = timedelta(hours=2), timedelta(days=20)
_SECONDS_TO_NOTICE_A_LOSS = 20


@dataclass(frozen=True)
class Order:
    """What a follower is to train."""

    document: Document
    runs_folder: str
    checkpoints: tuple[Checkpoint, ...]
    changed: frozenset[str]

    @classmethod
    def of(cls, context: Context) -> "Order":
        return cls(
            context.experiment.document(), str(context.store.folder), context.checkpoints, context.changed
        )


class Group:
    """This process's membership. Without `meeting_file`, the launcher's variables say where to meet."""

    def __init__(self, device_type: str, meeting_file: Path | None = None) -> None:
        rank, size = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
        if device_type == "cuda":
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
        distributed.init_process_group(
            "nccl" if device_type == "cuda" and distributed.is_nccl_available() else "gloo",
            store=distributed.FileStore(str(meeting_file), size) if meeting_file else None,
            rank=rank,
            world_size=size,
            timeout=_WAIT_FOR_GRADIENTS,
        )
        self._steering = distributed.new_group(backend="gloo", timeout=_WAIT_FOR_THE_LEADER)

    def tell(self, message: T) -> T:
        distributed.broadcast_object_list([message], group=self._steering, group_src=0)
        return message

    def hear(self) -> Any:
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
        cure = tr("Use one process, or the device cuda or cpu.")
        raise InputError(
            "{processes} processes cannot share the device {device}. {cure}",
            "training.device",
            processes=processes,
            device=device,
            cure=cure,
        )
    if device.type == "cuda" and processes > (count := torch.cuda.device_count()):
        message = tr(
            "Each process needs a GPU of its own, and this machine has {count}. Use at most {count}.",
            count=count,
        )
        raise InputError(message, "training.processes")
    return device.type


@contextmanager
def local_followers(context: Context, processes: int, give_up: Callable[[Exception], None]) -> Iterator[Tell]:
    """Start followers on this machine, and end them whatever happens.

    `give_up` is called from another thread if one dies and this process goes on waiting for it.
    """
    device_type = shared_device_type(context.experiment.training.device, processes)
    over = threading.Event()
    with tempfile.TemporaryDirectory() as name, _share_of_this_machine(processes):
        folder, group = Path(name), None
        followers: list[subprocess.Popen[bytes]] = []
        try:
            followers += (_start_follower(rank, folder, device_type) for rank in range(1, processes))
            while not all((folder / str(rank)).exists() for rank in range(1, processes)):
                context.announce(f"Starting {processes} processes", None)
                if loss := _loss(followers, folder):
                    raise loss
                time.sleep(0.1)
            threading.Thread(target=_watch, args=(followers, folder, over, give_up), daemon=True).start()
            group = Group(device_type, folder / "meeting")
            group.tell(Order.of(context))
            context.notify(tr("Training on {processes} processes.", processes=processes))
            yield group.tell
            over.set()
            group.tell(None)
        except RuntimeError as error:
            # A broken connection is only the symptom.
            time.sleep(1)
            raise _loss(followers, folder) or error from error.__cause__
        finally:
            over.set()
            for follower in followers:
                _end(follower)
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
    before = {name: os.environ.get(name) for name in variables}
    _set_variables(variables)
    torch.set_num_threads(share)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        _set_variables(before)


def _set_variables(variables: Mapping[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _start_follower(rank: int, folder: Path, device_type: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [
            *child_command("workbench.training.distributed.follower"),
            str(folder),
            device_type,
            str(os.getpid()),
        ],
        stdin=subprocess.DEVNULL,
        env=child_environment() | {"RANK": str(rank), "LOCAL_RANK": str(rank)},
    )


def _loss(followers: Sequence[subprocess.Popen[bytes]], folder: Path) -> RuntimeError | None:
    """Why a follower died, if one has. The first to fail takes the others with it."""
    for report in sorted(folder.glob("*.failure"), key=lambda file: file.stat().st_mtime_ns):
        return RuntimeError(f"Process {int(report.stem) + 1} failed. {report.read_text('utf-8')}")
    for number, follower in enumerate(followers, 2):
        if status := follower.poll():
            return RuntimeError(
                tr(
                    "Process {number} died with status {status}, perhaps for lack of memory.",
                    number=number,
                    status=status,
                )
            )
    return None


def _watch(
    followers: Sequence[subprocess.Popen[bytes]],
    folder: Path,
    over: threading.Event,
    give_up: Callable[[Exception], None],
) -> None:
    while not over.wait(0.5):
        if (loss := _loss(followers, folder)) and not over.wait(_SECONDS_TO_NOTICE_A_LOSS):
            give_up(loss)
            return


def _end(follower: subprocess.Popen[bytes]) -> None:
    with follower:
        kill_descendants(follower.pid)
        follower.kill()
