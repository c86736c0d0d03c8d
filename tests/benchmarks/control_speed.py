"""The speed of control: beside Stable-Baselines3, or beside an earlier release.

    python -m tests.benchmarks.control_speed [--only WORD] [--scale 0.25]
    python -m tests.benchmarks.control_speed --release FOLDER [--only WORD]

The first gives steps per second of CPU time, on identical settings and one core. Ours writes a run folder,
and the peer logs to CSV. Neither side's time holds start-up or the final evaluation.

The second gives the wall time of `workbench run` for ten seeds and for each preset, with a warm cache, here
and in a checkout of the release. Run it on an idle machine. Both exit with 1 if a target is missed.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

import psutil

from workbench.experiment.files.presets import list_presets
from workbench.experiment.validation import validate

OWN_CARTPOLE = f"{Path(__file__).parents[1] / 'control' / 'worlds.py'}:OwnCartPole"
MEMORY_TARGET = 1e9


@dataclass(frozen=True)
class Case:
    title: str
    env: str
    steps: int
    algorithm: dict
    target: float = 0
    """The least speed-up."""
    backend: str = "auto"

    def scaled(self, scale):
        """The warm-up keeps its share of the steps."""
        algorithm = {
            key: round(value * scale) if key == "learning_starts" else value
            for key, value in self.algorithm.items()
        }
        return replace(self, steps=round(self.steps * scale), algorithm=algorithm)

    def experiment(self):
        task = {"env": self.env} | ({"max_episode_steps": 500} if self.env == OWN_CARTPOLE else {})
        training = {"steps": self.steps, "device": "cpu", "eval_every": 0, "backend": self.backend}
        return validate({"task": task, "algorithm": self.algorithm, "training": training})


CASES = (
    Case("PPO, default settings", "CartPole-v1", 40_960, {"name": "ppo"}, 50),
    Case("PPO, default settings, in Python", OWN_CARTPOLE, 40_960, {"name": "ppo"}, 25),
    Case("PPO, default settings, torch", "CartPole-v1", 40_960, {"name": "ppo"}, 1.3, "torch"),
    Case(
        "PPO, Zoo settings",
        "CartPole-v1",
        40_960,
        {
            "name": "ppo",
            "envs": 8,
            "rollout_steps": 32,
            "minibatch_size": 256,
            "epochs": 20,
            "gamma": 0.98,
            "gae_lambda": 0.8,
            "learning_rate": 1e-3,
            "learning_rate_schedule": "linear",
            "clip_schedule": "linear",
        },
        10,
    ),
    Case(
        "DQN, Zoo settings",
        "CartPole-v1",
        20_480,
        {
            "name": "dqn",
            "hidden_sizes": [256, 256],
            "learning_rate": 2.3e-3,
            "minibatch_size": 64,
            "buffer_size": 100_000,
            "learning_starts": 1000,
            "target_update_every": 10,
            "rollout_steps": 256,
            "gradient_steps": 128,
            "exploration_fraction": 0.16,
            "epsilon_end": 0.04,
        },
        3,
    ),
    Case("SAC, Zoo settings", "Pendulum-v1", 20_000, {"name": "sac", "learning_rate": 1e-3}, 1.3),
    Case(
        "TD3, Zoo settings",
        "Pendulum-v1",
        20_000,
        {"name": "td3", "gamma": 0.98, "buffer_size": 200_000, "learning_starts": 10_000},
        1.3,
    ),
    Case(
        "PPO, Zoo settings",
        "LunarLander-v3",
        49_152,
        {
            "name": "ppo",
            "envs": 16,
            "rollout_steps": 1024,
            "epochs": 4,
            "gamma": 0.999,
            "gae_lambda": 0.98,
            "entropy_coef": 0.01,
        },
    ),
)


def time_peer(case, folder):
    """Steps per second, and the mean return."""
    from stable_baselines3.common.evaluation import evaluate_policy
    from stable_baselines3.common.logger import configure

    from tests.control.algorithms.peer import build_peer

    model = build_peer(case.experiment())
    model.set_logger(configure(folder, ["csv"]))
    began = time.process_time()
    model.learn(case.steps)
    speed = model.num_timesteps / (time.process_time() - began)
    return speed, float(evaluate_policy(model, model.get_env(), n_eval_episodes=20)[0])


def time_ours(case, folder):
    from workbench.control.trainers.trainer import ControlTrainer
    from workbench.jobs.planning import create_runs
    from workbench.runs.store import RunStore
    from workbench.training.process import train_job

    train, seconds = ControlTrainer.train, []

    def timed(trainer, report):
        began = time.process_time()
        train(trainer, report)
        seconds.append(time.process_time() - began)

    (run,) = create_runs(RunStore(Path(folder)), [case.experiment()], [0])
    with patch.object(ControlTrainer, "train", timed):
        train_job([run])
    record = run.record()
    assert record.status == "finished", record.error
    return record.step / seconds[0], record.summary["eval/return"]


def in_a_new_process(function, case):
    with tempfile.TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, (case, folder))


def beside_the_peer(only, scale):
    """Yields each target that is missed."""
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("| Case | Steps | Stable-Baselines3 | Ours | Ratio | Returns: peer, ours |")
    print("|---|---|---|---|---|---|")
    peers = {}
    for case in CASES:
        if only.lower() not in (title := f"{case.env.rpartition(':')[2]}, {case.title}").lower():
            continue
        case = case.scaled(scale)
        if (work := repr((case.env, case.algorithm))) not in peers:
            peers[work] = in_a_new_process(time_peer, case)
        (theirs, their_score), (ours, score) = peers[work], in_a_new_process(time_ours, case)
        print(
            f"| {title} | {case.steps:,} | {theirs:,.0f} | {ours:,.0f} | {ours / theirs:.1f}x "
            f"| {their_score:.0f}, {score:.0f} |",
            flush=True,
        )
        if ours < case.target * theirs:
            yield f"{title}: under {case.target}x"


def time_command(checkout, *arguments):
    """The wall time, the CPU time and the peak memory of `workbench run`, with all its processes."""
    environment, memory = os.environ | {"PYTHONPATH": str(checkout)}, 0
    with tempfile.TemporaryDirectory() as folder, Path(folder, "output").open("w") as output:
        command = [sys.executable, "-m", "workbench", "run", *arguments, "--runs-dir", folder]
        began, used = time.perf_counter(), sum(os.times()[2:4])
        process = psutil.Popen(command, cwd=checkout, env=environment, stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                memory = max(memory, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
        if process.returncode:
            raise subprocess.SubprocessError(Path(output.name).read_text())
        return time.perf_counter() - began, sum(os.times()[2:4]) - used, memory


def beside_the_release(release, only):
    """Yields each target that is missed."""
    here = Path(__file__).parents[2]
    for preset in ("cartpole-ppo", "cartpole-dqn", "taxi-q-learning"):  # This fills the cache.
        time_command(here, preset, "--set", "training.steps=1")
    presets = [preset.name for preset in list_presets() if preset.kind == "control"]
    presets = [name for name in presets if (release / "experiments" / f"{name}.toml").exists()]
    print("| `workbench run` | Release | Now | Ratio | CPU time: release, now | Memory: release, now |")
    print("|---|---|---|---|---|---|")
    for command, limit in {"cartpole-ppo --seeds 0-9": 0.5, **dict.fromkeys(presets, 1.25)}.items():
        if only not in command:
            continue
        then, now = (time_command(checkout, *command.split()) for checkout in (release, here))
        print(
            f"| `{command}` | {then[0]:.1f} s | {now[0]:.1f} s | {now[0] / then[0]:.2f} "
            f"| {then[1]:.1f} s, {now[1]:.1f} s | {then[2] / 1e6:.0f} MB, {now[2] / 1e6:.0f} MB |",
            flush=True,
        )
        if now[0] > limit * then[0]:
            yield f"{command}: over {limit} of the release's time"
        if now[2] > MEMORY_TARGET:
            yield f"{command}: over 1 GB"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", help="run the cases whose first column holds this")
    parser.add_argument("--scale", type=float, default=1.0, help="multiply every case's steps by this")
    parser.add_argument("--release", type=Path, metavar="FOLDER", help="a checkout of the release")
    arguments = parser.parse_args()
    if arguments.release:
        missed = list(beside_the_release(arguments.release.resolve(), arguments.only))
    else:
        missed = list(beside_the_peer(arguments.only, arguments.scale))
    print("\nMissed: " + "; ".join(missed) if missed else "\nEvery target is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
