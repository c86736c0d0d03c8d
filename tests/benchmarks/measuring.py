"""Time and memory, measured in one way for us and for a peer."""

import sys
import time

import psutil


def clock(device):
    """On one thread, CPU time is what the wall clock shows on an idle machine, and a busy one adds less."""
    import torch

    if device == "cuda":
        torch.cuda.synchronize()
    return time.process_time() if device == "cpu" and torch.get_num_threads() == 1 else time.perf_counter()


def peak_memory():
    import torch

    if torch.cuda.is_initialized():
        return torch.cuda.max_memory_allocated()
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
