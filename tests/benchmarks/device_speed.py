"""Speed and memory of each language algorithm on this machine's best device, with no network.

    python -m tests.benchmarks.device_speed --model FOLDER

An absent folder is filled with a random model in the shape of SmolLM2-135M. The first update is not timed.
"""

import os
import time
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import torch
from transformers import LlamaConfig, LlamaForCausalLM

from workbench.experiment.registry import algorithms_for
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.models import sampling
from workbench.models.loading import load_model
from workbench.models.starter import train_tokenizer
from workbench.runs.metrics.log import MetricReader
from workbench.runs.store import RunStore
from workbench.system.processes import LIBRARY_ENVIRONMENT
from workbench.training.devices import choose_device
from workbench.training.process import train_job

SHAPE = {"hidden_size": 576, "intermediate_size": 1536, "num_hidden_layers": 30, "num_attention_heads": 9}
SMALL = {"hidden_size": 48, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 3}
UPDATES, ROWS, TOKENS = 4, 16, 16


def write_model(folder, shape):
    tokenizer = train_tokenizer()
    ends = {"bos_token_id": None, "eos_token_id": tokenizer.eos_token_id}
    config = LlamaConfig(vocab_size=len(tokenizer), num_key_value_heads=3, **shape, **ends)
    torch.manual_seed(0)
    LlamaForCausalLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def show_training(algorithm, model, store, device):
    wanted = {"batch_size": ROWS, "max_new_tokens": TOKENS, "sample_tokens": 2, "kl_coefficient": 0.1}
    settings = {name: value for name, value in wanted.items() if name in algorithm.settings.model_fields}
    task = {"model": str(model), "held_out_rows": 4}
    if algorithm.capabilities.samples_responses:
        task["reward"] = [{"kind": "keywords", "keywords": ["helpful"]}]
    document = {
        "task": task,
        "algorithm": {"name": algorithm.name, **settings},
        "training": {"steps": UPDATES},
    }
    if device.kind == "cuda":
        torch.cuda.empty_cache()
    train_job(runs := create_runs(store, [validate(document)], [0]))
    if (record := runs[0].record()).status != "finished":
        raise SystemExit(f"{algorithm.title} failed. {runs[0].log_tail()}")
    seconds = np.median(np.diff(runs[0].curves()["loss/total"].seconds))
    memory = MetricReader(runs[0].device_file).read()["device/memory"].values.max()
    print(
        f"{algorithm.title:14}{seconds:7.3f} s an update of {ROWS} rows {memory:6.2f} GB   {record.device}",
        flush=True,
    )


def show_sampling(model, store, device):
    network, prompts = (
        load_model(str(model), store, device.torch).network,
        [[5] * n for n in range(8, 8 + ROWS)],
    )
    for tokens, between_looks in ((8, 8), (64, 1), (64, 8)):  # The first is a warm-up.
        with patch.object(sampling, "_TOKENS_BETWEEN_LOOKS", between_looks):
            began = time.perf_counter()
            sampling.sample(network, prompts, sampling.Decoding(tokens, ()), range(ROWS))
        if tokens > 8:
            rate = ROWS * tokens / (time.perf_counter() - began)
            print(
                f"Sampling {rate:12,.0f} tokens a second, where a GPU is waited for every {between_looks}",
                flush=True,
            )


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--small", action="store_true", help="write a tiny model in its place")
    options, device = parser.parse_args(), choose_device("auto")
    os.environ.update(LIBRARY_ENVIRONMENT)
    if not options.model.exists():
        write_model(options.model, SMALL if options.small else SHAPE)
    with TemporaryDirectory() as folder:
        show_sampling(options.model, store := RunStore(Path(folder)), device)
        for algorithm in algorithms_for("language").values():
            show_training(algorithm, options.model, store, device)


if __name__ == "__main__":
    main()
