"""Exporting a checkpoint of any kind, without harm to what is already in the folder."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from workbench.runs.run import Run
from workbench.system.errors import InputError, writing
from workbench.training.protocol import load_family

_STAGING = ".exporting"


def export_run(run: Run, folder: Path, which: str = "last", adapter: bool = False) -> int:
    """Returns the step of the checkpoint that it wrote."""
    checkpoint = run.checkpoints().find(which)
    existed, staging = folder.exists(), folder / _STAGING
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise _occupied(folder)
    with writing(folder):
        staging.mkdir(parents=True)  # A second export into the same folder fails here.
    try:
        load_family(run.record().kind).export(run, checkpoint, staging, adapter)
        with writing(folder):
            _publish(staging, folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if not existed:
            with suppress(OSError):
                folder.rmdir()  # only if the export failed, and so left it empty
    return checkpoint.step


def _publish(staging: Path, folder: Path) -> None:
    """Files get the mode of any new file. safetensors makes its own readable by their owner alone."""
    mode = staging.stat().st_mode & 0o666
    for path in staging.rglob("*"):
        if path.is_file():
            path.chmod(mode)
    if any(os.path.lexists(folder / path.name) for path in staging.iterdir()):
        raise _occupied(folder)  # since the export began
    for path in list(staging.iterdir()):
        path.rename(folder / path.name)


def _occupied(folder: Path) -> InputError:
    return InputError("{folder} already holds something. Export into a new or empty folder.", folder=folder)
