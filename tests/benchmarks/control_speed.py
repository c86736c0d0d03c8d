"""Steps per second beside Stable-Baselines3, on identical settings and one core each.

    python -m tests.benchmarks.control_speed [--only WORD] [--scale 0.25]

Ours goes through `workbench run`, with its metric log and run records. The peer logs to CSV.
Neither side's time holds start-up or evaluation. It exits with 1 if a target is missed.
"""

import argparse
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil
import tomlkit

MEMORY_TARGET = 1e9


@dataclass(frozen=True)
class Case:
    title: str
    env: str
    steps: int
    algorithm: dict
    targets: tuple[float, float] = (0, 0)
    """The least speed-up, for one seed and for ten."""


CASES = (
    Case("PPO, Stable-Baselines3's defaults", "CartPole-v1", 40_960, {"name": "ppo"}, (3, 12)),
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
        (2, 5),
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
        (2, 4),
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


@dataclass(frozen=True)
class Result:
    speed: float
    score: float
    memory: int = 0


def document(case):
    return {
        "task": {"env": case.env},
        "algorithm": case.algorithm,
        "training": {"steps": case.steps, "device": "cpu", "eval_every": 0},
    }


def time_peer(case, folder):
    from stable_baselines3.common.evaluation import evaluate_policy
    from stable_baselines3.common.logger import configure

    from tests.control.algorithms.peer import build_peer
    from workbench.experiment.validation import validate

    model = build_peer(validate(document(case)))
    model.set_logger(configure(folder, ["csv"]))
    began = time.perf_counter()
    model.learn(case.steps)
    speed = model.num_timesteps / (time.perf_counter() - began)
    return Result(speed, float(evaluate_policy(model, model.get_env(), n_eval_episodes=20)[0]))


def time_ours(case, folder, seeds):
    file, output = Path(folder, "case.toml"), Path(folder, "result.json")
    file.write_text(tomlkit.dumps(document(case)))
    command = [
        sys.executable,
        "-m",
        "workbench",
        "run",
        file,
        "--seeds",
        seeds,
        "--runs-dir",
        folder,
        "--json",
    ]
    memory = 0
    with output.open("w") as stdout, Path(folder, "messages").open("w+") as stderr:
        process = psutil.Popen(command, stdout=stdout, stderr=stderr)
        while process.poll() is None:
            with suppress(psutil.Error):
                memory = max(
                    memory, sum(each.memory_info().rss for each in (process, *process.children(True)))
                )
            time.sleep(0.5)
        if process.returncode:
            raise subprocess.SubprocessError(Path(stderr.name).read_text())
    runs = json.loads(output.read_text())
    speed = sum(run["steps"] for run in runs) / max(run["seconds"] for run in runs)
    return Result(speed, statistics.median(run["summary"]["eval/return"] for run in runs), memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", help="run the cases whose title or environment holds this")
    parser.add_argument("--scale", type=float, default=1.0, help="multiply every case's steps by this")
    arguments = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    print(
        "| case | steps | Stable-Baselines3 | one seed | ten seeds, in total | returns | memory, ten seeds |"
    )
    print("|---|---|---|---|---|---|---|")
    missed = []
    for case in (case for case in CASES if arguments.only.lower() in f"{case.title} {case.env}".lower()):
        case = replace(case, steps=round(case.steps * arguments.scale))
        began, used = time.perf_counter(), sum(os.times()[:4])
        with tempfile.TemporaryDirectory() as folder:
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                peer = pool.apply(time_peer, (case, folder))
            one, ten = time_ours(case, folder, "0"), time_ours(case, folder, "0-9")
        speeds = " | ".join(f"{ours.speed:,.0f} ({ours.speed / peer.speed:.1f}x)" for ours in (one, ten))
        print(
            f"| {case.env}, {case.title} | {case.steps:,} | {peer.speed:,.0f} | {speeds} "
            f"| {peer.score:.0f}, {one.score:.0f}, {ten.score:.0f} | {ten.memory / 1e6:.0f} MB |",
            flush=True,
        )
        if os.name == "posix":
            share = (sum(os.times()[:4]) - used) / (time.perf_counter() - began)
            print(f"It had {share:.0%} of its core; far less makes the row unsound.", file=sys.stderr)
        for ours, target in zip((one, ten), case.targets, strict=True):
            if ours.speed < target * peer.speed:
                missed.append(f"{case.title}: under {target}x")
        if case.env == "CartPole-v1" and ten.memory > MEMORY_TARGET:
            missed.append(f"{case.title}: over 1 GB")
    print("\nMissed: " + "; ".join(missed) if missed else "\nEvery target is met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
