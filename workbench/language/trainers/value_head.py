"""A language model with a value head beside its output head."""

import torch
from torch import Tensor, nn

from workbench.language.trainers.policy import Policy
from workbench.models.checks import probe_texts, undisturbed
from workbench.models.logprobs import TokenBatch, action_states_and_logits
from workbench.system.errors import InputError


class ActorCritic(nn.Module):
    """Both heads read the same states, so the critic costs no pass of its own."""

    def __init__(self, policy: Policy, temperature: float) -> None:
        super().__init__()
        self.network = policy.network
        self._autocast, self._temperature = policy.autocast, temperature
        self.value_head = nn.Linear(_state_width(policy), 1, device=policy.device.torch)
        # A random head would give the first advantages noise far larger than the reward.
        nn.init.zeros_(self.value_head.weight)
        nn.init.zeros_(self.value_head.bias)

    def forward(self, batch: TokenBatch) -> tuple[Tensor, Tensor]:
        """Logits [actions, vocabulary] and values [actions], of the state in which each action was taken."""
        with self._autocast():
            states, logits = action_states_and_logits(self.network, batch, self._temperature)
        return logits, self.value_head(states.float())[:, 0]


def _state_width(policy: Policy) -> int:
    text = probe_texts(policy.network)[0]
    batch = TokenBatch.of([text[:1]], [text[1:]], policy.device.torch)
    try:
        with undisturbed(policy.network), torch.no_grad():
            return action_states_and_logits(policy.network, batch)[0].shape[1]
    except (AttributeError, IndexError, TypeError) as error:
        raise InputError(
            "'{model}' does not give its last layer's state at each token, which PPO's value head reads. "
            "Choose GRPO, or another model.",
            "task.model",
            model=policy.origin.name,
        ) from error
