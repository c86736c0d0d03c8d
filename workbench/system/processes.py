"""How the application starts its own child processes."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import Any

import psutil

LIBRARY_ENVIRONMENT = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_DATASETS_DISABLE_PROGRESS_BARS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "PYTORCH_ENABLE_MPS_FALLBACK": "1",
    # Environments are drawn into arrays, never into a window of their own.
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
}


def child_command(module: str) -> list[str]:
    # -P keeps the working folder from shadowing installed packages.
    return [sys.executable, "-P", "-u", "-X", "utf8", "-m", module]


def child_environment() -> dict[str, str]:
    return os.environ | LIBRARY_ENVIRONMENT


def detached() -> dict[str, Any]:
    """Popen's arguments for a child that Ctrl-C in the terminal does not reach."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    # A group rather than a session, which on Linux would escape the `nice` that the user asked for.
    return {"process_group": 0}


def kill_descendants(process: int | None = None) -> None:
    """Of the process with this id, or else of this one."""
    with suppress(psutil.Error):
        for child in psutil.Process(process).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
