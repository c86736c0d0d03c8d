"""Which algorithms can train on which spaces, and why the others cannot."""

import math

from workbench.control.envs.factory import make_environment
from workbench.control.envs.spaces import Spaces
from workbench.control.envs.transitions import why_no_transitions
from workbench.experiment.base import Algorithm, AlgorithmSettings
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.registry import algorithms_for
from workbench.system.translation import tr

_MOST_TABLE_COLUMNS = 64
_MOST_TABLE_ACTIONS = 4096


def unfit_algorithms(task: ControlTask, spaces: Spaces) -> dict[str, str]:
    """The reason for each algorithm that cannot train here with its defaults, by its name."""
    algorithms = algorithms_for("control").items()
    reasons = {
        name: why_unfit(each, each.settings.model_construct(), task, spaces) for name, each in algorithms
    }
    return {name: reason for name, reason in reasons.items() if reason}


def why_unfit(algorithm: Algorithm, settings: AlgorithmSettings, task: ControlTask, spaces: Spaces) -> str:
    """Empty if it can train here."""
    if algorithm.capabilities.needs_transitions:
        with make_environment(task) as environment:
            return why_no_transitions(environment)
    if not spaces.actions.discrete and not algorithm.capabilities.continuous_actions:
        return tr(
            "{algorithm} compares the values of separate actions, and this environment's actions are "
            "continuous. Choose SAC, TD3 or PPO.",
            algorithm=algorithm.title,
        )
    if not algorithm.capabilities.discrete_actions and spaces.actions.discrete:
        return tr(
            "{algorithm} moves an action along the slope of its value, and this environment's actions are "
            "separate choices. Choose PPO or DQN.",
            algorithm=algorithm.title,
        )
    if not algorithm.capabilities.discrete_actions and not spaces.actions.is_bounded:
        return tr(
            "{algorithm} acts between each action's bounds, and these actions have none. Give the action "
            "space finite bounds, or choose PPO.",
            algorithm=algorithm.title,
        )
    if algorithm.capabilities.learns_q_values and math.prod(spaces.actions.counts) > _MOST_TABLE_ACTIONS:
        return tr(
            "{algorithm} needs a value for each combination of choices, and here there are more than "
            "{actions:,}. Choose PPO, which makes each choice by itself.",
            algorithm=algorithm.title,
            actions=_MOST_TABLE_ACTIONS,
        )
    return _why_no_table(spaces, dict(settings)["action_bins"]) if algorithm.capabilities.is_tabular else ""


def _why_no_table(spaces: Spaces, action_bins: int) -> str:
    actions = spaces.actions
    if spaces.observations.numbers > _MOST_TABLE_COLUMNS:
        return tr(
            "With {columns:,} numbers in an observation, a table would never see the same state twice. "
            "Choose an algorithm with a network, such as PPO.",
            columns=spaces.observations.numbers,
        )
    if not actions.is_bounded:
        return tr("These actions have no bounds to cut into bins. Bound them, or choose PPO.")
    if not actions.discrete and action_bins**actions.size > _MOST_TABLE_ACTIONS:
        return tr(
            "{action_bins} levels for each of {size} continuous actions are more than {actions:,} "
            "combinations. Lower algorithm.action_bins, or choose PPO.",
            action_bins=action_bins,
            size=actions.size,
            actions=_MOST_TABLE_ACTIONS,
        )
    return ""
