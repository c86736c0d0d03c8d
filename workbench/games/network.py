"""The network that plays a two-player game. It needs only torch, because an export holds a copy of this file.

It gives a policy over the moves, and a value from -1 for a sure loss to 1 for a sure win. Both are for the
player to move.
"""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

ILLEGAL = -1e9
"""The logit of an illegal move. Minus infinity would make 0 log 0 a NaN."""
_MOST_LEVELS, _MOST_FEATURES = 128, 8192


class Features(nn.Module):
    """An observation as the layers take it: [batch, planes, rows, columns] or [batch, numbers].

    Small counts and codes become one-hot, because 4 stones are not nearly 5. Large numbers are compressed.
    The last plane or number says whose turn it is.
    """

    def __init__(self, shape: list[int], low: float, high: float) -> None:
        super().__init__()
        levels = int(high - low) + 1
        self.low, self.is_unit = low, 0 < high - low <= 1
        is_code = 2 < levels <= _MOST_LEVELS and levels * torch.Size(shape).numel() <= _MOST_FEATURES
        self.levels: Tensor | None
        self.register_buffer("levels", low + torch.arange(float(levels)) if is_code else None)
        self.shape = (shape[-1] * (levels if is_code else 1) + 1, *shape[:-1])

    def forward(self, observations: Tensor, players: Tensor) -> Tensor:
        if self.levels is not None:
            numbers = (1 - (observations[..., None] - self.levels).abs()).relu().flatten(-2)
        else:
            numbers = (
                observations - self.low if self.is_unit else observations.sign() * observations.abs().log1p()
            )
        turn = players.reshape(-1, *[1] * len(self.shape)).expand_as(numbers[..., :1])
        return torch.cat([numbers, turn], dim=-1).movedim(-1, 1)


class Convolutions(nn.Module):
    """The first layer sees 5 by 5 cells, which is a whole line. The others see 3 by 3, and are residual."""

    def __init__(self, planes: int, channels: list[int]) -> None:
        super().__init__()
        self.first = nn.Conv2d(planes, channels[0], 5, padding=2)
        self.rest = nn.ModuleList(nn.Conv2d(*sizes, 3, padding=1) for sizes in pairwise(channels))

    def forward(self, planes: Tensor) -> Tensor:
        planes = self.first(planes).relu()
        for layer in self.rest:
            change = layer(planes).relu()
            planes = planes + change if change.shape == planes.shape else change
        return planes


class Policy(nn.Module):
    """`spec` describes the game's observations and moves, and gives the `channels` and `hidden_sizes`."""

    def __init__(self, spec: dict[str, Any], own_encoder: nn.Module | None = None) -> None:
        super().__init__()
        self.spec, channels, moves = spec, spec["channels"], spec["moves"]
        self.features = Features(spec["shape"], spec["low"], spec["high"])
        self.own_encoder = own_encoder
        self.convolutions = Convolutions(self.features.shape[0], channels) if channels else None
        # Where a move is a cell or a column, what is learnt of it in one place then holds in all the others.
        is_placed = channels and moves in (spec["shape"][1], spec["shape"][0] * spec["shape"][1])
        self.local_policy = nn.Linear(channels[-1], 1) if is_placed else None

        with torch.no_grad():
            sizes = [self.encode(torch.zeros(3, *self.features.shape))[0].numel(), *spec["hidden_sizes"]]
        self.hidden = nn.Sequential(
            *(layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.ReLU()))
        )
        self.policy, self.value = nn.Linear(sizes[-1], moves), nn.Linear(sizes[-1], 1)

    def encode(self, features: Tensor) -> Tensor:
        if self.own_encoder is not None:
            return self.own_encoder(features.contiguous())
        return (features if self.convolutions is None else self.convolutions(features)).movedim(1, -1)

    def forward(self, observations: Tensor, legal: Tensor, players: Tensor) -> tuple[Tensor, Tensor]:
        """The moves' log-probabilities, [batch, moves], and the values, [batch]. All inputs are floats."""
        encoded = self.encode(self.features(observations, players))
        hidden = self.hidden(encoded.flatten(1))
        logits = self.policy(hidden)
        if self.local_policy is not None:
            logits = logits + self.local_policy(encoded).flatten(1).unflatten(1, (-1, logits.shape[1])).sum(1)
        return logits.masked_fill(legal == 0, ILLEGAL).log_softmax(1), self.value(hidden).squeeze(1).tanh()

    @torch.no_grad()
    def act(self, observation: Any, action_mask: Any = None, player: int = 0) -> int:
        """The move that it likes best, without search. `player` is 0 for the first, and 1 for the second."""
        if isinstance(observation, dict):
            action_mask = observation.get("action_mask") if action_mask is None else action_mask
        legal = torch.ones(self.spec["moves"]) if action_mask is None else _numbers(action_mask)
        inputs = _numbers(observation).reshape(self.spec["shape"]), legal, torch.tensor(float(player))
        logprobs, _ = self(*(each[None].to(self.value.weight.device) for each in inputs))
        return int(logprobs.argmax() + self.spec["first_move"])

    @classmethod
    def load(cls, folder: str | Path = Path(__file__).parent) -> "Policy":
        """From the folder of an export."""
        spec, file = json.loads(Path(folder, "policy.json").read_text("utf-8")), Path(folder, "encoder.pt2")
        policy = cls(spec, torch.export.load(file).module() if file.exists() else None)
        policy.load_state_dict(policy.state_dict() | torch.load(Path(folder, "policy.pt"), weights_only=True))
        return policy


def _numbers(value: Any) -> Tensor:
    """The parts of an observation end to end, those of a dictionary in the order of their names."""
    if isinstance(value, dict):
        value = tuple(part for name, part in sorted(value.items()) if name != "action_mask")
    if isinstance(value, tuple):
        return torch.cat([_numbers(part) for part in value])
    return torch.tensor(value.tolist() if hasattr(value, "tolist") else value).float().flatten()
