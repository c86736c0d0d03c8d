"""DPO's speed and peak memory beside TRL's default trainer, on the same batches.

    python -m tests.benchmarks.dpo_speed PAIRS_FILE

Each trainer has a process of its own. The first update is a warm-up, and is not timed. Both compute in
fp32, so that their losses can be compared; otherwise TRL's settings are its defaults.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from tests.benchmarks.measuring import peak_memory
from workbench.system.processes import LIBRARY_ENVIRONMENT

os.environ.update(LIBRARY_ENVIRONMENT)

LEARNING_RATE = 1e-5
MATRIX_PRODUCTS = ("aten::mm", "aten::addmm", "aten::bmm", "mkldnn::_linear_pointwise")


@dataclass
class Result:
    losses: list = field(default_factory=list)
    times: list = field(default_factory=list)
    cpu_times: list = field(default_factory=list)
    peak_bytes: int = 0
    notes: str = ""

    def record(self, loss):
        self.losses.append(loss)
        self.times.append(time.perf_counter())
        self.cpu_times.append(time.process_time())
        self.peak_bytes = peak_memory()

    @property
    def seconds(self):
        return (self.times[-1] - self.times[0]) / (len(self.times) - 1)

    @property
    def cpu_seconds(self):
        """Unlike `seconds`, it does not grow when other programs compete for the cores."""
        return (self.cpu_times[-1] - self.cpu_times[0]) / (len(self.times) - 1)


def run_ours(options):
    """Also returns the pairs that it trained on, as text, in order."""
    import torch

    from workbench.data.layouts.conversion import trl_columns
    from workbench.experiment.validation import validate
    from workbench.language.algorithms.dpo import Dpo
    from workbench.language.trainers.offline import RowOrder
    from workbench.runs.store import RunStore
    from workbench.training.protocol import Context

    algorithm = {"name": "dpo", "learning_rate": LEARNING_RATE, "schedule": "constant", "warmup": 0}
    experiment = validate(
        {
            "task": {"model": options.model, "dataset": str(options.pairs)},
            "algorithm": algorithm | {"batch_size": options.batch_size, "max_length": 1024},
            "training": {"steps": 1000, "device": options.device, "precision": "fp32"},
        }
    )
    trainer = Dpo(Context(experiment, (0,), RunStore(Path(tempfile.gettempdir()))))
    result, profile = Result(), torch.profiler.profile(with_flops=True)

    def report(updates):
        """After the timed updates, one more runs under the profiler."""
        if updates[0].step > options.steps:
            profile.stop()
            return ()
        result.record(updates[0].metrics["loss/total"])
        if updates[0].step == options.steps:
            profile.start()
        return (0,)

    trainer.train(report)
    if options.device == "cpu":
        result.notes = describe_profile(profile, options.profile)
    started = time.perf_counter()
    trainer.fixed_prompts.draw(0, with_kl=True)
    result.notes += (
        f"One measurement of KL, which TRL does not make, takes {time.perf_counter() - started:.1f} s."
    )
    order = RowOrder(len(trainer.examples), options.steps * options.batch_size, 0)
    return result, [trl_columns(trainer.examples[row].row) for row in order]


def describe_profile(profile, in_full):
    import torch

    events = profile.key_averages()
    products = [event for event in events if event.key in MATRIX_PRODUCTS]
    seconds = sum(event.self_cpu_time_total for event in products) / 1e6
    total = sum(event.self_cpu_time_total for event in events) / 1e6
    rate = sum(event.flops for event in products) / seconds
    square, peak = torch.randn(2048, 2048), 0
    for _ in range(6):
        started = time.perf_counter()
        square @ square
        peak = max(peak, 2 * 2048**3 / (time.perf_counter() - started))
    return (events.table(sort_by="self_cpu_time_total", row_limit=16) if in_full else "") + (
        f"Matrix products take {seconds / total:.0%} of an update, at {rate / 1e9:.0f} GFLOP/s: "
        f"{rate / peak:.0%} of the {peak / 1e9:.0f} that a large square product reaches.\n"
        f"Over the whole update that is {rate * seconds / total / peak:.0%} of the peak rate.\n"
    )


def run_trl(options, pairs):
    from datasets import Dataset
    from transformers import PrinterCallback, TrainerCallback
    from trl import DPOConfig, DPOTrainer

    result = Result()

    class Recorder(TrainerCallback):
        def on_log(self, args, state, control, logs, **_):
            if "loss" in logs:
                result.record(logs["loss"])

    with tempfile.TemporaryDirectory() as folder:
        arguments = DPOConfig(
            folder,
            max_steps=options.steps,
            per_device_train_batch_size=options.batch_size,
            train_sampling_strategy="sequential",
            learning_rate=LEARNING_RATE,
            lr_scheduler_type="constant",
            use_cpu=options.device == "cpu",
            bf16=False,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        trainer = DPOTrainer(options.model, args=arguments, train_dataset=Dataset.from_list(pairs))
        trainer.remove_callback(PrinterCallback)
        trainer.add_callback(Recorder)
        trainer.train()
    return result


def in_own_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def show(name, result):
    losses = " ".join(f"{loss:.5f}" for loss in result.losses)
    print(f"{name:10}{result.seconds:7.2f} s an update ({result.cpu_seconds:.2f} s of CPU)", end="")
    print(f"{result.peak_bytes / 1e9:6.2f} GB   losses {losses}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path, help="a preference dataset, such as hh-harmless.jsonl.gz")
    parser.add_argument("--model", default="distilbert/distilgpt2")
    parser.add_argument("--device", default="cpu", choices=("cpu", "cuda"))
    parser.add_argument("--steps", type=int, default=5, choices=range(2, 50), metavar="2..49")
    parser.add_argument("--batch-size", type=int, default=4)
    parser.add_argument("--profile", action="store_true", help="show our costliest operations, and skip TRL")
    options = parser.parse_args()
    ours, pairs = in_own_process(run_ours, options)
    show("workbench", ours)
    if not options.profile:
        peer = in_own_process(run_trl, options, pairs)
        show("TRL", peer)
        gap = max(abs(a - b) for a, b in zip(ours.losses, peer.losses, strict=True))
        print(
            f"{peer.seconds / ours.seconds:.2f}x TRL's speed "
            f"({peer.cpu_seconds / ours.cpu_seconds:.2f}x by CPU time) "
            f"in {ours.peak_bytes / peer.peak_bytes:.0%} of its peak memory.\n"
            f"The losses differ by at most {gap:.1e}."
        )
        if gap > 1e-3:
            sys.exit("The losses differ by more than rounding, so the two did not do the same work.")
    print(ours.notes)


if __name__ == "__main__":
    main()
