"""A model's weights, with the names and layouts that llama.cpp expects."""

import re
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from workbench.language.exporting.gguf.architectures import Architecture, rope_of, unsupported
from workbench.models.networks import Network

_NAMES = {
    "embed_tokens": "token_embd",
    "norm": "output_norm",
    "embed_tokens_per_layer": "per_layer_token_embd",
    "per_layer_model_projection": "per_layer_model_proj",
    "per_layer_projection_norm": "per_layer_proj_norm",
    # Inside a layer.
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "post_attention_norm",
    "pre_feedforward_layernorm": "ffn_norm",
    "post_feedforward_layernorm": "post_ffw_norm",
    **{f"self_attn.{part}_proj": f"attn_{part}" for part in "qkv"},
    **{f"self_attn.{part}_norm": f"attn_{part}_norm" for part in "qk"},
    "self_attn.o_proj": "attn_output",
    **{f"mlp.{part}_proj": f"ffn_{part}" for part in ("gate", "up", "down")},
    # Mixtures of experts.
    "mlp.gate": "ffn_gate_inp",
    "mlp.shared_expert_gate": "ffn_gate_inp_shexp",
    **{f"mlp.shared_expert.{part}_proj": f"ffn_{part}_shexp" for part in ("gate", "up", "down")},
    "experts.down_proj": "ffn_down_exps.weight",
    # Qwen 3.5's linear attention.
    "linear_attn.in_proj_qkv": "attn_qkv",
    "linear_attn.in_proj_z": "attn_gate",
    "linear_attn.in_proj_a": "ssm_alpha",
    "linear_attn.in_proj_b": "ssm_beta",
    "linear_attn.conv1d": "ssm_conv1d",
    "linear_attn.A_log": "ssm_a",
    "linear_attn.dt_bias": "ssm_dt.bias",
    "linear_attn.norm": "ssm_norm",
    "linear_attn.out_proj": "ssm_out",
    # Gemma 4.
    "layer_scalar": "layer_output_scale.weight",
    "per_layer_input_gate": "inp_gate",
    "per_layer_projection": "proj",
    "post_per_layer_input_norm": "post_norm",
    "router.proj": "ffn_gate_inp",
    "router.scale": "ffn_gate_inp.scale",
    "router.per_expert_scale": "ffn_down_exps.scale",
    "pre_feedforward_layernorm_2": "pre_ffw_norm_2",
    "post_feedforward_layernorm_1": "post_ffw_norm_1",
    "post_feedforward_layernorm_2": "post_ffw_norm_2",
}
_PARTS = re.compile(r"^(?:layers\.(\d+)\.)?(?:mlp\.(?=experts))?(.+?)(\.weight|\.bias)?$")
_LAYERS_OF_27B = {"gemma2": 46, "gemma3": 62}
_NO_ROTATION = 1e30


def tensors_of(network: Network, architecture: Architecture) -> Iterator[tuple[str, Tensor]]:
    """A weight that has no place in the file is refused, never left out."""
    decoder = network.get_decoder()
    config, names = decoder.config, dict(_NAMES)
    if not hasattr(decoder.layers[0], "pre_feedforward_layernorm") and "qwen35" not in architecture.name:
        names["post_attention_layernorm"] = "ffn_norm"
    for source, weights in decoder.state_dict().items():
        layer, part, suffix = _PARTS.findall(source)[0]
        block = f"blk.{layer}." if layer else ""
        if part == "experts.gate_up_proj":
            gate, up = weights.chunk(2, dim=1)
            yield from ((f"{block}ffn_gate_exps.weight", gate), (f"{block}ffn_up_exps.weight", up))
        elif part in names:
            yield block + names[part] + suffix, _converted(part, weights, config, architecture)
        else:
            raise unsupported(source)
    head = network.get_output_embeddings().weight
    if not torch.equal(head, decoder.embed_tokens.weight):
        yield "output.weight", head
    if rope_of(config)["rope_type"] in ("llama3", "proportional"):
        yield "rope_freqs.weight", _rope_factors(decoder)


def _converted(part: str, weights: Tensor, config: Any, architecture: Architecture) -> Tensor:
    if part.startswith("linear_attn."):
        return _linear_attention(part.removeprefix("linear_attn."), weights, config)
    if architecture.norms_add_one and part.endswith("norm"):
        weights = weights + 1
    if architecture.name == "llama" and part in ("self_attn.q_proj", "self_attn.k_proj"):
        # transformers rotates a head's first half with its second, and llama.cpp neighbours.
        heads = config.num_attention_heads if "q_proj" in part else config.num_key_value_heads
        weights = weights.unflatten(0, (heads, 2, -1)).transpose(1, 2).flatten(0, 2)
    if (architecture.name, part) in (("gemma2", "self_attn.q_proj"), ("gemma3", "self_attn.q_norm")):
        # llama.cpp guesses the scale of the queries from the depth. The weights make up any difference.
        is_27b = config.num_hidden_layers == _LAYERS_OF_27B[architecture.name]
        guess = config.hidden_size // config.num_attention_heads if is_27b else config.head_dim
        weights = weights * (guess / config.query_pre_attn_scalar) ** 0.5
    return weights


def _linear_attention(part: str, weights: Tensor, config: Any) -> Tensor:
    """transformers keeps the value heads of one key head together. llama.cpp cycles through the key heads."""
    key_heads = config.linear_num_key_heads
    shape = (key_heads, config.linear_num_value_heads // key_heads, -1)

    def cycled(rows: Tensor) -> Tensor:
        return rows.unflatten(0, shape).transpose(0, 1).flatten(0, 2)

    match part:
        case "norm":
            return weights
        case "A_log":
            return -cycled(weights).exp()
        case "out_proj":
            return cycled(weights.T).T
        case "in_proj_qkv" | "conv1d":
            first_value = 2 * key_heads * config.linear_key_head_dim
            return torch.cat([weights[:first_value], cycled(weights[first_value:])]).flatten(1)
    return cycled(weights)


def _rope_factors(decoder: Network) -> Tensor:
    """What llama.cpp divides each plain frequency by, to get the model's own."""
    rotary = decoder.rotary_emb
    own = rotary.inv_freq if hasattr(rotary, "inv_freq") else rotary.full_attention_inv_freq
    plain = rope_of(decoder.config)["rope_theta"] ** -(torch.arange(len(own)) / len(own))
    return (plain / own).clamp(max=_NO_ROTATION)
