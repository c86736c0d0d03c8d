"""A trained policy that needs only torch. `workbench export` copies this file as `policy.py`.

from policy import Policy

policy = Policy.load("path/to/this/folder")
action = policy.act(observation)    # both as the Gymnasium environment has them
"""

import json
import math
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

_CLIP = 10.0
_BUFFERS = ("input_mean", "input_deviation", "log_spread", "states", "values", "edges", "choices")


class Policy(nn.Module):
    """`policy.json` describes the agent and its spaces, and `policy.pt` holds its tensors."""

    def __init__(
        self,
        spec: dict[str, Any],
        tensors: dict[str, Tensor],
        encoder: Callable[[Tensor], Tensor] | None = None,
    ) -> None:
        """`encoder` is the user's own, where the policy was trained with one."""
        super().__init__()
        self.spec, self.encoder = spec, encoder
        self.parts = spec["spaces"]["observations"]["parts"]
        self.actions = spec["spaces"]["actions"]
        self.network = _perceptron(tensors, spec["activation"])
        images = [] if encoder else enumerate(spec["images"])
        self.cnns = nn.ModuleList(
            _cnn(_within(tensors, f"encoder.cnns.{at}."), image) for at, image in images
        )
        self.lstm: nn.LSTMCell | None = None
        if lstm := {name.removesuffix("_l0"): each for name, each in _within(tensors, "lstm.").items()}:
            self.lstm = nn.LSTMCell(lstm["weight_ih"].shape[1], lstm["weight_hh"].shape[1])
            self.lstm.load_state_dict(lstm)
        for name in _BUFFERS:
            self.register_buffer(name, tensors.get(name))
        states = tensors["states"].tolist() if "states" in tensors else []
        self.rows = {tuple(state): row for row, state in enumerate(states)}
        self.memory: Tensor | None = None

    @classmethod
    def load(cls, folder: str | Path = Path(__file__).parent) -> "Policy":
        spec = json.loads(Path(folder, "policy.json").read_text(encoding="utf-8"))
        encoder = torch.export.load(Path(folder, "encoder.pt2")).module() if spec["has_own_encoder"] else None
        return cls(spec, torch.load(Path(folder, "policy.pt"), weights_only=True), encoder)

    def reset(self) -> None:
        """Call it when an episode begins, if the policy has an LSTM."""
        self.memory = None

    @torch.no_grad()
    def act(self, observation: Any, action_mask: Any = None) -> Any:
        """The greedy action: an int, or a list of numbers within the action space."""
        device = next(iter(self.state_dict().values())).device
        if (
            action_mask is None
            and isinstance(observation, dict)
            and self.spec["spaces"]["observations"]["mask"]
        ):
            action_mask = observation.get("action_mask")
        if action_mask is not None:
            pieces = action_mask if isinstance(action_mask, (tuple, list)) else [action_mask]
            action_mask = torch.cat([_numbers(piece) for piece in pieces])[None].to(device)
        elif self.spec["spaces"]["observations"]["mask"]:
            warnings.warn("This policy learnt with action masks. Pass one as action_mask.", stacklevel=3)
        outputs, self.memory = self.step(self.pack(observation)[None].to(device), action_mask, self.memory)
        return self.greedy(outputs)[0].tolist()

    def pack(self, observation: Any) -> Tensor:
        """An observation's numbers in one vector, with a Discrete as its value."""
        pieces = []
        for part in self.parts:
            value = observation
            for key in part["path"]:
                value = value[key]
            pieces.append(_numbers(value).reshape(part["size"]))
        return torch.cat(pieces)

    def forward(self, packed: Tensor, action_mask: Tensor | None = None) -> Tensor:
        """From [batch, columns] to each action's logit or Q-value, or a continuous action's mean."""
        return self.step(packed, action_mask, None)[0]

    def step(
        self, packed: Tensor, action_mask: Tensor | None, memory: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        """`forward`, and the LSTM's next (h, c), [batch, 2, size]. A `memory` of None begins an episode."""
        if self.spec["kind"] == "q-table":
            outputs = self.look_up(self._states(packed))
        else:
            inputs = self._encode(packed)
            if self.lstm is not None:
                inputs, cell = self.lstm(inputs, None if memory is None else (memory[:, 0], memory[:, 1]))
                memory = torch.stack([inputs, cell], dim=1)
            outputs = self.network(inputs)
            if self.spec["kind"] in ("squashed-policy", "deterministic-policy"):
                outputs = outputs[:, : self.actions["size"]].tanh()
            if self.actions["scaled"]:
                outputs = (
                    outputs.new_tensor(self.spec["centre"]) + outputs.new_tensor(self.spec["unit"]) * outputs
                )
        if action_mask is not None:
            outputs = outputs.masked_fill(~self._allowed(action_mask), -math.inf)
        return outputs, memory

    def greedy(self, outputs: Tensor) -> Tensor:
        """The actions for `forward`'s outputs, as the environment takes them, [batch, ...]."""
        actions, counts = self.actions, self.actions["counts"]
        if not actions["discrete"]:
            if self.spec["kind"] == "q-table":
                outputs = self.get_buffer("choices")[outputs.argmax(1)]
            chosen = outputs.clamp(outputs.new_tensor(actions["low"]), outputs.new_tensor(actions["high"]))
        elif not counts:
            chosen = outputs.argmax(1) + actions["start"]
        elif actions["joint"]:  # It scores every combination, with the last choice changing fastest.
            best = outputs.argmax(1)
            choices = [best // math.prod(counts[at + 1 :]) % count for at, count in enumerate(counts)]
            chosen = torch.stack(choices, dim=1) + best.new_tensor(actions["starts"])
        else:
            chosen = torch.stack([group.argmax(1) for group in outputs.split(counts, 1)], dim=1)
            chosen = chosen + chosen.new_tensor(actions["starts"])
        return chosen.reshape(-1, *actions["shape"])

    def look_up(self, states: Tensor) -> Tensor:
        """A table's values for each of these states."""
        values = self.get_buffer("values")
        unseen = values.new_full(values.shape[1:], self.spec["initial_value"])
        rows = [self.rows.get(tuple(state)) for state in states.tolist()]
        return torch.stack([unseen if row is None else values[row] for row in rows])

    def _states(self, packed: Tensor) -> Tensor:
        discrete = [
            bool(part["categories"] or part["counts"]) for part in self.parts for _ in range(part["size"])
        ]
        bins = (packed[..., None] >= self.get_buffer("edges")).sum(-1)
        return torch.where(torch.tensor(discrete, device=packed.device), packed.long(), bins)

    def _encode(self, packed: Tensor) -> Tensor:
        vectors, images = [], []
        for part, piece in zip(
            self.parts, packed.split([part["size"] for part in self.parts], 1), strict=True
        ):
            if part["image_scale"]:
                images.append(piece)
            else:
                vectors.append(_one_hot(piece, part) if part["categories"] or part["counts"] else piece)
        if self.input_mean is not None:
            mean, deviation = self.get_buffer("input_mean"), self.get_buffer("input_deviation")
            vectors = [((torch.cat(vectors, dim=1) - mean) / deviation).clamp(-_CLIP, _CLIP)]
        if self.encoder is not None:
            return self.encoder(torch.cat([*vectors, *images], dim=1))
        for cnn, piece, image in zip(self.cnns, images, self.spec["images"], strict=True):
            frames, channels, height, width = (
                image[key] for key in ("frames", "channels", "height", "width")
            )
            if image["channels_last"]:
                piece = piece.reshape(-1, frames, height, width, channels).permute(0, 1, 4, 2, 3)
            vectors.append(cnn(piece.reshape(-1, frames * channels, height, width) / image["scale"]))
        return torch.cat(vectors, dim=1)

    def _allowed(self, action_mask: Tensor) -> Tensor:
        """For each output. A choice whose mask allows nothing may take any value."""
        groups = action_mask.float().split(self.actions["counts"] or [self.actions["size"]], 1)
        allowed = [(group != 0) | (group.sum(1, keepdim=True) == 0) for group in groups]
        if not self.actions["joint"]:
            return torch.cat(allowed, dim=1)
        combined = allowed[0]
        for group in allowed[1:]:
            combined = (combined[:, :, None] & group[:, None]).flatten(1)
        return combined


def _numbers(value: Any) -> Tensor:
    # torch cannot view a flipped array, so take a copy.
    return torch.as_tensor(
        value.copy() if hasattr(value, "strides") else value, dtype=torch.float32
    ).flatten()


def _one_hot(values: Tensor, part: dict[str, Any]) -> Tensor:
    counts, starts = part["counts"] or [part["categories"]], part["starts"] or [part["start"]]
    ranges = [
        start + torch.arange(count, device=values.device) for start, count in zip(starts, counts, strict=True)
    ]
    return torch.cat([values[:, at, None] == each for at, each in enumerate(ranges)], dim=1).float()


def _within(tensors: dict[str, Tensor], start: str) -> dict[str, Tensor]:
    return {name.removeprefix(start): each for name, each in tensors.items() if name.startswith(start)}


def _perceptron(tensors: dict[str, Tensor], activation: str) -> nn.Sequential:
    layers: list[nn.Module] = []
    while own := _within(tensors, f"network.{len(layers) // 2}."):
        linear = nn.Linear(own["weight"].shape[1], len(own["bias"]))
        linear.load_state_dict(own)
        layers += [linear, nn.Tanh() if activation == "tanh" else nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def _cnn(tensors: dict[str, Tensor], image: dict[str, Any]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for convolution in image["convolutions"]:  # channels, kernel, stride and padding
        layers += [nn.Conv2d(tensors[f"{len(layers)}.weight"].shape[1], *convolution), nn.ReLU()]
    outputs, inputs = tensors[f"{len(layers) + 1}.weight"].shape
    cnn = nn.Sequential(*layers, nn.Flatten(), nn.Linear(inputs, outputs), nn.ReLU())
    cnn.load_state_dict(tensors)
    return cnn
