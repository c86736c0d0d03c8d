"""Whether a control run really has a fault, from its saved agents and from facts about its environment.

None of this reads a curve that the rule reads.
"""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import gymnasium as gym
import numpy as np

from workbench.control.agent import Agent
from workbench.control.envs.factory import make_environment

_MOVED = "truth/moved"
# The greatest size that a true Q-value can have at a discount of 0.99, and the return of acting at random.
_GREATEST_VALUE = dict.fromkeys(("CartPole-v1", "Acrobot-v1", "MountainCar-v0"), 100)
_GREATEST_VALUE |= {"LunarLander-v3": 400, "FrozenLake-v1": 1}
_RANDOM_RETURN = {"CartPole-v1": 22, "Acrobot-v1": -500, "LunarLander-v3": -180, "Pendulum-v1": -1230}
_SOLVED = {"Pendulum-v1": -200}


def play(run, checkpoint, episodes):
    """The agent, and the observations, rewards and final value of fresh episodes, played as in training."""
    agent, random, played = Agent.load(checkpoint.path), np.random.default_rng(0), []
    with make_environment(run.experiment().task) as environment:
        for episode in range(episodes):
            observation, seen, rewards, over = environment.reset(seed=10_000 + episode)[0], [], [], False
            while not over:
                seen.append(packed := agent.spaces.observations.pack([observation]))
                if agent.chooses:
                    noise = random.gumbel(size=agent.outputs(packed).shape)
                    action = (np.log(agent.probabilities(packed) + 1e-30) + noise).argmax(-1)
                    action = agent.tensors["choices"][action] if "choices" in agent.tensors else action
                else:
                    mean = agent.outputs(packed)
                    action = mean + np.exp(agent.tensors["log_spread"]) * random.normal(size=mean.shape)
                step = environment.step(agent.spaces.actions.for_environment(action)[0])
                observation, over = step[0], step[2] or step[3]
                rewards.append(float(step[1]))
            after = None if step[2] else agent.values(agent.spaces.observations.pack([observation]))
            played.append((np.concatenate(seen), np.array(rewards), 0.0 if after is None else after[0]))
    return agent, played


def _last(run, episodes):
    return play(run, run.checkpoints().all()[-1], episodes)


def _mean_return(played):
    return np.mean([rewards.sum() for _, rewards, _ in played])


def _solved(run):
    name = run.experiment().task.env
    return _SOLVED.get(name) or gym.spec(name).reward_threshold


def entropy_collapse(run):
    """The last policy gives its favourite action 97% on average, and has not solved the task."""
    agent, played = _last(run, 3)
    certainty = agent.probabilities(np.concatenate([seen for seen, _, _ in played])).max(-1).mean()
    return certainty > 0.97 and _mean_return(played) < _solved(run)


@contextmanager
def watching_ratios():
    """Also log the share of the actions taken whose probability an update doubled or halved."""
    from workbench.control.algorithms import a2c, ppo, trpo
    from workbench.control.compiled.batches import Experience
    from workbench.control.rollouts.batches import update_metrics

    compiled_metrics = Experience.update_metrics

    def moved(batch, new_policy):
        log_ratios = np.asarray(new_policy.log_prob(batch.actions) - batch.old_log_probs)
        return {_MOVED: float((abs(log_ratios) > np.log(2)).mean())}

    def plain(batch, new_policy, unit):
        return update_metrics(batch, new_policy, unit) | moved(batch, new_policy)

    def compiled(self, new_policy, unit):
        return compiled_metrics(self, new_policy, unit) | moved(self.batch, new_policy)

    with ExitStack() as patches:
        patches.enter_context(patch.object(Experience, "update_metrics", compiled))
        for module in (a2c, ppo, trpo):
            patches.enter_context(patch.object(module, "update_metrics", plain))
        yield


def large_updates(run):
    """Five updates in a row doubled or halved the probability of, on average, 15% of the actions taken."""
    return np.convolve(run.curves()[_MOVED].values, np.ones(5) / 5, "valid").max() > 0.15


def useless_critic(run):
    """The last critic explains under a tenth of the variance of fresh episodes' discounted returns."""
    agent, played = _last(run, 5)
    gamma, values, returns = run.experiment().algorithm.gamma, [], []
    for seen, rewards, following in played:
        values += agent.values(seen)[::-1].tolist()
        for reward in rewards[::-1]:
            returns.append(following := reward + gamma * following)
    return np.var(np.subtract(returns, values)) > 0.9 * np.var(returns)


def diverging_q_values(run):
    """The last network's values are three times what any state of the environment can be worth."""
    agent, played = _last(run, 2)
    values = agent.values(np.concatenate([seen for seen, _, _ in played]))
    return np.abs(values).mean() > 3 * _GREATEST_VALUE[run.experiment().task.env]


def no_reward_signal(run):
    """Twenty fresh episodes of the last policy all have the same return."""
    return len({rewards.sum() for _, rewards, _ in _last(run, 20)[1]}) == 1


def collapse_after_peak(run):
    """Replayed, the best agent gets 40% of the way from random to solved, and the last a fifth of that."""
    floor = _RANDOM_RETURN[run.experiment().task.env]
    checkpoints = run.checkpoints()
    best, last = (
        _mean_return(play(run, each, 4)[1]) - floor for each in (checkpoints.best(), checkpoints.all()[-1])
    )
    return best > 0.4 * (_solved(run) - floor) and last < 0.2 * best


def not_learning(run):
    """Ten fresh episodes of the last policy are less than a tenth of the way from random to solved."""
    floor = _RANDOM_RETURN[run.experiment().task.env]
    return _mean_return(_last(run, 10)[1]) - floor < 0.1 * (_solved(run) - floor)


TRUTHS = {
    "not-learning": not_learning,
    "entropy-collapse": entropy_collapse,
    "large-updates": large_updates,
    "useless-critic": useless_critic,
    "diverging-q-values": diverging_q_values,
    "no-reward-signal": no_reward_signal,
    "collapse-after-peak": collapse_after_peak,
}
