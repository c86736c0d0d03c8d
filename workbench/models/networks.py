"""A loaded network: its parts, and the savings that are known to leave its numbers as they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

Network = Any
"""A transformers model, perhaps wrapped by peft."""

Head = Literal["causal", "score"]
"""What a network gives: the next token's logits, or one number for a whole text."""

Caching = Literal["slots", "any rows", "equal lengths", "one row", "none"]
"""Which prompts can share a cache while they are sampled. With slots, any can, and can also join it later.
With none, each token rereads its whole text."""

# Their attention takes any mask and any positions. Others may depend on a token's place in its line
# in ways that only a long text would show.
PACKABLE = frozenset({"gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3"})


@dataclass(frozen=True)
class FastPaths:
    """The defaults are the plain path: the model's own forward pass, on one text at a time."""

    padding: bool = False
    """Texts of different lengths share a batch, padded on the right."""
    separate_head: bool = False
    """The output head is applied apart from the backbone, only where a token is scored."""
    packing: bool = False
    """Texts are laid end to end, and a beginning that several share is computed once."""
    caching: Caching = "none"


def unwrapped(network: Network) -> Network:
    return network.get_base_model() if hasattr(network, "get_base_model") else network


def backbone(network: Network) -> Network:
    """The transformer without its head. LoRA's layers are inside it, and still apply."""
    model = unwrapped(network)
    # Llama 4 names a base model that it does not have, so it is given as its own.
    return model.model if model.base_model is model else model.base_model


def castable_parameters(network: Network) -> Iterator[Any]:
    """All the real-valued weights but the few that transformers itself keeps in fp32."""
    kept = network._keep_in_fp32_modules_strict or ()
    for name, parameter in network.named_parameters():
        if parameter.is_floating_point() and not any(re.search(part, name) for part in kept):
            yield parameter


def own_forward(network: Network, **inputs: Any) -> Any:
    """Trainers replace `model.forward`, but not its class's."""
    model = unwrapped(network)
    return type(model).forward(model, **inputs)


def fast_paths(network: Network) -> FastPaths:
    """A network that has not been checked takes none."""
    return vars(unwrapped(network)).get("fast_paths", FastPaths())


def set_fast_paths(network: Network, paths: FastPaths) -> None:
    unwrapped(network).fast_paths = paths
