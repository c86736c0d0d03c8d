"""The arithmetic of a language run's memory and time. It mirrors how this project's trainers work.

Memory is counted in bytes and work in floating-point operations. A matrix product over n tokens
and p weights costs 2np forwards; its backward pass costs that again for the inputs, and again for
the weights if they train.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.experiment.capabilities import Capabilities
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.registry import algorithm_of
from workbench.models.networks import PACKABLE
from workbench.system.translation import tr

_MB = 2**20
# Python, torch, transformers and TRL on a CPU; the driver's context and workspaces on a GPU.
_IDLE = {"cpu": 600 * _MB, "cuda": 600 * _MB, "mps": 200 * _MB}
# Batches differ in size, so the allocator holds freed blocks that it cannot reuse.
_SLACK = 1.3
_MOST_LOGITS_KEPT, _TOKENS_ON_A_CPU = 2**27, 256  # as in `output_head`
_MOST_WEIGHTS_PACKED = 2**29  # as in `cpu_products`
_SHARE_OF_PEAK_RATE = 0.6
_SECONDS_A_LAYER = 4e-4  # of Python and dispatch in one forward pass, whatever its size
_SECONDS_TO_START = 10.0
_BATCHES_DRAWN = 300
_FOUR_BITS = 0.5 + 4 / 64  # bytes a weight, with a scale in fp32 for each 64


@dataclass(frozen=True)
class Shape:
    parameters: int
    layers: int
    hidden: int
    inner: int  # the width of the MLP
    vocabulary: int
    key_width: int  # of keys, and of values: less than `hidden` where heads share them
    gated: bool  # an MLP of three matrices, as in Llama, and not of two, as in GPT-2
    shares_prompts: bool = True  # a pass computes a prompt once for all its responses

    @classmethod
    def of(cls, config: dict[str, Any], parameters: int = 0) -> "Shape | None":
        """From a transformers config. Without the true count of parameters, it is worked out."""
        config = config.get("text_config") or config

        def first(*names: str) -> int:
            return next((config[name] for name in names if isinstance(config.get(name), int)), 0)

        hidden = first("hidden_size", "n_embd", "dim", "d_model")
        layers = first("num_hidden_layers", "n_layer", "n_layers", "num_layers")
        heads, vocabulary = first("num_attention_heads", "n_head", "n_heads") or 1, first("vocab_size")
        if not (hidden and layers and vocabulary):
            return None
        inner = first("intermediate_size", "n_inner", "hidden_dim", "ffn_dim") or 4 * hidden
        key_width = hidden * (first("num_key_value_heads") or heads) // heads
        gated, shares_prompts = "rms_norm_eps" in config, config.get("model_type") in PACKABLE
        rest = (layers, hidden, inner, vocabulary, key_width, gated, shares_prompts)
        tables = 1 if config.get("tie_word_embeddings", True) else 2
        return cls(parameters or cls(0, *rest).layer_weights + tables * vocabulary * hidden, *rest)

    @property
    def layer_weights(self) -> int:
        return (
            self.layers * self.hidden * (2 * self.hidden + 2 * self.key_width + (2 + self.gated) * self.inner)
        )

    @property
    def kept_per_layer(self) -> int:
        """The numbers that one token leaves in one layer for the backward pass."""
        return 11 * self.hidden + 4 * self.inner if self.gated else 10 * self.hidden + 2 * self.inner

    def adapter_weights(self, rank: int, targets: Sequence[str] = ()) -> int:
        """An adapter has `rank` weights for each input and each output of its layer."""
        square, key, wide = 2 * self.hidden, self.hidden + self.key_width, self.hidden + self.inner
        everything = 2 * square + 2 * key + (2 + self.gated) * wide
        sides = {
            **dict.fromkeys(("q_proj", "o_proj", "out_proj", "dense", "attn.c_proj"), square),
            "mlp.c_proj": wide,
            **dict.fromkeys(("k_proj", "v_proj"), key),
            **dict.fromkeys(("c_attn", "qkv_proj", "query_key_value"), square + 2 * self.key_width),
            "c_proj": square + wide,  # GPT-2 has two of this name
            "gate_up_proj": wide + self.inner,
        }
        # Any other name is taken for one of the MLP's.
        chosen = sum(sides.get(name) or sides.get(name.rpartition(".")[2], wide) for name in set(targets))
        return self.layers * rank * min(chosen or everything, everything)


@dataclass(frozen=True)
class Machine:
    kind: str  # cpu, cuda or mps
    label: str
    memory: int  # that a run could have
    precision: str
    operations: float  # a second, in large matrix products
    bandwidth: float  # bytes a second


@dataclass(frozen=True)
class Workload:
    """One run: its settings, its models, and the token counts of a sample of its rows before any cut."""

    experiment: LanguageExperiment
    model: Shape
    prompts: np.ndarray  # (rows,)
    responses: np.ndarray  # (rows, 0, 1 or 2)
    held_out: int
    rewards: tuple[Shape, ...] = ()
    context: int | None = None  # the most tokens that the model reads

    @property
    def capabilities(self) -> Capabilities:
        return algorithm_of(self.experiment).capabilities

    @property
    def trainable(self) -> int:
        training = self.experiment.training
        adapters = self.model.adapter_weights(training.lora_rank, training.lora_target_modules)
        return adapters if training.lora else self.model.parameters

    @property
    def rows_a_pass(self) -> int:
        algorithm, training = self.experiment.algorithm, self.experiment.training
        rows = getattr(algorithm, "minibatch_size", None) or algorithm.batch_size
        return max(1, rows // (training.gradient_accumulation * training.processes))

    def tokens(self) -> tuple[np.ndarray, np.ndarray]:
        """For each row, those that pass through the layers and those that pass through the output head."""
        algorithm: Any = self.experiment.algorithm
        limit = min(algorithm.max_length, self.context or algorithm.max_length)
        if self.capabilities.samples_responses:
            new = algorithm.max_new_tokens
            return np.minimum(self.prompts, limit - new) + new, np.full(len(self.prompts), new)
        prompts = np.minimum(self.prompts, np.maximum(limit - self.responses.max(axis=1), limit // 2))
        answers = np.minimum(self.responses, (limit - prompts)[:, None]).sum(axis=1)
        copies = 1 if self.model.shares_prompts else max(1, self.responses.shape[1])
        return copies * prompts + answers, answers * (not self.capabilities.trains_reward_model)

    def pass_tokens(self) -> tuple[np.ndarray, np.ndarray]:
        """As `tokens`, but a response has only its share of its group's prompt."""
        tokens, scored = self.tokens()
        group = min(getattr(self.experiment.algorithm, "group_size", 1), self.rows_a_pass)
        return (scored + (tokens - scored) / group if self.model.shares_prompts else tokens), scored


