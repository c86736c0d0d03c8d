import pytest

from workbench.experiment.documents import with_settings, with_values
from workbench.experiment.editing.draft import Draft
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.language import automatic
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.language.algorithms.sft import Sft
from workbench.language.generation.rollouts import episode_metrics
from workbench.training.line import Line
from workbench.training.protocol import Context

UNSET = dict.fromkeys(("task.reward", "algorithm.max_length", "algorithm.max_new_tokens"))


def experiment(algorithm, changes):
    return validate(with_values({"task": {"kind": "language"}, "algorithm": {"name": algorithm}}, changes))


def test_a_run_without_a_reward_or_lengths_takes_them_from_its_data_and_stores_them(store, problems):
    document = problems("grpo", {"answer": "Add them.\nThat is all.\n#### 7"})
    sft, run = create_runs(store, [validate(with_settings(document, UNSET | {"stages.sft": {}}))], [0])
    Line([sft, run]).check()
    stored, notices = run.experiment(), " ".join(run.record().notices)
    assert [part.kind for part in stored.task.reward] == ["numeric"] and "the reward is numeric" in notices
    assert f"algorithm.max_new_tokens = {stored.algorithm.max_new_tokens}" in notices
    assert stored.algorithm.max_length > stored.algorithm.max_new_tokens >= 256
    assert sft.experiment().task.rows == "qa"


def test_a_preset_given_the_users_dataset_in_the_form_leaves_its_reward_and_lengths_to_that_data():
    keywords, arithmetic = (
        Draft.of(read_experiment(locate_experiment(f"starter-{each}"))) for each in ("grpo", "r3")
    )
    arithmetic.set("algorithm.max_length", 900)
    for draft in (keywords, arithmetic):
        draft.set("task.dataset", "mine.jsonl")
    assert keywords.value("task.reward") == [] and arithmetic.value("task.reward.0.kind") == "numeric"
    assert (arithmetic.value("algorithm.max_length"), arithmetic.value("algorithm.max_new_tokens")) == (
        900,
        None,
    )


def test_a_short_response_length_is_named_and_held_out_accuracy_has_its_count(train, problems):
    changes = {"training.steps": 1, "algorithm.max_new_tokens": 2}
    (run,) = train(problems("ppo", {"answer": "Add them.\nThat is all.\n#### 7"}, changes))
    assert "100% of the dataset's solutions are longer" in " ".join(run.record().notices)
    summary = run.record().summary
    assert summary["eval/accuracy_count"] == 2 and summary["eval/accuracy_high"] > summary["eval/accuracy"]


def test_a_run_without_a_reward_is_refused_where_the_data_suggests_none(train, online):
    (run,) = train(with_settings(online("grpo"), {"task.reward": None}), may_fail=True)
    [problem] = run.record().refusal
    assert problem.setting == "task.reward" and "No reward is set" in problem.message


@pytest.mark.parametrize(
    ("changes", "context", "expected"),
    [
        ({}, None, {"max_new_tokens": 384, "max_length": 608}),
        ({}, 512, {"max_new_tokens": 312, "max_length": 512}),
        ({"algorithm.max_length": 450}, None, {"max_new_tokens": 250}),
        ({"algorithm.max_new_tokens": 20}, None, {"max_length": 224}),
        ({"algorithm.max_new_tokens": 20, "algorithm.max_length": 64}, None, {}),
    ],
)
def test_lengths_fit_the_solutions_and_the_longest_prompt_unless_the_user_set_them(
    changes, context, expected
):
    solutions = [100] * 90 + [300] * 9 + [9000]
    found = automatic.from_lengths(
        experiment("grpo", changes | {"task.reward": "numeric"}), 200, solutions, context
    )
    assert found == {f"algorithm.{key}": value for key, value in expected.items()}


@pytest.mark.parametrize(
    ("changes", "beta", "penalty"),
    [
        ({"task.reward": "numeric"}, 0.05, 0),
        ({"task.reward": {"kind": "numeric", "weight": 10}}, 0.5, 0),
        ({"task.reward": "reward-model", "algorithm.max_new_tokens": 16}, 0.4, 1),
        ({"task.reward": "mine.py:score"}, 0.05, 1),
        ({"task.reward": "mine.py:score", "algorithm.max_new_tokens": 16}, 0.05, 0),
        ({"task.reward": "numeric", "algorithm.kl_coefficient": 0.2}, None, 0),
    ],
)
def test_ppos_kl_coefficient_and_cut_off_penalty_suit_the_reward(changes, beta, penalty):
    found = automatic.from_reward(experiment("ppo", changes))
    assert (found.get("algorithm.kl_coefficient"), found["algorithm.unfinished_penalty"]) == (beta, penalty)


@pytest.mark.parametrize(("text", "score"), [("It is 7", 1), ("7 " * 100, 0)], ids=["whole", "cut off"])
def test_a_cut_off_response_is_not_rewarded_for_the_number_that_it_stops_at(solver, script, text, score):
    ppo = solver({"answer": "7"})
    script(lambda _: text)
    [episode] = ppo.collector.collect(ppo.prompts[:1], [0])
    assert (episode.score.total, episode.score.correct, episode.ended) == (score, score, score)


def test_empty_responses_and_one_answer_to_every_prompt_are_measured(solver, script):
    ppo, texts = solver({"answer": "7"}), iter(["Negative.", " negative", "positive", " "] * 2)
    script(lambda _: next(texts))
    metrics = episode_metrics(ppo.collector.collect(ppo.prompts[:4], range(4)))
    assert (metrics["response/empty"], metrics["response/same_answer"]) == (0.25, 0.5)
    assert "response/same_answer" not in episode_metrics(ppo.collector.collect(ppo.prompts[:1] * 4, range(4)))


def test_an_sft_stage_sees_the_tools_described_as_the_later_stage_does(problems, solver, store):
    changes = {"algorithm.tools": "calculator", "algorithm.max_length": 1000, "stages.sft": {}}
    final = validate(problems("ppo", {"answer": "7"}, changes))
    sft = Sft(Context(validate(final.stages.sft.document(final.document())), (0,), store))
    ppo = solver({"answer": "7"}, changes)
    assert [example.prompt for example in sft.examples] == [start.prompt for start in ppo.prompts]
    assert "calculator" in sft.policy.renderer.decode(sft.examples[0].prompt)
