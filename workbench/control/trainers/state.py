"""`state.safetensors`: all that a run needs, beside its agent, to resume exactly where it stopped.

Each array is named `PART.KEY`, where PART is one of the algorithm's `parts()`. Networks and optimizers have
the keys of their `state_dict` in torch, whichever back end wrote them.
"""

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Protocol, runtime_checkable

import numpy as np
from safetensors import numpy as safetensors

from workbench.control.envs.spaces import Array
from workbench.runs.checkpoints.manifest import STATE

State = dict[str, Array]
Parts = dict[str, Any]
"""Each is a torch module or optimizer, a random generator, an array, or `Stateful`."""


@dataclass(frozen=True)
class SavedState:
    """A state as it is read back. In a fork, a part may find that its arrays are absent."""

    arrays: Mapping[str, Array]

    @classmethod
    def read(cls, folder: Path) -> "SavedState | None":
        """None for a checkpoint that holds only its agent."""
        return cls(safetensors.load_file(folder / STATE)) if (folder / STATE).exists() else None

    def __getitem__(self, name: str) -> Array:
        return self.arrays[name]

    def part(self, name: str) -> "SavedState":
        start = f"{name}."
        return SavedState(
            {key[len(start) :]: array for key, array in self.arrays.items() if key.startswith(start)}
        )

    def plain(self, name: str) -> Any:
        """What `as_array` was given."""
        return json.loads(self[name].tobytes())

    def copy_into(self, targets: Mapping[str, Array]) -> None:
        for name, target in targets.items():
            target[...] = self[name].reshape(target.shape)


@runtime_checkable
class Stateful(Protocol):
    def state(self) -> State:
        """Copies, which later training leaves as they are."""

    def restore(self, saved: SavedState) -> None: ...


def state_of(part: Any) -> State:
    match part:
        case np.random.Generator():
            return {"state": as_array(part.bit_generator.state)}
        case Random():
            return {"state": as_array(part.getstate())}
        case np.ndarray():
            return {"array": part.copy()}
        case Stateful():
            return part.state()
    from workbench.control.networks import torch_state  # A compiled run never imports torch.

    return torch_state.state_of(part)


def restore(part: Any, saved: SavedState) -> None:
    match part:
        case np.random.Generator():
            part.bit_generator.state = saved.plain("state")
        case Random():
            version, numbers, gauss = saved.plain("state")
            part.setstate((version, tuple(numbers), gauss))
        case np.ndarray():
            saved.copy_into({"array": part})
        case Stateful():
            part.restore(saved)
        case _:
            from workbench.control.networks import torch_state

            torch_state.restore(part, saved)


def state_of_parts(parts: Parts) -> State:
    return {f"{name}.{key}": array for name, part in parts.items() for key, array in state_of(part).items()}


def copies(sources: Mapping[str, Array]) -> State:
    return {name: np.array(source, order="C") for name, source in sources.items()}


def within(name: str, state: Mapping[str, Array]) -> State:
    return {f"{name}.{key}": array for key, array in state.items()}


def as_array(plain: object) -> Array:
    """As JSON, because a random generator's state has integers of 128 bits."""
    return np.frombuffer(json.dumps(plain, default=np.ndarray.tolist).encode(), np.uint8)


def write_state(folder: Path, state: State) -> None:
    """After the agent. It goes straight to the file, since a buffer of frames can fill most of the memory."""
    safetensors.save_file(state, folder / STATE)
    shutil.copymode(folder / "agent.json", folder / STATE)  # safetensors lets only the owner read its files.
