"""A model's settings as llama.cpp names them.

llama.cpp fixes some things for each architecture that transformers lets a model choose. A model that chose
otherwise is refused, since it would load and then write other text.
"""

from dataclasses import dataclass
from typing import Any, Literal

from workbench.models.networks import Network
from workbench.system.errors import InputError

Value = bool | int | float | str | list[int] | list[bool]
Settings = dict[str, Value]

_STATIC_ROPES = ("default", "linear", "yarn")
_GELUS = ("gelu", "gelu_pytorch_tanh")


@dataclass(frozen=True)
class Architecture:
    name: str
    activations: tuple[str, ...] = ("silu",)
    ropes: tuple[str, ...] = _STATIC_ROPES
    norms_add_one: bool = False
    """transformers multiplies by 1 + w, and llama.cpp by w."""
    windows: Literal["none", "periodic", "listed"] = "none"
    """How llama.cpp is told which layers attend to a sliding window."""
    normalises_experts: bool = True
    """Whether the chosen experts' weights are made to sum to one."""
    may_untie: bool = True


_LLAMA = Architecture("llama", ropes=(*_STATIC_ROPES, "llama3"))
ARCHITECTURES = {
    "llama": _LLAMA,
    "mistral": _LLAMA,
    "qwen2": Architecture("qwen2"),
    "qwen2_moe": Architecture("qwen2moe", normalises_experts=False),
    "qwen3": Architecture("qwen3"),
    "qwen3_moe": Architecture("qwen3moe"),
    "qwen3_5_text": Architecture("qwen35", norms_add_one=True),
    "qwen3_5_moe_text": Architecture("qwen35moe", norms_add_one=True),
    "gemma": Architecture("gemma", _GELUS, norms_add_one=True, may_untie=False),
    "gemma2": Architecture("gemma2", _GELUS, norms_add_one=True, windows="periodic", may_untie=False),
    "gemma3_text": Architecture("gemma3", _GELUS, norms_add_one=True, windows="periodic"),
    "gemma4_text": Architecture("gemma4", _GELUS, ropes=("default", "proportional"), windows="listed"),
}
"""By the `model_type` of the part that reads text."""

# llama.cpp's name for each setting of transformers that it takes as it is.
_PLAIN = {
    "num_hidden_layers": "block_count",
    "hidden_size": "embedding_length",
    "vocab_size": "vocab_size",
    "num_attention_heads": "attention.head_count",
    "rms_norm_eps": "attention.layer_norm_rms_epsilon",
    "attn_logit_softcapping": "attn_logit_softcapping",
    "final_logit_softcapping": "final_logit_softcapping",
    "num_kv_shared_layers": "attention.shared_kv_layers",
    "hidden_size_per_layer_input": "embedding_length_per_layer_input",
    "num_experts": "expert_count",
    "num_experts_per_tok": "expert_used_count",
    "top_k_experts": "expert_used_count",
    "moe_intermediate_size": "expert_feed_forward_length",
    "shared_expert_intermediate_size": "expert_shared_feed_forward_length",
    "linear_conv_kernel_dim": "ssm.conv_kernel",
    "linear_key_head_dim": "ssm.state_size",
    "linear_num_key_heads": "ssm.group_count",
    "linear_num_value_heads": "ssm.time_step_rank",
}
_REAL_NUMBERS = ("rms_norm_eps", "attn_logit_softcapping", "final_logit_softcapping")


def architecture_of(family: str) -> Architecture:
    if family not in ARCHITECTURES:
        raise InputError(
            "GGUF is written for Llama, Qwen and Gemma models, and this one is of the family {family}. "
            "Export it as safetensors, which llama.cpp's own converter may take.",
            family=family,
        )
    return ARCHITECTURES[family]


def unsupported(what: str) -> InputError:
    return InputError(
        "llama.cpp would not give this model's numbers, because of its {what}. Export it as safetensors.",
        what=what,
    )


def settings_of(decoder: Network, architecture: Architecture) -> Settings:
    """Without the architecture's name, which goes before each key."""
    config = decoder.config
    _refuse_other_choices(config, architecture)
    settings: Settings = {
        key: float(value) if name in _REAL_NUMBERS else value
        for name, key in _PLAIN.items()
        if (value := getattr(config, name, None)) is not None
    }
    if value_heads := getattr(config, "linear_num_value_heads", 0):
        settings["ssm.inner_size"] = value_heads * config.linear_value_head_dim
        settings["full_attention_interval"] = _period(config)
    return settings | _sizes(decoder) | _rotary(decoder, architecture) | _windows(config, architecture)


def rope_of(config: Any, layer_type: str = "full_attention") -> dict[str, Any]:
    return dict(config.rope_parameters.get(layer_type) or config.rope_parameters)


