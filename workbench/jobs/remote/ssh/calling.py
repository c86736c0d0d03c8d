"""Short questions to a host: whether it answers, and what a command or a function gives there."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter

from workbench.jobs.remote.ssh.addresses import Address, find_host
from workbench.jobs.remote.ssh.connection import connect, greet, no_python
from workbench.jobs.remote.ssh.login import Login
from workbench.jobs.remote.ssh.there.server import Finished
from workbench.system.errors import InputError

T = TypeVar("T")


class Reach(NamedTuple):
    name: str
    reachable: bool
    devices: dict[str, str]
    trouble: str
    """Why no job could train there, with the cure."""


def check_host(address: Address, gives_up: Callable[[], bool] = lambda: False) -> Reach:
    """It installs nothing."""
    try:
        with Login(address, gives_up) as login:
            devices, python = greet(login)
    except InputError as error:
        return Reach(address.name, False, {}, error.problems[0].message)
    return Reach(address.name, True, devices, "" if python else no_python(address).problems[0].message)


def run_workbench(host_name: str, arguments: Sequence[str], progress: Callable[[str], None]) -> Finished:
    """A `workbench` command, after installing if need be."""
    with connect(find_host(host_name), progress) as server:
        return server.run_workbench(arguments)


def ask_once(host_name: str, result: type[T], target: str, *arguments: str) -> T:
    """What the function `module:name` returns there. It installs no libraries, and keeps the answer."""
    return TypeAdapter(result).validate_python(_answer(host_name, target, arguments))


@lru_cache
def _answer(host_name: str, target: str, arguments: tuple[str, ...]) -> Any:
    with connect(find_host(host_name), may_install=False) as server:
        return server.call(target, arguments)
