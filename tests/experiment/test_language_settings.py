import pytest

from workbench.api import load_experiment
from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.system.errors import InputError


def experiment(algorithm, changes):
    return validate(with_values({"task": {"kind": "language"}, "algorithm": {"name": algorithm}}, changes))


@pytest.mark.parametrize(
    ("changes", "setting"),
    [
        ({"algorithm.batch_size": 6, "training.gradient_accumulation": 4}, "algorithm.batch_size"),
        ({"stages.sft.batch_size": 3, "training.processes": 2}, "stages.sft.batch_size"),
        ({"algorithm.loss": "ipo", "algorithm.label_smoothing": 0.1}, "algorithm.label_smoothing"),
        ({"stages.reward_model": {}}, "stages.reward_model"),
    ],
)
def test_settings_that_cannot_go_together_are_refused_beside_the_one_to_change(changes, setting):
    with pytest.raises(InputError) as refusal:
        experiment("dpo", changes)
    assert [problem.setting for problem in refusal.value.problems] == [setting]


def test_each_stage_of_a_pipeline_builds_on_the_ones_before(store):
    changes = {"task.dataset": "a/prompts", "task.columns": {"prompt": "q"}, "training.lora": True}
    stages = {"stages.sft": {"steps": 7}, "stages.reward_model": {"dataset": "a/pairs"}}
    runs = create_runs(store, [experiment("ppo", changes | stages)], [3])
    sft, scorer, ppo = (run.experiment() for run in runs)
    assert [(e.algorithm.name, e.seed, e.training.lora) for e in (sft, scorer)] == [
        ("sft", 3, True),
        ("reward-model", 3, True),
    ]
    assert (sft.task.dataset, sft.task.columns, sft.training.steps) == ("a/prompts", {"prompt": "q"}, 7)
    assert (scorer.task.dataset, scorer.task.columns, scorer.task.model) == ("a/pairs", {}, runs[0].id)
    assert runs[2].record().parents == {"task.model": runs[0].id, "task.reward.0.run": runs[1].id}
    assert [part.kind for part in ppo.task.reward] == ["reward-model"]


@pytest.mark.parametrize(
    ("reward", "expected"),
    [
        (["length"], [("length", 1, False), ("reward-model", 1, True)]),
        (
            [{"kind": "reward-model", "weight": 2}, "keywords"],
            [("reward-model", 2, True), ("keywords", 1, False)],
        ),
    ],
)
def test_a_reward_model_stage_keeps_the_users_other_reward_parts(store, reward, expected):
    scorer, ppo = create_runs(
        store, [experiment("ppo", {"task.reward": reward, "stages.reward_model": {}})], [0]
    )
    assert [(p.kind, p.weight, p.run == scorer.id) for p in ppo.experiment().task.reward] == expected


@pytest.mark.parametrize("preset", ["starter-ppo", "starter-grpo"])
def test_a_preset_that_is_given_other_data_does_not_reward_the_starters_keywords(preset):
    def kinds(changes):
        return [part["kind"] for part in load_experiment(preset, changes).settings["task"]["reward"]]

    assert kinds({"task.dataset": "mine.jsonl"}) == []
    assert kinds({}) == kinds({"task.dataset": "starter-prompts"}) == ["keywords"]
    assert kinds({"task.dataset": "mine.jsonl", "task.reward.0.keywords": ["cheap"]}) == ["keywords"]
