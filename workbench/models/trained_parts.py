"""Which of a network's weights training can reach, found by following one text through it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from workbench.models.checks import probe_texts, undisturbed
from workbench.models.forward import logits_at, sequence_scores
from workbench.models.networks import Network
from workbench.models.sources import read_json
from workbench.system.errors import InputError

_FILE = "untrained.json"
# Their fused kernels read the weights of `out_proj` without calling it, so peft refuses to adapt it.
_MAMBAS = ("mamba", "mamba2", "falcon_mamba", "falcon_h1", "nemotron_h")


@dataclass(frozen=True)
class TrainedParts:
    frozen: tuple[str, ...] = ()
    """The parameters of towers that see no text, such as an image encoder."""
    without_lora: tuple[str, ...] = ()
    """The linear layers on which an adapter would do nothing, or break the model."""

    def save(self, checkpoint: Path) -> None:
        if self.frozen or self.without_lora:
            names = {"frozen": self.frozen, "without_lora": self.without_lora}
            (checkpoint / _FILE).write_bytes(orjson.dumps(names))


def find_parts(network: Network, checkpoint: Path | None = None) -> TrainedParts:
    """A run that resumes from `checkpoint` trains the weights that it trained before."""
    linears = {name: each for name, each in network.named_modules() if isinstance(each, nn.Linear | Conv1D)}
    reached, adaptable = _follow_text(network, linears)
    idle = [name for name, parameter in network.named_parameters() if id(parameter) not in reached]
    # What idles inside the decoder's layers, such as an expert, may work on another text.
    stacks = tuple(
        f"{name}."
        for name, module in network.named_modules()
        if isinstance(module, nn.ModuleList) and any(id(each) in reached for each in module.parameters())
    )
    frozen = [name for name in idle if not name.startswith(stacks)]
    without_lora = [
        name
        for name, layer in linears.items()
        if f"{name}.weight" in frozen
        or (id(layer.weight) in reached and layer not in adaptable)
        or (network.config.model_type in _MAMBAS and name.endswith(".out_proj"))
    ]
    if checkpoint:
        saved = read_json(checkpoint / _FILE)
        frozen, without_lora = saved.get("frozen", []), saved.get("without_lora", [])
    return TrainedParts(tuple(frozen), tuple(without_lora))


def inner_linears(network: Network, parts: TrainedParts) -> dict[str, nn.Linear | Conv1D]:
    """By name, the linear layers of the transformer's blocks that are used by calling them."""
    return {
        name: layer
        for name, layer in network.named_modules()
        if isinstance(layer, nn.Linear | Conv1D)
        and re.search(r"\.\d+\.", name)
        and name not in parts.without_lora
    }


def lora_targets(network: Network, parts: TrainedParts, wanted: Sequence[str]) -> list[str]:
    """The whole names of the layers whose names end in one of `wanted`. peft passes over an unknown one."""
    names, found = list(inner_linears(network, parts)), []
    for ending in wanted:
        if not (matching := [name for name in names if f".{name}".endswith(f".{ending}")]):
            raise InputError(
                "This model has no layer '{name}' that LoRA can adapt. Choose from {names}.",
                "training.lora_target_modules",
                name=ending,
                names=", ".join(dict.fromkeys(name.rpartition(".")[2] for name in names)),
            )
        found += matching
    return list(dict.fromkeys(found))


def _follow_text(network: Network, linears: dict[str, Any]) -> tuple[set[int], set[nn.Module]]:
    """The ids of the parameters that would get a gradient, and the layers that were called as linear ones."""
    adaptable: set[nn.Module] = set()

    def note(layer: nn.Module, inputs: Any, output: Any) -> None:
        if isinstance(output, Tensor):  # Llama 4's router is a linear layer that returns its choices too
            adaptable.add(layer)

    hooks = [layer.register_forward_hook(note) for layer in linears.values()]
    tokens = torch.tensor(probe_texts(network)[:1], device=network.device)
    everywhere = torch.ones_like(tokens, dtype=torch.bool)
    try:
        with undisturbed(network), torch.enable_grad():
            network.requires_grad_(True)
            if network.can_generate():
                logits = logits_at(network, tokens, everywhere)
            else:
                logits = sequence_scores(network, tokens, everywhere.sum(dim=1))
    finally:
        network.requires_grad_(False)
        for hook in hooks:
            hook.remove()
    return set(map(id, _leaves(logits))), adaptable


def _leaves(tensor: Tensor) -> Iterator[Tensor]:
    """Read from autograd's graph, since a backward pass would take the memory of every gradient."""
    waiting: list[Any] = [tensor.grad_fn]
    seen = set(waiting)
    while waiting:
        node = waiting.pop()
        if hasattr(node, "variable"):
            yield node.variable
        earlier = {each for each, _ in node.next_functions if each is not None} - seen
        seen |= earlier
        waiting += earlier
