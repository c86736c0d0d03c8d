"""The memory that training would have here. The window asks another process, as a GPU's takes torch."""

from workbench.jobs.queue.machine import find_gpus, total_memory
from workbench.training.devices import choose_device


def training_memory() -> int:
    """In bytes."""
    return choose_device("auto").memory_total() if find_gpus() else total_memory()
