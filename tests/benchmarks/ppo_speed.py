"""Token-level PPO on distilgpt2, beside the last TRL release that had it.

    OMP_NUM_THREADS=1 python -m tests.benchmarks.ppo_speed
    python -m tests.benchmarks.ppo_speed --device cuda --model FOLDER --peer FOLDER

An absent model folder is filled with a random model in the shape of SmolLM2-135M, and an absent peer folder
by pip.

The peer trains first. Ours then samples a batch of its own for each update, which is timed, and learns
from the peer's in its place, so that the losses of the two can be held equal.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser, RawTextHelpFormatter
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from tests.benchmarks.device_speed import SMOLLM2, write_model
from tests.benchmarks.grpo_speed import peak_rate
from tests.benchmarks.measuring import clock, peak_memory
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
from workbench.training.protocol import Context

PEER = "trl==1.12.0"
# The peer's defaults. It does not clip gradients.
SETTINGS = {"learning_rate": 3e-6, "epochs": 4, "temperature": 0.7, "max_gradient_norm": 1e9}
SETTINGS |= {"name": "ppo", "kl_control": "fixed", "kl_coefficient": 0.05, "max_length": 512}
ONE_DNN = "mkldnn::_linear_pointwise"
MATRIX_PRODUCTS = ("aten::mm", "aten::addmm", "aten::bmm", ONE_DNN)


def train_peer(task, folder, packages):
    """`packages` gets the old TRL alone, which then borrows torch and the rest from this environment."""
    if not packages.exists():
        install = ["pip", "install", "--quiet", "--no-deps", "--target", packages, PEER]
        subprocess.run([sys.executable, "-m", *install], check=True)
    (folder / "task.json").write_text(json.dumps(task))
    path = os.pathsep.join(filter(None, [str(packages), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-m", "tests.benchmarks.ppo_peer", folder]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": path}, stdout=sys.stderr)
    return json.loads((folder / "peer.json").read_text())


@dataclass
class Replay:
    collector: Collector
    update: dict
    loss_mask = None

    def collect(self, starts, seeds, progress):
        own = self.collector.collect(starts, seeds, progress)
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
        "task": {"model": task["model"], "reward": [{"keywords": ["helpful"]}]},
        "algorithm": algorithm,
        "training": {"device": task["device"], "precision": "fp32"},
    }
    trainer = Ppo(Context(validate(document), (0,), RunStore(folder)))
    # Like the peer by default, it writes on past an end token.
    collector = replace(trainer.collector, decoding=replace(trainer.collector.decoding, end_tokens=()))

    def train(update):
        trainer.curriculum = InOrder([Start(PromptRow(""), prompt) for prompt in update["prompts"]], 0)
        trainer.collector = Replay(collector, update)
        began = clock(task["device"])
        metrics = trainer.iterate()
        return clock(task["device"]) - began, [metrics["loss/policy"], metrics["loss/value"]]

    return train


def print_profile(train, update, seconds):
    with torch.profiler.profile(with_flops=True, record_shapes=True) as profile:
        began = time.perf_counter()
        train(update)
        microseconds = (time.perf_counter() - began) * 1e6
    events = sorted(profile.key_averages(), key=lambda event: -event.self_cpu_time_total)
    products = [event for event in events if event.key in MATRIX_PRODUCTS]
    share = sum(event.self_cpu_time_total for event in products) / microseconds
    # The profiler does not count oneDNN's operations.
    shapes = [event.input_shapes for event in profile.events() if event.key == ONE_DNN]
    operations = sum(2 * math.prod(x) * weight[0] for x, weight, *_ in shapes)
    rate = (operations + sum(event.flops for event in products)) / seconds
    peak = peak_rate("cpu", "fp32")
    print(f"Matrix products take {share:.0%} of an update.")
    print(f"The whole update runs at {rate / peak:.0%} of their peak rate of {peak / 1e9:.0f} GFLOP/s.")
    print(", ".join(f"{event.key} {event.self_cpu_time_total / microseconds:.0%}" for event in events[:8]))
    if shapes:
        with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
            print(f"Without oneDNN, as the peer is, an update takes {train(update)[0]:.2f} s.")


def main():
    parser = ArgumentParser(description=__doc__, formatter_class=RawTextHelpFormatter)
    parser.add_argument("--model", type=Path, help="a folder; without one, distilgpt2")
    parser.add_argument("--device", default="cpu", choices=("cpu", "cuda"))
    parser.add_argument("--peer", type=Path, default=cache_folder() / "benchmarks" / "trl-for-ppo")
    parser.add_argument("--updates", type=int, default=2, help="timed, after one that is not")
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--tokens", type=int, default=32, help="in a response")
    options = parser.parse_args()
    prompts = random.Random(0).sample(questions(), (options.updates + 1) * options.batch_size)
    if options.model and not options.model.exists():
        write_model(options.model, SMOLLM2)
    model = options.model or fetch_model("distilbert/distilgpt2")
    task = {"model": str(model), "device": options.device, "prompts": [each.text for each in prompts]}
    task |= {"batch_size": options.batch_size, "max_new_tokens": options.tokens}
    with tempfile.TemporaryDirectory() as folder:
        peer = train_peer(task, Path(folder), options.peer)
        train = our_updates(task, Path(folder))
    print(f"TRL {peer['version']} / ours, on {options.device} with {torch.get_num_threads()} threads")
    ours, equal = [], True
    for update in peer["updates"]:
        seconds, losses = train(update)
        ours.append(seconds)
        pairs = list(zip(update["losses"], losses, strict=True))
        equal &= all(math.isclose(*pair, rel_tol=1e-3, abs_tol=1e-5) for pair in pairs)
        policy, value = (f"{theirs:.6f} / {mine:.6f}" for theirs, mine in pairs)
        print(f"{update['seconds']:.2f} / {seconds:.2f} s, policy loss {policy}, value loss {value}")
    ratio = sum(update["seconds"] for update in peer["updates"][1:]) / sum(ours[1:])
    print(f"{ratio:.2f}x the peer's speed; the losses {'agree' if equal else 'DIFFER'}.")
    print(f"Peak memory: {peer['memory'] / 1e9:.2f} / {peak_memory() / 1e9:.2f} GB")
    if options.device == "cpu":
        print_profile(train, peer["updates"][-1], sum(ours[1:]) / options.updates)
    return 0 if equal else 1


if __name__ == "__main__":
    sys.exit(main())
