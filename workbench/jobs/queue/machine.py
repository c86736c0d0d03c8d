"""How many cores and which GPUs this machine has, found without importing torch."""

import math
import os
import platform
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path

import psutil

APPLE_GPU = "mps"


@dataclass(frozen=True)
class Capacity:
    """What the queue may fill: the machine within the user's limits, or a cluster."""

    core_limit: int | None = None
    gpu_limit: int | None = None
    node_cores: int = 0
    """For a cluster, the cores of its largest node. The limits are then its totals."""

    @property
    def cores(self) -> int:
        return self.core_limit or count_cores()

    @property
    def gpus(self) -> tuple[str, ...]:
        """Looking for them can take a second, so only jobs that want one ask."""
        found = () if self.node_cores else find_gpus()
        if found or not self.gpu_limit:
            return found[: self.gpu_limit]
        # A cluster's, or GPUs that the user knows of and nvidia-smi does not list, such as AMD's.
        return tuple(map(str, range(self.gpu_limit)))

    def gpus_within(self, visible: str | None) -> tuple[str, ...]:
        """For a job that was asked for with this CUDA_VISIBLE_DEVICES, which this process may not have."""
        if visible is None or self.node_cores or self.gpus in ((), (APPLE_GPU,)):
            return self.gpus
        names = (name.strip() for name in visible.split(","))
        return tuple(takewhile(lambda name: re.fullmatch(r"\d+|(GPU|MIG)-.+", name), names))[: self.gpu_limit]


@cache
def count_cores() -> int:
    """The cores that this process may use, but no more than there are gigabytes for their processes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return min(cores, max(2, psutil.virtual_memory().total >> 30))


def total_memory() -> int:
    """The machine's bytes, or a container's limit."""
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def free_memory() -> int:
    """The bytes that more processes could take, within a container's limit."""
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError, KeyError):
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        used = dict(line.split() for line in Path("/sys/fs/cgroup/memory.stat").read_text().splitlines())
        free = min(free, limit - int(used["anon"]))
    return free


@cache
def find_gpus() -> tuple[str, ...]:
    """Each GPU that torch would use, as CUDA_VISIBLE_DEVICES names it."""
    if sys.platform == "darwin":
        return (APPLE_GPU,) if platform.machine() == "arm64" else ()
    if not _torch_has_cuda():
        return ()
    try:
        listed = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, timeout=20).stdout
    except (OSError, subprocess.SubprocessError):
        return ()
    return visible_gpus(listed, os.environ.get("CUDA_VISIBLE_DEVICES"))


def visible_gpus(listed: str, visible: str | None) -> tuple[str, ...]:
    """From the output of `nvidia-smi -L`, and the value of CUDA_VISIBLE_DEVICES."""
    indices = tuple(re.findall(r"^GPU (\d+):", listed, re.MULTILINE))
    if visible is None or not indices:
        return indices
    names = (name.strip() for name in visible.split(","))
    return tuple(name for name in names if name in indices or name.startswith(("GPU-", "MIG-")))


def _torch_has_cuda() -> bool:
    with suppress(OSError):
        if (spec := find_spec("torch")) and spec.origin:
            version = Path(spec.origin).with_name("version.py").read_text()
            return not re.search(r"^cuda\b.*= None", version, re.MULTILINE)
    return True
