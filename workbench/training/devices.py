"""Choosing the device to train on, and the precision that suits it.

Torch takes seconds to import, so choosing and describing the CPU does without it.
"""

import errno
from dataclasses import dataclass
from typing import TYPE_CHECKING

import psutil

from workbench.jobs.queue.machine import find_gpus
from workbench.system.errors import InputError, Outage
from workbench.system.translation import tr
from workbench.training.drivers import has_kernels_for, why_no_gpu

if TYPE_CHECKING:
    from torch import device as TorchDevice

_OUT_OF_MEMORY = (
    "out of memory",  # CUDA and MPS
    "_alloc_failed",  # cuBLAS and cuDNN
    "invalid buffer size",  # MPS, of one tensor that is larger than it allows
    "can't allocate memory",  # the CPU on Linux and macOS
    "not enough memory",  # the CPU on Windows
    "paging file is too small",
    "bad_alloc",
    "bad allocation",
    "memoryerror",
)


@dataclass(frozen=True)
class Device:
    place: "str | TorchDevice"
    """cpu, mps, or cuda with its index."""
    note: str = ""
    """Why `auto` chose it, where that may surprise."""

    @property
    def kind(self) -> str:
        return str(self.place).partition(":")[0]

    @property
    def torch(self) -> "TorchDevice":
        import torch

        return torch.device(self.place)

    @property
    def label(self) -> str:
        if self.kind != "cuda":
            return "Apple GPU (mps)" if self.kind == "mps" else "CPU"
        import torch

        return f"{torch.cuda.get_device_name(self.torch)} ({self.place})"

    @property
    def fast_precision(self) -> str:
        """bf16, fp16 or fp32: the fastest that the hardware itself computes in."""
        import torch

        if self.kind == "cuda":
            return "bf16" if torch.cuda.get_device_capability(self.torch)[0] >= 8 else "fp16"
        if self.kind == "cpu":
            capabilities = torch.cpu.get_capabilities()
            return "bf16" if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else "fp32"
        return "fp32"

    def memory_used(self) -> int:
        """The bytes that this process holds on the device."""
        if self.kind not in ("cuda", "mps"):
            return psutil.Process().memory_info().rss
        import torch

        if self.kind == "cuda":
            return torch.cuda.memory_reserved(self.torch)
        return torch.mps.driver_allocated_memory()

    def memory_total(self) -> int:
        if self.kind not in ("cuda", "mps"):
            return psutil.virtual_memory().total
        import torch

        if self.kind == "cuda":
            return int(torch.cuda.get_device_properties(self.torch).total_memory)
        return torch.mps.recommended_max_memory()


def available_devices() -> list[Device]:
    """Best first: CUDA, then MPS, then the CPU."""
    import torch

    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    names = [f"cuda:{index}" for index in range(count) if has_kernels_for(index)]
    names += ["mps"] if torch.backends.mps.is_available() else []
    return [Device(name) for name in (*names, "cpu")]


def choose_device(name: str, cpu_is_faster: str = "") -> Device:
    """The device that a setting names. `cpu_is_faster` is a reason for `auto` to pass over a GPU."""
    if name == "cpu":
        return Device("cpu")
    if name == "auto" and cpu_is_faster:
        return Device("cpu", cpu_is_faster if find_gpus() else "")
    devices = available_devices()
    trouble = why_no_gpu() if len(devices) == 1 else ""
    if name == "auto" and trouble:
        return Device("cpu", tr("It trains on the CPU. {cause}", cause=trouble))
    if device := next((each for each in devices if name in ("auto", each.kind, each.place)), None):
        return device
    raise InputError(
        "There is no {name} device that PyTorch can use here. {cause}Choose from auto, {choices}.",
        "training.device",
        name=name,
        cause=trouble and trouble + " ",
        choices=", ".join(str(device.place) for device in devices),
    )


def describe_devices() -> dict[str, str]:
    """Each device's setting, and its name and memory for a menu."""
    return {
        str(device.torch): f"{device.label}, {device.memory_total() / 2**30:.0f} GB"
        for device in available_devices()
    }


def is_out_of_memory(error: BaseException) -> bool:
    """On any device. Most of them raise a plain RuntimeError, so its words decide."""
    if isinstance(error, Outage):  # It may quote a server, whose memory is not this machine's.
        return False
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return True
    text = f"{type(error).__name__}: {error}".lower()
    return any(sign in text for sign in _OUT_OF_MEMORY)
