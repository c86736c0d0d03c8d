"""What Atari games need beyond Gymnasium's preprocessing."""

import zlib
from typing import Any

import gymnasium as gym

_FRAMES_BETWEEN_LOOKS = 16
_FROZEN_FRAMES = 1800
"""Half a minute of play."""


class SeedEachGame(gym.Wrapper):
    """Seeds the emulator's own generator from `np_random`, so that a resume can play the game again."""

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        seed = int(self.np_random.integers(2**31)) if seed is None else seed
        return self.env.reset(seed=seed, options=options)


class EndFrozenGame(gym.Wrapper):
    """Ends a game that has long shown no new screen and paid nothing.

    A greedy agent that never serves the ball would otherwise be evaluated for 108,000 frames an episode.
    """

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        self._seen: set[int] = set()
        self._looked_at = self._changed_at = 0
        return self.env.reset(seed=seed, options=options)

    def step(self, action: Any) -> Any:
        observation, reward, terminated, truncated, info = self.env.step(action)
        game: Any = self.unwrapped
        frame = game.ale.getEpisodeFrameNumber()
        if reward or frame - self._looked_at >= _FRAMES_BETWEEN_LOOKS:
            self._looked_at, screen = frame, zlib.crc32(game.ale.getScreen())
            if reward or screen not in self._seen:
                self._changed_at = frame
            self._seen.add(screen)
        return observation, reward, terminated, truncated or frame - self._changed_at > _FROZEN_FRAMES, info
