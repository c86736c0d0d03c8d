"""Whether this build of PyTorch can use the machine's GPU and its driver, and the cure where it cannot."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from workbench.system.installation import repair_command
from workbench.system.translation import tr

_OLDEST_DRIVERS = {11: 450, 12: 525, 13: 580}
"""For each major version of CUDA."""
_OLDEST_CARD = (5, 0)
_SECONDS_TO_ANSWER = 20

Capability = tuple[int, int]


@dataclass(frozen=True)
class Card:
    name: str
    driver: str
    capability: Capability | None = None


@dataclass(frozen=True)
class Nvidia:
    """What nvidia-smi says: the cards, or its error."""

    cards: tuple[Card, ...] = ()
    error: str = ""


@dataclass(frozen=True)
class Build:
    cuda: str = ""
    """Such as 12.6. Empty in a build for the CPU."""
    architectures: Sequence[str] = ()
    """Such as sm_86 and compute_90. Empty where they are not known."""

    @classmethod
    def installed(cls) -> "Build":
        import torch

        return cls(torch.version.cuda, torch.cuda.get_arch_list()) if torch.version.cuda else cls()

    def runs_on(self, capability: Capability) -> bool:
        """Machine code runs on later cards of its own generation, and PTX on all later cards."""
        for kind, major, minor in re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(self.architectures)):
            if (int(major), int(minor)) <= capability and (kind == "compute" or int(major) == capability[0]):
                return True
        return not self.architectures


def has_kernels_for(index: int) -> bool:
    """CUDA also offers cards on which every operation of this build would fail."""
    import torch

    build = Build.installed()
    return not build.cuda or build.runs_on(torch.cuda.get_device_capability(index))


@cache
def ask_nvidia() -> Nvidia:
    # WSL leaves it off the PATH of a shell that ssh starts.
    if not (tool := shutil.which("nvidia-smi") or shutil.which("/usr/lib/wsl/lib/nvidia-smi")):
        return Nvidia()
    for columns in ("name,driver_version,compute_cap", "name,driver_version"):  # Old drivers lack the third.
        try:
            answer = subprocess.run(
                [tool, f"--query-gpu={columns}", "--format=csv,noheader"],
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_SECONDS_TO_ANSWER,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return Nvidia(error=str(error))
        if not answer.returncode:
            rows = re.findall(r"^(.+?), *(\d[\d.]*)(?:, *(\d+)\.(\d+))?", answer.stdout, re.MULTILINE)
            return Nvidia(tuple(Card(n, driver, (int(a), int(b)) if a else None) for n, driver, a, b in rows))
    return Nvidia(error=f"{answer.stdout}{answer.stderr}".strip().partition("\n")[0] or "no output")


def why_no_gpu() -> str:
    """Where PyTorch offers none: the cause and the cure, or nothing if the machine has none either."""
    if sys.platform == "darwin" and platform.machine() == "arm64":
        return tr("PyTorch cannot reach this Mac's GPU. Use macOS 14 or later, outside any virtual machine.")
    if (nvidia := ask_nvidia()) != Nvidia():
        return why_unusable(nvidia, Build.installed(), os.environ.get("CUDA_VISIBLE_DEVICES"))
    if Path("/dev/kfd").exists():
        return tr("This machine has an AMD GPU. To use it, install PyTorch's ROCm build from pytorch.org.")
    return ""


def why_unusable(nvidia: Nvidia, build: Build, visible: str | None = None) -> str:
    """`visible` is the value of CUDA_VISIBLE_DEVICES."""
    if not nvidia.cards:
        return tr(
            "NVIDIA's driver does not answer ({error}). Restart the machine, or install the driver again.",
            error=nvidia.error.rstrip("."),
        )
    card = max(nvidia.cards, key=lambda card: card.capability or _OLDEST_CARD)
    driver, repair = int(card.driver.partition(".")[0]), repair_command()
    if card.capability and card.capability < _OLDEST_CARD:
        return tr("{card} is too old for PyTorch. For a GPU, train on another machine.", card=card.name)
    if not build.cuda:
        return tr(
            "This build of PyTorch is for the CPU alone, so it cannot use {card}. Close RL Workbench, and "
            "run: {command}",
            card=card.name,
            command=repair,
        )
    needed = _OLDEST_DRIVERS.get(int(build.cuda.partition(".")[0]), 0)
    if driver < needed:
        return tr(
            "This build of PyTorch is for CUDA {cuda}, which needs NVIDIA's driver {needed} or later, and "
            "this one is {driver}. Update the driver, or close RL Workbench and run: {command}",
            cuda=build.cuda,
            needed=str(needed),
            driver=card.driver,
            command=repair,
        )
    if card.capability and not build.runs_on(card.capability):
        return tr(
            "This build of PyTorch, for CUDA {cuda}, has no code for {card}. Close RL Workbench, and "
            "run: {command}",
            cuda=build.cuda,
            card=card.name,
            command=repair,
        )
    if visible is not None:
        return tr(
            "CUDA_VISIBLE_DEVICES is '{visible}', which may hide {card}. Unset it, or name a GPU's number.",
            visible=visible,
            card=card.name,
        )
    return tr(
        "CUDA does not start on {card}. Restart the machine. In a container, give it the GPU (--gpus all).",
        card=card.name,
    )
