"""Choosing between plain PyTorch and the compiled kernels, and the device that goes with the choice."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Literal, cast

from workbench.control.envs.spaces import Spaces
from workbench.control.rollouts.evaluation import Evaluator
from workbench.control.trainers.footprint import network_size
from workbench.control.trainers.setup import Learner, Setup
from workbench.experiment.control.algorithms import ControlAlgorithm
from workbench.experiment.control.experiment import ControlExperiment, ControlTask
from workbench.experiment.control.settings import NetworkSettings
from workbench.experiment.registry import algorithm_of
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.devices import Device, choose_device

_LARGE = 3e7
"""Multiply-adds in a forward pass. Below it, launching GPU kernels or threads costs more than it saves."""


@dataclass(frozen=True)
class Backend:
    """Each back end imports its library only when it is used, since either takes a second or more."""

    name: Literal["torch", "compiled"]
    learner: str
    """`module:Class`"""
    device: Device
    one_thread: bool
    uses_torch: bool
    """A table does not, even in the plain back end."""

    def build(self, setup: Setup) -> Learner:
        if self.name == "torch":
            return cast(Learner, resolve_name(self.learner)(setup))
        from workbench.control.compiled.kernels import compiling

        with compiling(setup.context.announce):
            learner = resolve_name(self.learner)
        return cast(Learner, learner(setup))

    def evaluator(self, task: ControlTask) -> Evaluator:
        if self.name == "torch":
            return Evaluator(task)
        from workbench.control.compiled.envs.evaluation import evaluator_for

        return evaluator_for(task)

    @contextmanager
    def tuned(self) -> Iterator[None]:
        """Sets up the process's arithmetic for training."""
        if self.uses_torch:
            from workbench.control.networks.tuning import tuned_torch

            with tuned_torch(self.one_thread):
                yield
        else:
            from threadpoolctl import threadpool_limits

            with threadpool_limits(1, "blas"):
                yield


def choose_backend(experiment: ControlExperiment, spaces: Spaces) -> Backend:
    algorithm, training = cast(ControlAlgorithm, algorithm_of(experiment)), experiment.training
    is_table, is_small = algorithm.capabilities.is_tabular, _work(experiment, spaces) < _LARGE
    may_use_cpu = is_table or training.device in ("auto", "cpu")
    if training.backend == "compiled" and not algorithm.compiled:
        raise InputError(
            "{title} has no compiled back end. Choose auto or torch.",
            "training.backend",
            title=algorithm.title,
        )
    if training.backend == "compiled" and not _has_kernels(experiment, spaces):
        raise InputError(
            "The compiled back end has no CNN, LSTM or encoder of your own, and no policy that makes several "
            "choices at once. Choose auto or torch.",
            "training.backend",
        )
    if training.backend == "compiled" and not may_use_cpu:
        raise InputError(
            "The compiled back end runs only on the CPU. Choose auto or torch, or the device cpu.",
            "training.backend",
        )

    if is_table:
        note = tr("A table has no matrix products for a GPU to speed up.")
    else:
        note = tr("Networks this small train faster on the CPU. Name the GPU as the device to use it anyway.")
    suits_kernels = algorithm.compiled and may_use_cpu and is_small and _has_kernels(experiment, spaces)
    if training.backend == "compiled" or (training.backend == "auto" and suits_kernels):
        cpu = choose_device("auto" if is_small and training.device != "cpu" else "cpu", note)
        return Backend("compiled", algorithm.compiled, cpu, one_thread=True, uses_torch=False)
    device = choose_device("auto" if is_table else training.device, note if is_small else "")
    return Backend("torch", algorithm.plain, device, one_thread=is_small, uses_torch=not is_table)


def _work(experiment: ControlExperiment, spaces: Spaces) -> int:
    """The multiply-adds of one gradient step's forward pass."""
    settings = experiment.algorithm
    if not isinstance(settings, NetworkSettings):
        return 0
    return settings.samples_per_step() * network_size(settings, spaces).multiply_adds


def _has_kernels(experiment: ControlExperiment, spaces: Spaces) -> bool:
    settings = experiment.algorithm
    is_mlp = not (isinstance(settings, NetworkSettings) and (settings.own_encoder or settings.memory_size))
    return is_mlp and not spaces.observations.images and not spaces.actions.is_factored
