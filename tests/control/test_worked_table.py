"""The step-by-step table, against values worked by hand and against the Q-learning that runs train."""

from pathlib import Path

import numpy as np
import pytest

from tests.control.building import build, quick, run_bare
from workbench.control.worked_table import CELLS, GOAL, START, Cell, WorkedTable

LEFT, DOWN, RIGHT, UP = range(4)
TO_THE_GOAL = (UP, UP, RIGHT, RIGHT, RIGHT)


def test_the_goals_reward_spreads_back_by_one_cell_in_each_episode():
    table = WorkedTable(rate=0.5, gamma=0.9)
    first = [table.step(action) for action in TO_THE_GOAL]
    assert [update.result.value for update in first] == [-0.5, -0.5, -0.5, -0.5, 5]
    assert (first[-1].next_state, table.state, table.episode) == (GOAL, START, 1)
    second = [table.step(action) for action in TO_THE_GOAL]
    # From B1: the target is -1 + 0.9 × 5 = 3.5, which is 4 above -0.5.
    assert second[3].result == (3.5, 4, 1.5) and second[4].result == (10, 5, 7.5)
    assert [update.is_greedy for update in second] == [False, False, False, False, True]
    assert table.episode == 2


def test_the_edge_holds_the_agent_and_the_hole_ends_the_episode():
    table = WorkedTable(rate=1.0)
    bump = table.step(LEFT)
    assert (bump.next_state, bump.next_values, table.values[START][LEFT]) == (START, (0, 0, 0, 0), -1)
    table.step(RIGHT)
    assert table.step(UP).ends_episode and table.values[Cell(2, 1)][UP] == -10 and table.state == START


def test_undoing_restores_each_table_and_place_in_turn():
    table, history = WorkedTable(), []
    for _ in range(60):
        history.append((table.state, np.array(list(table.values.values()))))
        table.step()
    for state, values in reversed(history):
        table.undo()
        assert table.state == state and (list(table.values.values()) == values).all()
    table.finish_episode()
    table.reset()
    assert not table.updates and not np.any(list(table.values.values()))


def test_the_same_steps_give_the_table_that_a_run_of_q_learning_learns():
    settings = {"learning_rate": 0.3, "gamma": 0.8, "epsilon_start": 0.5, "epsilon_end": 0.5}
    world = f"{Path(__file__).with_name('tables.py')}:small_lake"
    trainer, actions = build(quick("q-learning", world, 600, **settings), backend="torch"), []
    episode, step = trainer.learner.episode, trainer.learner.episode.step
    episode.step = lambda action: actions.append(action) or step(action)
    run_bare(trainer)

    table = WorkedTable(rate=0.3, gamma=0.8)
    assert {-10, -1, 10} == {table.step(action).reward for action in actions}
    agent = trainer.agent()
    learnt = agent.outputs(agent.spaces.observations.pack([CELLS.index(cell) for cell in table.values]))
    assert learnt == pytest.approx(np.array(list(table.values.values())))
