"""The checks that no device takes part in. Each gives whether it passed, and what it found."""

import shutil
from tempfile import TemporaryFile

from workbench.sandbox.isolation import detect_isolation
from workbench.system.errors import writing
from workbench.system.locations import data_folder
from workbench.system.translation import joined, tr

_FEWEST_FREE_BYTES = 2**30


def check_disk() -> tuple[bool, str]:
    folder = data_folder()
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    free = shutil.disk_usage(folder).free
    found = tr("{free:,.1f} GB are free in {folder}.", free=free / 2**30, folder=folder)
    if free >= _FEWEST_FREE_BYTES:
        return True, found
    return False, joined(" ", (found, tr("Make room, or set WORKBENCH_HOME to a folder on a larger disk.")))


def check_sandbox() -> tuple[bool, str]:
    isolation = detect_isolation()
    found = [isolation.statement()]
    if isolation.mechanism and isolation.missing:
        found.append(
            tr("You have agreed to run it all the same.")
            if isolation.is_allowed
            else tr("To run it all the same: workbench sandbox --agree")
        )
    if not isolation.is_allowed:
        found.insert(0, tr("Only rewards that run generated code need this."))
    return isolation.is_allowed, joined(" ", found)
