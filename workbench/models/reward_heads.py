"""The class of a family's reward model, also for families to which transformers gives none."""

import inspect
from pathlib import Path
from typing import Any

import transformers
from transformers.modeling_layers import GenericForSequenceClassification

from workbench.models.networks import Network

_SUFFIX = "ForSequenceClassification"
_MODULE = "modeling_reward"
_SOURCE = '''"""transformers' usual score head, on a family that has no class with it."""

from transformers.modeling_layers import GenericForSequenceClassification
from {module} import {parent}, {config}


class {name}(GenericForSequenceClassification, {parent}):
    config_class = {config}
    base_model_prefix = {parent}.base_model_prefix
'''


def generic_scorer(config: Any) -> Any:
    """transformers' usual score head on the family's backbone, as in Llama's class. None without one."""
    if type(config) not in transformers.MODEL_MAPPING:
        return None
    backbone = transformers.MODEL_MAPPING[type(config)]
    parent = next(each for each in inspect.getmro(backbone) if each.__name__.endswith("PreTrainedModel"))
    name = type(config).__name__.removesuffix("Config") + _SUFFIX
    # The library looks up what a model can do, such as which attention it takes, by its class's module.
    members = {"__module__": parent.__module__, "is_generic_scorer": True}
    members |= {"config_class": type(config), "base_model_prefix": parent.base_model_prefix}
    return type(name, (GenericForSequenceClassification, parent), members)


def write_scorer_class(network: Network, config: dict[str, Any], folder: Path) -> None:
    """Lets plain transformers load an exported `generic_scorer`, with `trust_remote_code`."""
    if getattr(network, "is_generic_scorer", False):
        scorer, parent = type(network), type(network).__bases__[1]
        names = {"name": scorer.__name__, "parent": parent.__name__, "config": scorer.config_class.__name__}
        (folder / f"{_MODULE}.py").write_text(_SOURCE.format(module=parent.__module__, **names))
        config["auto_map"] = {f"AutoModel{_SUFFIX}": f"{_MODULE}.{scorer.__name__}"}
