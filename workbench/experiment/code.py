"""The code that training or evaluating an experiment would execute."""

import re

from workbench.experiment.base import Experiment
from workbench.experiment.documents import flatten, value_at
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.registry import algorithm_of
from workbench.experiment.settings import CODE_PICKERS, Document, walk
from workbench.system.code_guard import DATASET_TESTS, MODEL_CODE
from workbench.system.user_code import names_code

_RUN_TESTS = ("code", "by-source")


def named_code(experiment: Experiment) -> dict[str, str]:
    """By the name that the user is asked about, each piece's subject for `code_guard`."""
    code = {}
    for key, description, table in walk(type(experiment), experiment.document()):
        name, value = description.name, table[description.name]
        if not value:
            continue
        if description.picker == "function" or (description.picker in CODE_PICKERS and names_code(value)):
            code[value] = value.rpartition(":")[0]  # Loading it executes the whole module.
        elif name == "trust_remote_code":
            code[f"{MODEL_CODE} {table.get('model', key)}"] = MODEL_CODE
        elif name == "kind" and value == "llm-judge":
            if access := RewardPart.model_validate(table).judge_access:
                code[access] = access  # It is no code, but it takes the user's key and data elsewhere.
        elif key.startswith(("task.reward.", "task.judge.")) and name == "kind" and value in _RUN_TESTS:
            code[DATASET_TESTS] = DATASET_TESTS
    network = value_at(experiment.document(), "stages.expert.algorithm.network")  # A free table, not walked.
    if isinstance(network, str) and names_code(network):
        code[network] = network.rpartition(":")[0]
    has_reward = bool(getattr(experiment.task, "reward", True))
    if algorithm_of(experiment).capabilities.samples_responses and not has_reward:
        code[DATASET_TESTS] = DATASET_TESTS  # The reward that its data proposes may be code.
    return code


def environment_code(document: Document) -> list[str]:
    """The part of it that making the environment executes. The document need not be valid."""
    task = flatten({"task": document.get("task", {})})
    names = [value for key, value in task.items() if is_environment_code(key)]
    return [name for name in names if isinstance(name, str) and names_code(name)]


def playback_code(document: Document) -> list[str]:
    """And the user's own network, which playing a checkpoint needs too."""
    network = value_at(document, "algorithm.network")
    return environment_code(document) + (
        [network] if isinstance(network, str) and names_code(network) else []
    )


def is_environment_code(key: str) -> bool:
    """Whether this setting names the environment, one of its wrappers, or the game."""
    return re.fullmatch(r"task\.(env|game|wrappers\.\d+\.name)", key) is not None
