"""Control experiments that take a moment, and are evaluated often."""

from pathlib import Path

from tests.control.building import QUICK, quick

OFTEN = {"eval_every": 128, "eval_episodes": 2}


def experiment(name, env="CartPole-v1", steps=448, **algorithm):
    document = quick(name, env, steps, {"max_episode_steps": 40}, OFTEN, **algorithm)
    if name in ("bc", "gail"):
        document["stages"] = {"expert": {"steps": 64, "algorithm": QUICK["ppo"]}}
    return document


def walk(kind, name="ppo", **more):
    return quick(
        name, f"{Path(__file__).with_name('walks.py')}:Walk", task={"env_args": {"kind": kind}}, **more
    )
