"""The speed of rejax's PPO on CartPole, with Stable-Baselines3's default settings, on one core.

It needs an environment of its own: pip install rejax==0.1.3 gymnax==0.0.9
Run it there with: python tests/benchmarks/rejax_speed.py
"""

import os
import time

STEPS = 40_960


def main():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import jax
    from rejax import PPO

    algorithm = PPO.create(
        env="CartPole-v1",
        agent_kwargs={"hidden_layer_sizes": (64, 64), "activation": "tanh"},
        total_timesteps=STEPS,
        eval_freq=STEPS,
        skip_initial_evaluation=True,
        num_envs=1,
        num_steps=2048,
        num_epochs=10,
        num_minibatches=32,
        learning_rate=3e-4,
        ent_coef=0.0,
        max_grad_norm=0.5,
    )
    key = jax.random.PRNGKey(0)
    train = jax.jit(algorithm.replace(eval_callback=lambda *_: 0).train).lower(key).compile()
    began = time.process_time()
    state, _ = jax.block_until_ready(train(key))
    speed = STEPS / (time.process_time() - began)
    _, returns = algorithm.eval_callback(algorithm, state, key)
    print(f"{speed:,.0f} steps a second, without compiling or logging. Return {returns.mean():.0f}.")


if __name__ == "__main__":
    main()
