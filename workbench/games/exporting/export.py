"""Exporting a run of self-play: write its network, load it again, and hold it to its checkpoint."""

import json
import runpy
import shutil
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from workbench.control.exporting.onnx_form import save_onnx
from workbench.control.exporting.torch_form import EXAMPLE_BATCH, tracing
from workbench.games import network
from workbench.games.agent import Agent
from workbench.games.checkpoints import load_agent
from workbench.games.exporting.introduction import introduction
from workbench.games.rules.game import Array, random_openings
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.training.export_forms import ExportForm

_INPUTS, _OUTPUTS = ("observation", "action_mask", "player"), ("action", "probabilities", "value")
_POSITIONS, _LONGEST_OPENING = 200, 20
_TOLERANCE = 1e-3

Exported = Callable[[Sequence[Tensor]], tuple[Array, Array]]
"""From the network's inputs to the moves' probabilities and the values."""


def export_network(run: Run, checkpoint: Checkpoint, folder: Path, form: ExportForm) -> None:
    agent = load_agent(run, checkpoint)
    (folder / "policy.json").write_text(json.dumps(agent.network.spec, indent=1), encoding="utf-8")
    exported = _write_onnx(agent, folder) if form == "onnx" else _write_torch(agent, folder)

    positions = random_openings(agent.game, _POSITIONS, _LONGEST_OPENING, np.random.default_rng(0))
    logprobs, values = agent.predict(positions)
    found = exported(agent.tensors(positions.observations, positions.legal, positions.players))
    if not all(
        np.allclose(theirs, ours, atol=_TOLERANCE)
        for theirs, ours in zip(found, (np.exp(logprobs), values), strict=True)
    ):
        raise InputError(
            "The exported network differs from its checkpoint, so nothing was written. Try the other format."
        )
    text = introduction(run, checkpoint, agent.game.spec, form, _POSITIONS)
    (folder / "README.md").write_text(text, encoding="utf-8")


def _write_torch(agent: Agent, folder: Path) -> Exported:
    weights = agent.network.state_dict()
    torch.save(
        {name: each for name, each in weights.items() if "own_encoder." not in name}, folder / "policy.pt"
    )
    shutil.copyfile(network.__file__, folder / "policy.py")
    if (encoder := agent.network.own_encoder) is not None:
        example = torch.zeros(EXAMPLE_BATCH, *agent.network.features.shape)
        with tracing(agent.settings.own_encoder):
            program = torch.export.export(
                encoder, (example,), dynamic_shapes=({0: torch.export.Dim.DYNAMIC},)
            )
        torch.export.save(program, folder / "encoder.pt2")
    with warnings.catch_warnings(action="ignore"):
        policy = runpy.run_path(str(folder / "policy.py"))["Policy"].load()

    @torch.no_grad()
    def predict(inputs: Sequence[Tensor]) -> tuple[Array, Array]:
        logprobs, values = policy(*inputs)
        return logprobs.exp().numpy(), values.numpy()

    return predict


class _Graph(torch.nn.Module):
    def __init__(self, agent: Agent) -> None:
        super().__init__()
        self.network = agent.network

    def forward(self, inputs: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        logprobs, values = self.network(*inputs)
        return logprobs.argmax(1) + self.network.spec["first_move"], logprobs.exp(), values


def _write_onnx(agent: Agent, folder: Path) -> Exported:
    import onnxruntime

    spec = agent.game.spec
    shapes = dict(zip(_INPUTS, (spec.shape, (spec.moves,), ()), strict=True))
    save_onnx(_Graph(agent), shapes, list(_OUTPUTS), agent.settings.own_encoder, folder)
    session = onnxruntime.InferenceSession(folder / "policy.onnx", providers=["CPUExecutionProvider"])

    def predict(inputs: Sequence[Tensor]) -> tuple[Array, Array]:
        _, probabilities, values = session.run(
            None, {name: each.numpy() for name, each in zip(_INPUTS, inputs, strict=True)}
        )
        return probabilities, values

    return predict
