"""The hosts that the user has added. No other machine is ever contacted over ssh."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, TypeAdapter, ValidationError

from workbench.experiment.base import Experiment
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, reading, suggest, writing
from workbench.system.locations import data_folder
from workbench.system.translation import tr

SETTING = "training.host"
_LONGEST_NAME = 64
# ssh puts a destination's parts into the shell commands of ProxyCommand and Match, so they must be plain.
_USER, _MACHINE = r"(\w[\w.+@-]*@)?", r"\w[\w.+-]*"
_IPV6 = r"[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*(%\w+)?"
_DESTINATION = re.compile(
    rf"{_USER}({_MACHINE}|{_IPV6})|ssh://{_USER}({_MACHINE}|\[{_IPV6}\])(:\d{{1,5}})?/?"
)


class Address(BaseModel, frozen=True):
    """How to reach a host. It holds no password or key."""

    name: str
    destination: str
    ssh_config: str = ""
    python: str = ""
    """The Python to use there, if the user has named one."""
    folder: str = ""
    """Where the code, libraries and runs go there, if not in the home folder."""
    devices: dict[str, str] = {}
    """When it last answered: each value for `training.device`, with its label."""


_FILE_FORMAT = TypeAdapter(list[Address])


def list_hosts() -> list[Address]:
    if not (file := _file()).exists():
        return []
    try:
        with reading(file):
            return _FILE_FORMAT.validate_json(file.read_bytes())
    except ValidationError:
        raise InputError("{file} is damaged. Delete it, and add your hosts again.", file=file) from None


def host_names() -> list[str]:
    return [address.name for address in list_hosts()]


def find_host(name: str) -> Address:
    if address := next((each for each in list_hosts() if each.name == name), None):
        return address
    raise InputError(
        "You have added no host called '{name}'. {advice}",
        SETTING,
        name=name,
        advice=suggest(name, host_names())
        or tr("Add it on the Queue page, or with `workbench hosts add NAME DESTINATION`."),
    )


def require_one_host(experiments: Sequence[Experiment]) -> None:
    """The runs of a job train together: here, or on one host that the user has added."""
    names = {experiment.training.host for experiment in experiments}
    if len(names) > 1:
        raise InputError(
            "These runs train on different machines. Start them apart, or set one host.", SETTING
        )
    for name in filter(None, names):
        try:
            find_host(name)
        except InputError as error:
            cure = tr("To train on this machine, leave the host empty.")
            raise InputError("{cause} {cure}", SETTING, cause=error.problems[0].message, cure=cure) from None


def add_host(
    name: str, destination: str, ssh_config: str = "", python: str = "", folder: str = ""
) -> Address:
    """It takes the place of an earlier host of that name."""
    name, destination = name.strip(), destination.strip()
    if not name or name.startswith("-") or not name.isprintable() or len(name) > _LONGEST_NAME:
        raise InputError(
            "Give a name of 1 to {most} printable characters that does not begin with a hyphen.",
            "name",
            most=_LONGEST_NAME,
        )
    require_plain(destination)
    for key, path in (("ssh_config", ssh_config), ("python", python), ("folder", folder)):
        if not path.isprintable() or (key == "python" and path.startswith("-")):
            raise InputError("This is not a path. Check it for a leading hyphen or a line break.", key)
    if ssh_config:
        if not (config := Path(ssh_config).expanduser().absolute()).is_file():
            raise InputError("There is no file {file}. Check the path.", "ssh_config", file=config)
        ssh_config = str(config)
    address = Address(name=name, destination=destination, ssh_config=ssh_config, python=python, folder=folder)
    with _editing() as hosts:
        hosts[name] = address
    return address


def remove_host(name: str) -> None:
    find_host(name)
    with _editing() as hosts:
        hosts.pop(name, None)


def remember_devices(address: Address, devices: dict[str, str]) -> None:
    if devices != address.devices:
        with _editing() as hosts:
            if hosts.get(address.name) == address:
                hosts[address.name] = address.model_copy(update={"devices": devices})


def require_plain(destination: str) -> None:
    """The message does not repeat it, because it may hold a password."""
    if not _DESTINATION.fullmatch(destination):
        raise InputError(
            "Write the destination as for ssh: a name from your ssh config, user@machine, or "
            "ssh://user@machine:2222. Options belong in the ssh config, and a password cannot be used.",
            "destination",
        )


def _file() -> Path:
    return data_folder() / "hosts.json"


@contextmanager
def _editing() -> Iterator[dict[str, Address]]:
    with writing(file := _file()):
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(file.with_suffix(".lock"), timeout=60):
            yield (hosts := {address.name: address for address in list_hosts()})
            replace_file(file, _FILE_FORMAT.dump_json(list(hosts.values()), indent=1))
