"""Stable-Baselines3's SAC on Hopper-v5 with the RL Zoo's settings, as the score that ours is held to.

    python -m tests.benchmarks.hopper_peer [--seed 100] [--steps 300000]

Every 10,000 steps it prints the step, the mean return of ten greedy episodes and the CPU time so far.
"""

import argparse
import time

import gymnasium
import torch
from stable_baselines3 import SAC
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

EVALUATE_EVERY = 10_000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--steps", type=int, default=300_000)
    options = parser.parse_args()

    torch.set_num_threads(1)
    model = SAC("MlpPolicy", "Hopper-v5", learning_starts=10_000, seed=options.seed, device="cpu")
    evaluation_env = Monitor(gymnasium.make("Hopper-v5"))
    evaluation_env.reset(seed=options.seed + 1)
    while model.num_timesteps < options.steps:
        model.learn(EVALUATE_EVERY, reset_num_timesteps=False)
        score, _ = evaluate_policy(model, evaluation_env, n_eval_episodes=10)
        print(f"{model.num_timesteps} steps: {score:.0f} after {time.process_time():.0f} s", flush=True)


if __name__ == "__main__":
    main()
