"""Set RL Workbench up in `.venv`, then open its window, run its tests or pass on a command.

    python start.py            open the window
    python start.py test       run the tests; further arguments go to pytest
    python start.py repair     install the build of PyTorch that suits this machine, and all else again
    python start.py torch      only the first of those; `--python PYTHON` names another environment
    python start.py --help     anything else goes to the `workbench` command

It uses the standard library alone, in syntax that an older Python can read far enough to be told so.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import NamedTuple

OLDEST_PYTHON = (3, 11)
TORCH = "torch==2.13.0"
TORCH_INDEX = "https://download.pytorch.org/whl/"
# The oldest drivers for CUDA 12 and 13, and the compute capabilities at which the two builds begin and end.
DRIVER_FOR_CUDA_12, DRIVER_FOR_CUDA_13 = 525, 580
MAXWELL, TURING, BLACKWELL = 5.0, 7.5, 10.0

ROOT = Path(__file__).resolve().parent
LOCK = ROOT / "requirements.lock"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP, MISSING_BUILD = "workbench-installed", "workbench-lacks-gpu-build"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def output_of(*command: str, seconds: float | None = None) -> str | None:
    """None if it fails, or gives no answer in time."""
    try:
        result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=seconds)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if result.returncode else result.stdout


def succeeds(*arguments: str) -> bool:
    """Whether the environment's Python runs these arguments without an error."""
    return output_of(str(PYTHON), *arguments) is not None


def pip(*arguments: str) -> bool:
    command = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", *arguments]
    return subprocess.run(command, stdout=sys.stderr, cwd=ROOT).returncode == 0


def install(*arguments: str) -> bool:
    return pip("install", *arguments)


def make_environment() -> None:
    if succeeds("-m", "pip", "--version"):
        return
    say(f"Making a Python environment in {VENV}")
    if subprocess.run([sys.executable, "-m", "venv", "--clear", str(VENV)], stdout=sys.stderr).returncode:
        sys.exit(
            "Python could not make the environment. On Debian and Ubuntu: sudo apt-get install python3-venv"
        )


class Gpus(NamedTuple):
    """A machine's NVIDIA cards. What nvidia-smi does not tell is left empty."""

    driver: int = 0
    capabilities: tuple[float, ...] = ()


def find_gpus() -> Gpus | None:
    # WSL leaves it off the PATH of a shell that ssh starts.
    tool = shutil.which("nvidia-smi") or shutil.which("/usr/lib/wsl/lib/nvidia-smi")
    if tool is None:
        return None
    table = (
        output_of(tool, "--query-gpu=driver_version,compute_cap", "--format=csv,noheader", seconds=60) or ""
    )
    cards = re.findall(r"^(\d+)[\d.]*, *(\d+\.\d+)", table, re.MULTILINE)
    if cards:
        return Gpus(int(cards[0][0]), tuple(float(capability) for _, capability in cards))
    # An old driver knows no compute_cap, and a broken or slow one says nothing at all.
    driver = re.search(r"Driver Version: *(\d+)", output_of(tool, seconds=60) or "")
    return Gpus(int(driver[1]) if driver else 0)


def torch_build(gpus: Gpus | None) -> tuple[str, str]:
    """cpu, cu126 or cu130, and what the user must do before the GPU can be used."""
    if gpus is None:
        return "cpu", ""
    if not gpus.driver:
        return "cu130", (
            "nvidia-smi does not answer. If this machine has an NVIDIA GPU, install its driver and restart, "
            "then run: python start.py repair"
        )
    usable = [capability for capability in gpus.capabilities if capability >= MAXWELL]
    if gpus.capabilities and not usable:
        return "cpu", "This GPU is too old for PyTorch. Train on the CPU, or on another machine."
    is_older = gpus.driver < DRIVER_FOR_CUDA_13 or min(usable, default=TURING) < TURING
    build = "cu126" if is_older and max(usable, default=0) < BLACKWELL else "cu130"
    needed = DRIVER_FOR_CUDA_12 if build == "cu126" else DRIVER_FOR_CUDA_13
    if gpus.driver < needed:
        return build, f"NVIDIA's driver {gpus.driver} is too old to train on. Update it to {needed} or later."
    return build, ""


def installed_build() -> str | None:
    """cpu, rocm, xpu, or a name such as cu128. None without torch. It is read without importing torch."""
    script = (
        "import importlib.util, runpy; "
        "folder = importlib.util.find_spec('torch').submodule_search_locations[0]; "
        "v = runpy.run_path(folder + '/version.py'); "
        "print('rocm' if v.get('hip') else 'xpu' if v.get('xpu') else 'cu' + (v.get('cuda') or ''))"
    )
    answer = output_of(str(PYTHON), "-c", script)
    if answer is None:
        return None
    return "cpu" if answer.strip() == "cu" else answer.strip().replace(".", "")


def suits(installed: str, wanted: str, gpus: Gpus | None) -> bool:
    """A build that the user chose is left alone, unless it is known that it cannot use the GPU."""
    if gpus is None or not gpus.driver or wanted in ("cpu", installed) or installed in ("rocm", "xpu"):
        return True
    if installed == "cpu":
        return False
    cuda = int(installed[2:])
    return cuda < 130 if wanted == "cu126" else cuda >= 128 or max(gpus.capabilities, default=0) < BLACKWELL


