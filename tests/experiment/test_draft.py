import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.experiment.editing.draft import Draft
from workbench.experiment.editing.typed_text import from_text, to_text
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.registry import ALGORITHMS, experiment_model
from workbench.experiment.settings import describe, walk
from workbench.system.errors import InputError

TABLES = describe(experiment_model("control", "ppo"))
PPO, TASK, TRAINING = (describe(TABLES[name].type) for name in ("algorithm", "task", "training"))


def draft_of(preset):
    return Draft(read_experiment(locate_experiment(preset)).experiment)


@pytest.mark.parametrize(
    ("description", "text", "value"),
    [
        (PPO["learning_rate"], "1e-6", 1e-6),
        (PPO["gamma"], "0,99", "0,99"),
        (TRAINING["steps"], "1e5", 100_000),
        (TRAINING["steps"], "100,000", 100_000),
        (TRAINING["steps"], "99.84k", 99_840),
        (TRAINING["steps"], "1.001M", 1_001_000),
        (TRAINING["steps"], "1.0005k", "1.0005k"),
        (TRAINING["steps"], "5m", "5m"),
        (TRAINING["eval_every"], " ", None),
        (PPO["hidden_sizes"], "[32, 16]", [32, 16]),
        (
            TASK["env_args"],
            'is_slippery = False, map_name = "8x8"',
            {"is_slippery": False, "map_name": "8x8"},
        ),
    ],
)
def test_typed_text_becomes_the_value_that_it_means(description, text, value):
    assert from_text(description, text) == value


@given(st.floats(allow_nan=False), st.integers(-(2**50), 2**50).map(abs))
def test_a_number_survives_being_shown_and_typed(rate, steps):
    assert from_text(PPO["learning_rate"], to_text(rate)) == rate
    assert from_text(TRAINING["steps"], to_text(steps)) == steps


@pytest.mark.parametrize("algorithm", ALGORITHMS, ids=lambda algorithm: f"{algorithm.kind}-{algorithm.name}")
def test_every_default_survives_being_shown_and_typed(algorithm):
    draft = Draft.blank(algorithm.kind)
    draft.choose_algorithm(algorithm.name)
    assert draft.algorithm is algorithm
    for key, description, _ in walk(draft.model, draft.document):
        if description.type is not bool:
            assert from_text(description, to_text(draft.value(key))) == draft.value(key), key


def test_a_presets_name_goes_when_it_stops_being_true():
    draft = draft_of("cartpole-ppo")
    draft.set("algorithm.gamma", 0.5)
    assert draft.value("name") == "CartPole with PPO"
    draft.set("task.env", "Acrobot-v1")
    assert draft.value("name") == ""


def test_returning_to_the_presets_algorithm_brings_back_its_settings():
    draft = draft_of("cartpole-ppo")
    tuned = draft.value("algorithm")
    draft.choose_algorithm("dqn")
    assert draft.value("task.env") == "CartPole-v1"
    draft.choose_algorithm("ppo")
    assert draft.value("algorithm") == tuned


def test_a_stage_goes_with_the_algorithm_that_used_it():
    draft = draft_of("cartpole-bc")
    draft.choose_algorithm("ppo")
    assert draft.resolve().experiment.stages.expert is None


def test_every_problem_is_reported_at_once():
    draft = draft_of("cartpole-ppo")
    draft.seeds = "x"
    draft.set("algorithm.gamma", 2)
    with pytest.raises(InputError) as raised:
        draft.resolve()
    assert [problem.setting for problem in raised.value.problems] == ["seeds", "algorithm.gamma"]


@pytest.mark.parametrize(
    ("kind", "algorithm"), [("text", "sft"), ("preference", "dpo"), ("prompt", "ppo"), ("qa", "ppo")]
)
def test_a_dataset_picks_an_algorithm_that_can_train_on_it(kind, algorithm):
    draft = Draft.for_data(draft_of("cartpole-ppo"), kind, {"task.dataset": "rows.csv"})
    assert (draft.algorithm.name, draft.value("task.dataset")) == (algorithm, "rows.csv")
