"""Small experiments and bare trainers for the control tests."""

from pathlib import Path
from pkgutil import resolve_name

from workbench.experiment.registry import algorithm_of
from workbench.experiment.validation import validate
from workbench.runs.store import RunStore
from workbench.training.protocol import Context

WORLDS = Path(__file__).with_name("worlds.py")

QUICK = {
    "q-learning": {},
    "dqn": {"learning_starts": 32, "rollout_steps": 16, "gradient_steps": 2, "target_update_every": 32},
    "reinforce": {"episodes": 2},
    "a2c": {"envs": 2, "rollout_steps": 8},
    "trpo": {"envs": 2, "rollout_steps": 32, "epochs": 2, "minibatch_size": 32, "conjugate_steps": 4},
    "ppo": {"envs": 2, "rollout_steps": 32, "epochs": 2, "minibatch_size": 24},
    "bc": {},
    "gail": {"envs": 2, "rollout_steps": 32, "epochs": 2, "minibatch_size": 32},
}
REWARD_LEARNERS = [name for name in QUICK if name not in ("bc", "gail")]


def world(name):
    return f"{WORLDS}:{name}"


def quick(name, env="CartPole-v1", steps=192, task=None, training=None, **algorithm):
    return {
        "task": {"env": env} | (task or {}),
        "algorithm": {"name": name} | QUICK[name] | algorithm,
        "training": {"steps": steps, "device": "cpu"} | (training or {}),
    }


def build(document, seeds=(0,)):
    experiment = validate(document)
    return resolve_name(algorithm_of(experiment).trainer)(Context(experiment, tuple(seeds), RunStore()))


def run_bare(trainer):
    """Train without run folders, and return each member's updates."""
    history = [[] for _ in trainer.seeds]

    def report(updates):
        for member, update in updates.items():
            history[member].append(update)
        return [member for member in trainer.members if trainer.steps[member] < trainer.training.steps]

    trainer.train(report)
    return history
