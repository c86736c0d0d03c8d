"""The Stable-Baselines3 model that has the same settings as an experiment."""

from functools import partial

import numpy as np
import torch
from sb3_contrib import TRPO
from stable_baselines3 import A2C, DQN, PPO, SAC, TD3
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.noise import NormalActionNoise

from workbench.control.envs.factory import make_environment


def build_peer(experiment):
    ours = experiment.algorithm
    shared = {
        "policy": "MlpPolicy",
        "env": make_vec_env(
            partial(make_environment, experiment.task), getattr(ours, "envs", 1), seed=experiment.seed
        ),
        "learning_rate": _schedule(ours.learning_rate, ours.learning_rate_schedule),
        "gamma": ours.gamma,
        "policy_kwargs": {
            "net_arch": list(ours.hidden_sizes),
            "activation_fn": {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU}[ours.activation],
        },
        "seed": experiment.seed,
        "device": "cpu",
    }
    if hasattr(ours, "buffer_size"):
        shared |= {
            "buffer_size": ours.buffer_size,
            "learning_starts": ours.learning_starts,
            "batch_size": ours.minibatch_size,
            "train_freq": ours.rollout_steps,
            "gradient_steps": ours.gradient_steps,
        }
    if ours.name == "sac":
        return SAC(**shared, tau=ours.tau)
    if ours.name == "td3":
        zeros = np.zeros(shared["env"].action_space.shape)
        return TD3(
            **shared,
            tau=ours.tau,
            action_noise=NormalActionNoise(zeros, zeros + ours.exploration_noise),
            policy_delay=ours.policy_delay,
            target_policy_noise=ours.target_noise,
            target_noise_clip=ours.target_noise_clip,
        )
    if ours.name == "dqn":
        return DQN(
            **shared,
            target_update_interval=ours.target_update_every,
            exploration_fraction=ours.exploration_fraction,
            exploration_initial_eps=ours.epsilon_start,
            exploration_final_eps=ours.epsilon_end,
            max_grad_norm=ours.max_gradient_norm,
        )
    shared |= {
        "n_steps": ours.rollout_steps,
        "gae_lambda": ours.gae_lambda,
        "normalize_advantage": ours.normalise_advantages,
    }
    if ours.name == "trpo":
        return TRPO(
            **shared,
            batch_size=ours.minibatch_size,
            n_critic_updates=ours.epochs,
            target_kl=ours.max_kl,
            cg_max_steps=ours.conjugate_steps,
            cg_damping=ours.damping,
        )
    shared |= {
        "ent_coef": ours.entropy_coef,
        "vf_coef": ours.value_coef,
        "max_grad_norm": ours.max_gradient_norm,
    }
    if ours.name == "a2c":
        return A2C(**shared)
    clip_range = _schedule(ours.clip_range, ours.clip_schedule)
    return PPO(**shared, batch_size=ours.minibatch_size, n_epochs=ours.epochs, clip_range=clip_range)


def _schedule(start, schedule):
    return {"constant": start, "linear": lambda remaining: start * remaining}[schedule]
