"""Spaces in words, as Set up shows them."""

import numpy as np
import pytest
from gymnasium import spaces

from workbench.control.envs.describing import actions_in_words, observation_in_words
from workbench.control.envs.spaces import Actions


@pytest.mark.parametrize(
    ("space", "words"),
    [
        (spaces.MultiDiscrete([2, 3]), "2 choices, among 2, 3 values"),
        (spaces.Box(0, 255, (96, 96, 3), np.uint8), "a 96 × 96 image with 3 channels"),
        (spaces.Box(0, 255, (4, 84, 84, 1), np.uint8), "4 frames, each a 84 × 84 image with one channel"),
        (spaces.Box(-1, 1, (5, 5)), "a 5 × 5 array"),
        (
            spaces.Dict(goal=spaces.Box(0, 1, (3,)), lamps=spaces.MultiBinary(4), order=spaces.Text(9)),
            "goal: 3 numbers; lamps: 4 switches; order: text, which the agent does not read",
        ),
    ],
)
def test_an_observation_is_described_part_by_part(space, words):
    assert observation_in_words(space) == words


def test_each_action_has_its_own_bounds():
    actions = Actions.of(spaces.Box(np.float32([-1, 0, 0]), np.float32([1, 1, np.inf])))
    assert actions_in_words(actions, ("steering", "gas", "brake")) == (
        "3 numbers: steering from -1 to 1, gas from 0 to 1, brake of at least 0"
    )
