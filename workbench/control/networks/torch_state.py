"""The `state_dict` of a torch module or optimizer as named arrays, and back."""

import torch
from torch import nn
from torch.optim import Optimizer

from workbench.control.trainers.state import SavedState, State, copies


def state_of(part: nn.Module | Optimizer) -> State:
    """An optimizer's settings are left out, since a fork may change them."""
    if isinstance(part, nn.Module):
        tensors = part.state_dict()
    else:
        moments = part.state_dict()["state"]
        tensors = {f"{index}.{name}": each for index, own in moments.items() for name, each in own.items()}
    return copies({name: tensor.cpu().numpy() for name, tensor in tensors.items()})


def restore(part: nn.Module | Optimizer, saved: SavedState) -> None:
    tensors = {name: torch.tensor(array) for name, array in saved.arrays.items()}
    if isinstance(part, nn.Module):
        part.load_state_dict(tensors)
        return
    moments: dict[int, dict[str, torch.Tensor]] = {}
    for key, tensor in tensors.items():
        index, name = key.split(".")
        moments.setdefault(int(index), {})[name] = tensor
    part.load_state_dict(part.state_dict() | {"state": moments})