def source_of(build: str) -> tuple[str, ...]:
    """PyPI has the CUDA 13 build for Linux, and the CPU build for the other systems."""
    on_pypi = "cu130" if sys.platform == "linux" else "cpu"
    return () if build == on_pypi else ("--index-url", TORCH_INDEX + build)


def is_reachable(address: str) -> bool:
    try:
        with urllib.request.urlopen(address, timeout=4):
            return True
    except OSError:
        return False


def remove_torch() -> None:
    """With its CUDA libraries, because those of two builds write the same files."""
    listed = output_of(str(PYTHON), "-m", "pip", "list", "--format=freeze") or ""
    pip("uninstall", "--yes", "torch", *re.findall(r"^(nvidia[-_][\w-]+)==", listed, re.MULTILINE))


def install_torch() -> bool:
    """Returns False if the machine has a GPU, and the build for it could not be had this time."""
    gpus, installed = find_gpus(), installed_build()
    build, warning = torch_build(gpus)
    source = source_of(build)
    if warning:
        say(warning)
    if installed and suits(installed, build, gpus):
        return True
    say("Installing PyTorch" + ("" if build == "cpu" else f" for CUDA ({build})"))
    if installed:
        if not install("--dry-run", "--ignore-installed", "--no-deps", TORCH, *source):
            return False  # The build that is here at least trains on the CPU.
        remove_torch()
    # The CPU build only saves disk, so it is not worth pip's long waits. A GPU's build is.
    is_worth_trying = build != "cpu" or not source or is_reachable(f"{TORCH_INDEX}{build}/torch/")
    if is_worth_trying and install(TORCH, *source):
        return True
    if source:
        say("PyTorch's own index did not serve it, so it comes from pip's usual sources")
    if not (source and install(TORCH)):
        say(f"{TORCH} is not to be had for this Python, so the next step takes a later release")
    return build == "cpu"


def settle_torch() -> None:
    """A failure is noted, so that later starts try again."""
    missing = VENV / MISSING_BUILD
    if install_torch():
        missing.unlink(missing_ok=True)
    else:
        missing.touch()


def install_workbench(for_tests: bool) -> None:
    say("Installing RL Workbench and its libraries. The first time takes a few minutes.")
    project = ("--editable", ".[test]" if for_tests else ".")
    if install(*project, "--constraint", LOCK.name):
        return
    say(f"The versions in {LOCK.name} did not install here, so the newest that fit are tried")
    if not install(*project):
        if os.name == "nt":
            say(
                "If pip cannot find a file with a long name, move this folder nearer to the top of its drive."
            )
        sys.exit("The installation failed; pip's message is above. Run this again to go on from here.")


def set_up(for_tests: bool) -> None:
    """Does nothing once it has been done for these requirements in this place."""
    requirements = (ROOT / "pyproject.toml").read_bytes() + LOCK.read_bytes()
    wanted = hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / STAMP
    done = stamp.read_text() if stamp.exists() and PYTHON.exists() else ""
    if done != f"{wanted} tests" and (done != wanted or for_tests):
        make_environment()
        settle_torch()
        install_workbench(for_tests)
        stamp.write_text(f"{wanted} tests" if for_tests else wanted)
    elif (VENV / MISSING_BUILD).exists() and is_reachable(TORCH_INDEX):
        settle_torch()
    if (VENV / MISSING_BUILD).exists():
        say(
            "PyTorch's build for this GPU could not be fetched, so training may be on the CPU. "
            "The next start tries again, and so does: python start.py repair"
        )


def repair() -> bool:
    stamp = VENV / STAMP
    for_tests = stamp.exists() and stamp.read_text().endswith("tests")
    stamp.unlink(missing_ok=True)
    if installed_build() and not succeeds("-c", "import torch"):
        remove_torch()
    set_up(for_tests)
    return not (VENV / MISSING_BUILD).exists()


def install_only_torch(options: list[str]) -> bool:
    global PYTHON
    if len(options) == 2 and options[0] == "--python":
        PYTHON = Path(shutil.which(options[1]) or options[1]).absolute()
        if not succeeds("-m", "pip", "--version") and not succeeds("-m", "ensurepip"):
            sys.exit(f"{PYTHON} does not run pip. Give the path of an environment's Python.")
    elif options:
        sys.exit("usage: python start.py torch [--python PYTHON]")
    else:
        make_environment()
    if not install_torch():
        say("PyTorch's build for this GPU could not be fetched. Check the connection, and run this again.")
        return False
    return installed_build() is not None


def hand_over(*arguments: str) -> None:
    command = [str(PYTHON), *arguments]
    if os.name == "nt":
        # Windows cannot replace a process. The child gets Ctrl-C too, and decides what it means.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.run(command).returncode)
    os.execv(command[0], command)


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            f"RL Workbench needs Python 3.11 or later, and this is {sys.version.split()[0]}. See python.org."
        )
    if arguments[:1] == ["torch"]:
        sys.exit(0 if install_only_torch(arguments[1:]) else 1)
    if arguments == ["repair"]:
        if not repair():
            sys.exit(1)
        say("It is installed. To check it, run: python start.py doctor")
        return
    for_tests = arguments[:1] == ["test"]
    set_up(for_tests)
    if not for_tests:
        hand_over("-P", "-m", "workbench", *arguments)
    os.chdir(ROOT)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if subprocess.run([str(PYTHON), "-m", "workbench.ui.desktop"]).returncode:
        sys.exit(2)
    hand_over("-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *arguments[1:])


if __name__ == "__main__":
    main(sys.argv[1:])
