"""From a login to a running server: see what the host has, send the code, and install what it lacks."""

import json
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, cast, get_type_hints

from pydantic import TypeAdapter

from workbench.jobs.remote.ssh import wire
from workbench.jobs.remote.ssh.addresses import SETTING, Address, remember_devices
from workbench.jobs.remote.ssh.login import Login, OutOfTouch
from workbench.jobs.remote.ssh.package import Package
from workbench.jobs.remote.ssh.there import bootstrap
from workbench.jobs.remote.ssh.there.server import Server
from workbench.system.errors import InputError, Problem
from workbench.system.translation import marked, tr

_SECONDS_TO_GREET = 90
_SECONDS_TO_ANSWER = 600
# A command over ssh seldom has the PATH of a terminal there, so the usual places are named.
_USUAL_PYTHONS = (
    '"$VIRTUAL_ENV/bin/python" "$CONDA_PREFIX/bin/python" python3 python '
    '"$HOME"/miniforge3/bin/python "$HOME"/miniconda3/bin/python "$HOME"/anaconda3/bin/python '
    '/opt/conda/bin/python python3.11 python3.12 python3.13 python3.14 "$HOME"/.pyenv/versions/*/bin/python '
    '"$HOME"/.local/bin/python3.1? /opt/homebrew/bin/python3'
)
# In braces, so that the shell has read all of it before Python takes over its input.
# WSL leaves nvidia-smi off the PATH of a shell that ssh starts, and the host's queue needs it too.
_GREETING = """{
say() { printf '\\nrl-workbench %s %s\\n' "$1" "$2"; }
PATH=$PATH:/usr/lib/wsl/lib
say system "$(uname -sm)"
nvidia-smi --query-gpu=name,memory.total --format=csv,noheader,nounits </dev/null 2>/dev/null |
  while read -r gpu; do say gpu "$gpu"; done
set -- PYTHONS
for python do
  if "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >/dev/null 2>&1; then
    say python "$python"
    exec "$python" -I -c 'import sys; i = sys.stdin.buffer; exec(i.read(int(i.readline() or 0)))' "$@"
  fi
done
say python ""
exit
}
"""
_FAILURES = {
    "unwritable": marked(
        "A file on {host} cannot be used: {cause}. Make room there, or add the host again with another "
        "folder."
    ),
    "uninstalled": marked("RL Workbench is not installed on {host} yet. The first run there installs it."),
    "venv": marked(
        "The Python on {host} cannot make an environment. On Debian and Ubuntu, install python3-venv there. "
        "Or add the host again with another Python, such as conda's. ({cause})"
    ),
    "pip": marked(
        "The libraries did not install on {host}. Check its network and its free disk space, or add the host "
        "again with a Python that has them. ({cause})"
    ),
    "failed": marked("RL Workbench failed on {host}: {cause}"),
}


class Greeting(NamedTuple):
    devices: dict[str, str]
    """Each value for `training.device`, with its label."""
    python: str
    """Empty if it has none that is new enough."""


def greet(login: Login) -> Greeting:
    """It changes nothing there."""
    address, devices = login.address, dict[str, str]()
    login.allow(_SECONDS_TO_GREET)
    login.write(_GREETING.replace("PYTHONS", _pythons(address)).encode())
    while (note := login.next_note())[0] != "python":
        if note == ("system", "Darwin arm64"):
            devices["mps"] = "Apple GPU (mps)"
        elif note[0] == "gpu" and (gpu := re.fullmatch(r"(.{1,80}), (\d{1,9}|\[.*\])", note[1])):
            place = f"cuda:{len(devices)}"
            memory = f", {int(gpu[2]) / 1024:.0f} GB" if gpu[2].isdecimal() else ""
            devices[place] = f"{gpu[1]} ({place}){memory}"
    devices["cpu"] = "CPU"
    with suppress(InputError):
        remember_devices(address, devices)
    return Greeting(devices, note[1])


def no_python(address: Address) -> InputError:
    if address.python:
        return InputError(
            "{python} on {host} is not Python 3.11 or later. Add the host again with one that is.",
            SETTING,
            python=address.python,
            host=address.name,
        )
    return InputError(
        "{host} has no Python 3.11 or later in the usual places. Install one there, or add the host again "
        "and name its Python.",
        SETTING,
        host=address.name,
    )


@contextmanager
def connect(
    address: Address,
    progress: Callable[[str], None] = lambda activity: None,
    gives_up: Callable[[], bool] = lambda: False,
    may_install: bool = True,
) -> Iterator[Server]:
    """The host's server, whose methods are called as if it were here. `gives_up` can end the wait for it."""
    with Login(address, gives_up) as login:
        if not (greeting := greet(login)).python:
            raise no_python(address)
        progress(tr("Connected to {host}", host=address.name))
        login.allow(None)
        _start_server(login, greeting, progress, may_install)
        login.gives_up = lambda: False
        yield cast(Server, _Calls(login))


def _pythons(address: Address) -> str:
    """As words of the shell. With a shared file system, the Python that runs this may be there too."""
    if address.python.startswith("~/"):
        return '"$HOME"' + shlex.quote(address.python[1:])
    return (
        shlex.quote(address.python) if address.python else f"{shlex.quote(sys.executable)} {_USUAL_PYTHONS}"
    )


def _start_server(
    login: Login, greeting: Greeting, progress: Callable[[str], None], may_install: bool
) -> None:
    address, package, host = login.address, Package(), login.address.name
    wishes = {
        "required": package.required(),
        "optional": package.optional(),
        "is_named": bool(address.python),
        "has_gpu": "cuda:0" in greeting.devices,
        "may_install": may_install,
    }
    folder = f"{address.folder}/rl-workbench" if address.folder else ".rl-workbench"
    request = json.dumps({"folder": folder, "digest": package.digest, "wishes": wishes})
    login.write(_with_length(Path(bootstrap.__file__).read_bytes()) + f"{request}\n".encode())
    while (note := login.next_note())[0] != "ready":
        kind, text = note
        if kind == "send":
            progress(tr("Installing RL Workbench on {host}", host=host))
            login.write(_with_length(package.archive()))
        elif kind == "installing":
            progress(tr("Installing on {host}: {step}", host=host, step=text or tr("making an environment")))
        elif kind == "waiting":
            progress(tr("Waiting for another installation on {host}", host=host))
        elif kind in _FAILURES:
            raise InputError(_FAILURES[kind], SETTING, host=host, cause=text)


def _with_length(content: bytes) -> bytes:
    return b"%d\n%b" % (len(content), content)


class _Calls:
    def __init__(self, login: Login) -> None:
        self._login = login

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)

    def _call(self, method: str, *arguments: object) -> Any:
        login, host = self._login, self._login.address.name
        login.allow(_SECONDS_TO_ANSWER)
        try:
            wire.send(login.input, (method, arguments))
            kind, value = wire.receive(login.output)
        except (OSError, EOFError):
            raise OutOfTouch.of(login.failure().problems) from None
        login.allow(None)
        if kind == "done":
            return _result_of(method).validate_python(value)
        if kind == "refused":
            raise InputError.of(TypeAdapter(list[Problem]).validate_python(value))
        raise InputError(_FAILURES.get(kind, _FAILURES["failed"]), SETTING, host=host, cause=str(value)[:400])


@cache
def _result_of(method: str) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(getattr(Server, method))["return"])
