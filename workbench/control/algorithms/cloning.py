"""Behaviour cloning: fitting a policy to an expert's actions by maximum likelihood."""

import torch

from workbench.control.agent import Agent
from workbench.control.envs.spaces import Array
from workbench.control.networks.modules import Actor
from workbench.control.networks.normalisation import Normaliser
from workbench.control.networks.updates import averaged, clip_gradient, set_learning_rate
from workbench.control.rollouts import demonstrations
from workbench.control.rollouts.collector import Collector
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import policy_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import CloningSettings
from workbench.training.protocol import Update

_DISPLAY_STEPS = 200


class Cloning:
    """A step here is one demonstrated step fitted, since learning takes none in the environment."""

    def __init__(self, setup: Setup[CloningSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.expert = demonstrations.load(setup.context, setup.spaces)
        self.normaliser = Normaliser(setup.spaces.observations, self.settings)
        self.normaliser.observations.observe(self.expert.observations)
        self.collector = Collector(setup, 1, normaliser=None)
        self.actor = Actor(setup)
        self.optimizer = torch.optim.Adam(self.actor.parameters(), fused=True)
        self.random = setup.stream("minibatches")

    def iterate(self, step: int) -> Update:
        settings, point, logged = self.settings, self.setup.next_point(step), []
        set_learning_rate(self.optimizer, self.setup.learning_rate(step))
        while step < point:
            size = min(settings.minibatch_size, self.setup.total_steps - step)
            observations, actions = self.expert.sample(size, self.random)
            features = torch.from_numpy(self.normaliser.observations(observations)).to(self.actor.device)
            policy = self.actor(features)
            log_likelihood = policy.log_prob(torch.from_numpy(actions).to(self.actor.device)).mean()
            entropy = policy.entropy().mean()
            loss = -log_likelihood - settings.entropy_coef * entropy

            self.optimizer.zero_grad()
            loss.backward()
            norm = clip_gradient(self.optimizer, settings.max_gradient_norm)
            self.optimizer.step()
            logged.append(
                {"loss/total": loss.detach(), "entropy": entropy.detach(), "optimiser/gradient_norm": norm}
            )
            step += size

        # These steps only draw the reward curve; nothing is learnt from them.
        self.collector.collect(self.act, _DISPLAY_STEPS)
        with torch.no_grad():
            kl = policy.kl(self.actor(features)).mean().clamp(min=0).item()
        metrics = averaged(logged) | {"kl/update": kl} | self.expert.metrics()
        return Update(step, self.collector.episode_metrics() | metrics)

    def act(self, observations: Array, noise: Array) -> Array:
        return self.actor.sample(self.normaliser.observations(observations), noise)

    def agent(self) -> Agent:
        return policy_agent(self.setup, self.normaliser, self.actor)

    def parts(self) -> Parts:
        return {
            "normaliser": self.normaliser,
            "collector": self.collector,
            "actor": self.actor,
            "optimizer": self.optimizer,
            "random": self.random,
        }
