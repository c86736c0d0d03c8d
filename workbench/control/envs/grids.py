"""Maps of an agent's values and greedy actions over Gymnasium's grid worlds."""

from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numpy as np

from workbench.control.agent import Agent
from workbench.control.envs.conventions import action_names, built_in_name
from workbench.control.envs.spaces import Actions, Array
from workbench.runs.behaviour.samples import GridCell, GridMap
from workbench.system.translation import tr


@dataclass(frozen=True)
class GridWorld:
    """Its cells in reading order: each one's mark, and its state unless the agent never acts there."""

    columns: int
    marks: list[str]
    states: list[int | None]
    actions: tuple[str, ...]
    caption: str = ""
    walls: frozenset[int] = frozenset()
    """The cells with a wall on their right."""
    masks: tuple[Array, ...] = ()
    """Each cell's action mask, in a world that has them."""

    @classmethod
    def of(cls, environment: gym.Env) -> "GridWorld | None":
        world: Any = environment.unwrapped
        if (
            environment.observation_space != world.observation_space
            or environment.action_space != world.action_space
        ):
            return None
        names = action_names(environment, Actions.of(environment.action_space))
        match built_in_name(environment):
            case "FrozenLakeEnv":
                columns = world.ncol
                marks = [
                    {b"S": "start", b"G": "goal", b"H": "hole"}.get(cell, "") for cell in world.desc.flat
                ]
            case "CliffWalkingEnv":
                rows, columns = world.shape
                marks = [""] * (rows - 1) * columns + ["start", *["cliff"] * (columns - 2), "goal"]
            case "TaxiEnv":
                aboard, green, cells = 4, 1, list(np.ndindex(5, 5))
                marks = ["goal" if cell == world.locs[green] else "" for cell in cells]
                states = [int(world.encode(*cell, aboard, green)) for cell in cells]
                walls = [
                    row * 5 + at for row, at in cells if at < 4 and world.desc[row + 1, 2 * at + 2] == b"|"
                ]
                caption = tr("With the passenger aboard, bound for the green stop.")
                masks = tuple(map(world.action_mask, states))
                return cls(5, marks, list(states), names, caption, frozenset(walls), masks)
            case _:
                return None
        return cls(
            columns, marks, [at if mark in ("", "start") else None for at, mark in enumerate(marks)], names
        )

    def draw(self, agent: Agent) -> GridMap:
        observations = agent.spaces.observations.pack([state or 0 for state in self.states])
        if self.masks and agent.spaces.observations.mask:
            agent.spaces.observations.mask_of(observations)[:] = self.masks
        scores, values = agent.outputs(observations), agent.values(observations)
        cells = []
        for at, (mark, state) in enumerate(zip(self.marks, self.states, strict=True)):
            cell = GridCell(row=at // self.columns, column=at % self.columns, mark=mark)
            cell.wall_on_right = at in self.walls
            if state is not None and np.isfinite(scores[at]).all():
                greedy = [self.actions[action] for action in np.flatnonzero(scores[at] == scores[at].max())]
                cell.arrows = greedy if len(greedy) < len(self.actions) else []
                cell.value = None if values is None else float(values[at])
            cells.append(cell)
        caption = self.caption
        if values is None:
            caption = tr("{caption} This agent learns no values.", caption=caption).strip()
        return GridMap(rows=len(cells) // self.columns, columns=self.columns, cells=cells, caption=caption)
