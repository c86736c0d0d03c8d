"""The model that a run trains: in full or through LoRA, with its frozen reference and its checkpoints."""

import copy
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import torch
from huggingface_hub.errors import StrictDataclassError
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import GenerationConfig
from transformers.pytorch_utils import Conv1D

from workbench.experiment.language.experiment import LanguageTraining
from workbench.language.context import LanguageContext
from workbench.language.fingerprints import find_origin
from workbench.models.checks import filled
from workbench.models.four_bit import (
    BLOCK,
    cast_the_rest,
    four_bit_layers,
    held_in_four_bits,
    quantise,
    rounding_error,
    save_four_bit_layers,
)
from workbench.models.loading import (
    check_network,
    context_length,
    load_network,
    load_renderer,
    matching_adapter,
    read_compactly,
    read_network,
    reading_text,
)
from workbench.models.logprobs import TokenBatch, response_kl
from workbench.models.lora import use_lean_lora
from workbench.models.memory.micro_batches import MicroBatches
from workbench.models.networks import Head, Network, fast_paths
from workbench.models.rendering import Renderer
from workbench.models.sources import Locator, ModelFiles
from workbench.models.trained_parts import TrainedParts, find_parts, inner_linears, lora_targets
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.devices import Device, choose_device

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
_MOST_SCORED = 8  # at a time
_LEAST_ROUNDING_ERROR = 0.05  # of weights that have never been in four bits


@dataclass(frozen=True)
class Policy:
    network: Network
    renderer: Renderer
    origin: ModelFiles
    """The model that training began from, adapters and all."""
    device: Device
    precision: str
    max_length: int
    """The algorithm's setting, or as many tokens as the model can read if that is fewer."""
    frozen: Network | None = None
    """A copy of the origin. LoRA needs none: its reference is the network with the adapter off."""
    parts: TrainedParts = field(default_factory=TrainedParts)
    four_bit: tuple[str, ...] = ()
    """The layers that are held in four bits. The reference has them so too."""
    micro_batches: MicroBatches = field(default_factory=MicroBatches)

    def trainable(self) -> list[torch.nn.Parameter]:
        return [parameter for parameter in self.network.parameters() if parameter.requires_grad]

    def autocast(self) -> AbstractContextManager[Any]:
        if self.precision == "fp32":
            return torch.autocast(self.device.torch.type, enabled=False)
        return torch.autocast(self.device.torch.type, _DTYPES[self.precision])

    @contextmanager
    def reference(self) -> Iterator[Network]:
        """The origin's network, without gradients. Do not call the policy's own inside the block."""
        with torch.no_grad():
            if self.frozen is not None:
                yield self.frozen
            else:
                with self.network.disable_adapter():
                    yield self.network

    def kl(
        self,
        prompts: Sequence[Sequence[int]],
        responses: Sequence[Sequence[int]],
        action_masks: Sequence[Sequence[bool]] | None = None,
        temperature: float = 1.0,
    ) -> list[float]:
        """Of each response, from the reference. Without `action_masks`, all its tokens are actions."""

        def measure(rows: Sequence[int]) -> list[float]:
            own = slice(rows[0], rows[-1] + 1)
            batch = TokenBatch.of(prompts[own], responses[own], action_masks and action_masks[own])
            with self.autocast():
                return response_kl(self.network, self.reference, batch, temperature)

        passes = self.micro_batches.map("scoring", range(len(prompts)), _MOST_SCORED, measure)
        return [kl for own in passes for kl in own]

    def save(self, folder: Path) -> None:
        save_network(self.network, self.renderer, folder)
        self.origin.record_as_origin(folder)
        self.parts.save(folder)
        save_four_bit_layers(folder, self.four_bit)
        self.micro_batches.save(folder)