def memory_parts(work: Workload, machine: Machine) -> dict[str, int]:
    """What fills the device at the peak of training, in all the processes that share it."""
    model, training, algorithm = work.model, work.experiment.training, work.experiment.algorithm
    number = 4 if machine.precision == "fp32" else 2
    stored = 2 if training.lora and machine.precision == "bf16" else 4
    copies = 2 if work.capabilities.has_reference and not training.lora else 1
    # Mixed precision keeps a half-size copy of the weights during a pass.
    weights: float = model.parameters * (stored * copies + (number if number < stored else 0))
    if training.load_in_4bit:
        # Embeddings, the head and fused experts are not quantised. A layer is unpacked while it is used.
        packed = min(model.layer_weights, model.parameters)
        weights *= 1 - packed / model.parameters
        weights += packed * _FOUR_BITS + model.hidden * model.inner * number

    # The peak comes with the largest of all the run's batches.
    passes = min(_BATCHES_DRAWN, training.steps * training.gradient_accumulation)
    rows = len(work.prompts)
    drawn = np.random.default_rng(0).multinomial(work.rows_a_pass, np.full(rows, 1 / rows), size=passes)
    tokens, scored = (int((drawn @ counts).max()) for counts in work.pass_tokens())
    kept = model.layers * model.kept_per_layer
    if training.gradient_checkpointing:
        kept = model.layers * model.hidden + 2 * model.kept_per_layer
    activations = tokens * kept * (4 if number == 4 else 2.6)  # norms and residuals stay in fp32
    if machine.kind == "cpu" and training.lora:
        scored = min(scored, _TOKENS_ON_A_CPU)
    # A chunk's logits, the reference's, and their gradient.
    logits = 3 * 4 * min(scored * model.vocabulary, _MOST_LOGITS_KEPT)
    if work.capabilities.samples_responses:  # While sampling, the cache of keys and values instead.
        at_once = min(algorithm.batch_size, getattr(algorithm, "sampling_batch_size", 1))
        cache = at_once * int(work.tokens()[0].max()) * model.layers * 2 * model.key_width * number
        is_packed = machine.kind == "cpu" and stored == 2 and not training.load_in_4bit
        second_copy = 2 * min(model.parameters, _MOST_WEIGHTS_PACKED) * is_packed
        activations = max(activations, 2 * cache + second_copy - logits)
    parts = {
        "libraries": _IDLE[machine.kind],
        "weights": weights,
        tr("reward models"): sum(4 * reward.parameters for reward in work.rewards),
        tr("gradients and optimizer"): work.trainable * (4 + 8),
        "activations": _SLACK * activations,
        "logits": logits,
    }
    sharing = training.processes if machine.kind == "cpu" else 1
    return {name: int(size * sharing) for name, size in parts.items() if size}


