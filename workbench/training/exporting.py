"""Exporting a checkpoint of any kind, without harm to what is already in the folder."""

import shutil
from pathlib import Path

from workbench.runs.run import Run
from workbench.system.errors import InputError, writing
from workbench.training.protocol import load_family


def export_run(run: Run, folder: Path, which: str = "last", adapter: bool = False) -> int:
    """Returns the step of the checkpoint that it wrote."""
    checkpoint = run.checkpoints().find(which)
    existed = folder.exists()
    if existed and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(
            "{folder} already holds something. Export into a new or empty folder.", folder=folder
        )
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        load_family(run.record().kind).export(run, checkpoint, folder, adapter)
    except BaseException:
        if not existed:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    return checkpoint.step
