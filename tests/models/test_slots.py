"""Sampling in slots gives the plain path's tokens, and does less work."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from peft import LoraConfig, get_peft_model
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from transformers import AutoConfig, AutoModelForCausalLM, LlamaConfig, MistralConfig

from tests.models.test_sampling import CONFIGS, END, SHARED, build
from workbench.models import sampling, slots
from workbench.models.checks import choose_fast_paths
from workbench.models.networks import PACKABLE, FastPaths, set_fast_paths
from workbench.models.sampling import Decoding, Turn, row_seeds, sample

SMALL = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
GROUPED = LlamaConfig(num_key_value_heads=2, **SMALL, **SHARED)


@pytest.fixture(scope="module", params=[CONFIGS["learnt positions"], GROUPED], ids=["gpt2", "llama"])
def models(request):
    """In double precision, so that rounding flips no token."""
    return [build(request.param, caching=caching).double() for caching in ("slots", "none")]


def tool(row, turn):
    return Turn([row % 12, 5, 6], seed=row + len(turn)) if turn[-1] in (3, 4) else None


def calls_tool(row, turn):
    return turn[-1] in (3, 4)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    prompts=st.lists(st.lists(st.integers(1, 2), min_size=1, max_size=9), min_size=1, max_size=7),
    batch_size=st.integers(1, 4),
    between_looks=st.sampled_from([1, 3]),
)
def test_any_prompts_and_turns_give_the_plain_paths_tokens(models, prompts, batch_size, between_looks):
    """With a cache that must grow, prompts read in parts, and several tokens between looks as on a GPU."""
    decoding, seeds = Decoding(7, {END}, max_length=32), row_seeds(len(prompts), 2 * len(prompts))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(slots, "_TOKENS_AT_ONCE", 3)
        patch.setattr(slots, "_SPARE_PLACES", 15)
        patch.setattr(sampling, "_tokens_between_looks", lambda logits: between_looks)
        ours, plain = (
            sample(model, prompts * 2, decoding, seeds, batch_size, calls_tool, tool) for model in models
        )
    assert ours == plain


class Recording(TorchDispatchMode):
    """A CUDA graph for a CPU: it runs the recorded operators again on the same tensors, with no Python."""

    def __init__(self):
        super().__init__()
        self.calls, self.steps = 0, []

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        # CUDA cannot record a wait for a result, or a copy from the host.
        assert not {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & set(operator.tags)
        assert operator is not torch.ops.aten.lift_fresh.default
        self.steps.append((operator, args, kwargs or {}, result := operator(*args, **kwargs or {})))
        return result

    def __call__(self, function):
        self.calls += 1
        if self.calls == 1:
            return function()
        if self.calls == 2:
            with self:
                self.result = function()
            return self.result
        for operator, args, kwargs, result in self.steps:
            for old, new in zip(tree_leaves(result), tree_leaves(operator(*args, **kwargs)), strict=True):
                if isinstance(old, torch.Tensor) and old.data_ptr() != new.data_ptr():
                    old.copy_(new)
        return self.result


@pytest.mark.parametrize("family", sorted(PACKABLE))
def test_a_gpus_step_can_be_recorded_once_and_replayed(family, monkeypatch):
    torch.manual_seed(0)
    sizes = SMALL | {"num_key_value_heads": 2, "sliding_window": None}
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(family, **sizes, **SHARED)).eval()
    paths = choose_fast_paths(model)
    adapters = LoraConfig(
        target_modules="all-linear", init_lora_weights=False, fan_in_fan_out=family == "gpt2"
    )
    model = get_peft_model(model, adapters).double()
    prompts, recordings = [[3], [4, 5, 6], [4, 5, 6], [7] * 9], []
    arguments = (prompts, Decoding(9, (), max_length=24), row_seeds(0, 4), 3, calls_tool, tool)
    set_fast_paths(model, FastPaths())
    plain = sample(model, *arguments)
    set_fast_paths(model, paths)
    monkeypatch.setattr(slots, "_SPARE_PLACES", 15)
    monkeypatch.setattr(slots, "_has_fixed_shapes", lambda device: True)
    monkeypatch.setattr(slots, "Replayer", lambda: recordings.append(Recording()) or recordings[-1])
    assert sample(model, *arguments) == plain
    assert max(recording.calls for recording in recordings) > 5


def shapes_read(model, *arguments, **options):
    shapes = []
    hook = model.get_input_embeddings().register_forward_pre_hook(lambda _, ids: shapes.append(ids[0].shape))
    responses = sample(model, *arguments, **options)
    hook.remove()
    return shapes, responses


def test_a_finished_response_gives_its_slot_and_its_prompt_to_the_next(models):
    lengths = [9, 3, 3, 3]
    shapes, _ = shapes_read(
        models[0],
        [[7, 8, 9, 10]] * 4,
        Decoding(9, ()),
        row_seeds(0, 4),
        batch_size=2,
        stop=lambda row, response: len(response) == lengths[row],
    )
    # Batch after batch would take 9 + 3 steps, and read the prompt twice.
    assert shapes == [(1, 3)] + [(2, 1)] * 9


def test_no_token_is_read_twice_across_turns(models):
    turns = iter([Turn([5] * 4, 1), Turn([6] * 4, 2), None])
    shapes, (drawn,) = shapes_read(
        models[0], [[7, 8, 9]], Decoding(5, ()), [0], next_turn=lambda row, turn: next(turns)
    )
    assert len(drawn) == 15
    assert sum(shape.numel() for shape in shapes) == 3 + 15 + 8 - 1


@pytest.mark.parametrize(
    "config",
    [
        MistralConfig(sliding_window=64, num_key_value_heads=2, **SMALL, **SHARED),
        LlamaConfig(rope_parameters={"rope_type": "dynamic", "factor": 2.0}, **SMALL, **SHARED),
    ],
    ids=["window", "dynamic rotation"],
)
def test_slots_step_aside_where_only_a_long_text_would_show_a_difference(config):
    torch.manual_seed(0)
    assert choose_fast_paths(AutoModelForCausalLM.from_config(config).eval()).caching == "any rows"
