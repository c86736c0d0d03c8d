"""What reproducing a run's numbers needs: its inputs, its libraries, the processor and the random state."""

import os
import platform
import random
import sys
from functools import cache
from importlib import metadata

import numpy as np
from numpy._core._multiarray_umath import __cpu_features__

from workbench import __version__
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.fingerprints import file_fingerprints, is_code
from workbench.training.protocol import Context, load_family
from workbench.training.start_point import Start

_LIBRARIES = ("torch", "numba", "numpy", "gymnasium", "transformers", "trl", "peft", "accelerate")


@cache
def versions() -> dict[str, str]:
    own = {"rl-workbench": __version__, "python": platform.python_version()}
    return own | {library: metadata.version(library) for library in _LIBRARIES}


def seed_shared_generators(seed: int, step: int) -> None:
    """Users' environments and rewards may draw from these. Seeded at each update, they need no saving."""
    random.seed(f"{seed} {step}")
    np.random.seed(random.getrandbits(32))


def use_recorded_threads(start: Start) -> None:
    """Sums are split among threads, so their number decides the rounding."""
    torch = sys.modules.get("torch")
    if torch and start.checkpoint and 0 < (threads := start.writer.record.threads) <= (os.cpu_count() or 1):
        torch.set_num_threads(threads)


def fingerprints(context: Context) -> dict[str, str]:
    experiment = context.experiment
    return file_fingerprints(experiment) | load_family(experiment.task.kind).fingerprints(context)


def compare_inputs(start: Start, inputs: dict[str, str]) -> list[str]:
    """Refuse to resume on other data or another model. Returns what to say of changes that are allowed."""
    record, notices = start.writer.record, []
    if not start.checkpoint:
        return []
    if inputs and not record.machine:
        notices.append(tr("The run had recorded no hashes, so its data and model are taken to be unchanged."))
    is_new_fork = record.fork is not None and record.fork.step == start.step
    for key, now in inputs.items():
        if (then := record.inputs.get(key, now)) == now or key in start.changed:
            continue
        if key == "task.model" or not (is_new_fork or is_code(key)):
            cure = "" if key == "task.model" else tr(", or fork the run to continue with it as it is now")
            raise InputError(
                "What this names has changed since run {id} trained on it: it was {then}…, and is {now}…. "
                "Put the original back{cure}.",
                key,
                id=start.writer.run.id,
                then=then[:28],
                now=now[:28],
                cure=cure,
            )
        notices.append(
            tr(
                "What {key} names had changed when training resumed from step {step:,}.",
                key=key,
                step=start.step,
            )
        )
    return notices


def _instruction_set() -> str:
    """The widest that the processor has, by torch's name for it."""
    names = {"AVX512VL": "AVX512", "AVX2": "AVX2", "VSX": "VSX", "SVE": "SVE256"}
    return next((name for feature, name in names.items() if __cpu_features__.get(feature)), "DEFAULT")


def record_circumstances(start: Start, inputs: dict[str, str], device: str, backend: str) -> None:
    writer, before, torch = start.writer, start.writer.record, sys.modules.get("torch")
    now = {
        "versions": versions(),
        "machine": f"{platform.system()} {platform.machine()} {_instruction_set()}",
        "threads": torch.get_num_threads() if torch else 1,
        "device": device,
        "backend": backend,
    }
    differing = [name for name, value in now.items() if (getattr(before, name) or value) != value]
    differing = [name for name in differing if torch or name != "threads"]
    if start.checkpoint and differing:
        writer.notify(
            tr(
                "Training resumed from step {step:,} with a change of {what}, so rounding may differ "
                "from an unbroken run's.",
                step=start.step,
                what=" and ".join(differing),
            )
        )
        writer.say("Until then: " + ", ".join(f"{name} {getattr(before, name)}" for name in differing))
    writer.publish(inputs=inputs, **now)
