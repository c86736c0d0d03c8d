"""The training episodes of a twin, which are saved and restored as those of Gymnasium's environments are."""

import numpy as np

from workbench.control.compiled.envs import stepping
from workbench.control.compiled.envs.twins import Twin, blank_outcomes
from workbench.control.compiled.generators import pcg_state, pcg_words
from workbench.control.rollouts.environments import first_seeds
from workbench.control.rollouts.episode_state import EpisodeState
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import SavedState, State
from workbench.runs.metrics.log import Metrics


class TwinEpisodes:
    def __init__(self, setup: Setup, twin: Twin, envs: int) -> None:
        self._setup, self._twin, self.table = setup, twin, twin.table
        self._copies = twin.copies(first_seeds(setup, envs), setup.spaces)
        self.finished = np.zeros(3)
        """What `stepping.finish` adds up."""

    def copies(self, steps: int) -> stepping.Copies:
        """With room to remember the actions of this many more steps."""
        copies = self._copies
        room = copies.taken.shape[1]
        if room < copies.time_limit and room < (needed := int(copies.lengths.max()) + steps):
            more = min(2 * needed, copies.time_limit) - room
            self._copies = copies._replace(taken=np.pad(copies.taken, ((0, 0), (0, more))))
        return self._copies

    def episode_metrics(self) -> Metrics:
        count, returns, lengths = self.finished.tolist()
        self.finished[:] = 0
        return {"reward/mean": returns / count, "episode/length": lengths / count} if count else {}

    def state_of(self, index: int) -> State:
        taken = self._copies.taken[index, : self._copies.lengths[index]]
        return self._episode(index).arrays(taken, self._setup.spaces.actions)

    def restore_one(self, index: int, saved: SavedState) -> None:
        """Play the saved episode again."""
        episode, actions = EpisodeState.read(saved), saved["actions"].reshape(len(saved["actions"]))
        space = self._setup.spaces.actions
        if space.discrete and not np.isin(actions, range(space.size)).all():  # Kernels check no index.
            raise ValueError("an action is out of range")
        copies, last = self.copies(len(actions)), blank_outcomes(len(self._copies.lengths))
        if episode.beginning is not None:
            copies.generators[index] = pcg_words(episode.beginning)
            stepping.reset(copies, self.table, index)
        for at in range(len(actions)):
            self._twin.step(copies, np.array([index], np.int64), actions[at : at + 1], last)
            if last.ended[index]:
                break
        if not episode.is_restored(None if last.ended[index] else self._episode(index), self._setup):
            stepping.reset(copies, self.table, index)

    def _episode(self, index: int) -> EpisodeState:
        copies = self._copies
        beginning = pcg_state(copies.beginnings[index])
        return EpisodeState.of(beginning, copies.observations[index], float(copies.returns[index]), {})
