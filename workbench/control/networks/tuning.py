"""Setting torch up for small networks on a CPU."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def tuned_torch(one_thread: bool) -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1 if one_thread else threads)
    # Adam's averages for a dead unit decay into denormal numbers, which many CPUs are very slow at.
    torch.set_flush_denormal(True)
    # Once it has freed a block this large, glibc keeps smaller ones instead of faulting them in each step.
    torch.empty(30 * 2**20, dtype=torch.uint8)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
