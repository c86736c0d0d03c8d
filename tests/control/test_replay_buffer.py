"""Frames in a replay buffer: given back exactly, and stored once."""

import tracemalloc

import numpy as np
import pytest
from gymnasium import spaces

from workbench.control.envs.spaces import Actions, Observations, Spaces
from workbench.control.rollouts.replay_buffer import ReplayBuffer
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.state import SavedState

STEPS, SIDE = 60, 64
STACKS = {
    "first": lambda frames: np.stack(frames),
    "last": lambda frames: np.stack(frames, axis=-1),
    "in a dict": lambda frames: {"speed": frames[0][0, :2] / 7, "view": np.stack(frames)},
}


def stacked(stack):
    """The spaces and a rollout of an environment that stacks four frames. A reward is its step's number."""
    frames = np.random.default_rng(0).integers(256, size=(STEPS + 4, SIDE, SIDE), dtype=np.uint8)
    seen = [stack(list(frames[step : step + 4])) for step in range(STEPS + 1)]
    if isinstance(seen[0], dict):
        space = spaces.Dict(speed=spaces.Box(0, 99, (2,)), view=spaces.Box(0, 255, (4, SIDE, SIDE), np.uint8))
    else:
        space = spaces.Box(0, 255, seen[0].shape, np.uint8)
    both = Spaces(observations=Observations.of(space), actions=Actions.of(spaces.Discrete(2)))
    rollout, packed = Rollout.blank(both, 1, STEPS), both.observations.pack(seen)
    rollout.observations[0], rollout.next_observations[0], rollout.rewards[0] = (
        packed[:-1],
        packed[1:],
        range(STEPS),
    )
    return both, rollout


def assert_holds(buffer, rollout, steps):
    drawn = buffer.sample(300, np.random.default_rng(0))
    places = drawn.rewards.astype(int)
    assert set(places) == set(steps)
    assert (drawn.observations == rollout.observations[0, places]).all()
    assert (drawn.next_observations == rollout.next_observations[0, places]).all()


@pytest.mark.parametrize("stack", STACKS.values(), ids=STACKS)
def test_stacked_frames_take_their_own_size_in_memory_and_in_a_checkpoint(stack):
    both, rollout = stacked(stack)
    buffer, frames = ReplayBuffer(both, 30), 34 * SIDE**2
    tracemalloc.start()
    for start in range(0, STEPS, 4):
        buffer.add(rollout.map(lambda array, start=start: array[:, start : start + 4]))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert frames < held < 1.3 * frames
    assert frames < sum(array.nbytes for array in buffer.state().values()) < 1.05 * frames
    assert_holds(buffer, rollout, range(30, 60))
    for capacity in (10, 30, 100):
        (restored := ReplayBuffer(both, capacity)).restore(SavedState(buffer.state()))
        assert_holds(restored, rollout, range(60 - min(capacity, 30), 60))


def test_a_checkpoint_that_holds_whole_images_as_floats_is_restored():
    both, rollout = stacked(STACKS["last"])
    whole = {name: array[0] for name, array in vars(rollout).items()} | {"added": np.array(STEPS)}
    (buffer := ReplayBuffer(both, 20)).restore(SavedState(whole))
    assert_holds(buffer, rollout, range(40, 60))
