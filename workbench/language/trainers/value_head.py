"""PPO's critic: one linear layer on the states that the output head reads, so it costs no pass of its own."""

import torch
from torch import nn

from workbench.language.trainers.policy import Policy
from workbench.models.checks import probe_texts, undisturbed
from workbench.models.logprobs import TokenBatch, action_outputs
from workbench.system.errors import InputError


def new_value_head(policy: Policy) -> nn.Linear:
    head = nn.Linear(_state_width(policy), 1, device=policy.device.torch)
    # A random head would give the first advantages noise far larger than the reward.
    nn.init.zeros_(head.weight)
    nn.init.zeros_(head.bias)
    return head


def _state_width(policy: Policy) -> int:
    text = probe_texts(policy.network)[0]
    batch = TokenBatch.of([text[:1]], [text[1:]])
    try:
        with undisturbed(policy.network), torch.no_grad():
            return action_outputs(policy.network, batch, with_states=True).states.shape[1]
    except (AttributeError, IndexError, TypeError) as error:
        raise InputError(
            "'{model}' does not give its last layer's state at each token, which PPO's value head reads. "
            "Choose GRPO, or another model.",
            "task.model",
            model=policy.origin.name,
        ) from error
