"""`state.safetensors`: all that one seed needs, beside its agent, to resume exactly where it stopped."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np
from safetensors import numpy as safetensors

from workbench.control.envs.spaces import Array
from workbench.runs.checkpoints.manifest import STATE

if TYPE_CHECKING:  # Playback reads this module, and needs no torch.
    from torch import Tensor

State = dict[str, Array]


@dataclass(frozen=True)
class SavedState:
    """A state as it is read back. In a fork, a part may find that its arrays are absent."""

    arrays: Mapping[str, Array]

    @classmethod
    def read(cls, folder: Path) -> "SavedState | None":
        """None for a checkpoint that holds only its agent."""
        return cls(safetensors.load((folder / STATE).read_bytes())) if (folder / STATE).exists() else None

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

    def copy_into(self, targets: "Mapping[str, Array | Tensor]") -> None:
        for name, target in targets.items():
            array = self[name].reshape(target.shape)
            if isinstance(target, np.ndarray):
                target[...] = array
            else:
                target.copy_(target.new_tensor(array))


@runtime_checkable
class Stateful(Protocol):
    """A part of a trainer that is saved with it, under its name in `stored_names.TRAINER_PARTS`."""

    def state(self, member: int) -> State: ...

    def restore(self, member: int, saved: SavedState) -> None: ...


def copies(sources: "Mapping[str, Array | Tensor]") -> State:
    return {
        name: np.array(source if isinstance(source, np.ndarray) else source.detach().cpu().numpy(), order="C")
        for name, source in sources.items()
    }


def within(name: str, state: State) -> State:
    return {f"{name}.{key}": array for key, array in state.items()}


def as_array(plain: object) -> Array:
    """As JSON, because a random generator's state has integers of 128 bits."""
    return np.frombuffer(json.dumps(plain, default=np.ndarray.tolist).encode(), np.uint8)


def write_state(folder: Path, state: State) -> None:
    (folder / STATE).write_bytes(safetensors.save(state))
