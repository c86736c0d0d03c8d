"""Running the same GPU kernels again without Python, as a CUDA graph."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

_PLAIN_CALLS = 2
"""Recording costs a few plain calls, and the libraries must have chosen their kernels before it."""


class Replayer:
    """For a function that reads the same tensors at each call, and never waits for the device.

    One token of a small model is thousands of tiny kernels, which take far longer to start than to run.
    """

    def __init__(self) -> None:
        self._calls = 0
        self._graph: torch.cuda.CUDAGraph | None = None

    def __call__(self, function: Callable[[], Tensor]) -> Tensor:
        """The result is overwritten by the next call."""
        self._calls += 1
        if self._calls <= _PLAIN_CALLS:
            self._result = function()
        elif not self._result.is_cuda:
            return function()
        else:
            with torch.cuda.device(self._result.device):
                self._graph = self._graph or self._record(function)
                self._graph.replay()
        return self._result

    def _record(self, function: Callable[[], Tensor]) -> "torch.cuda.CUDAGraph":
        graph = torch.cuda.CUDAGraph()
        # Autocast frees the weights that it has cast when its block ends, and the graph may outlive that.
        uncached = torch.autocast("cuda", enabled=torch.is_autocast_enabled("cuda"), cache_enabled=False)
        with (
            uncached,
            torch.cuda.graph(graph, stream=_stream(self._result.device), capture_error_mode="thread_local"),
        ):
            self._result = function()
        return graph


@cache
def _stream(device: torch.device) -> "torch.cuda.Stream":
    """One for each card, because cuBLAS keeps a workspace for every stream that it has met."""
    return torch.cuda.Stream(device)
