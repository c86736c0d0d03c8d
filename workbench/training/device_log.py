"""Logging the device's memory and use, and the speed of training, as curves."""

import ctypes
import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import NamedTuple

from workbench.jobs.queue.machine import count_cores
from workbench.runs.metrics.log import MetricWriter
from workbench.runs.run import Run
from workbench.training.devices import Device

_SHORTEST_INTERVAL = 0.5
_INTERVALS_SO_FAR = 200
"""An interval is at least this share of the training so far, so that a week gives a few thousand points."""
_READINGS_IN_AN_INTERVAL = 100
"""Reading the device takes no more than this share of the time."""

Gauge = Callable[[], float | None]
"""The percentage of the time that a device was busy lately, where that can be known."""


class Progress(NamedTuple):
    step: int
    seconds: float
    tokens: int = 0


class DeviceLog:
    def __init__(self, run: Run, device: Device, start: Progress) -> None:
        self._file, self._device, self._gauge = run.device_file, device, gauge_of(device)
        self._last, self._interval = start, 0.0

    def note(self, now: Progress, is_last: bool = False) -> None:
        """Call it after each update. The first and the last are always logged."""
        elapsed, began = now.seconds - self._last.seconds, time.perf_counter()
        if elapsed <= 0 or (elapsed < self._interval and not is_last):
            return
        metrics = {
            "device/memory": self._device.memory_used() / 2**30,
            "speed/steps": (now.step - self._last.step) / elapsed,
        }
        if (use := self._gauge()) is not None:
            metrics["device/use"] = use
        if now.tokens:
            metrics["speed/tokens"] = (now.tokens - self._last.tokens) / elapsed
        reading = time.perf_counter() - began
        # The run's own log meets the same trouble, and says what it is.
        with suppress(OSError), closing(MetricWriter(self._file)) as log:
            log.append(now.step, now.seconds, metrics)
        self._last = now
        self._interval = max(
            _SHORTEST_INTERVAL, now.seconds / _INTERVALS_SO_FAR, _READINGS_IN_AN_INTERVAL * min(reading, 0.05)
        )


def gauge_of(device: Device) -> Gauge:
    if device.kind == "cpu":
        return _CpuGauge()
    if device.torch.type == "cuda":
        import torch

        return nvidia_gauge(f"GPU-{torch.cuda.get_device_properties(device.torch).uuid}")
    return _apple_gauge if sys.platform == "darwin" else lambda: None


class _CpuGauge:
    def __init__(self) -> None:
        self._worked, self._clock = time.process_time(), time.perf_counter()

    def __call__(self) -> float:
        worked, clock = time.process_time(), time.perf_counter()
        share = (worked - self._worked) / (clock - self._clock) / count_cores()
        self._worked, self._clock = worked, clock
        return min(100.0, 100 * share)


def nvidia_gauge(uuid: str) -> Gauge:
    """From NVML, which comes with the driver. Its calls return 0 when they succeed."""
    try:
        nvml = ctypes.CDLL("nvml.dll" if sys.platform == "win32" else "libnvidia-ml.so.1")
    except OSError:
        return lambda: None
    card, rates = ctypes.c_void_p(), (ctypes.c_uint * 2)()  # of computing, and of memory
    if nvml.nvmlInit_v2() or nvml.nvmlDeviceGetHandleByUUID(uuid.encode(), ctypes.pointer(card)):
        return lambda: None
    return lambda: None if nvml.nvmlDeviceGetUtilizationRates(card, rates) else float(rates[0])


def _apple_gauge() -> float | None:
    with suppress(OSError, subprocess.SubprocessError):
        command = ["/usr/sbin/ioreg", "-r", "-d", "1", "-w", "0", "-c", "IOAccelerator"]
        listing = subprocess.run(command, capture_output=True, timeout=2).stdout
        if found := re.search(rb'"Device Utilization %" *= *(\d+)', listing):
            return float(found[1])
    return None
