"""The names that another package builds an algorithm from. They keep working in later releases."""

from typing import TYPE_CHECKING, cast

from workbench.experiment.base import Algorithm, AlgorithmSettings
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.settings import setting
from workbench.training.protocol import Context, Evaluation, Report, Trainer, Update

if TYPE_CHECKING:
    import gymnasium

    from workbench.training.devices import Device

__all__ = [
    "Algorithm",
    "AlgorithmSettings",
    "Context",
    "Evaluation",
    "Report",
    "Trainer",
    "Update",
    "choose_device",
    "make_environment",
    "setting",
]


def choose_device(name: str) -> "Device":
    """A trainer's `device`, for `training.device` or "cpu". Its `torch` is the `torch.device`."""
    from workbench.training import devices

    return devices.choose_device(name)


def make_environment(context: Context) -> "gymnasium.Env":
    """The environment of a control experiment, with its arguments, its wrappers and its time limit."""
    from workbench.control.envs import factory

    return factory.make_environment(cast(ControlTask, context.experiment.task), for_training=True)
