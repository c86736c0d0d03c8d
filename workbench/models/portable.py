"""Adding to a saved model's settings the spellings that transformers 4 reads, as many servers still do.

Version 4 ignores a setting that it does not know, and silently takes its default.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from workbench.models.sources import read_json

Settings = dict[str, Any]

_GRANITE_LAYERS = {"linear_attention": "mamba", "full_attention": "attention"}


@contextmanager
def edited(file: Path) -> Iterator[Settings]:
    settings = read_json(file)
    yield settings
    file.write_text(json.dumps(settings, indent=2) + "\n")


def make_config_portable(config: Settings) -> None:
    for nested in config.values():
        if isinstance(nested, dict) and "model_type" in nested:
            make_config_portable(nested)
    config.pop("_name_or_path", None)
    if "dtype" in config:
        config["torch_dtype"] = config["dtype"]
    if "num_local_experts" in config and config["model_type"].startswith(("qwen", "olmoe", "flex_olmo")):
        config["num_experts"] = config["num_local_experts"]
    if config["model_type"] == "granitemoehybrid":
        config["layer_types"] = [_GRANITE_LAYERS.get(kind, kind) for kind in config["layer_types"]]
    if limits := config.get("time_step_limit"):
        config["time_step_limit"] = [float(x["__float__"]) if isinstance(x, dict) else x for x in limits]
    if rope := config.get("rope_parameters"):
        config |= _rope_settings(rope, config["model_type"])


def _rope_settings(rope: Settings, family: str) -> Settings:
    if "rope_theta" not in rope:  # one set for each kind of layer
        full, sliding = (rope.get(f"{kind}_attention") or {} for kind in ("full", "sliding"))
        if family.startswith("modernbert"):
            return {
                "global_rope_theta": full.get("rope_theta"),
                "local_rope_theta": sliding.get("rope_theta"),
            }
        if family not in ("gemma3_text", "gemma3n_text", "olmo3"):
            return {}  # version 4 has no other such family
        settings = _rope_settings(full or sliding, family)
        if sliding and family != "olmo3":
            settings["rope_local_base_freq"] = sliding["rope_theta"]
        return settings
    names = {"rope_theta": "rope_theta", "partial_rotary_factor": "partial_rotary_factor"}
    if family.startswith("gpt_neox"):
        names = {"rope_theta": "rotary_emb_base", "partial_rotary_factor": "rotary_pct"}
    settings = {old: rope[new] for new, old in names.items() if new in rope}
    scaling = {name: value for name, value in rope.items() if name not in names}
    if family == "phi3" and scaling["rope_type"] == "longrope":  # it takes these three and no others
        return settings | {
            "rope_scaling": {
                "type": "longrope",
                "short_factor": rope["short_factor"],
                "long_factor": rope["long_factor"],
            }
        }
    return settings if scaling in ({}, {"rope_type": "default"}) else settings | {"rope_scaling": scaling}


def make_tokenizer_portable(folder: Path, input_names: list[str]) -> None:
    """The class named here reads tokenizer.json as it stands, in both versions."""
    with edited(folder / "tokenizer_config.json") as config:
        if (folder / "tokenizer.json").exists() and "auto_map" not in config:
            config |= {"tokenizer_class": "PreTrainedTokenizerFast", "model_input_names": input_names}
        if isinstance(config.get("extra_special_tokens"), list):
            config["additional_special_tokens"] = config.pop("extra_special_tokens")
        for name in [name for name in config if name.endswith(("_file", "name_or_path"))]:
            del config[name]
