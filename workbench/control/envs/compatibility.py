"""Which algorithms can train on which spaces, and why the others cannot."""

from workbench.control.envs.spaces import Spaces
from workbench.experiment.base import AlgorithmSettings
from workbench.experiment.control.settings import QLearningSettings
from workbench.system.translation import tr

_MOST_TABLE_COLUMNS = 64
_MOST_TABLE_ACTIONS = 4096


def unfit_algorithms(spaces: Spaces, algorithm: AlgorithmSettings | None = None) -> dict[str, str]:
    """The reason for each algorithm that cannot train here, by its name."""
    reasons, actions = {}, spaces.actions
    action_bins = (algorithm if isinstance(algorithm, QLearningSettings) else QLearningSettings()).action_bins
    if not actions.discrete:
        reasons["dqn"] = tr(
            "DQN compares the values of separate actions, and this environment's actions are continuous. "
            "Choose PPO, A2C, TRPO or REINFORCE."
        )
    if spaces.observations.columns > _MOST_TABLE_COLUMNS:
        reasons["q-learning"] = tr(
            "With {columns:,} numbers in an observation, a table would never see the same state twice. "
            "Choose an algorithm with a network, such as PPO.",
            columns=spaces.observations.columns,
        )
    elif not actions.is_bounded:
        reasons["q-learning"] = tr(
            "These actions have no bounds to cut into bins. Bound them, or choose PPO."
        )
    elif not actions.discrete and action_bins**actions.size > _MOST_TABLE_ACTIONS:
        reasons["q-learning"] = tr(
            "{action_bins} levels for each of {size} continuous actions are more than {actions:,} "
            "combinations. Lower algorithm.action_bins, or choose PPO.",
            action_bins=action_bins,
            size=actions.size,
            actions=_MOST_TABLE_ACTIONS,
        )
    return reasons
