"""Q-learning on a small grid, one update at a time, with every number of each update kept for showing."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from workbench.control.rollouts.epsilon_greedy import epsilon_greedy
from workbench.objectives.temporal_difference import TdUpdate, td_update


class Cell(NamedTuple):
    row: int
    column: int

    @property
    def name(self) -> str:
        """As in a spreadsheet: A1 is at the top left."""
        return f"{chr(ord('A') + self.column)}{self.row + 1}"


ROWS, COLUMNS = 3, 4
CELLS = tuple(Cell(row, column) for row in range(ROWS) for column in range(COLUMNS))
START, GOAL, HOLE = Cell(2, 0), Cell(0, 3), Cell(1, 1)
ENDINGS = {GOAL: 10.0, HOLE: -10.0}
"""The reward for entering each cell that ends an episode."""
STEP_REWARD = -1.0
MOVES = ((0, -1), (1, 0), (0, 1), (-1, 0))
"""Each action's change of row and column: left, down, right and up, as in FrozenLake."""


def move(state: Cell, action: int) -> tuple[Cell, float]:
    """The next state and the reward. A move off the grid stays where it is."""
    after = Cell(state.row + MOVES[action][0], state.column + MOVES[action][1])
    after = after if after in CELLS else state
    return after, ENDINGS.get(after, STEP_REWARD)


@dataclass(frozen=True)
class WorkedUpdate:
    state: Cell
    action: int
    is_greedy: bool
    reward: float
    next_state: Cell
    next_values: tuple[float, ...]
    """The next state's row before the update. It is empty where the episode ends."""
    value: float
    """The entry before the update."""
    rate: float
    gamma: float
    result: TdUpdate

    @property
    def ends_episode(self) -> bool:
        return not self.next_values


class WorkedTable:
    def __init__(self, rate: float = 0.5, gamma: float = 0.9, epsilon: float = 0.2) -> None:
        self.rate, self.gamma, self.epsilon = rate, gamma, epsilon
        self.values = {cell: [0.0] * len(MOVES) for cell in CELLS if cell not in ENDINGS}
        self.updates: list[WorkedUpdate] = []
        self._random = Random()

    @property
    def state(self) -> Cell:
        """Where the next step starts."""
        return self.updates[-1].next_state if self.updates and not self.updates[-1].ends_episode else START

    @property
    def episode(self) -> int:
        """That of the last update, from 1."""
        return 1 + sum(update.ends_episode for update in self.updates[:-1])

    def step(self, action: int | None = None) -> WorkedUpdate:
        """Without an action, the agent chooses one, epsilon-greedily."""
        state, row = self.state, self.values[self.state]
        if action is None:
            action = epsilon_greedy(row, self.epsilon, self._random)
        next_state, reward = move(state, action)
        next_values = tuple(self.values.get(next_state, ()))
        result = td_update(row[action], reward, max(next_values, default=0.0), self.gamma, self.rate)
        update = WorkedUpdate(
            state=state,
            action=action,
            is_greedy=row[action] == max(row),
            reward=reward,
            next_state=next_state,
            next_values=next_values,
            value=row[action],
            rate=self.rate,
            gamma=self.gamma,
            result=result,
        )
        row[action] = result.value
        self.updates.append(update)
        return update

    def finish_episode(self, most_steps: int = 200) -> None:
        """The limit is for settings that never find an end, such as no exploring with a discount of 0."""
        for _ in range(most_steps):
            if self.step().ends_episode:
                return

    def undo(self) -> None:
        if self.updates:
            update = self.updates.pop()
            self.values[update.state][update.action] = update.value

    def reset(self) -> None:
        while self.updates:
            self.undo()
