"""A trained policy that needs only torch. `workbench export` copies this file as `policy.py`.

from policy import Policy

policy = Policy.load("path/to/this/folder")
action = policy.act(observation)    # both as the Gymnasium environment has them
"""

import json
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

_CLIP = 10.0


class Policy(torch.nn.Module):
    """`policy.json` describes the agent and its spaces, and `policy.pt` holds its tensors."""

    def __init__(self, spec: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        super().__init__()
        self.spec = spec
        self.parts = spec["spaces"]["observations"]["parts"]
        self.actions = spec["spaces"]["actions"]
        layers: list[torch.nn.Module] = []
        while (name := f"network.{len(layers) // 2}") + ".weight" in tensors:
            linear = torch.nn.Linear(tensors[f"{name}.weight"].shape[1], len(tensors[f"{name}.bias"]))
            linear.load_state_dict({"weight": tensors[f"{name}.weight"], "bias": tensors[f"{name}.bias"]})
            layers += [linear, torch.nn.Tanh() if spec["activation"] == "tanh" else torch.nn.ReLU()]
        self.network = torch.nn.Sequential(*layers[:-1])
        for name in ("input_mean", "input_deviation", "log_spread", "states", "values", "edges", "choices"):
            self.register_buffer(name, tensors.get(name))
        states = tensors["states"].tolist() if "states" in tensors else []
        self.rows = {tuple(state): row for row, state in enumerate(states)}

    @classmethod
    def load(cls, folder: str | Path = Path(__file__).parent) -> "Policy":
        spec = json.loads(Path(folder, "policy.json").read_text(encoding="utf-8"))
        return cls(spec, torch.load(Path(folder, "policy.pt"), weights_only=True)).eval()

    @torch.no_grad()
    def act(self, observation: Any) -> Any:
        """The greedy action: an int, or a list of floats within the action space's bounds."""
        device = next(iter(self.state_dict().values())).device
        outputs = self(self.pack(observation)[None].to(device))[0]
        if self.actions["discrete"]:
            return int(outputs.argmax()) + self.actions["start"]
        if self.spec["kind"] == "q-table":
            outputs = self.get_buffer("choices")[outputs.argmax()]
        low, high = (outputs.new_tensor(self.actions[side]) for side in ("low", "high"))
        return outputs.clamp(low, high).reshape(self.actions["shape"]).tolist()

    def pack(self, observation: Any) -> Tensor:
        """An observation's numbers in one vector, with a Discrete as its value."""
        pieces = []
        for part in self.parts:
            value = observation
            for key in part["path"]:
                value = value[key]
            pieces.append(torch.as_tensor(value, dtype=torch.float32).reshape(part["size"]))
        return torch.cat(pieces)

    def forward(self, packed: Tensor) -> Tensor:
        """From [batch, columns] to each action's logit or Q-value, or a continuous action's mean."""
        if self.spec["kind"] == "q-table":
            return self._look_up(packed)
        features = []
        for part, piece in zip(
            self.parts, packed.split([part["size"] for part in self.parts], 1), strict=True
        ):
            categories = part["start"] + torch.arange(part["categories"], device=packed.device)
            features.append((piece == categories).float() if part["categories"] else piece)
        inputs = torch.cat(features, dim=1)
        if self.input_mean is not None:
            mean, deviation = self.get_buffer("input_mean"), self.get_buffer("input_deviation")
            inputs = ((inputs - mean) / deviation).clamp(-_CLIP, _CLIP)
        outputs: Tensor = self.network(inputs)
        return outputs

    def _look_up(self, packed: Tensor) -> Tensor:
        discrete = [part["categories"] > 0 for part in self.parts for _ in range(part["size"])]
        bins = (packed[..., None] >= self.get_buffer("edges")).sum(-1)
        states = torch.where(torch.tensor(discrete, device=packed.device), packed.long(), bins)
        values = self.get_buffer("values")
        unseen = values.new_full(values.shape[1:], self.spec["initial_value"])
        rows = [self.rows.get(tuple(state)) for state in states.tolist()]
        return torch.stack([unseen if row is None else values[row] for row in rows])
