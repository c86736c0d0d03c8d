"""Trying each fast path against a model's own forward pass, on three short texts, when the model loads.

A path that gives other numbers, or that the model cannot take at all, stays off.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from workbench.models.forward import logits_at, pad_right, sequence_scores
from workbench.models.networks import PACKABLE, FastPaths, Network, own_forward, set_fast_paths, unwrapped
from workbench.models.next_token import batches, next_token_reader
from workbench.models.slots import suits_slots

Text = tuple[int, ...]
_SHARED = 3  # the tokens with which all the texts begin
_SAMPLED = 2  # the tokens at a text's end that are read through the cache


class ReadsAhead(Exception):
    """The model's output at a token depends on later tokens, so it is not causal."""


class GeneratesOtherwise(Exception):
    """The model's `generate` and its forward pass give different distributions, so no sampler suits both."""


def probe_texts(network: Network) -> list[Text]:
    """Two of one length and a shorter one, from the middle of the vocabulary, where no token is special."""
    size = network.get_input_embeddings().weight.shape[0]
    tokens = [size // 4 + (7919 * place * place + place) % max(1, size // 2) for place in range(20)]
    shared = tuple(tokens[:_SHARED])
    # Some classifiers, such as BART's, look for the end token.
    end = getattr(network.config.get_text_config(), "eos_token_id", None)
    closing = (end,) if isinstance(end, int) and end < size and not network.can_generate() else ()
    return [(*shared, *ending, *closing) for ending in (tokens[3:10], tokens[10:17], tokens[17:])]


def choose_fast_paths(network: Network) -> FastPaths:
    """Turns on those that give this network's own numbers. Dropout must be off."""
    model = unwrapped(network)
    # As in training, where a head or an adapter in fp32 sits on weights in 16 bits.
    is_halved = model.dtype != torch.float32
    autocast = torch.autocast(model.device.type, model.dtype if is_halved else None, enabled=is_halved)
    with undisturbed(model), torch.no_grad(), autocast:
        paths = _for_language_model(model) if model.can_generate() else _for_scorer(model)
    set_fast_paths(model, paths)
    return paths


@contextmanager
def undisturbed(network: Network) -> Iterator[None]:
    """For a trial pass: random generators are put back afterwards, and its warnings concern nobody."""
    device = network.device
    devices = [] if device.type == "cpu" else [device]
    with torch.random.fork_rng(devices, device_type=device.type), warnings.catch_warnings(action="ignore"):
        yield


def _for_language_model(model: Network) -> FastPaths:
    texts = probe_texts(model)
    set_fast_paths(model, FastPaths())
    with _large_logits(model):
        own = [_own_logits(model, text) for text in texts]
        if not all(logits.isfinite().all() for logits in own):
            return FastPaths()  # a diverged model has no numbers to compare with
        if not _agree(model, own[0][:_SHARED], own[1][:_SHARED]):
            raise ReadsAhead
        # A pair of a long and a short text, and the same the other way round.
        rows = (0, 2, 2, 1)
        tokens = pad_right([texts[row] for row in rows], model.device)
        real = pad_right([[True] * len(texts[row]) for row in rows], model.device)
        expected = torch.cat([own[row] for row in rows])
        paths = _first_that_agrees(
            model, _batchings(model), lambda: (logits_at(model, tokens, real), expected)
        )
        cachings = [replace(paths, caching=each) for each in ("any rows", "equal lengths", "one row")]
        if paths.packing and suits_slots(model):
            cachings.insert(0, replace(paths, caching="slots"))
        paths = _first_that_agrees(model, cachings, lambda: _sampled(model, texts, own), paths)
        if paths.caching == "none" and _generates_otherwise(model, texts[0]):
            raise GeneratesOtherwise
        return paths


def _for_scorer(model: Network) -> FastPaths:
    texts = probe_texts(model)
    rows = [texts[row] for row in (0, 2, 2, 1)]
    tokens, lengths = pad_right(rows, model.device), torch.tensor(list(map(len, rows)), device=model.device)
    set_fast_paths(model, FastPaths())
    heads = [each for each in model.parameters() if each.dim() == 2 and len(each) == 1 and not each.any()]
    with filled(heads):
        own = sequence_scores(model, tokens, lengths)[None]
        return _first_that_agrees(
            model, _batchings(model), lambda: (sequence_scores(model, tokens, lengths)[None], own)
        )


def _batchings(model: Network) -> list[FastPaths]:
    """The fastest first, so that most models need one pass."""
    lean = FastPaths(padding=True, separate_head=True)
    slower = [lean, FastPaths(padding=True), FastPaths(separate_head=True)]
    packable = model.config.model_type in PACKABLE and model.config._attn_implementation == "sdpa"
    return [replace(lean, packing=True), *slower] if packable else slower


def _first_that_agrees(
    model: Network,
    candidates: Sequence[FastPaths],
    trial: Callable[[], tuple[Tensor, Tensor]],
    otherwise: FastPaths = FastPaths(),  # noqa: B008 - it is frozen
) -> FastPaths:
    for paths in candidates:
        set_fast_paths(model, paths)
        try:
            if _agree(model, *trial()):
                return paths
        except torch.OutOfMemoryError:
            raise
        except Exception:  # A model can refuse inputs that it does not expect with any error.
            continue
    return otherwise


def _own_logits(model: Network, text: Text) -> Tensor:
    tokens = torch.tensor([text], device=model.device)
    output = own_forward(model, input_ids=tokens, attention_mask=torch.ones_like(tokens), use_cache=False)
    return output.logits[0].float()


def _sampled(model: Network, texts: list[Text], own: list[Tensor]) -> tuple[Tensor, Tensor]:
    """The sampler's logits and the model's own, with one prompt given twice and a text that ends early."""
    order, ours, theirs = [2, 0, 0, 1], list[Tensor](), list[Tensor]()
    for batch in batches(model, [len(texts[row]) for row in order], len(order)):
        rows = order[batch]
        reader = next_token_reader(model, [texts[row][:-_SAMPLED] for row in rows])
        for left in range(_SAMPLED, -1, -1):
            ours.append(reader.logits.float())
            theirs += [own[row][-left - 1] for row in rows]
            if left:
                kept = [place for place in range(len(rows)) if place != 1 or left == _SAMPLED]
                rows = [rows[place] for place in kept]
                reader.append(kept, [texts[row][-left] for row in rows])
    return torch.cat(ours), torch.stack(theirs)


def _generates_otherwise(model: Network, text: Text) -> bool:
    tokens = torch.tensor([text], device=model.device)
    greedy = {"do_sample": False, "num_beams": 1, "max_new_tokens": _SAMPLED + 1, "eos_token_id": None}
    try:
        output = model.generate(
            tokens,
            attention_mask=torch.ones_like(tokens),
            output_logits=True,
            return_dict_in_generate=True,
            **greedy,
        )
    except Exception:  # Then the forward pass is all that the model has.
        return False
    own = _own_logits(model, tuple(output.sequences[0, :-1].tolist()))[len(text) - 1 :]
    return not _agree(model, torch.cat(output.logits), own)


def _agree(model: Network, ours: Tensor, own: Tensor) -> bool:
    """Whether each row differs by no more than rounding, as a share of how much its values vary."""
    if ours.shape != own.shape:
        return False
    differences, is_halved = ours - own, model.dtype != torch.float32
    if is_halved and model.can_generate():
        # Rounding moves all of a token's logits together, by far more than it moves its probabilities.
        differences -= differences.mean(dim=-1, keepdim=True)
    errors = differences.square().mean(dim=-1).sqrt() / (own.std(dim=-1) + 1e-6 * own.abs().mean() + 1e-12)
    if is_halved:
        # Rounding alone sends a few tokens to other experts. For SmolLM2-135M in bf16 this figure is up to
        # 0.09, and about 0.6 with a wrong mask or wrong positions.
        return bool(errors.quantile(0.8) < 0.15)
    return bool(errors.max() < (3e-4 if own.is_cpu else 3e-3))  # a GPU convolves in TF32


@contextmanager
def _large_logits(model: Network) -> Iterator[None]:
    """A cap on the logits shows only once they are large, as they become in training."""
    scales: list[Tensor] = []

    def enlarge(_: Any, __: Any, logits: Tensor) -> Tensor:
        if not scales:
            scales.append((8 / logits.float().square().mean().sqrt()).clamp(1, 1e3))
        return logits * scales[0]

    head = model.get_output_embeddings()
    hook = head.register_forward_hook(enlarge) if head is not None else None
    try:
        yield
    finally:
        if hook:
            hook.remove()


@contextmanager
def filled(zeros: Sequence[Tensor]) -> Iterator[None]:
    """A new head or adapter is zero, which would hide a path that skips it. So it gets values for a while."""
    for each in zeros:
        each.data.copy_(0.02 * torch.arange(each.numel(), device=each.device).view_as(each).sin())
    try:
        yield
    finally:
        for each in zeros:
            each.data.zero_()