def _refuse_other_choices(config: Any, architecture: Architecture) -> None:
    activation = getattr(config, "hidden_activation", None) or config.hidden_act
    normalises = architecture.normalises_experts
    differs = {
        "hidden_act": activation not in architecture.activations,
        "norm_topk_prob": getattr(config, "norm_topk_prob", normalises) != normalises,
        "tie_word_embeddings": not (architecture.may_untie or config.tie_word_embeddings),
        "use_bidirectional_attention": getattr(config, "use_bidirectional_attention", None) in (True, "all"),
        "mlp_only_layers": bool(getattr(config, "mlp_only_layers", None)),
        "decoder_sparse_step": getattr(config, "decoder_sparse_step", 1) != 1,
        "attention_bias": getattr(config, "attention_bias", False) and architecture is not _LLAMA,
        "attn_logit_softcapping": "attn_logit_softcapping" in vars(config)
        and bool(config.attn_logit_softcapping) != (architecture.name == "gemma2"),
    }
    if name := next((name for name, is_other in differs.items() if is_other), None):
        raise unsupported(name)


def _sizes(decoder: Network) -> Settings:
    """They are read from the layers, because Gemma 4's differ from one to the next."""
    heads = decoder.config.num_attention_heads
    attentions = [layer.self_attn for layer in decoder.layers if hasattr(layer, "self_attn")]
    dense = [layer.mlp.up_proj.out_features for layer in decoder.layers if hasattr(layer.mlp, "up_proj")]
    widths = {bool(getattr(each, "is_sliding", False)): each.head_dim for each in attentions}
    width = widths.get(False, attentions[0].head_dim)
    settings: Settings = {
        "feed_forward_length": _one_or_each(dense or [decoder.config.moe_intermediate_size]),
        "attention.head_count_kv": _one_or_each([heads // each.num_key_value_groups for each in attentions]),
        "attention.key_length": width,
        "attention.value_length": width,
    }
    if decoder.config.model_type == "gemma4_text":
        sizes = ("attention.key_length_swa", "attention.value_length_swa", "rope.dimension_count_swa")
        settings |= dict.fromkeys(sizes, widths.get(True, width))
    rope = rope_of(decoder.config)
    share = 1 if rope["rope_type"] == "proportional" else rope.get("partial_rotary_factor", 1)
    return settings | {"rope.dimension_count": int(width * share)}


def _one_or_each(values: list[int]) -> int | list[int]:
    return values[0] if len(set(values)) == 1 else values


def _rotary(decoder: Network, architecture: Architecture) -> Settings:
    """Scalings that are not named here go into the file as a tensor of factors."""
    rope = rope_of(decoder.config)
    kind = rope["rope_type"]
    is_tuned_yarn = any(rope.get(name) for name in ("attention_factor", "mscale", "beta_fast", "beta_slow"))
    if kind not in architecture.ropes or is_tuned_yarn or rope.get("truncate") is False:
        raise unsupported("rope_parameters")
    settings: Settings = {"rope.freq_base": float(rope["rope_theta"])}
    if kind in ("linear", "yarn"):
        settings |= {"rope.scaling.type": kind, "rope.scaling.factor": float(rope["factor"])}
    if kind == "yarn":
        settings["rope.scaling.original_context_length"] = rope["original_max_position_embeddings"]
    if local := decoder.config.rope_parameters.get("sliding_attention"):
        if local["rope_type"] != "default":
            raise unsupported("rope_parameters")
        settings["rope.freq_base_swa"] = float(local["rope_theta"])
    if hasattr(decoder.rotary_emb, "mrope_section"):  # The frequencies go in turn to time, height and width.
        count = len(decoder.rotary_emb.inv_freq)
        settings["rope.dimension_sections"] = [*(len(range(axis, count, 3)) for axis in range(3)), 0]
    return settings


def _windows(config: Any, architecture: Architecture) -> Settings:
    context, window = config.max_position_embeddings, getattr(config, "sliding_window", None)
    if architecture.windows == "none":
        # llama.cpp attends to the whole text here, which is the same for a text no longer than the window.
        slides = "sliding_attention" in (getattr(config, "layer_types", None) or ["sliding_attention"])
        return {"context_length": min(context, window) if window and slides else context}
    listed = [kind == "sliding_attention" for kind in config.layer_types]
    return {
        "context_length": context,
        "attention.sliding_window": window,
        "attention.sliding_window_pattern": listed if architecture.windows == "listed" else _period(config),
    }


def _period(config: Any) -> int:
    """Every so many layers, one attends to the whole text."""
    is_full = [kind == "full_attention" for kind in config.layer_types]
    period = [*is_full, True].index(True) + 1
    if is_full != [(place + 1) % period == 0 for place in range(len(is_full))]:
        raise unsupported("layer_types")
    return period
