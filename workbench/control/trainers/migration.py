"""Turning the checkpoints of earlier releases into today's training state."""

from collections import defaultdict

import numpy as np

from workbench.control.agent import Agent
from workbench.control.networks.layout import Layout, layer_name
from workbench.control.trainers.state import SavedState, State, within
from workbench.runs import stored_names

_RENAMED = {
    "episodes": "collector",
    "inputs": "normaliser.observations",
    "reward_scale": "normaliser.rewards",
    "replay": "replay",
}
_ADAM = {"means": "exp_avg", "squares": "exp_avg_sq"}
_MOMENTS = defaultdict(lambda: _ADAM, a2c={"squares": "square_avg"})
_OPTIMIZED = defaultdict(
    lambda: ["actor", "critic"], dqn=["online"], reinforce=["actor"], trpo=["critic"], bc=["actor"]
)
"""The networks that each algorithm's main optimizer held, in order."""
_ACTORS = ("actor", "target_actor", "online", "target")
_CRITICS = ("critic", "critics", "target_critics")


def upgrade(saved: SavedState, agent: Agent, algorithm: str) -> SavedState:
    """Release 0.1.0 kept each network, and each of its optimizer's moments, as one padded vector."""
    if "random" not in saved.arrays:
        return saved
    state = {"random.state": saved["random"]}
    if agent.spec.kind == "q-table":
        actions = agent.tensors["choices"][saved["actions"]]
        episode = {"actions": actions, stored_names.EPISODE_STATE: saved[stored_names.EPISODE_STATE]}
        return SavedState(state | within("episode", episode))

    for old, new in _RENAMED.items():
        state |= within(new, saved.part(old).arrays)
    if "beta" in saved.arrays:
        state["kl_penalty.beta"] = saved["beta"]
    layouts = {name: each for name, each in _layouts(agent).items() if f"{name}.weights" in saved.arrays}
    for name, layout in layouts.items():
        state |= within(name, layout.named(saved[f"{name}.weights"]))
    optimized = {"": _OPTIMIZED[algorithm], "critic_": ["critic"], "discriminator_": ["discriminator"]}
    for prefix, networks in optimized.items():
        if (own := saved.part(f"{prefix}optimiser")).arrays:
            moments = _optimizer(own, [layouts[name] for name in networks], _MOMENTS[algorithm])
            state |= within(f"{prefix}optimizer", moments)
    return SavedState(state)


def from_agent(agent: Agent, step: int) -> SavedState:
    """Of a checkpoint that holds only its agent. Its normaliser counts as having seen `step` steps."""
    tensors = agent.tensors
    state: State = {}
    for name, tensor in tensors.items():
        source, _, key = name.partition(".")
        if source in ("network", "critic"):
            depth, kind = key.split(".")
            key = f"{layer_name(int(depth))}.{kind}"
            if tensor.ndim == 3:  # twin critics
                key, tensor = (
                    (f"weights.{depth}", tensor.mT) if kind == "weight" else (f"biases.{depth}", tensor)
                )
        elif source.endswith(("encoder", "lstm")):
            key = name.removeprefix("critic_")
        else:
            continue
        state |= {f"{part}.{key}": tensor for part in (_CRITICS if source.startswith("critic") else _ACTORS)}
    if stored_names.LOG_STD in tensors and agent.spec.kind == "policy":
        state["actor.log_std"] = tensors[stored_names.LOG_STD]
    if "input_mean" in tensors:
        moments = {"mean": tensors["input_mean"], "variance": tensors["input_deviation"] ** 2}
        state |= within("normaliser.observations", moments | {"count": np.array([max(1, step)])})
    return SavedState(state)


def _layouts(agent: Agent) -> dict[str, Layout]:
    depth = sum(name.startswith("network.") for name in agent.tensors) // 2
    hidden = [len(agent.tensors[f"network.{layer}.bias"]) for layer in range(depth - 1)]
    features, actions = agent.spaces.observations.feature_count, agent.spaces.actions
    sizes = (features, *hidden, actions.size)
    return {
        "actor": Layout(sizes, log_stds=0 if actions.discrete else actions.size),
        "online": Layout(sizes),
        "target": Layout(sizes),
        "critic": Layout((features, *hidden, 1)),
        "discriminator": Layout((features + actions.size, *hidden, 1)),
    }


def _optimizer(saved: SavedState, layouts: list[Layout], moments: dict[str, str]) -> State:
    state: State = {}
    for old, new in moments.items():
        vectors = [layout.named(saved[f"{place}.{old}"]) for place, layout in enumerate(layouts)]
        for index, moment in enumerate(moment for vector in vectors for moment in vector.values()):
            state |= {f"{index}.{new}": moment, f"{index}.step": saved["count"].reshape(())}
    return state
