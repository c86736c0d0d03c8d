"""Having a host examine itself."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from pydantic import TypeAdapter, ValidationError

from workbench.doctor.check import Check
from workbench.jobs.remote.ssh.addresses import find_host
from workbench.jobs.remote.ssh.calling import run_workbench
from workbench.system.errors import InputError
from workbench.system.translation import tr


def examine_host(name: str, device: str, progress: Callable[[str], None]) -> list[Check]:
    """The first use of a host installs RL Workbench there, which `progress` is told of."""
    find_host(name)  # An unknown name is refused, and is no fault of a machine.
    title = tr("connection")
    try:
        finished = run_workbench(name, ["doctor", "--json", "--device", device], progress)
    except InputError as error:
        return [Check(title, False, error.problems[0].message)]
    try:
        checks = TypeAdapter(list[Check]).validate_json(finished.output)
    except ValidationError:
        cause = finished.errors.strip().rpartition("\n")[2][:300]
        advice = tr(
            "The checks on {name} ended with status {status}: {cause}. Check that it has free memory and "
            "disk, and try again.",
            name=name,
            status=finished.status,
            cause=cause.rstrip("."),
        )
        return [Check(title, False, advice)]
    return [
        Check(
            title, True, tr("{name} answers, and has RL Workbench. The cures below are for it.", name=name)
        ),
        *checks,
    ]


def follow_host(name: str, device: str) -> Iterator[str | Check]:
    """`examine_host` for the window: each word of progress as it comes, and then the checks."""
    said: SimpleQueue[str | None] = SimpleQueue()
    with ThreadPoolExecutor(1) as thread:
        checks = thread.submit(examine_host, name, device, said.put)
        checks.add_done_callback(lambda _: said.put(None))
        while (progress := said.get()) is not None:
            yield progress
        yield from checks.result()