def load_policy(
    context: LanguageContext, head: Head = "causal", reference: bool = True, saved: Path | None = None
) -> Policy:
    """The task's model, ready to train; or with `saved`, the frozen policy of that checkpoint folder."""
    task, training = context.experiment.task, context.experiment.training
    device = choose_device(training.device)
    precision = choose_precision(training.precision, device)
    locator = Locator(context.store, context.announce)
    files = locator.in_folder(saved) if saved else find_origin(context)
    max_length = _fitting_length(context, files)
    origin = locator.origin_of(saved) if saved and reference else files
    context.announce("Loading the model", None)
    torch.manual_seed(context.seeds[0])
    # Weights that LoRA leaves frozen can be held in half the memory, unless an adapter is merged into them.
    halved = training.lora and precision == "bf16" and (training.load_in_4bit or not files.adapters)
    dtype = torch.bfloat16 if halved else torch.float32
    load = partial(load_network, head=head, trust_remote_code=task.trust_remote_code, device=device.torch)
    if saved:
        # In 16 bits, a trained score head would give other scores.
        dtype, four_bit = torch.float32 if head == "score" else dtype, tuple(four_bit_layers(saved))
        network, parts = load(files, dtype=dtype), TrainedParts()
    else:
        network, parts, four_bit = _read_to_train(context, files, head, dtype, device)
        network = _make_trainable(network, head, training, parts)
        with filled([weight for name, weight in network.named_parameters() if ".lora_B." in name]):
            check_network(network.eval(), files)
    needs_a_copy = reference and (saved or not training.lora)
    frozen = load(origin, dtype=dtype, four_bit=four_bit) if needs_a_copy else None
    if head == "causal" and fast_paths(network).caching in ("one row", "none"):
        context.notify(tr("This model's cache does not work in a batch, so sampling takes a slower path."))
    renderer = load_renderer(files, task.trust_remote_code, task.prompting)
    machine = f"{device.label} {device.memory_total()} {precision} {training.gradient_checkpointing}"
    micro_batches = MicroBatches(context.notify, machine)
    return Policy(
        network, renderer, origin, device, precision, max_length, frozen, parts, four_bit, micro_batches
    )


def _read_to_train(
    context: LanguageContext, files: ModelFiles, head: Head, dtype: torch.dtype, device: Device
) -> tuple[Network, TrainedParts, tuple[str, ...]]:
    """On its device, with the parts that training can reach and the layers that are in four bits."""
    trusted, in_four_bits = (
        context.experiment.task.trust_remote_code,
        context.experiment.training.load_in_4bit,
    )
    if in_four_bits:  # The device may have room for it only once it is quantised.
        network = read_compactly(files, head, trusted)
    else:
        network = read_network(files, head, trusted, dtype).to(device.torch)
    if getattr(network, "is_quantized", False):
        raise InputError(
            "'{model}' was saved quantised. Choose the original model, and turn on training.load_in_4bit.",
            "task.model",
            model=files.name,
        )
    with reading_text(files):
        parts = find_parts(network, context.checkpoints[0].path if context.checkpoints else None)
    if not in_four_bits:
        return network, parts, ()
    if not held_in_four_bits(network):
        _quantise(context, network, parts)
    cast_the_rest(network, dtype)
    layers = held_in_four_bits(network)
    held = sum(layer.in_features * layer.out_features for layer in layers.values())
    share = held / (held + sum(parameter.numel() for parameter in network.parameters()))
    context.notify(tr("{share:.0%} of the model's weights are held in four bits.", share=share))
    return network.to(device.torch), parts, tuple(layers)


def _quantise(context: LanguageContext, network: Network, parts: TrainedParts) -> None:
    """The embeddings and the heads stay as they are, as do layers that are too small to fill whole blocks."""
    names = [
        name for name, layer in inner_linears(network, parts).items() if layer.weight.numel() % BLOCK == 0
    ]
    if not names:
        raise InputError(
            "This model has no layer that four bits can hold. Turn it off.", "training.load_in_4bit"
        )
    context.announce("Quantising the model", None)
    if rounding_error(network.get_submodule(names[0])) < _LEAST_ROUNDING_ERROR:
        context.notify(
            tr(
                "This model seems to be a merged export of a run in four bits. Rounding it again undoes much "
                "of what that run learnt. Start from the run itself, or turn off training.load_in_4bit."
            )
        )
    quantise(network, names)


