"""A tiny random model of any family in transformers, made by shrinking the family's default settings."""

import copy
import dataclasses
import re
from functools import cache

import torch
from transformers import CONFIG_MAPPING, AutoModelForCausalLM, AutoModelForImageTextToText, PreTrainedConfig
from transformers.models.auto.modeling_auto import (
    MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES,
)

from workbench.models.starter import train_tokenizer

FAMILIES = sorted({*MODEL_FOR_CAUSAL_LM_MAPPING_NAMES, "mistral3", "llava", "qwen3_vl"})
_MOST_PARAMETERS = 50_000_000

_SIZES = {
    32: "hidden_size d_model n_embd n_embed emb_dim embed_dim embedding_size embedding_dim "
    "word_embed_proj_dim input_embedding_size output_embedding_size lru_width attention_hidden_size "
    "out_hidden_size mm_embed_dim hidden_size_global adapter_in_dim adapter_out_dim "
    "adapter_input_size output_proj_dims projection_dim vision_output_dim projector_input_dim "
    "projector_output_dim",
    48: "intermediate_size ffn_dim d_ff n_inner dff d_inner decoder_ffn_dim encoder_ffn_dim "
    "ffn_hidden_size intermediate_size_mlp dense_intermediate_size dim_ff feed_forward_size mlp_dim",
    16: "head_dim d_head dim_head kv_channels global_head_dim swa_head_dim v_head_dim swa_v_head_dim "
    "moe_intermediate_size shared_expert_intermediate_size shared_intermediate_size "
    "expert_ffn_hidden_size moe_shared_expert_intermediate_size kv_lora_rank q_lora_rank o_lora_rank "
    "index_head_dim qk_head_dim indexer_head_dim indexer_budget shared_experts_intermediate_size "
    "linear_key_head_dim linear_value_head_dim linear_head_dim mamba_d_head mamba_head_dim",
    8: "qk_rope_head_dim qk_nope_head_dim rotary_dim state_size mamba_d_state ssm_state_size chunk_size "
    "mamba_chunk_size hidden_size_per_layer_input",
    4: "indexer_compress_ratio num_experts num_local_experts n_routed_experts moe_num_experts "
    "mamba_n_heads mamba_num_heads",
    2: "num_attention_heads n_head n_heads num_heads attention_heads decoder_attention_heads "
    "encoder_attention_heads num_key_value_heads num_kv_heads swa_num_attention_heads "
    "swa_num_key_value_heads num_experts_per_tok num_experts_per_token moe_k moe_topk top_k_experts "
    "linear_num_key_heads linear_num_value_heads linear_num_heads index_n_heads o_groups "
    "num_hidden_layers n_layer n_layers num_layers decoder_layers encoder_layers depth "
    "num_decoder_layers num_encoder_layers num_blocks conf_num_hidden_layers",
    1: "index_num_heads indexer_n_heads indexer_kv_heads "
    "n_group topk_group n_groups mamba_n_groups "
    "first_k_dense_replace num_dense_layers",
    0: "num_kv_shared_layers num_nextn_predict_layers",
    256: "max_position_embeddings n_positions max_seq_len context_length",
}
_SHRUNK = {name: size for size, names in _SIZES.items() for name in names.split()}
_SPECIAL = {
    "bamba": {"attn_layer_indices": [1]},
    "codegen": {"n_head": 4},
    "dbrx": {
        "attn_config": {"kv_n_heads": 2, "rope_theta": 1e4, "clip_qkv": 8.0},
        "ffn_config": {"hidden_size": 32, "ffn_hidden_size": 48},
    },
    "falcon_h1": {"mamba_d_ssm": 64},
    "gpt_neo": {"attention_types": [[["global", "local"], 1]]},
    "granitemoehybrid": {"layer_types": ["mamba", "attention"]},
    "hyperclovax": {"logits_scaling": 4.0},
    "jamba": {"attn_layer_period": 2, "attn_layer_offset": 1},
    "lfm2": {"layer_types": ["conv", "full_attention"]},
    "lfm2_moe": {"layer_types": ["conv", "full_attention"]},
    "mamba2": {"num_heads": 4},
    "recurrent_gemma": {"block_types": ["recurrent", "attention"]},
    "cohere_compass_text": {
        "rope_parameters": {"full_attention": {"rope_type": "default", "rope_theta": 1e4}}
    },
    "kolibri1_1": {
        "num_hidden_layers": 5,
        "index_layers": None,
        "kv_source_layers": None,
        "layer_types": None,
    },
    "nemotron_h": {"layers_block_type": ["mamba", "attention", "moe"]},
    "dots1": {"n_shared_experts": 1},
    "mimo_v2_flash": {"num_key_value_heads": 1},
    "reformer": {"axial_pos_embds": False, "attn_layers": ["local", "local"], "attention_head_size": 16},
    "xlstm": {"hidden_size": 128, "embedding_dim": 128},
    "emu3": {
        "vocabulary_map": {"<|extra_200|>": 2, "<image>": 3},
        "vq_config": {"base_channels": 32, "hidden_size": 32, "channel_multiplier": [1]},
    },
    "zamba": {
        "attention_hidden_size": 64,
        "attention_head_dim": 32,
        "num_hidden_layers": 4,
        "layers_block_type": ["mamba", "hybrid"] * 2,
    },
    "zaya": {"num_experts_per_tok": 1},
    "youtu": {"pad_token_id": None},  # loading would set its row to zero
    "xmod": {"default_language": "en_XX"},
}


