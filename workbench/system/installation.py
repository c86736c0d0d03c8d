"""The command that adds optional libraries to this installation.

The project is not on PyPI, so a command that gave only its name would install a stranger's package.
"""

import json
import shlex
import subprocess
import sys
from importlib import metadata
from urllib.parse import urlsplit
from urllib.request import url2pathname


def install_command(extra: str) -> str:
    """It installs from the folder or address that this copy came from."""
    source = json.loads(metadata.distribution("rl-workbench").read_text("direct_url.json") or "{}")
    address = urlsplit(source.get("url", "file:PATH_OF_YOUR_CLONE"))
    if repository := source.get("vcs_info"):
        wanted = [f"rl-workbench[{extra}] @ {repository['vcs']}+{source['url']}@{repository['commit_id']}"]
    elif address.scheme == "file":
        editable = ["-e"] if source.get("dir_info", {}).get("editable") else []
        wanted = [*editable, f"{url2pathname(address.path)}[{extra}]"]
    else:
        wanted = [f"rl-workbench[{extra}] @ {source['url']}"]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([sys.executable, "-m", "pip", "install", *wanted])
