"""Small experiments and bare trainers for the control tests."""

from pathlib import Path

from workbench.control.trainers.trainer import ControlTrainer
from workbench.experiment.documents import with_values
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
    "sac": {"learning_starts": 32, "rollout_steps": 8, "minibatch_size": 32, "hidden_sizes": [16, 16]},
    "td3": {"learning_starts": 32, "rollout_steps": 4, "minibatch_size": 32, "hidden_sizes": [16, 16]},
    "bc": {},
    "gail": {"envs": 2, "rollout_steps": 32, "epochs": 2, "minibatch_size": 32},
}
CONTINUOUS_ONLY = ("sac", "td3")
REWARD_LEARNERS = [name for name in QUICK if name not in ("bc", "gail", *CONTINUOUS_ONLY)]
"""Those that can make choices."""
BACKENDS = ("torch", "compiled")
COMPILED = [name for name in REWARD_LEARNERS if name != "trpo"]


def world(name):
    return f"{WORLDS}:{name}"


def encoder(name):
    return f"{WORLDS.with_name('encoders.py')}:{name}"


def quick(name, env=None, steps=192, task=None, training=None, **algorithm):
    env = env or ("Pendulum-v1" if name in CONTINUOUS_ONLY else "CartPole-v1")
    return {
        "task": {"env": env} | (task or {}),
        "algorithm": {"name": name} | QUICK.get(name, {}) | algorithm,
        "training": {"steps": steps, "device": "cpu"} | (training or {}),
    }


def build(document, seed=0, backend=None):
    """A trainer without a run folder. Its `learner` is the algorithm."""
    experiment = validate(with_values(document, {"training.backend": backend} if backend else {}))
    return ControlTrainer(Context(experiment, (seed,), RunStore()))


def plain(document):
    return build(document, backend="torch").learner


def learnt(document):
    """The final evaluation's return."""
    trainer = build(document)
    run_bare(trainer)
    return trainer.evaluate([0], final=True)[0].metrics["eval/return"]


def run_bare(trainer):
    """Train to the end, and return the updates."""
    history = []

    def report(updates):
        history.extend(updates.values())
        return [0] if trainer.step < trainer.setup.total_steps else []

    trainer.train(report)
    return history