def tiny_config(family, vocabulary=64, **changes):
    default = CONFIG_MAPPING[family]()
    return type(default)(**_shrunk(default, vocabulary) | _SPECIAL.get(family, {}) | changes)


def _shrunk(config, vocabulary):
    """Only what a config takes as an argument, since it derives the rest."""
    depth, settings = getattr(config, "num_hidden_layers", None), {}
    for field in dataclasses.fields(config):
        name = field.name
        value = vars(config).get(config.attribute_map.get(name, name))
        if isinstance(value, PreTrainedConfig):
            settings[name] = type(value)(**_shrunk(value, vocabulary))
        elif name in _SHRUNK and isinstance(value, int | None):
            if (
                value is not None
                or name in ("head_dim", "num_key_value_heads")
                or re.search("expert|indexer", name)
            ):
                settings[name] = _SHRUNK[name]
        elif name in (
            "vocab_size",
            "vocab_size_per_layer_input",
            "decoder_vocab_size",
            "unpadded_vocab_size",
            "encoder_hash_byte_group_vocab",
        ):
            settings[name] = vocabulary
        elif name in ("pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id"):
            settings[name] = 0 if name != "eos_token_id" else 1
        elif name == "is_decoder":
            settings[name] = True
        elif isinstance(value, list) and len(value) == depth:
            kinds = [kind for place, kind in enumerate(value) if kind not in value[:place]]
            settings[name] = [kinds[0], kinds[-1]]
    if "qk_rope_head_dim" in settings and "head_dim" in settings:
        settings["head_dim"] = settings["qk_rope_head_dim"]
    return settings


def tiny_network(family, vocabulary=64, **changes):
    """Its weights are large enough for every layer to matter, which those of a new model are not."""
    config = tiny_config(family, vocabulary, **changes)
    is_whole = "text_config" in config.sub_configs and family in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES
    loader = AutoModelForImageTextToText if is_whole else AutoModelForCausalLM
    with torch.device("meta"):
        if (count := loader.from_config(copy.deepcopy(config)).num_parameters()) > _MOST_PARAMETERS:
            raise ValueError(f"It still has {count:,} parameters.")
    torch.manual_seed(0)
    network = loader.from_config(config, dtype=torch.float32).eval()
    with torch.no_grad():
        for name, parameter in network.named_parameters():
            if parameter.dim() > 1 and "A_log" not in name:
                parameter.normal_(0, 0.2)
    return network


def save_tiny(family, parent, **changes):
    """With the starter's tokenizer, so that it can be trained. Returns its folder's name."""
    tokenizer, folder = _tokenizer(), parent / family
    tiny_network(family, len(tokenizer), **changes).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


_tokenizer = cache(train_tokenizer)