def restore_policy(policy: Policy, folder: Path, trust_remote_code: bool) -> None:
    """Put a checkpoint's weights into the policy. Its reference stays as it is."""
    network = policy.network
    policy.micro_batches.restore(folder)
    if isinstance(network, PeftModel):
        with matching_adapter(folder):
            network.load_adapter(
                folder, "default", is_trainable=True, torch_device="cpu", strict_adapter_check="error"
            )
    else:
        head: Head = "causal" if network.can_generate() else "score"
        saved = read_network(ModelFiles(str(folder), folder), head, trust_remote_code)
        network.load_state_dict(saved.state_dict())


def _fitting_length(context: LanguageContext, files: ModelFiles) -> int:
    asked = context.settings.max_length
    longest = min(asked, context_length(files) or asked)
    if longest < asked:
        context.notify(
            tr("The model reads at most {longest:,} tokens, so that is the maximum length.", longest=longest)
        )
    return longest


def choose_precision(asked: str, device: Device) -> str:
    if asked == "fp16" and device.torch.type != "cuda":
        raise InputError("fp16 needs a CUDA device. Choose auto, fp32 or bf16.", "training.precision")
    if asked == "bf16" and device.fast_precision == "fp16":
        raise InputError(
            "{device} has no bf16. Choose auto, fp16 or fp32.", "training.precision", device=device.label
        )
    return device.fast_precision if asked == "auto" else asked


def _make_trainable(network: Network, head: Head, training: LanguageTraining, parts: TrainedParts) -> Network:
    if training.gradient_checkpointing:
        if not network.supports_gradient_checkpointing:
            raise InputError("This model cannot do it. Turn it off.", "training.gradient_checkpointing")
        # It acts in training mode only.
        network.activation_checkpointing_enable()
    if not training.lora:
        for name, parameter in network.named_parameters():
            parameter.requires_grad_(name not in parts.frozen)
        if head == "causal" and network.device.type == "cpu":
            _look_up_sparsely(network)
        return network
    config = LoraConfig(
        task_type="CAUSAL_LM" if head == "causal" else "SEQ_CLS",
        r=training.lora_rank,
        lora_alpha=training.lora_alpha,
        target_modules=lora_targets(network, parts, training.lora_target_modules) or "all-linear",
        exclude_modules=list(parts.without_lora) or None,
        fan_in_fan_out=any(isinstance(module, Conv1D) for module in network.modules()),
    )
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "fan_in_fan_out")  # peft corrects it for each layer
            network = get_peft_model(network, config)
    except ValueError as error:
        raise InputError(
            "LoRA cannot adapt this model: {cause}. Turn it off, or choose another model.",
            "training.lora",
            cause=textwrap.shorten(str(error), 200, placeholder="…").rstrip("."),
        ) from error
    for parameter in network.parameters():
        if parameter.requires_grad:  # a score head is copied from the frozen weights, which may be in bf16
            parameter.data = parameter.data.float()
    use_lean_lora(network)
    return network


def _look_up_sparsely(network: Network) -> None:
    """A table that is also the head gets a dense gradient there, so the look-up need not make a second."""
    table, head = network.get_input_embeddings(), network.get_output_embeddings()
    if type(table) is torch.nn.Embedding and table.weight is getattr(head, "weight", None):
        table.sparse = True


def save_network(network: Network, renderer: Renderer, folder: Path) -> None:
    """Whole weights or an adapter, and the tokenizer, as plain transformers loads them."""
    renderer.tokenizer.save_pretrained(folder)
    if isinstance(network, PeftModel):
        network.save_pretrained(folder, selected_adapters=["default"], save_embedding_layers=False)
        (folder / "README.md").unlink(missing_ok=True)
        return
    network.save_pretrained(folder)
    # Trainers change these on the live model, so the saved ones are written apart from it.
    config = copy.deepcopy(network.config)
    text_config = config.get_text_config()
    config.use_cache = text_config.use_cache = True
    if network.can_generate():
        # The source's own sampling settings, such as a repetition penalty, played no part in training.
        stops = list(renderer.stop_ids)
        GenerationConfig(eos_token_id=stops, pad_token_id=renderer.pad_id).save_pretrained(folder)
    else:
        # transformers reads a score at the last token that is not padding, which has to be the end token.
        with suppress(StrictDataclassError):  # some families must have one, which an export then chooses
            text_config.pad_token_id = None if renderer.pad_id == renderer.end_id else renderer.pad_id
    config.save_pretrained(folder)
