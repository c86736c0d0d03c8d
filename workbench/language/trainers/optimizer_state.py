"""An optimizer's running averages as safetensors, so that resuming loads no pickle."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from workbench.runs import stored_names
from workbench.runs.checkpoints.manifest import STATE
from workbench.system.errors import InputError
from workbench.system.translation import marked

FRESH_OPTIMIZER = marked(
    "The checkpoint holds the weights but not the optimiser's state, so that starts afresh, and the numbers "
    "will differ from an unbroken run's."
)


def save_optimizer(folder: Path, optimizer: Any, scaler: Any = None) -> None:
    """Tensors are named after a parameter's place and the average's name, as in `3.exp_avg`."""
    tensors = {
        f"{place}.{name}": tensor.detach().cpu().contiguous()
        for place, averages in optimizer.state_dict()["state"].items()
        for name, tensor in averages.items()
    }
    save_file(tensors, folder / STATE, {"scaler": json.dumps(scaler.state_dict() if scaler else {})})


def has_optimizer(folder: Path) -> bool:
    return (folder / STATE).exists() or (folder / stored_names.OPTIMIZER_FILE).exists()


def restore_optimizer(folder: Path, optimizer: Any, scaler: Any = None) -> None:
    """Does nothing if the checkpoint has none. Learning rates stay those of the present settings."""
    if not has_optimizer(folder):
        return
    averages, scale = _read(folder)
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    for place, own in averages.items():
        if place >= len(parameters) or own["exp_avg"].shape != parameters[place].shape:
            raise InputError(
                "The optimizer's state in {folder} is another model's. Choose another checkpoint.",
                folder=folder,
            )
    optimizer.load_state_dict(optimizer.state_dict() | {"state": averages})
    if scaler and scale:  # empty where the checkpoint was not trained in fp16
        scaler.load_state_dict(scale)


def _read(folder: Path) -> tuple[dict[int, dict[str, torch.Tensor]], dict[str, Any]]:
    if not (folder / STATE).exists():
        # PPO's earliest checkpoints. `weights_only` builds tensors and plain values, and calls nothing.
        early = torch.load(folder / stored_names.OPTIMIZER_FILE, map_location="cpu", weights_only=True)
        return early["adam"]["state"], early["scaler"]
    averages: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
    with safe_open(folder / STATE, "pt") as file:
        for key in file.keys():  # noqa: SIM118 - it is no dict
            place, _, name = key.partition(".")
            averages[int(place)][name] = file.get_tensor(key).clone()
        return dict(averages), json.loads(file.metadata()["scaler"])
