"""Choosing the device to train on, and the precision that suits it."""

import os
from dataclasses import dataclass

import psutil
import torch

from workbench.system.errors import InputError
from workbench.system.translation import tr


@dataclass(frozen=True)
class Device:
    torch: torch.device
    note: str = ""
    """Why `auto` chose it, where that may surprise."""

    @property
    def label(self) -> str:
        if self.torch.type == "cuda":
            return f"{torch.cuda.get_device_name(self.torch)} ({self.torch})"
        return "Apple GPU (mps)" if self.torch.type == "mps" else "CPU"

    @property
    def fast_precision(self) -> str:
        """bf16, fp16 or fp32: the fastest that the hardware itself computes in."""
        if self.torch.type == "cuda":
            return "bf16" if torch.cuda.get_device_capability(self.torch)[0] >= 8 else "fp16"
        if self.torch.type == "cpu":
            capabilities = torch.cpu.get_capabilities()
            return "bf16" if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else "fp32"
        return "fp32"

    def memory_used(self) -> int:
        """The bytes that this process holds on the device."""
        if self.torch.type == "cuda":
            return torch.cuda.memory_reserved(self.torch)
        if self.torch.type == "mps":
            return torch.mps.driver_allocated_memory()
        return psutil.Process(os.getpid()).memory_info().rss

    def memory_total(self) -> int:
        if self.torch.type == "cuda":
            return int(torch.cuda.get_device_properties(self.torch).total_memory)
        if self.torch.type == "mps":
            return torch.mps.recommended_max_memory()
        return psutil.virtual_memory().total


def available_devices() -> list[Device]:
    """Best first: CUDA, then MPS, then the CPU."""
    names = [
        f"cuda:{index}" for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
    ]
    names += ["mps"] if torch.backends.mps.is_available() else []
    return [Device(torch.device(name)) for name in (*names, "cpu")]


def choose_device(name: str, cpu_is_faster: str = "") -> Device:
    """The device that a setting names. `cpu_is_faster` is a reason for `auto` to pass over a GPU."""
    devices = available_devices()
    if name == "auto":
        return (
            Device(torch.device("cpu"), cpu_is_faster) if cpu_is_faster and len(devices) > 1 else devices[0]
        )
    if device := next((device for device in devices if name in (device.torch.type, str(device.torch))), None):
        return device
    cause = tr("There is no {name} device on this machine", name=name)
    if name.startswith("cuda") and not torch.backends.cuda.is_built():
        cause += tr(", or none that this CPU-only build of torch can use")
    choices = ", ".join(str(device.torch) for device in devices)
    raise InputError("{cause}. Choose from auto, {choices}.", "training.device", cause=cause, choices=choices)


def describe_devices() -> dict[str, str]:
    """Each device's setting, and its name and memory for a menu."""
    return {
        str(device.torch): f"{device.label}, {device.memory_total() / 2**30:.0f} GB"
        for device in available_devices()
    }