def seconds(work: Workload, machine: Machine) -> float:
    """From Start to the end of the last evaluation. It is rougher than the estimate of memory."""
    model, training = work.model, work.experiment.training
    algorithm: Any = work.experiment.algorithm
    tokens, scored = (float(counts.mean()) for counts in work.pass_tokens())
    rate = machine.operations * _SHARE_OF_PEAK_RATE
    head = model.hidden * model.vocabulary

    def forward(rows: float) -> float:
        arithmetic = 2 * rows * (tokens * model.layer_weights + scored * head) / rate
        return arithmetic + math.ceil(rows / work.rows_a_pass) * model.layers * _SECONDS_A_LAYER

    def write(rows: int, length: int) -> float:
        """Each new token reads every weight from memory, however few rows share it."""
        one = 2 * rows * (model.layer_weights + head) / rate + 4 * model.parameters / machine.bandwidth
        prompts = 2 * rows * max(0, tokens - scored) * model.layer_weights / rate
        return prompts + length * (one + model.layers * _SECONDS_A_LAYER)

    def score(rows: int) -> float:
        return sum(2 * rows * tokens * reward.layer_weights / rate for reward in work.rewards)

    rows = algorithm.batch_size // (training.processes if machine.kind != "cpu" else 1)
    learn = forward(rows) * (3 - training.lora + training.gradient_checkpointing)
    optimize = 40 * work.trainable / machine.bandwidth  # Adam reads and writes each weight's four numbers
    if work.capabilities.samples_responses:
        epochs = getattr(algorithm, "epochs", 1)
        minibatch_size = getattr(algorithm, "minibatch_size", None) or algorithm.batch_size
        steps = math.ceil(algorithm.batch_size / minibatch_size)
        # The reference's pass, and the policy's unless its first step serves as that.
        update = write(rows, algorithm.max_new_tokens) + score(rows) + min(2, steps) * forward(rows)
        update += epochs * (learn + steps * optimize)
        evaluation = write(work.held_out, algorithm.max_new_tokens) + score(work.held_out)
    else:
        fixed_prompts = write(getattr(algorithm, "sample_prompts", 0), getattr(algorithm, "sample_tokens", 0))
        update = learn + optimize
        if work.capabilities.has_reference:
            # KTO passes mismatched answers through both models. It and DPO sample to measure their KL.
            passes = 1 if work.responses.shape[1] == 2 else 3
            update += passes * forward(rows) + fixed_prompts / max(5, training.steps / 20)
        evaluation = forward(work.held_out) + fixed_prompts
    interval = training.evaluation_interval()
    evaluations = 1 + (math.ceil(training.steps / interval) if interval else 1)
    return _SECONDS_TO_START + training.steps * update + evaluations * evaluation
