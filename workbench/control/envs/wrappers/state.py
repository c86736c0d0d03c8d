"""What wrappers carry from one episode into the next, such as the statistics that they normalise by."""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol, runtime_checkable

import gymnasium as gym
import numpy as np

from workbench.control.envs.spaces import Array
from workbench.control.envs.wrappers.layers import wrappers_of

_FORGETFUL = (
    *(gym.wrappers.TimeLimit, gym.wrappers.OrderEnforcing, gym.wrappers.FrameStackObservation),
    *(gym.wrappers.AtariPreprocessing, gym.wrappers.RecordEpisodeStatistics),
)
"""Nothing that they keep changes a later episode."""
_STATISTICS = "wrapper_statistics."


@runtime_checkable
class KeepsStatistics(Protocol):
    """Whatever plays Gymnasium's environments in training."""

    def observation_statistics(self) -> dict[str, Array]: ...


class WrapperState:
    """The wrappers' numbers and arrays that have changed since they were made.

    The others are left alone, so that a constant which the user has edited keeps its new value on a resume.
    """

    def __init__(self, environment: gym.Env) -> None:
        self._layers = [
            layer
            for layer in wrappers_of(environment)
            if not isinstance(layer, _FORGETFUL) and not type(layer).__module__.startswith("workbench.")
        ]
        self._first = {key: np.array(getattr(*place)) for key, place in self._places()}

    def save(self) -> dict[str, Array]:
        if not self._layers:
            return {}
        now = {key: np.array(getattr(*place)) for key, place in self._places()}
        return {
            key: value
            for key, value in now.items()
            if key not in self._first or not np.array_equal(value, self._first[key])
        }

    def load(self, saved: Mapping[str, Array]) -> None:
        """What `save` left out goes back to its first value."""
        for key, (owner, name) in list(self._places()):
            if (value := saved.get(key, self._first.get(key))) is not None:
                is_plain = type(getattr(owner, name)) in (bool, int, float) and value.ndim == 0
                setattr(owner, name, value.item() if is_plain else value.copy()[()])

    def _places(self) -> Iterator[tuple[str, tuple[Any, str]]]:
        for index, layer in enumerate(self._layers):
            owners = {"": layer} | {
                f"{name}.": value for name, value in vars(layer).items() if _is_running_mean(value)
            }
            for prefix, owner in owners.items():
                for name, value in vars(owner).items():
                    if _holds_numbers(value):
                        yield f"{index}.{prefix}{name}", (owner, name)


def _holds_numbers(value: object) -> bool:
    return isinstance(value, int | float | np.number | np.ndarray) and np.asarray(value).dtype.kind in "biuf"


def observation_statistics(environment: gym.Env) -> dict[str, Array]:
    """Those of its NormalizeObservation wrappers. An agent keeps them, as it has learnt by them."""
    return {
        f"{_STATISTICS}{index}.{name}": np.array(getattr(layer.obs_rms, name))
        for index, layer in enumerate(_normalisers(environment))
        for name in ("mean", "var")
    }


def use_statistics(environment: gym.Env, tensors: Mapping[str, Array], seen: int | None = None) -> None:
    """Have it normalise by the statistics among an agent's tensors.

    They stay as they are, unless `seen` says how many observations they stand for.
    """
    for index, layer in enumerate(_normalisers(environment)):
        running, prefix = layer.obs_rms, f"{_STATISTICS}{index}."
        if (mean := tensors.get(f"{prefix}mean")) is not None and mean.shape == running.mean.shape:
            running.mean, running.var = mean, tensors[f"{prefix}var"]
            if seen is None:
                layer.update_running_mean = False
            else:
                running.count += seen


def _normalisers(environment: gym.Env) -> list[gym.wrappers.NormalizeObservation]:
    return [each for each in wrappers_of(environment) if isinstance(each, gym.wrappers.NormalizeObservation)]


def _is_running_mean(value: object) -> bool:
    """Gymnasium's, Stable-Baselines3's and the many copies of them all have this name."""
    return type(value).__name__ == "RunningMeanStd"
