"""A batch of episodes, token by token: as the policy that sampled it saw it, and as it sees it now."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import torch
from torch import Tensor, distributed, nn

from workbench.language.episodes import Episode
from workbench.language.trainers.accumulation import my_share, process_count
from workbench.language.trainers.policy import Policy
from workbench.models.forward import pad_right
from workbench.models.logprobs import TokenBatch, action_outputs
from workbench.models.output_head import rate_tokens


@dataclass(frozen=True)
class Rollout:
    """A batch of episodes, as the policy that sampled it saw it. Tensors are [responses, actions]."""

    episodes: Sequence[Episode]
    action_mask: Tensor
    loss_mask: Tensor
    logprobs: Tensor
    reference_logprobs: Tensor
    exact_kl: Tensor
    entropy: Tensor
    values: Tensor
    """Zero without a value head."""


class Pass(NamedTuple):
    """Some rows as the policy sees them now, with a gradient. They are padded as the rollout is."""

    rows: Tensor
    logprobs: Tensor
    values: Tensor


class RolloutScorer:
    """The first pass over a row fills in the rollout, so a pass that trains also measures.

    Every row must have had one before the first optimizer step.
    """

    def __init__(
        self,
        policy: Policy,
        episodes: Sequence[Episode],
        temperature: float,
        pass_size: int,
        value_head: nn.Module | None = None,
    ) -> None:
        self._policy, self._temperature, self._pass_size = policy, temperature, pass_size
        self._value_head, device = value_head, policy.device.torch
        self._actions = pad_right([[True] * sum(each.action_mask) for each in episodes], torch.device("cpu"))
        trained = pad_right([list(compress(each.loss_mask, each.action_mask)) for each in episodes], device)
        self._table = torch.zeros(5, *self._actions.shape, device=device)
        self.rollout = Rollout(episodes, self._actions.to(device), trained, *self._table)
        self._unmeasured = set(range(len(episodes)))
        self._is_shared = False
        self._kept: dict[tuple[int, ...], Pass] = {}
        policy.network.train()  # Gradient checkpointing acts only then. There is no dropout.

    def score(self, rows: Sequence[int]) -> Pass:
        kept = self._kept.pop(tuple(rows), None)
        self._kept.clear()
        return kept or self._pass(rows)

    @torch.no_grad()
    def measure(self, rows: Sequence[int]) -> None:
        """For rows that no pass will train on in time. Each process takes its share."""
        mine = [row for row in my_share(rows) if row in self._unmeasured]
        self._policy.micro_batches.map("scoring", mine, self._pass_size, self._pass)

    def measure_all(self, for_one_step: bool) -> Rollout:
        """Ahead of the update. If its first step takes the whole batch in one pass, this is that pass."""
        everything = range(len(self.rollout.episodes))
        mine = tuple(my_share(everything))

        def keep(size: int) -> None:
            if size == len(mine):
                self._kept[mine] = self._pass(mine)

        if for_one_step:
            self._policy.micro_batches.run("update", min(len(mine), self._pass_size), keep)
        self.measure(everything)
        return self.shared()

    def shared(self) -> Rollout:
        """With what all the processes have measured. They all call it, once every row has had its pass."""
        if process_count() > 1 and not self._is_shared:
            distributed.all_reduce(self._table)  # Each row is zero in all but one.
        self._is_shared, self._unmeasured = True, set()
        return self.rollout

    def _pass(self, rows: Sequence[int]) -> Pass:
        policy, device, reference = self._policy, self._policy.device.torch, None
        episodes, actions = [self.rollout.episodes[row] for row in rows], self._actions[list(rows)]
        batch = TokenBatch.of(
            [episode.start.prompt for episode in episodes],
            [episode.response for episode in episodes],
            [episode.action_mask for episode in episodes],
        )
        # Moving a tensor waits for the device, which has least to do before the pass.
        index, tokens = torch.tensor(rows, device=device), batch.actions.to(device)
        places = actions.flatten().nonzero()[:, 0].to(device)

        def padded(per_action: Tensor) -> Tensor:
            return per_action.new_zeros(actions.numel()).scatter(0, places, per_action).view(actions.shape)

        with policy.autocast():
            if not self._unmeasured.isdisjoint(rows):
                with policy.reference() as network:
                    reference = action_outputs(network, batch)
            outputs = action_outputs(policy.network, batch, with_states=self._value_head is not None)
            rated = rate_tokens(outputs, tokens, self._temperature, reference)
        logprobs = padded(rated.logprobs)
        values = torch.zeros_like(logprobs)
        if self._value_head is not None:
            values = padded(self._value_head(outputs.states.float())[:, 0])
        if reference is not None:
            others = map(padded, (rated.reference_logprobs, rated.exact_kl, rated.entropy))
            self._table[:, index] = torch.stack([logprobs, *others, values]).detach()
            self._unmeasured.difference_update(rows)
        return Pass(index, logprobs, values)
