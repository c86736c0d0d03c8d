"""Token-level PPO on distilgpt2, beside the last TRL release that had it.

The peer trains first. Ours then samples a batch of its own for each update, which is timed, and learns
from the peer's in its place, so that the losses of the two can be held equal.
"""

import json
import math
import os
import random
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from argparse import ArgumentParser
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from workbench.data.rows import PromptRow
from workbench.data.starter_world import questions
from workbench.experiment.validation import validate
from workbench.language.algorithms.ppo import Ppo
from workbench.language.episodes import ShuffledPrompts, Start
from workbench.language.generation.rollouts import Collector
from workbench.models.downloads import fetch_model
from workbench.rewards.scores import Score
from workbench.runs.store import RunStore
from workbench.system.locations import cache_folder
from workbench.system.processes import LIBRARY_ENVIRONMENT
from workbench.training.protocol import Context

PEER = "trl==1.12.0"
# The peer's defaults. It does not clip gradients.
SETTINGS = {"learning_rate": 3e-6, "epochs": 4, "temperature": 0.7, "max_gradient_norm": 1e9}
SETTINGS |= {"name": "ppo", "kl_control": "fixed", "kl_coefficient": 0.05}
MATRIX_PRODUCTS = ("aten::mm", "aten::addmm", "aten::bmm")

# On one thread, CPU time is what the wall clock shows on an idle machine, and a busy one cannot inflate it.
clock = time.process_time if torch.get_num_threads() == 1 else time.perf_counter


def peer_python():
    """An environment with the old TRL, which borrows torch and the rest from this one."""
    folder = cache_folder() / "benchmarks" / PEER.replace("==", "-")
    places = sysconfig.get_paths("venv", {"base": str(folder), "platbase": str(folder)})
    python, borrowed = Path(places["scripts"]) / "python", Path(places["purelib"]) / "borrowed.pth"
    if not borrowed.exists():
        venv.create(folder, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-deps", PEER], check=True)
        borrowed.write_text(sysconfig.get_path("purelib"))
    return python


def train_peer(task, folder):
    (folder / "task.json").write_text(json.dumps(task))
    command = [peer_python(), "-P", Path(__file__).with_name("ppo_peer.py"), folder]
    subprocess.run(command, check=True, env=os.environ | LIBRARY_ENVIRONMENT, stdout=sys.stderr)
    return json.loads((folder / "peer.json").read_text())


@dataclass
class Replay:
    collector: Collector
    update: dict

    def collect(self, starts, seeds):
        own = self.collector.collect(starts, seeds)
        theirs = zip(own, self.update["responses"], self.update["scores"], strict=True)
        return [
            replace(episode, response=response, score=Score(score)) for episode, response, score in theirs
        ]


class InOrder(ShuffledPrompts):
    def starts(self, update, count):
        return self._starts


def our_updates(task, folder):
    """A function that trains on one of the peer's updates, and returns the seconds and the losses."""
    algorithm = SETTINGS | {name: task[name] for name in ("batch_size", "max_new_tokens")}
    document = {
        "task": {"model": task["model"]},
        "algorithm": algorithm,
        "training": {"device": "cpu", "precision": "fp32"},
    }
    trainer = Ppo(Context(validate(document), (0,), RunStore(folder)))
    # Like the peer by default, it writes on past an end token.
    collector = replace(trainer.collector, decoding=replace(trainer.collector.decoding, end_tokens=()))

    def train(update):
        trainer.curriculum = InOrder([Start(PromptRow(""), prompt) for prompt in update["prompts"]], 0)
        trainer.collector = Replay(collector, update)
        began = clock()
        metrics = trainer.iterate()
        return clock() - began, [metrics["loss/policy"], metrics["loss/value"]]

    return train


def peak_rate():
    matrix, best = torch.randn(2048, 2048), math.inf
    for _ in range(5):
        began = clock()
        matrix @ matrix
        best = min(best, clock() - began)
    return 2 * 2048**3 / best


def print_profile(train, update, seconds):
    with torch.profiler.profile(with_flops=True) as profile:
        began = time.perf_counter()
        train(update)
        microseconds = (time.perf_counter() - began) * 1e6
    events = sorted(profile.key_averages(), key=lambda event: -event.self_cpu_time_total)
    products = [event for event in events if event.key in MATRIX_PRODUCTS]
    share = sum(event.self_cpu_time_total for event in products) / microseconds
    rate, peak = sum(event.flops for event in products) / seconds, peak_rate()
    print(f"Matrix products take {share:.0%} of an update.")
    print(f"The whole update runs at {rate / peak:.0%} of their peak rate of {peak / 1e9:.0f} GFLOP/s.")
    print(", ".join(f"{event.key} {event.self_cpu_time_total / microseconds:.0%}" for event in events[:8]))


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=2, help="timed, after one that is not")
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--tokens", type=int, default=32, help="in a response")
    options = parser.parse_args()
    prompts = random.Random(0).sample(questions(), (options.updates + 1) * options.batch_size)
    task = {"model": str(fetch_model("distilbert/distilgpt2")), "prompts": [each.text for each in prompts]}
    task |= {"batch_size": options.batch_size, "max_new_tokens": options.tokens}
    with tempfile.TemporaryDirectory() as folder:
        peer = train_peer(task, Path(folder))
        train = our_updates(task, Path(folder))
    print(f"TRL {peer['version']} / ours, on {torch.get_num_threads()} threads")
    ours, equal = [], True
    for update in peer["updates"]:
        seconds, losses = train(update)
        ours.append(seconds)
        pairs = list(zip(update["losses"], losses, strict=True))
        equal &= all(math.isclose(*pair, rel_tol=1e-3, abs_tol=1e-5) for pair in pairs)
        policy, value = (f"{theirs:.6f} / {mine:.6f}" for theirs, mine in pairs)
        print(f"{update['seconds']:.1f} / {seconds:.1f} s, policy loss {policy}, value loss {value}")
    ratio = sum(update["seconds"] for update in peer["updates"][1:]) / sum(ours[1:])
    print(f"{ratio:.2f}x the peer's speed; the losses {'agree' if equal else 'DIFFER'}.")
    print_profile(train, peer["updates"][-1], sum(ours[1:]) / options.updates)
    return 0 if equal else 1


if __name__ == "__main__":
    sys.exit(main())
