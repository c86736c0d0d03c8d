import pytest

from workbench.experiment.documents import with_values
from workbench.experiment.registry import ALGORITHMS, experiment_model
from workbench.experiment.settings import describe
from workbench.experiment.validation import validate
from workbench.runs.metrics.catalogue import CATALOGUE
from workbench.system.errors import InputError


def refusal(changes):
    with pytest.raises(InputError) as raised:
        validate(with_values({}, changes))
    (problem,) = raised.value.problems
    return problem


def test_whatever_is_left_out_takes_its_default():
    experiment = validate({})
    assert (experiment.task.env, experiment.algorithm.name, experiment.training.device) == (
        "CartPole-v1",
        "ppo",
        "auto",
    )


def test_naming_a_model_makes_it_a_language_task():
    assert validate({"task": {"model": "starter"}}).algorithm.name == "dpo"


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("algorithm.learning_rte", 0.1, "Did you mean 'learning_rate'?"),
        ("trainig", {}, "Did you mean 'training'?"),
        ("training.gamma", 0.9, "Did you mean 'algorithm.gamma'?"),
        ("algorithm.gamma", 1.5, "must be at most 1"),
        ("algorithm.gamma", True, "needs a number"),
        ("algorithm.learning_rate", 0, "must be above 0"),
        ("algorithm.learning_rate", float("nan"), "not a finite number"),
        ("algorithm.learning_rate", "fast", "not a number"),
        ("training.steps", 10.5, "not a whole number"),
        ("algorithm.activation", "rellu", "Did you mean 'relu'?"),
        ("algorithm.name", "ppo2", "Did you mean 'ppo'?"),
        ("algorithm.name", "dpo", "DPO trains on language tasks"),
        ("algorithm", "ppo", "must be a table"),
        ("task.kind", "contrl", "Did you mean 'control'?"),
        ("task.env", "", "cannot be empty"),
        ("training.device", "gpu", "Use auto, cpu, cuda"),
        ("seed", -1, "at least 0"),
    ],
)
def test_a_bad_setting_gets_one_message_beside_its_key(key, value, words):
    problem = refusal({key: value})
    assert problem.setting == key
    assert words in problem.message


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=lambda algorithm: f"{algorithm.kind}-{algorithm.name}")
def test_every_algorithm_is_fully_described_for_the_form(algorithm):
    assert algorithm.score in CATALOGUE
    assert algorithm.objective
    tables = [
        table.group
        for table in describe(experiment_model(algorithm.kind, algorithm.name)).values()
        if table.group
    ]
    for table in tables:
        for name, setting in describe(table).items():
            assert setting.help or name in ("name", "kind"), name
            # TOML cannot write None, so a setting left empty must come back empty.
            assert not setting.optional or setting.default is None, name
