"""Conditional computation as an episode of one step, after SkipNet (Wang et al., 2018)."""

from typing import Any

import gymnasium as gym
import numpy as np
from spiral_classifier import BLOCKS, draw_points, trained_classifier


class BlockSkipping(gym.Env):
    """The agent sees a point, and chooses the blocks that run. A right answer pays 1, less their price."""

    def __init__(self, price: float = 0.02) -> None:
        self.price, self.classifier = price, trained_classifier()
        self.observation_space = gym.spaces.Box(-1, 1, (2,), np.float32)
        self.action_space = gym.spaces.MultiBinary(BLOCKS)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        super().reset(seed=seed)
        (self.point,), (self.label,) = draw_points(1, self.np_random)
        return self.point.numpy().copy(), {}

    def step(self, action: np.ndarray) -> Any:
        is_right = bool(self.classifier(self.point, action).argmax() == self.label)
        blocks = int(action.sum())
        # Each number in the info becomes a curve.
        info = {"accuracy": float(is_right), "blocks": blocks}
        return self.point.numpy().copy(), is_right - self.price * blocks, True, False, info
