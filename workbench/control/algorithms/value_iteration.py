"""Value iteration (Bellman, 1957): Q(s, a) ← E[r + γ max Q(s′, ·)], from the environment's own table.

A step of the run is one sweep over all states. The agent plays only to show how good its plan is.
"""

import numpy as np

from workbench.control.agent import Agent, AgentSpec
from workbench.control.envs.factory import make_environment
from workbench.control.envs.masks import ILLEGAL
from workbench.control.envs.spaces import Array
from workbench.control.envs.transitions import Transitions
from workbench.control.rollouts.exploration import Explorer
from workbench.control.rollouts.plan_trial import PlanTrial
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import ValueIterationSettings
from workbench.system.translation import tr
from workbench.training.protocol import Update

_CONVERGED = 1e-6
"""A sweep's largest change, as a share of the largest value."""


class ValueIteration:
    def __init__(self, setup: Setup[ValueIterationSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        with make_environment(setup.task) as environment:
            self.model = model = Transitions.of(environment)
        self.trial = PlanTrial(setup, model)
        self.values = np.zeros(model.listed.shape)
        """Q, [states, actions]."""
        if saved := setup.saved_agent:
            self.values[saved.tensors["states"][:, 0] - model.first_state] = saved.tensors["values"]
            self.values[self.values == ILLEGAL] = 0.0
        if self.settings.gamma == 1 and (model.rewards[~model.terminated] == 0).any():
            setup.notify(
                tr(
                    "With a discount of 1, a step that costs nothing is no loss, so the greedy policy may "
                    "walk in circles. Set algorithm.gamma below 1."
                )
            )

    def iterate(self, step: int) -> Update:
        point = self.setup.next_point(step)
        for _ in range(point - step):
            swept = self.sweep(self.values)
            change = float(np.abs(swept - self.values)[self.model.listed].max())
            if change == 0:  # Nor will any later sweep change anything.
                break
            self.values = swept
            self.setup.heartbeat()
        if point == self.setup.total_steps and change > _CONVERGED * np.abs(self.values).max():
            self.setup.notify(
                tr(
                    "The values had not converged after {sweeps:,} sweeps. The last changed one by "
                    "{change:.2g}, so resume the run with more training.steps, or lower algorithm.gamma.",
                    sweeps=point,
                    change=change,
                )
            )
        return Update(point, {"loss/total": change} | self.trial.play(self.values, self.settings.trials))

    def sweep(self, values: Array) -> Array:
        """The Bellman optimality backup of every state and action at once."""
        model = self.model
        best = np.where(self.trial.allowed, values, ILLEGAL).max(1)
        next_values = np.where(model.terminated, 0.0, best[model.next_states])
        return model.expected(model.rewards + self.settings.gamma * next_values)

    def agent(self) -> Agent:
        listed, greedy = self.model.listed, Explorer(kind="epsilon-greedy", amount=0.0)
        tensors = {
            "states": self.model.first_state + np.arange(len(listed))[:, None],
            "values": np.where(listed | ~listed.any(1, keepdims=True), self.values, ILLEGAL),
            "edges": np.zeros((1, 1), np.float32),  # A Discrete needs no bins.
            "choices": np.arange(listed.shape[1]),
        }
        return Agent(AgentSpec(kind="q-table", spaces=self.setup.spaces, explorer=greedy), tensors)

    def parts(self) -> Parts:
        """The values themselves are saved in the agent."""
        return {"episode": self.trial.episode, "random": self.trial.random, "allowed": self.trial.allowed}
