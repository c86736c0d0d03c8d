"""Running the same GPU kernels again without Python, as a CUDA graph."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor


class Replayer:
    """For a function that reads the same tensors at each call, and never waits for the device.

    One token of a small model is thousands of tiny kernels, which take far longer to start than to run.
    """

    def __init__(self) -> None:
        self._result: Tensor | None = None
        self._graph: torch.cuda.CUDAGraph | None = None

    def __call__(self, function: Callable[[], Tensor]) -> Tensor:
        """The result is overwritten by the next call. The first lets the libraries choose their kernels."""
        if self._result is None or not self._result.is_cuda:
            self._result = function()
            return self._result
        with torch.cuda.device(self._result.device):
            if self._graph is None:
                self._graph, self._result = _record(function, self._result.device)
            self._graph.replay()
        return self._result


def _record(function: Callable[[], Tensor], device: torch.device) -> tuple["torch.cuda.CUDAGraph", Tensor]:
    graph = torch.cuda.CUDAGraph()
    # Autocast frees the weights that it has cast when its block ends, and the graph may outlive that.
    uncached = torch.autocast("cuda", enabled=torch.is_autocast_enabled("cuda"), cache_enabled=False)
    with uncached, torch.cuda.graph(graph, stream=_stream(device), capture_error_mode="thread_local"):
        return graph, function()


@cache
def _stream(device: torch.device) -> "torch.cuda.Stream":
    """One for each card, because cuBLAS keeps a workspace for every stream that it has met."""
    return torch.cuda.Stream(device)
