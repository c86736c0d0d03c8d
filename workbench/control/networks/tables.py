"""What a Q-table has in both back ends: its bins, its columns, its curves and its agent."""

import numpy as np

from workbench.control.agent import Agent, AgentSpec
from workbench.control.envs.bins import Bins, action_choices
from workbench.control.envs.factory import make_environment
from workbench.control.envs.masks import ILLEGAL
from workbench.control.envs.spaces import Array
from workbench.control.rollouts.exploration import Explorer, entropy, kl_divergence
from workbench.control.trainers.setup import Setup
from workbench.experiment.control.settings import TableSettings
from workbench.runs.metrics.log import Metrics


class TableLayout:
    """A row stands for a state, which `bins` gives, and a column for one of `choices`."""

    def __init__(self, setup: Setup[TableSettings]) -> None:
        self._setup, observations = setup, setup.spaces.observations
        self.choices = action_choices(setup.spaces.actions, setup.settings.action_bins)
        if setup.saved_agent:  # A fork's environment may have other bounds than the table's rows.
            self.bins = Bins(observations, setup.saved_agent.tensors["edges"])
        else:
            with make_environment(setup.task) as environment:
                self.bins = Bins.survey(environment, observations, setup.settings.bins)

    def first_rows(self) -> tuple[Array, Array]:
        """The states, [rows, columns], and values, [rows, actions], that the run starts or resumes with."""
        if saved := self._setup.saved_agent:
            return saved.tensors["states"], saved.tensors["values"]
        columns = self._setup.spaces.observations.numbers
        return np.zeros((0, columns), np.int64), np.zeros((0, len(self.choices)))

    def first_explorer(self) -> Explorer:
        saved = self._setup.saved_agent
        return (saved and saved.spec.explorer) or Explorer.at(self._setup.settings, 0.0)

    def agent(self, states: Array, values: Array, explorer: Explorer) -> Agent:
        spaces, initial_value = self._setup.spaces, self._setup.settings.initial_value
        tensors = {
            "states": states.reshape(-1, spaces.observations.numbers),
            "values": values.reshape(-1, len(self.choices)),
            "edges": self.bins.edges,
            "choices": self.choices,
        }
        spec = AgentSpec(kind="q-table", spaces=spaces, explorer=explorer, initial_value=initial_value)
        return Agent(spec, tensors)


def table_metrics(visits: Array, before: Array, after: Array, last: Explorer, explorer: Explorer) -> Metrics:
    """Means over the visits, with KL from the exploring policy of the last point to this one's.

    `before` and `after` are the visited states' values, [states, actions]. A masked one is `ILLEGAL`.
    """
    after = np.where(before == ILLEGAL, ILLEGAL, after)
    policy = explorer.log_probabilities(after)
    of_each_state = {
        "kl/update": kl_divergence(last.log_probabilities(before), policy),
        "entropy": entropy(policy),
        "value/mean": after.max(-1),
    }
    # Not a dot product, whose rounding depends on the machine's BLAS.
    means = {name: float((visits * values).sum() / visits.sum()) for name, values in of_each_state.items()}
    return means | {explorer.metric: explorer.amount}
