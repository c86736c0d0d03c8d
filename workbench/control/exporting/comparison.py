"""Holding an exported policy to its checkpoint, on what the environment really shows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from workbench.control.agent import Agent
from workbench.control.checkpoints import SavedAgent
from workbench.control.envs.factory import make_environment
from workbench.control.envs.masks import ILLEGAL, find_mask, random_action, split_mask
from workbench.control.envs.spaces import Array
from workbench.control.envs.wrappers.state import use_statistics
from workbench.system.errors import InputError

STEPS = 200
_RANDOM_EVERY = 4
"""Some random steps reach states that the greedy policy never would."""
_TOLERANCE = 1e-3


class Decision(NamedTuple):
    action: Any
    scores: Array
    """Each action's logit or Q-value. They are not read where actions are continuous."""


Exported = Callable[[Any, Any, bool], Decision]
"""It gets the environment's observation, its mask or None, and whether an episode begins."""


def compare(saved: SavedAgent, exported: Exported) -> int:
    """Raises if they differ. Returns how many observations they agreed on."""
    agent, spaces = saved.agent, saved.agent.spaces
    counts = spaces.actions.counts or (spaces.actions.size,)
    with make_environment(saved.experiment.task) as environment:
        use_statistics(environment, agent.tensors)
        environment.action_space.seed(0)
        is_first = True
        for step in range(STEPS):
            if is_first:
                (observation, info), memory = environment.reset(seed=step), agent.blank_memory(1)
            packed, mask = spaces.read(environment, observation, info, is_first)[None], None
            if spaces.observations.mask:
                given = find_mask(environment, observation, info)
                mask = np.ones(sum(counts)) if given is None else np.concatenate(split_mask(given, counts))
            memory = agent.remember(packed, memory)
            (action,) = spaces.actions.for_environment(agent.act(packed, memory))
            decision = exported(observation, mask, is_first)
            if not _agrees(agent, agent.outputs(packed, memory)[0], action, decision):
                raise InputError(
                    "The exported policy differs from its checkpoint, so nothing was written. On a real "
                    "observation it chose {exported}, and the checkpoint {expected}. Try the other format.",
                    exported=np.asarray(decision.action).tolist(),
                    expected=np.asarray(action).tolist(),
                )
            if step % _RANDOM_EVERY == _RANDOM_EVERY - 1:
                action = random_action(environment, observation, info)
            observation, _, terminated, truncated, info = environment.step(action)
            is_first = terminated or truncated
    return STEPS


def _agrees(agent: Agent, scores: Array, action: Any, decision: Decision) -> bool:
    actions = agent.spaces.actions
    if np.shape(decision.action) != np.shape(action):
        return False
    if not agent.chooses:
        margin = _TOLERANCE * actions.scale[1].reshape(actions.shape) + 1e-5 * abs(action)
        return bool((abs(decision.action - action) <= margin).all())
    legal = scores != ILLEGAL
    if not np.allclose(decision.scores[legal], scores[legal], rtol=_TOLERANCE, atol=_TOLERANCE):
        return False
    # Rounding may tip a near tie, so the action may also follow from the export's own scores.
    best = actions.best(np.where(legal, decision.scores, ILLEGAL)[None])
    (tipped,) = actions.for_environment(
        agent.tensors["choices"][best] if "choices" in agent.tensors else best
    )
    return np.array_equal(decision.action, action) or np.array_equal(decision.action, tipped)
