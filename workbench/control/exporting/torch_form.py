"""A policy as a folder that runs with torch alone."""

import json
import logging
import runpy
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from workbench.control.agent import Agent
from workbench.control.exporting import standalone
from workbench.control.exporting.comparison import Decision, Exported
from workbench.control.networks.encoders import saved_encoder
from workbench.control.trainers.state import SavedState
from workbench.system.errors import InputError

EXAMPLE_BATCH = 3
"""An exporter would take a batch of 1 for a constant."""


class OwnEncoder(nn.Module):
    """The user's module, with what shapes its input. It reads a batch whole, so that its size stays free."""

    def __init__(self, agent: Agent) -> None:
        super().__init__()
        tensors = SavedState(agent.tensors).part("encoder").arrays
        self.encoder = saved_encoder(agent.spaces.observations, agent.own_encoder, tensors)

    def forward(self, features: Tensor) -> Tensor:
        return self.encoder.encode(features)


def description(agent: Agent) -> dict[str, Any]:
    """The agent's spec, with what the standalone policy would otherwise have to work out."""
    centre, unit = agent.spaces.actions.scale
    images = [
        part.image._asdict() | {"scale": part.image_scale, "convolutions": part.image.convolutions}
        for part in agent.spaces.observations.images
    ]
    statistics = SavedState(agent.tensors).part("wrapper_statistics").arrays
    return agent.spec.model_dump(mode="json") | {
        "centre": centre.tolist(),
        "unit": unit.tolist(),
        "images": images,
        "wrapper_statistics": {name: array.tolist() for name, array in statistics.items()},
    }


def acting_tensors(agent: Agent) -> dict[str, Tensor]:
    left_out = ("critic", "encoder.own.", "wrapper_statistics.")
    return {
        name: torch.from_numpy(each) for name, each in agent.tensors.items() if not name.startswith(left_out)
    }


def write_description(agent: Agent, folder: Path) -> None:
    (folder / "policy.json").write_text(json.dumps(description(agent), indent=1), encoding="utf-8")


def write_torch(agent: Agent, folder: Path) -> None:
    torch.save(acting_tensors(agent), folder / "policy.pt")
    shutil.copyfile(standalone.__file__, folder / "policy.py")
    if agent.own_encoder:
        example = torch.zeros(
            EXAMPLE_BATCH, sum(part.feature_count for part in agent.spaces.observations.parts)
        )
        encoder = OwnEncoder(agent)
        with tracing(agent.own_encoder):
            program = torch.export.export(
                encoder, (example,), dynamic_shapes=({0: torch.export.Dim.DYNAMIC},)
            )
        torch.export.save(program, folder / "encoder.pt2")


def load_torch(agent: Agent, folder: Path) -> Exported:
    """Through the copied file, and the calls that its README shows."""
    with warnings.catch_warnings(action="ignore"):
        policy = runpy.run_path(str(folder / "policy.py"))["Policy"].load()

    @torch.no_grad()
    def decide(observation: Any, mask: Any, is_first: bool) -> Decision:
        if is_first:
            policy.reset()
        outputs, _ = policy.step(policy.pack(observation)[None], None, policy.memory)
        return Decision(policy.act(observation, mask), outputs[0].numpy())

    return decide


@contextmanager
def tracing(own_encoder: str) -> Iterator[None]:
    """Keeps an exporter's chatter from the user, and says what to do if their encoder defeats it."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        if not own_encoder:
            raise
        raise InputError(
            "torch.export cannot record {name}: {reason}. Write its forward with tensor operations alone, "
            "with no branch on a tensor's values and no numpy.",
            "algorithm.network",
            name=own_encoder,
            reason=str(error.__cause__ or error).strip().partition("\n")[0].rstrip("."),
        ) from error
    finally:
        logging.disable(logging.NOTSET)
