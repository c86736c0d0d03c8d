"""The estimate shown before Start, against the peak memory and the time of real short runs on the CPU.

Run it with OMP_NUM_THREADS=1, so that processor time is the time that a quiet machine would take.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import tomlkit

from tests.benchmarks.data_check import pairs
from workbench.experiment.documents import with_values
from workbench.models.memory.estimate import estimate

DISTIL, GPT2, SMOL = "distilbert/distilgpt2", "openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"
SENTIMENT = {"kind": "classifier", "model": "distilbert/distilbert-base-uncased-finetuned-sst-2-english"}
SHORT = {"algorithm.max_length": 64, "algorithm.max_new_tokens": 24, "algorithm.batch_size": 16}
CASES = {
    "distilgpt2-dpo": (DISTIL, "dpo", {}),
    "gpt2-sft": (GPT2, "sft", {}),
    "smollm2-dpo-lora": (SMOL, "dpo", {"training.lora": True}),
    "distilgpt2-reward-model": (DISTIL, "reward-model", {"algorithm.batch_size": 8}),
    "distilgpt2-ppo": (DISTIL, "ppo", SHORT | {"task.reward": [SENTIMENT]}),
    "gpt2-grpo-lora": (GPT2, "grpo", SHORT | {"training.lora": True}),
    "smollm2-sft-checkpointing": (SMOL, "sft", {"training.gradient_checkpointing": True}),
    "starter-dpo": ("starter", "dpo", {"task.dataset": "starter", "training.steps": 100}),
}


def document(case, dataset):
    model, algorithm, changes = CASES[case]
    base = {
        "task": {"kind": "language", "model": model, "dataset": str(dataset), "held_out_rows": 4},
        "algorithm": {"name": algorithm, "batch_size": 4, "max_length": 256},
        "training": {"steps": 4, "device": "cpu"},
    }
    return with_values(base, changes)


def train(experiment, folder):
    """The training process's greatest resident memory, and its processor time."""
    file = folder / "experiment.toml"
    file.write_text(tomlkit.dumps(experiment))
    program = "import sys; from workbench.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "run", str(file), "--runs-dir", str(folder / "runs")]
    peak = seconds = 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    children = []
    while process.poll() is None:
        with suppress(psutil.Error):
            children = children or process.children()
            peak = max([peak, *(child.memory_info().rss for child in children)])
            seconds = max([seconds, *(sum(child.cpu_times()[:2]) for child in children)])
        time.sleep(0.01)
    assert process.returncode == 0, f"the run failed: {experiment}"
    return peak, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--dataset", type=Path, help="preference pairs (default: generated ones)")
    parser.add_argument("--steps", type=int, help="updates in each run (default: 4)")
    arguments = parser.parse_args()
    print(f"{'case':27} estimate MB  peak MB  error  estimate s   CPU s")
    for case in arguments.cases:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            dataset = arguments.dataset or folder / "pairs.jsonl"
            if not arguments.dataset:
                dataset.write_text("".join(json.dumps(pair) + "\n" for pair in pairs(200, transcripts=True)))
            experiment = document(case, dataset.resolve())
            if arguments.steps:
                experiment["training"]["steps"] = arguments.steps
            expected = estimate(experiment, folder / "runs")
            peak, seconds = train(experiment, folder)
        print(
            f"{case:27} {expected.memory / 2**20:11.0f} {peak / 2**20:8.0f} "
            f"{expected.memory / peak - 1:+6.0%} {expected.seconds:11.0f} {seconds:7.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
