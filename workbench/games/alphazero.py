"""AlphaZero (Silver et al., 2018): play against yourself with search, and learn what the search found."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from workbench.control.networks.updates import averaged, clip_gradient, set_learning_rate
from workbench.control.rollouts.random_streams import stream
from workbench.control.trainers.state import Parts
from workbench.games.agent import Agent
from workbench.games.replay_buffer import Examples, ReplayBuffer
from workbench.games.self_play import self_play
from workbench.objectives.advantages import explained_variance
from workbench.objectives.distributions import Categorical
from workbench.training.protocol import Update

_POSITIONS_MEASURED = 2048


class AlphaZero:
    def __init__(self, agent: Agent, seed: int) -> None:
        self.agent, self.settings, self.seed = agent, agent.settings, seed
        symmetries = agent.game.symmetries if self.settings.symmetries else ()
        self.buffer = ReplayBuffer(self.settings.buffer_size, symmetries)
        self.optimizer = torch.optim.AdamW(
            agent.network.parameters(), weight_decay=self.settings.weight_decay
        )

    def iterate(self, step: int, learning_rate: float, heartbeat: Callable[[], None]) -> Update:
        """Nothing changes until the games are over, so `heartbeat` may raise to abandon them."""
        examples, metrics = self_play(self.agent, stream(self.seed, "actions", step), heartbeat)
        self.buffer.add(examples)
        played, random = len(examples.values), stream(self.seed, "minibatches", step)
        measured = examples.at(random.permutation(played)[:_POSITIONS_MEASURED])
        with torch.no_grad():
            old_policy, old_values = self.outputs(measured)

        set_learning_rate(self.optimizer, learning_rate)
        steps = []
        for _ in range(math.ceil(self.settings.reuse * played / self.settings.minibatch_size)):
            losses = self.losses(self.buffer.sample(self.settings.minibatch_size, random))
            self.optimizer.zero_grad()
            losses["loss/total"].backward()
            norm = clip_gradient(self.optimizer, self.settings.max_gradient_norm)
            self.optimizer.step()
            steps.append(
                {name: loss.detach() for name, loss in losses.items()} | {"optimiser/gradient_norm": norm}
            )

        metrics |= averaged(steps) | averaged([self.measures(measured, old_policy, old_values)])
        return Update(step + played, metrics)

    def outputs(self, examples: Examples) -> tuple[Categorical, Tensor]:
        inputs = self.agent.tensors(examples.observations, examples.legal, examples.players)
        logprobs, values = self.agent.network(*inputs)
        return Categorical(logprobs), values

    def losses(self, examples: Examples) -> dict[str, Tensor]:
        policy, values = self.outputs(examples)
        searched, returns = self.agent.tensors(examples.policies, examples.values)
        policy_loss = -(searched * policy.logprobs).sum(1).mean()
        value_loss = (values - returns).square().mean()
        return {"loss/total": policy_loss + value_loss, "loss/policy": policy_loss, "loss/value": value_loss}

    @torch.no_grad()
    def measures(self, examples: Examples, old_policy: Categorical, old_values: Tensor) -> dict[str, Tensor]:
        """On the new positions. Each KL is the exact sum over the legal moves."""
        searched, returns = self.agent.tensors(examples.policies, examples.values)
        return {
            "kl/update": old_policy.kl(self.outputs(examples)[0]).mean(),
            "entropy": old_policy.entropy().mean(),
            "search/kl": Categorical(searched.clamp(min=1e-30).log()).kl(old_policy).mean(),
            "value/mean": old_values.mean(),
            "value/explained_variance": explained_variance(old_values, returns),
        }

    def parts(self) -> Parts:
        """All that changes as it trains, beside the agent. Its random streams follow from the step."""
        return {"buffer": self.buffer, "optimizer": self.optimizer}
