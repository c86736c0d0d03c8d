"""The task and training settings of experiments on language models."""

from typing import Literal

from workbench.experiment.base import Experiment, Stages, Task, Training
from workbench.experiment.settings import setting


class LanguageTask(Task):
    kind: Literal["language"] = "language"
    model: str = setting(
        "starter", "Model", "starter, a hub id, a folder or an earlier run.", basic=True, picker="model"
    )
    dataset: str = setting(
        "starter", "Dataset", "A starter set's name, a file or a hub id.", basic=True, picker="dataset"
    )

    def title(self) -> str:
        return self.model


class LanguageTraining(Training):
    steps: int = setting(100, "Updates", "Optimiser updates to train for.", basic=True, ge=1)


class LanguageStages(Stages):
    pass


class LanguageExperiment(Experiment):
    task: LanguageTask = LanguageTask()
    training: LanguageTraining = LanguageTraining()
    stages: LanguageStages = LanguageStages()
