"""Exporting a control run: write the policy, load it again, and hold it to its checkpoint."""

from pathlib import Path

import numpy as np

from workbench.control.checkpoints import open_saved
from workbench.control.exporting.comparison import compare
from workbench.control.exporting.introduction import introduction
from workbench.control.exporting.onnx_form import load_onnx, write_onnx
from workbench.control.exporting.torch_form import load_torch, write_description, write_torch
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.training.export_forms import ExportForm


def export_policy(run: Run, checkpoint: Checkpoint, folder: Path, form: ExportForm) -> None:
    saved = open_saved(run, str(checkpoint.step))
    if not all(np.isfinite(tensor).all() for tensor in saved.agent.tensors.values()):
        raise InputError(
            "The weights at step {step:,} are not finite, since training had diverged. Export an earlier "
            "checkpoint, such as the best.",
            step=checkpoint.step,
        )
    write, load = (write_onnx, load_onnx) if form == "onnx" else (write_torch, load_torch)
    write_description(saved.agent, folder)
    write(saved.agent, folder)
    compared = compare(saved, load(saved.agent, folder))
    (folder / "README.md").write_text(introduction(run, checkpoint, saved, form, compared), encoding="utf-8")
