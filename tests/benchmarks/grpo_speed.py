"""GRPO with LoRA beside the installed TRL: an update's time, memory, and share of the matrix throughput.

    OMP_NUM_THREADS=1 python -m tests.benchmarks.grpo_speed
    python -m tests.benchmarks.grpo_speed --device cuda --model FOLDER --batch-size 32 --updates 5

An absent folder is filled with a random model in the shape of SmolLM2-135M. Each trainer has a process of its
own, and its first update is not timed. Both get the same prompts, and are made to write responses of the same
lengths, so that they do the same work. TRL has its weights in the precision of the run, no checkpointing,
and none of peft's casts to fp32.
"""

import math
import os
import random
import tempfile
from argparse import ArgumentParser, RawTextHelpFormatter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import torch
from transformers import AutoConfig, AutoTokenizer

from tests.benchmarks.device_speed import SMOLLM2, write_model
from tests.benchmarks.dpo_speed import in_own_process
from tests.benchmarks.measuring import clock, peak_memory
from workbench.data.starter_world import answer, questions
from workbench.models.downloads import fetch_model
from workbench.models.memory.cost import Shape
from workbench.system.processes import LIBRARY_ENVIRONMENT
from workbench.training.devices import choose_device
from workbench.training.products import onednn_product

os.environ.update(LIBRARY_ENVIRONMENT)

GROUP, BETA, LEARNING_RATE, RANK, ALPHA = 8, 0.04, 1e-5, 16, 32
DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
# The tokens in a prompt, and the fewest and the most in a response.
WORKLOADS = {"long-prompts": (200, 48, 48), "mixed-lengths": (30, 8, 128)}


@dataclass(frozen=True)
class Task:
    model: str
    device: str
    precision: str
    prompts: list
    """For each update, the text of each group's prompt."""
    lengths: list
    """For each update, the tokens in each response."""
    longest: int


