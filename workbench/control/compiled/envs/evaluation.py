"""Evaluating on a twin. The agent acts as it does on Gymnasium's environment, so the scores are the same."""

from typing import Any

import numpy as np

from workbench.control.agent import Agent
from workbench.control.compiled.envs.stepping import TABLE
from workbench.control.compiled.envs.twins import Twin, blank_outcomes
from workbench.control.envs.conventions import succeeded
from workbench.control.rollouts.evaluation import AT_ONCE, Evaluator, Played
from workbench.experiment.control.experiment import ControlTask


def evaluator_for(task: ControlTask) -> Evaluator:
    twin = Twin.of(task)
    return TwinEvaluator(task, twin) if twin else Evaluator(task)


class TwinEvaluator(Evaluator):
    def __init__(self, task: ControlTask, twin: Twin) -> None:
        super().__init__(task)
        self._twin = twin

    def play(self, agent: Agent, starts: list[int]) -> list[Played]:
        # A network's rounding depends on the size of its batch. A table's does not.
        size = len(starts) if agent.spec.kind == "q-table" else AT_ONCE
        groups = [starts[at : at + size] for at in range(0, len(starts), size)]
        return [episode for group in groups for episode in self._play_together(agent, group)]

    def _play_together(self, agent: Agent, starts: list[int]) -> list[Played]:
        twin, last = self._twin, blank_outcomes(len(starts))
        copies, playing = twin.copies(starts, agent.spaces), np.arange(len(starts), dtype=np.int64)
        while len(playing):
            twin.step(copies, playing, agent.act(copies.observations[playing]), last)
            playing = playing[~last.ended[playing]]
        played: list[Played] = []
        for index in range(len(starts)):
            if copies.kind == TABLE:
                world: Any = twin.original.unwrapped
                world.s = int(copies.states[index, 0])
            success = succeeded(twin.original, bool(last.terminated[index]), float(last.rewards[index]), {})
            played.append((float(copies.returns[index]), int(copies.lengths[index]), success, {}))
        return played
