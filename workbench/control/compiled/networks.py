"""The arrays behind a compiled network and its optimizer, saved under the names that torch gives them."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.control.compiled.mlp import Descent, Mlp, Moments, predict
from workbench.control.envs.spaces import Array
from workbench.control.networks.layout import Weights
from workbench.control.trainers.state import SavedState, State, copies
from workbench.experiment.control.fields import Activation
from workbench.runs.metrics.log import Metrics

_PREDICTED_AT_ONCE = 128
_CACHE_LINE = 64


class Network:
    def __init__(self, first: Weights, activation: Activation) -> None:
        self.layout, self.weights = first.layout, _zeros(len(first.vector))
        self.weights[:] = first.vector
        self.log_std = self.weights[len(self.weights) - self.layout.log_stds :]
        sizes, gradient = np.array(self.layout.sizes, np.int64), _zeros(len(self.weights))
        is_relu, is_masked = activation == "relu", self.layout.is_masked
        self._mlp = Mlp(sizes, is_relu, is_masked, self.weights, gradient, _zeros(0), _zeros(0))
        self._units = sum(self.layout.sizes)

    def mlp(self, samples: int) -> Mlp:
        """What the kernels take, with room for this many samples at once."""
        if len(self._mlp.activations) < (room := self._units * samples):
            self._mlp = self._mlp._replace(activations=_zeros(room), slopes=_zeros(room))
        return self._mlp

    def __call__(self, features: Array) -> Array:
        """From [..., features] to [..., outputs]."""
        rows = features.reshape(-1, features.shape[-1])
        outputs = np.empty((len(rows), self.layout.sizes[-1]), np.float32)
        predict(self.mlp(_PREDICTED_AT_ONCE), np.ascontiguousarray(rows), outputs, _PREDICTED_AT_ONCE)
        return outputs.reshape(*features.shape[:-1], -1)

    def parameters(self) -> list[Array]:
        return [self.weights]

    def state(self) -> State:
        return copies(self.layout.named(self.weights))

    def restore(self, saved: SavedState) -> None:
        saved.copy_into(self.layout.named(self.weights))


class Optimizer:
    """Adam, or else RMSprop. `moments` has an entry for each network."""

    def __init__(
        self, networks: Sequence[Network], max_norm: float, epsilon: float, is_adam: bool = True
    ) -> None:
        self._networks, self._descent = networks, Descent(0.0, float(max_norm), epsilon, is_adam)
        sizes = [len(network.weights) for network in networks]
        self.moments = [Moments(_zeros(size), _zeros(size), np.zeros(1, np.int64)) for size in sizes]

    def descent(self, learning_rate: float) -> Descent:
        return Descent(float(learning_rate), *self._descent[1:])

    def state(self) -> State:
        """Like torch's, it has none before its first step."""
        if not (steps := self.moments[0].steps[0]):
            return {}
        state: State = {}
        for index, arrays in enumerate(self._by_parameter()):
            own = copies(arrays) | {"step": np.array(steps, np.float32)}
            state |= {f"{index}.{name}": array for name, array in own.items()}
        return state

    def restore(self, saved: SavedState) -> None:
        if saved.arrays:
            for index, arrays in enumerate(self._by_parameter()):
                saved.part(str(index)).copy_into(arrays)
            for moments in self.moments:
                moments.steps[0] = saved["0.step"].item()

    def _by_parameter(self) -> Iterator[dict[str, Array]]:
        for network, moments in zip(self._networks, self.moments, strict=True):
            means, squares = network.layout.named(moments.means), network.layout.named(moments.squares)
            for name in means:
                if self._descent.is_adam:
                    yield {"exp_avg": means[name], "exp_avg_sq": squares[name]}
                else:
                    yield {"square_avg": squares[name]}


def averaged(steps: Sequence[Metrics]) -> Metrics:
    """Each metric's mean over several updates."""
    return {name: sum(step[name] for step in steps) / len(steps) for name in (steps[0] if steps else ())}


def _zeros(size: int) -> Array:
    """Aligned, since a SIMD load that straddles two cache lines costs double."""
    spare = np.zeros(size + _CACHE_LINE // 4, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // 4
    return spare[start : start + size]
