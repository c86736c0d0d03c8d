"""Reward models for the families to which transformers gives no classifier."""

import inspect
from pathlib import Path
from typing import Any

import torch
import transformers

from workbench.models import score_head
from workbench.models.networks import Network, backbone
from workbench.models.score_head import ScoreHead

_SUFFIX = "ForSequenceClassification"
_MODULE = "modeling_reward"
_CLASS = """

from {module} import {parent}, {config}


class {name}(ScoreHead, {parent}):
    config_class = {config}
    base_model_prefix = "model"
"""


def scorer_class(config: Any) -> Any:
    body = transformers.MODEL_MAPPING[type(config)]
    parent = next(each for each in inspect.getmro(body) if each.__name__.endswith("PreTrainedModel"))
    # The library looks up what a model can do, such as which attention it takes, by its class's module.
    members = {"__module__": parent.__module__, "config_class": type(config), "base_model_prefix": "model"}
    return type(type(config).__name__.removesuffix("Config") + _SUFFIX, (ScoreHead, parent), members)


def with_score_head(writer: Network) -> Network:
    """A language model's layers under a new score head, which is zero."""
    body = backbone(writer)
    with torch.device("meta"):
        scorer = scorer_class(body.config)(body.config)
    scorer.model = body
    scorer.score.weight = torch.nn.Parameter(torch.zeros(scorer.score.weight.shape, dtype=body.dtype))
    scorer.config.num_labels = 1
    return scorer


def write_scorer_class(network: Network, config: dict[str, Any], folder: Path) -> None:
    """Lets plain transformers load such a model from `folder`, with `trust_remote_code`."""
    if isinstance(network, ScoreHead):
        name, parent = type(network).__name__, type(network).__bases__[1]
        own = _CLASS.format(
            name=name, module=parent.__module__, parent=parent.__name__, config=type(network.config).__name__
        )
        (folder / f"{_MODULE}.py").write_text(inspect.getsource(score_head) + own, "utf-8")
        config["auto_map"] = {f"AutoModel{_SUFFIX}": f"{_MODULE}.{name}"}
