"""Trust region policy optimisation (Schulman et al., 2015)."""

import torch
from torch import Tensor
from torch.nn.functional import mse_loss
from torch.nn.utils import parameters_to_vector

from workbench.control.agent import Agent
from workbench.control.envs.spaces import Array
from workbench.control.networks.modules import Actor, Critic
from workbench.control.networks.normalisation import Normaliser
from workbench.control.networks.updates import averaged, clip_gradient, set_learning_rate
from workbench.control.rollouts.batches import Batch, estimate_advantages, minibatches, update_metrics
from workbench.control.rollouts.collector import Collector
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import policy_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import TrpoSettings
from workbench.objectives.advantages import standardised
from workbench.objectives.policy import conjugate_gradient
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Update

_SHRINK = 0.8
_TRIES = 10


class Trpo:
    def __init__(self, setup: Setup[TrpoSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.normaliser = Normaliser(setup.spaces.observations, self.settings)
        self.collector = Collector(setup, self.settings.envs, self.normaliser)
        self.actor, self.critic = Actor(setup), Critic(setup)
        self.actor_parameters = [each for each in self.actor.parameters() if each.requires_grad]
        self.optimizer = torch.optim.Adam(self.critic.parameters(), eps=1e-5, fused=True)
        self.random = setup.stream("minibatches")

    def iterate(self, step: int) -> Update:
        rollout = self.collector.collect(self.act, self.settings.rollout_steps)
        self.normaliser.rewards.observe(rollout)
        batch = estimate_advantages(self.normaliser(rollout), self.actor, self.critic, self.settings)
        metrics = self.update_actor(batch) | self.update_critic(batch, step)

        metrics["loss/total"] = metrics["loss/policy"] + metrics["loss/value"]
        with torch.no_grad():
            metrics |= update_metrics(batch, self.actor(batch.observations), self.normaliser.rewards.unit)
        return Update(step + rollout.size, self.collector.episode_metrics() | metrics)

    def act(self, observations: Array, noise: Array) -> Array:
        return self.actor.sample(self.normaliser.observations(observations), noise)

    def update_actor(self, batch: Batch) -> Metrics:
        """A step along the natural gradient, as long as the KL limit allows."""
        settings, parameters = self.settings, self.actor_parameters
        gain, kl = self.gain_and_kl(batch)
        gradient = _flat_gradient(gain, parameters)
        kl_gradient = _flat_gradient(kl, parameters, create_graph=True)

        def fisher_product(vector: Tensor) -> Tensor:
            # The Fisher matrix is the Hessian of the KL, so its product is a gradient of a gradient.
            return _flat_gradient(kl_gradient @ vector, parameters) + settings.damping * vector

        direction = conjugate_gradient(fisher_product, gradient, settings.conjugate_steps)
        # To second order, a step s spends a KL of s·Fs / 2.
        full_step = direction * (2 * settings.max_kl / (direction @ fisher_product(direction))).sqrt()
        share, new_gain = self.line_search(batch, full_step, gain.item())
        return {
            "loss/policy": -new_gain,
            "policy/step_fraction": share,
            "optimiser/gradient_norm": gradient.norm().item(),
        }

    def gain_and_kl(self, batch: Batch) -> tuple[Tensor, Tensor]:
        advantages = batch.advantages
        if self.settings.normalise_advantages:
            advantages = standardised(advantages)
        policy = self.actor(batch.observations)
        ratios = (policy.log_prob(batch.actions) - batch.old_log_probs).exp()
        return (ratios * advantages).mean(), batch.old_policy.kl(policy).mean()

    @torch.no_grad()
    def line_search(self, batch: Batch, full_step: Tensor, old_gain: float) -> tuple[float, float]:
        """Shorten the step until it gains and stays within the limit. Returns its share and its gain."""
        start = parameters_to_vector(self.actor_parameters)
        for share in (_SHRINK**attempt for attempt in range(_TRIES)):
            self.move_actor_to(start + share * full_step)
            gain, kl = self.gain_and_kl(batch)
            if kl < self.settings.max_kl and gain > old_gain:
                return share, gain.item()
        self.move_actor_to(start)
        return 0.0, old_gain

    def move_actor_to(self, vector: Tensor) -> None:
        parameters = self.actor_parameters
        for parameter, values in zip(parameters, vector.split([p.numel() for p in parameters]), strict=True):
            parameter.copy_(values.view_as(parameter))

    def update_critic(self, batch: Batch, step: int) -> Metrics:
        settings, logged = self.settings, []
        set_learning_rate(self.optimizer, self.setup.learning_rate(step))
        for minibatch in minibatches(batch, settings.epochs, settings.minibatch_size, self.random):
            loss = mse_loss(self.critic(minibatch.observations), minibatch.value_targets)
            self.optimizer.zero_grad()
            loss.backward()
            if settings.max_gradient_norm:
                clip_gradient(self.optimizer, settings.max_gradient_norm)
            self.optimizer.step()
            logged.append({"loss/value": loss.detach()})
        return averaged(logged)

    def agent(self) -> Agent:
        return policy_agent(self.setup, self.normaliser, self.actor, self.critic)

    def parts(self) -> Parts:
        return {
            "normaliser": self.normaliser,
            "collector": self.collector,
            "actor": self.actor,
            "critic": self.critic,
            "optimizer": self.optimizer,
            "random": self.random,
        }


def _flat_gradient(
    output: Tensor, parameters: list[torch.nn.Parameter], create_graph: bool = False
) -> Tensor:
    gradients = torch.autograd.grad(
        output, parameters, retain_graph=True, create_graph=create_graph, materialize_grads=True
    )
    return torch.cat([gradient.flatten() for gradient in gradients])