def make_task(options, workload):
    (size, fewest, most), dice = WORKLOADS[workload], random.Random(0)
    tokenizer = AutoTokenizer.from_pretrained(options.model)

    def prompt():
        text = " ".join(answer(each, dice).text for each in dice.choices(questions(), k=size // 4))
        return tokenizer.decode(tokenizer.encode(text)[: round(size * dice.uniform(0.9, 1.1))])

    updates = range(options.updates + 1)
    prompts = [[prompt() for _ in range(options.batch_size // GROUP)] for _ in updates]
    evenly = [fewest + (most - fewest) * row // (options.batch_size - 1) for row in range(options.batch_size)]
    lengths = [dice.sample(evenly, len(evenly)) for _ in updates]
    return Task(options.model, options.device, options.precision, prompts, lengths, most)


def update_clock(device):
    """On one thread, it leaves out the system's time. That is mostly spent on fetching new memory, which is
    slow on a virtual machine and would count against TRL."""
    return os.times().user if device == "cpu" and torch.get_num_threads() == 1 else clock(device)


def our_updates(task):
    """A function that trains the next update."""
    from workbench.data.rows import PromptRow
    from workbench.experiment.validation import validate
    from workbench.language.algorithms.grpo import Grpo
    from workbench.language.episodes import ShuffledPrompts, Start
    from workbench.language.generation import rollouts
    from workbench.models.networks import fast_paths
    from workbench.models.sampling import sample
    from workbench.rewards.scores import Score
    from workbench.runs.store import RunStore
    from workbench.training.protocol import Context

    algorithm = {"name": "grpo", "batch_size": len(task.lengths[0]), "group_size": GROUP, "max_length": 512}
    algorithm |= {"max_new_tokens": task.longest, "kl_coefficient": BETA, "learning_rate": LEARNING_RATE}
    training = {"device": task.device, "precision": task.precision}
    document = {
        "task": {"model": task.model, "reward": [{"keywords": ["helpful"]}]},
        "algorithm": algorithm,
        "training": training | {"lora": True, "lora_rank": RANK, "lora_alpha": ALPHA},
    }
    trainer = Grpo(Context(validate(document), (0,), RunStore(Path(tempfile.gettempdir()))))
    if (paths := fast_paths(trainer.policy.network)).caching != "slots":
        print(f"  Some fast paths are off for this model: {paths}", flush=True)
    trainer.collector = replace(
        trainer.collector,
        decoding=replace(trainer.collector.decoding, end_tokens=()),
        reward=lambda attempts: [Score(random.random()) for _ in attempts],  # free, and never tied
    )

    def update():
        number, encode = trainer.updates % len(task.prompts), trainer.policy.renderer.tokenizer.encode
        starts, lengths = (
            [Start(PromptRow(text), encode(text)) for text in task.prompts[number]],
            task.lengths[number],
        )

        def of_given_lengths(model, prompts, decoding, seeds, size, _, next_turn):
            return sample(
                model, prompts, decoding, seeds, size, lambda row, turn: len(turn) == lengths[row], next_turn
            )

        with (
            patch.object(ShuffledPrompts, "starts", lambda *_: starts),
            patch.object(rollouts, "sample", of_given_lengths),
        ):
            assert math.isclose(trainer.iterate()["response/length"], fmean(lengths))

    return update


def run_ours(task, with_profile):
    update, times = our_updates(task), []
    for _ in task.prompts:
        update()
        times.append(update_clock(task.device))
    memory = peak_memory()
    if with_profile:
        with torch.profiler.profile() as profile:
            update()
        order = "self_cpu_time_total" if task.device == "cpu" else "self_device_time_total"
        print(profile.key_averages().table(sort_by=order, row_limit=20), flush=True)
    return times, memory


def run_trl(task):
    from datasets import Dataset
    from peft import LoraConfig
    from peft.helpers import disable_input_dtype_casting
    from transformers import PrinterCallback, TrainerCallback
    from trl import GRPOConfig, GRPOTrainer

    times = []

    class Clock(TrainerCallback):
        def on_log(self, args, state, control, logs, **_):
            if "loss" in logs:
                times.append(update_clock(task.device))
                assert math.isclose(logs["completions/mean_length"], fmean(task.lengths[0]))

    def end_on_time(width, tokens, scores):
        """The end token is each response's last, and no other."""
        lengths = torch.tensor(task.lengths[len(times)], device=scores.device)
        is_last = lengths == tokens.shape[1] - width + 1
        scores[:, trainer.processing_class.eos_token_id] = torch.where(is_last, 1e4, -math.inf)
        return scores

    with tempfile.TemporaryDirectory() as folder:
        arguments = GRPOConfig(
            folder,
            max_steps=len(task.prompts),
            per_device_train_batch_size=len(task.lengths[0]),
            num_generations=GROUP,
            max_completion_length=task.longest,
            beta=BETA,
            learning_rate=LEARNING_RATE,
            lr_scheduler_type="constant",
            shuffle_dataset=False,
            model_init_kwargs={"dtype": torch.bfloat16 if task.precision == "bf16" else torch.float32},
            use_cpu=task.device == "cpu",
            bf16=task.precision == "bf16",
            fp16=task.precision == "fp16",
            activation_checkpointing=False,
            disable_dropout=True,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        trainer = GRPOTrainer(
            task.model,
            reward_funcs=lambda completions, **_: [random.random() for _ in completions],
            args=arguments,
            train_dataset=Dataset.from_dict({"prompt": [text for texts in task.prompts for text in texts]}),
            peft_config=LoraConfig(
                task_type="CAUSAL_LM", r=RANK, lora_alpha=ALPHA, target_modules="all-linear"
            ),
        )
        autocast = torch.autocast(task.device, DTYPES[task.precision], enabled=task.precision != "fp32")
        generate = autocast(trainer.model.generate)
        trainer.model.generate = lambda input_ids, **options: generate(
            input_ids=input_ids, logits_processor=[partial(end_on_time, input_ids.shape[1])], **options
        )
        trainer.remove_callback(PrinterCallback)
        trainer.add_callback(Clock())
        with disable_input_dtype_casting(trainer.model):
            trainer.train()
    return times, peak_memory()


def needed_operations(task):
    """In products with the frozen weights: to sample, for the reference, forwards and backwards."""
    shape = Shape.of(AutoConfig.from_pretrained(task.model).to_dict())
    encode, written = AutoTokenizer.from_pretrained(task.model).encode, sum(task.lengths[0])
    prompts = fmean(sum(len(encode(text)) for text in texts) for texts in task.prompts[1:])
    return 4 * 2 * ((prompts + written) * shape.layer_weights + written * shape.hidden * shape.vocabulary)


def peak_rate(device, precision):
    """Of a large square product, in operations a second. A CPU has two libraries, and the better counts."""
    side, best = 1536 if device == "cpu" else 8192, math.inf
    matrix = torch.randn(side, side, device=device).to(DTYPES[precision])
    has_one_dnn = device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    for product in [torch.matmul, onednn_product if has_one_dnn else torch.matmul] * 8:
        began = clock(device)
        product(matrix, matrix)
        best = min(best, clock(device) - began)
    return 2 * side**3 / best


def show(name, times, memory, least_seconds):
    seconds = (times[-1] - times[0]) / (len(times) - 1)
    share = least_seconds / seconds
    print(
        f"  {name:10}{seconds:8.3f} s an update {memory / 1e9:6.2f} GB {share:7.1%} of the peak rate",
        flush=True,
    )
    return seconds, memory


def main():
    parser = ArgumentParser(description=__doc__, formatter_class=RawTextHelpFormatter)
    parser.add_argument("--model", type=Path, help="a folder; without one, SmolLM2-135M-Instruct")
    parser.add_argument("--device", default="cpu", choices=("cpu", "cuda"))
    parser.add_argument("--precision", choices=DTYPES, help="without one, the device's fastest")
    parser.add_argument("--workload", choices=WORKLOADS, help="without one, each in turn")
    parser.add_argument(
        "--batch-size", type=int, default=16, choices=range(GROUP, 257, GROUP), metavar="8, 16, ..."
    )
    parser.add_argument("--updates", type=int, default=2, help="timed, after one that is not")
    parser.add_argument("--profile", action="store_true", help="show our costliest operations, and skip TRL")
    options = parser.parse_args()
    if options.model and not options.model.exists():
        write_model(options.model, SMOLLM2)
    options.model = str(options.model or fetch_model("HuggingFaceTB/SmolLM2-135M-Instruct"))
    device = choose_device(options.device)
    options.precision = options.precision or device.fast_precision
    peak = peak_rate(options.device, options.precision)
    print(f"{device.label}, {options.precision}: a large product reaches {peak / 1e9:,.0f} GFLOP/s.")
    for workload in [options.workload] if options.workload else WORKLOADS:
        task = make_task(options, workload)
        print(f"{workload}, {options.batch_size} responses", flush=True)
        least = needed_operations(task) / peak
        seconds, memory = show("workbench", *in_own_process(run_ours, task, options.profile), least)
        if not options.profile:
            their_seconds, their_memory = show("TRL", *in_own_process(run_trl, task), least)
            speed, share = their_seconds / seconds, memory / their_memory
            print(f"  {speed:.2f}x TRL's speed, in {share:.0%} of its peak memory.")


if __name__ == "__main__":
    main()
