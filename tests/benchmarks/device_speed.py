"""Speed and memory of each language algorithm on this machine's best device, with no network.

    python -m tests.benchmarks.device_speed --model FOLDER

An absent folder is filled with a random model in the shape of SmolLM2-135M. The first update is not timed.
"""

import os
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
import torch
from transformers import LlamaConfig, LlamaForCausalLM

from workbench.experiment.registry import algorithms_for
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.models.loading import load_model
from workbench.models.sampling import Decoding, sample
from workbench.models.starter import train_tokenizer
from workbench.runs.metrics.log import MetricReader
from workbench.runs.store import RunStore
from workbench.system.processes import LIBRARY_ENVIRONMENT
from workbench.training.devices import choose_device
from workbench.training.process import train_job

SHAPE = {"hidden_size": 576, "intermediate_size": 1536, "num_hidden_layers": 30, "num_attention_heads": 9}
SMOLLM2 = SHAPE | {"vocab_size": 49152, "tie_word_embeddings": True}
SMALL = {"hidden_size": 48, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 3}
UPDATES, ROWS, TOKENS, SAMPLED = 4, 16, 16, 64


def write_model(folder, shape):
    tokenizer = train_tokenizer()
    ends = {"bos_token_id": None, "eos_token_id": tokenizer.eos_token_id}
    config = LlamaConfig(num_key_value_heads=3, **{"vocab_size": len(tokenizer)} | shape, **ends)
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
    """Beside transformers' `generate`, on the same weights. No response ends early."""
    network = load_model(str(model), store, device.torch).network
    prompts = torch.arange(ROWS, device=network.device)[:, None].repeat(1, 32) + 5
    options = {
        "do_sample": True,
        "top_k": 0,
        "eos_token_id": None,
        "attention_mask": torch.ones_like(prompts),
    }
    samplers = {
        "Sampling": lambda tokens: sample(network, prompts.tolist(), Decoding(tokens, ()), range(ROWS)),
        "generate": lambda tokens: network.generate(prompts, max_new_tokens=tokens, **options).tolist(),
    }
    for name, sampler in samplers.items():
        sampler(SAMPLED)  # a warm-up
        seconds = np.median(repeat(partial(sampler, SAMPLED), number=1, repeat=3))
        print(f"{name:14}{ROWS * SAMPLED / seconds:7,.0f} tokens a second", flush=True)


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
