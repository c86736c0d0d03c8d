"""A network with its search: building one for an experiment, and saving and loading it."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from safetensors import torch as safetensors
from torch import Tensor, nn

from workbench.control.networks.encoders import build_own, seeded
from workbench.control.rollouts.random_streams import stream
from workbench.experiment.games.alphazero import AlphaZeroSettings
from workbench.games.network import Features, Policy
from workbench.games.rules.game import Array, Game, GameSpec, Positions
from workbench.games.search.gumbel import Search
from workbench.runs.files.small_files import read_table
from workbench.system.errors import InputError

_SMALLEST_BOARD_FOR_A_CNN = 4


@dataclass(frozen=True)
class Agent:
    game: Game
    network: Policy
    settings: AlphaZeroSettings

    @classmethod
    def untrained(cls, game: Game, settings: AlphaZeroSettings, seed: int) -> "Agent":
        with seeded(stream(seed, "actor")):
            network = _build_network(game.spec, settings)
        # Dropout or batch statistics in a user's encoder would make a move depend on the other games.
        return cls(game, network.eval(), settings)

    def tensors(self, *arrays: Array) -> list[Tensor]:
        device = self.network.value.weight.device
        return [torch.from_numpy(array.astype(np.float32)).to(device) for array in arrays]

    @torch.inference_mode()
    def predict(self, positions: Positions) -> tuple[Array, Array]:
        logprobs, values = self.network(
            *self.tensors(positions.observations, positions.legal, positions.players)
        )
        return logprobs.cpu().numpy(), values.cpu().numpy()

    def search(self, simulations: int | None = None) -> Search:
        """With more simulations than it trained with, it also weighs more candidates."""
        own = self.settings
        simulations = own.simulations if simulations is None else simulations
        candidates = max(own.candidates, simulations // 4 if simulations > own.simulations else 0)
        return Search(self.game, self.predict, simulations, candidates, own.search_weight)

    def save(self, folder: Path) -> None:
        (folder / "agent.json").write_text(json.dumps(self.network.spec), encoding="utf-8")
        weights = {name: each.cpu().contiguous().clone() for name, each in self.network.state_dict().items()}
        safetensors.save_file(weights, folder / "agent.safetensors")
        shutil.copymode(folder / "agent.json", folder / "agent.safetensors")  # It is private otherwise.

    def load(self, folder: Path) -> None:
        try:
            saved, weights = (
                read_table(folder / "agent.json"),
                safetensors.load_file(folder / "agent.safetensors"),
            )
        except (OSError, ValueError) as error:
            raise InputError(
                "The checkpoint {path} is missing or damaged: {damage}. Choose another one.",
                path=folder,
                damage=error,
            ) from error
        if any(saved.get(name) != self.network.spec[name] for name in asdict(self.game.spec)):
            raise InputError(
                "The observations or moves of this game are not those that the checkpoint learnt from. Use "
                "the game that it trained on, or train a new run.",
                "task.game",
            )
        try:
            self.network.load_state_dict(weights)
        except RuntimeError as error:
            raise InputError(
                "The network's layers are not those of the checkpoint {path}. Put the settings or your own "
                "class back as they were, or train a new run.",
                "algorithm.network",
                path=folder,
            ) from error


def network_spec(game: GameSpec, settings: AlphaZeroSettings) -> dict[str, Any]:
    is_board = len(game.shape) == 3
    if settings.network == "cnn" and not is_board:
        raise InputError(
            "A CNN needs a board, and this game's observation is a list of numbers. Use auto or mlp.",
            "algorithm.network",
        )
    suits_a_cnn = is_board and min(game.shape[:2]) >= _SMALLEST_BOARD_FOR_A_CNN
    has_cnn = settings.network == "cnn" or (settings.network == "auto" and suits_a_cnn)
    return asdict(game) | {
        "shape": list(game.shape),
        "channels": list(settings.channels) if has_cnn else [],
        "hidden_sizes": list(settings.hidden_sizes),
    }


def _build_network(game: GameSpec, settings: AlphaZeroSettings) -> Policy:
    spec = network_spec(game, settings)
    network = Policy(spec, _own_encoder(spec, settings.own_encoder) if settings.own_encoder else None)
    for head in filter(None, (network.policy, network.local_policy, network.value)):
        with torch.no_grad():  # The first policy is all but uniform, and the first value nearly 0.
            head.weight.mul_(0.1)
            head.bias.zero_()
    return network


def _own_encoder(spec: dict[str, Any], name: str) -> nn.Module:
    shape = Features(spec["shape"], spec["low"], spec["high"]).shape
    encoder = build_own(name, gym.spaces.Box(-np.inf, np.inf, shape)).eval()
    try:
        result = encoder(torch.zeros(3, *shape))
    except Exception as error:
        raise InputError(
            "{name} failed on a batch of three observations with {kind}: {error}. Its forward gets "
            "float tensors of the shapes {shapes}.",
            "algorithm.network",
            name=name,
            kind=type(error).__name__,
            error=error,
            shapes=[3, *shape],
        ) from error
    if not (isinstance(result, Tensor) and result.ndim > 1 and len(result) == 3):
        raise InputError(
            "{name} must return one tensor of [batch, features].", "algorithm.network", name=name
        )
    return encoder
