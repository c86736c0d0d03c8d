"""All the checks of this machine, in order. Importing torch is the first of them."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.doctor.check import Check
from workbench.doctor.machine import check_disk, check_sandbox
from workbench.system.errors import InputError
from workbench.system.installation import repair_command
from workbench.system.processes import describe_error
from workbench.system.translation import tr
from workbench.training.devices import choose_device, is_out_of_memory


def examine(device_name: str = "auto") -> Iterator[Check]:
    """`device_name` is a value of `training.device`."""
    yield from _examine_device(device_name)
    yield _attempt(tr("disk"), check_disk)
    yield _attempt(tr("sandbox"), check_sandbox)


def _examine_device(name: str) -> Iterator[Check]:
    try:
        from workbench.doctor import hardware
    except Exception as error:  # A broken library can raise anything.
        yield Check(tr("torch build and driver"), False, _advice(error))
        return
    from workbench.doctor.trials import TRIALS, compare_with_cpu

    yield _attempt(tr("torch build and driver"), partial(hardware.check_driver, name))
    try:
        device = choose_device(name)
    except InputError as error:
        yield Check(tr("device"), False, error.problems[0].message)
        return
    yield _attempt(tr("device"), partial(hardware.check_device, device))
    yield _attempt(tr("precision"), partial(hardware.check_precision, device))
    yield _attempt(tr("memory"), partial(hardware.check_memory, device))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for trial in TRIALS:
            yield _attempt(trial.title, partial(compare_with_cpu, trial, device, Path(folder)))


def _attempt(title: str, check: Callable[[], tuple[bool, str]]) -> Check:
    """An error fails this check, and the others still run."""
    try:
        return Check(title, *check())
    except InputError as error:
        return Check(title, False, error.problems[0].message)
    except Exception as error:
        return Check(title, False, _advice(error))


def _advice(error: Exception) -> str:
    cause = describe_error(error).strip().partition("\n")[0].rstrip(".")
    if is_out_of_memory(error):
        return tr("{cause}. Close other programs that use the device's memory.", cause=cause)
    return tr("{cause}. Close RL Workbench, and run: {command}", cause=cause, command=repair_command())
