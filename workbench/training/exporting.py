"""Exporting a checkpoint of any kind, without harm to what is already in the folder."""

import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from workbench.runs.run import Run
from workbench.system.atomic import when_free
from workbench.system.errors import InputError, writing
from workbench.training.export_forms import EXPORT_FORMS, ExportForm
from workbench.training.model_card import model_card
from workbench.training.protocol import load_family

_STAGING = ".exporting"


def export_run(run: Run, folder: Path, which: str = "last", form: ExportForm | None = None) -> int:
    """Returns the step of the checkpoint that it wrote."""
    kind = run.record().kind
    form = _form_for(run, kind, form)
    checkpoint = run.checkpoints().find(which)
    existed, staging = folder.exists(), folder / _STAGING
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise _occupied(folder)
    with writing(folder):
        staging.mkdir(parents=True)  # A second export into the same folder fails here.
    try:
        load_family(kind).export(run, checkpoint, staging, form)
        with writing(folder):
            with (staging / "README.md").open("a", encoding="utf-8") as readme:
                readme.write(model_card(run, checkpoint))
            _publish(staging, folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if not existed:
            with suppress(OSError):
                folder.rmdir()  # only if the export failed, and so left it empty
    return checkpoint.step


def _form_for(run: Run, kind: str, form: ExportForm | None) -> ExportForm:
    offered = list(EXPORT_FORMS.get(kind) or ())
    if not offered:
        raise InputError("Run {id} has curves but no model. Choose a run that was trained here.", id=run.id)
    if form == "adapter" and form not in offered:
        raise InputError("Only a language model trained with LoRA has an adapter. Leave out --adapter.")
    if form and form not in offered:
        formats = dict.fromkeys(each.partition("-")[0] for each in offered if each != "adapter")
        raise InputError(
            "Run {id} cannot be exported as {format}. Choose one of these formats: {formats}.",
            id=run.id,
            format=form.partition("-")[0],
            formats=", ".join(formats),
        )
    return form or offered[0]


def _publish(staging: Path, folder: Path) -> None:
    """Files get the mode of any new file. safetensors makes its own readable by their owner alone."""
    mode = staging.stat().st_mode & 0o666
    for path in staging.rglob("*"):
        if path.is_file():
            path.chmod(mode)
    if any(os.path.lexists(folder / path.name) for path in staging.iterdir()):
        raise _occupied(folder)  # since the export began
    for path in list(staging.iterdir()):
        when_free(partial(path.rename, folder / path.name))


def _occupied(folder: Path) -> InputError:
    return InputError("{folder} already holds something. Export into a new or empty folder.", folder=folder)
