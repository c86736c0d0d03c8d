"""Building the curriculum that PPO's settings choose."""

from collections.abc import Sequence

from workbench.experiment.language.online import PpoSettings
from workbench.language.context import LanguageContext
from workbench.language.curricula.cccs import Cccs, check_solutions
from workbench.language.curricula.reverse_curriculum import ReverseCurriculum, check_demonstrations
from workbench.language.episodes import Curriculum, ShuffledPrompts, Start
from workbench.language.splits import split_rows
from workbench.language.trainers.policy import Policy


def check_curriculum(context: LanguageContext[PpoSettings]) -> None:
    """Refuse one that has nowhere to cut, and say how many rows it cannot cut."""
    if (curriculum := context.settings.curriculum) == "none":
        return
    check = check_solutions if curriculum == "cccs" else check_demonstrations
    check(split_rows(context.experiment, context.run).train, context.notify)


def choose_curriculum(
    context: LanguageContext[PpoSettings], starts: Sequence[Start], policy: Policy
) -> Curriculum:
    settings, seed = context.settings, context.seeds[0]
    match settings.curriculum:
        case "none":
            return ShuffledPrompts(starts, seed)
        case "cccs":
            return Cccs(starts, policy.renderer, settings, seed, policy.max_length)
        case "staged" | "mixed":
            return ReverseCurriculum(context, starts, policy)
