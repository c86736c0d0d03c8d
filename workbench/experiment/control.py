"""The task and training settings of experiments on Gymnasium environments."""

from typing import Literal

from workbench.experiment.base import Experiment, Stages, Task, Training
from workbench.experiment.settings import setting


class ControlTask(Task):
    kind: Literal["control"] = "control"
    env: str = setting(
        "CartPole-v1",
        "Environment",
        "Any Gymnasium id, or module:Id or file.py:Id for your own.",
        basic=True,
        picker="environment",
        min_length=1,
    )

    def title(self) -> str:
        return self.env


class ControlTraining(Training):
    steps: int = setting(100_000, "Steps", "Environment steps to train for.", basic=True, ge=1)


class ControlStages(Stages):
    pass


class ControlExperiment(Experiment):
    task: ControlTask = ControlTask()
    training: ControlTraining = ControlTraining()
    stages: ControlStages = ControlStages()
