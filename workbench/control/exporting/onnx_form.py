"""A policy as one ONNX graph, from the environment's observation to its action."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from workbench.control.agent import Agent
from workbench.control.envs.spaces import Array, Part
from workbench.control.exporting.comparison import Decision, Exported
from workbench.control.exporting.standalone import Policy
from workbench.control.exporting.torch_form import (
    EXAMPLE_BATCH,
    OwnEncoder,
    acting_tensors,
    description,
    tracing,
)

FILE = "policy.onnx"


class _SearchedPolicy(Policy):
    def look_up(self, states: Tensor) -> Tensor:
        """A graph has no dictionary, so it compares a state with every row."""
        differences = (states[:, None] != self.get_buffer("states")).float().sum(-1)
        values = self.get_buffer("values")[differences.argmin(1)]
        return values.masked_fill(differences.amin(1, keepdim=True) > 0, self.spec["initial_value"])


class _Graph(nn.Module):
    def __init__(self, agent: Agent) -> None:
        super().__init__()
        own = OwnEncoder(agent) if agent.own_encoder else None
        self.policy = _SearchedPolicy(description(agent), acting_tensors(agent), own)
        self.has_mask, self.has_scores = bool(agent.spaces.observations.mask), agent.chooses

    def forward(self, inputs: list[Tensor]) -> tuple[Tensor, ...]:
        """In the order of `input_shapes` and of `output_names`."""
        count = len(self.policy.parts)
        packed = torch.cat([each.flatten(1) for each in inputs[:count]], dim=1)
        mask = inputs[count] if self.has_mask else None
        outputs, memory = self.policy.step(packed, mask, None if self.policy.lstm is None else inputs[-1])
        scores = [outputs.float()] if self.has_scores else []
        return self.policy.greedy(outputs), *scores, *([] if memory is None else [memory])


def input_shapes(agent: Agent) -> dict[str, tuple[int, ...]]:
    """Without the batch, which comes first. Every input is float32."""
    observations, actions = agent.spaces.observations, agent.spaces.actions
    shapes = {_name(part): part.shape or (part.size,) for part in observations.parts}
    if observations.mask:
        shapes["action_mask"] = (sum(actions.counts) or actions.size,)
    if agent.memory_size:
        shapes["memory"] = (2, agent.memory_size)
    return shapes


def output_names(agent: Agent) -> list[str]:
    return ["action", *["scores"] * agent.chooses, *["next_memory"] * bool(agent.memory_size)]


def write_onnx(agent: Agent, folder: Path) -> None:
    save_onnx(_Graph(agent), input_shapes(agent), output_names(agent), agent.own_encoder, folder)


def save_onnx(
    graph: nn.Module, shapes: dict[str, tuple[int, ...]], outputs: list[str], own_encoder: str, folder: Path
) -> None:
    """`graph` takes a list of tensors, which have these names, and these shapes after the batch."""
    examples = [torch.ones(EXAMPLE_BATCH, *shape) for shape in shapes.values()]
    with tracing(own_encoder):
        program = torch.onnx.export(
            graph.eval(),
            (examples,),
            input_names=list(shapes),
            output_names=outputs,
            dynamic_shapes=([{0: "batch"}] * len(examples),),
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # They hold stack traces, with the paths of this machine.
    program.save(folder / FILE, external_data=False)


def load_onnx(agent: Agent, folder: Path) -> Exported:
    import onnxruntime

    session = onnxruntime.InferenceSession(folder / FILE, providers=["CPUExecutionProvider"])
    shapes, names = input_shapes(agent), output_names(agent)
    inputs: dict[str, Any] = {}

    def decide(observation: Any, mask: Any, is_first: bool) -> Decision:
        for part in agent.spaces.observations.parts:
            value = observation
            for key in part.path:
                value = value[key]
            inputs[_name(part)] = value
        inputs["action_mask"] = mask
        if is_first:
            inputs["memory"] = np.zeros((2, agent.memory_size))
        feed = {name: np.array(inputs[name], np.float32).reshape(1, *shape) for name, shape in shapes.items()}
        outputs: dict[str, Array] = dict(zip(names, session.run(names, feed), strict=True))
        inputs["memory"] = outputs.get("next_memory")
        return Decision(outputs["action"][0], outputs.get("scores", outputs["action"])[0])

    return decide


def _name(part: Part) -> str:
    return ".".join(map(str, ("observation", *part.path)))
