"""Building the curriculum and loss mask that PPO's settings choose."""

from collections.abc import Sequence
from typing import cast

from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.language.online import PpoSettings
from workbench.language.curricula.cccs import Cccs, check_solutions
from workbench.language.curricula.fgo import ExecutedLines
from workbench.language.curricula.reverse_curriculum import ReverseCurriculum, check_demonstrations
from workbench.language.episodes import Curriculum, LossMask, ShuffledPrompts, Start
from workbench.language.examples import split_rows
from workbench.language.trainers.policy import Policy
from workbench.training.protocol import Context


def check_curriculum(context: Context) -> None:
    """Refuse one that has nowhere to cut, and say how many rows it cannot cut."""
    experiment = cast(LanguageExperiment, context.experiment)
    if (curriculum := cast(PpoSettings, experiment.algorithm).curriculum) == "none":
        return
    check = check_solutions if curriculum == "cccs" else check_demonstrations
    check(split_rows(experiment.task, "prompt").train, context.notify)


def choose_curriculum(
    prompts: Sequence[Start], policy: Policy, settings: PpoSettings, seed: int, updates: int
) -> Curriculum:
    match settings.curriculum:
        case "none":
            return ShuffledPrompts(prompts, seed)
        case "cccs":
            return Cccs(prompts, policy.renderer, settings, seed, policy.max_length)
        case "staged" | "mixed":
            return ReverseCurriculum(prompts, policy.renderer, settings, seed, policy.max_length, updates)


def choose_loss_mask(policy: Policy, settings: PpoSettings) -> LossMask | None:
    return ExecutedLines(policy.renderer) if settings.fgo else None
