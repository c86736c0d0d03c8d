"""The code that training or evaluating an experiment would execute."""

from workbench.experiment.base import Experiment
from workbench.experiment.registry import algorithm_of
from workbench.experiment.settings import walk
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
        if description.picker == "function" or (description.picker == "environment" and names_code(value)):
            code[value] = value.rpartition(":")[0]  # Loading it executes the whole module.
        elif name == "trust_remote_code":
            code[f"{MODEL_CODE} {table.get('model', key)}"] = MODEL_CODE
        elif key.startswith(("task.reward.", "task.judge.")) and name == "kind" and value in _RUN_TESTS:
            code[DATASET_TESTS] = DATASET_TESTS
    has_reward = bool(getattr(experiment.task, "reward", True))
    if algorithm_of(experiment).capabilities.samples_responses and not has_reward:
        code[DATASET_TESTS] = DATASET_TESTS  # The reward that its data proposes may be code.
    return code
