"""The commands that add optional libraries to this installation, and that repair it.

The project is not on PyPI, so a command that gave only its name would install a stranger's package.
"""

import json
import shlex
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from workbench.system.locations import START_SCRIPT

_join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join


def install_command(extra: str) -> str:
    """It installs from the folder or address that this copy came from."""
    installed = metadata.distribution("rl-workbench")
    source = json.loads(installed.read_text("direct_url.json") or "{}")
    address = urlsplit(source.get("url", "file:PATH_OF_YOUR_CLONE"))
    if installed.read_text("INSTALLER") == "ssh":  # A host has only the code, so the libraries are named.
        parts = (each.partition(";") for each in installed.requires or ())
        wanted = [library for library, _, marker in parts if marker.strip() == f"extra == '{extra}'"]
    elif repository := source.get("vcs_info"):
        wanted = [f"rl-workbench[{extra}] @ {repository['vcs']}+{source['url']}@{repository['commit_id']}"]
    elif address.scheme == "file":
        editable = ["-e"] if source.get("dir_info", {}).get("editable") else []
        wanted = [*editable, f"{url2pathname(address.path)}[{extra}]"]
    else:
        wanted = [f"rl-workbench[{extra}] @ {source['url']}"]
    return _join([sys.executable, "-m", "pip", "install", *wanted])


def repair_command() -> str:
    """It installs the build of PyTorch that this machine's GPU and driver can run."""
    is_own = Path(sys.prefix).resolve() == (START_SCRIPT.parent / ".venv").resolve()
    words = ["repair"] if is_own else ["torch", "--python", sys.executable]
    return _join([sys.executable, str(START_SCRIPT), *words])
