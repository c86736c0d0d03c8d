"""A language model with a value head beside its output head."""

from torch import Tensor, nn

from workbench.language.trainers.policy import Policy
from workbench.models.logprobs import TokenBatch, action_states, tempered_logits


class ActorCritic(nn.Module):
    """Both heads read the same states, so the critic costs no pass of its own."""

    def __init__(self, policy: Policy, temperature: float) -> None:
        super().__init__()
        self.network = policy.network
        self._autocast, self._temperature = policy.autocast, temperature
        width = self.network.get_output_embeddings().weight.shape[1]
        self.value_head = nn.Linear(width, 1, device=policy.device.torch)
        # A random head would give the first advantages noise far larger than the reward.
        nn.init.zeros_(self.value_head.weight)
        nn.init.zeros_(self.value_head.bias)

    def forward(self, batch: TokenBatch) -> tuple[Tensor, Tensor]:
        """Logits [actions, vocabulary] and values [actions], of the state in which each action was taken."""
        with self._autocast():
            states = action_states(self.network, batch)
            logits = tempered_logits(self.network, states, self._temperature)
        return logits, self.value_head(states.float())[:, 0]
