import pytest

from workbench.experiment.validation import validate
from workbench.runs.checkpoints.store import Checkpoint
from workbench.system.errors import InputError

LINES = ["One is 1.\n", "Two is 2.\n", "Three is 3.\n", "Four is 4.\n", "#### 4"]
ROW = {"ground_truth": "4", "completion": "".join(LINES)}
MIXED = {"algorithm.curriculum": "mixed", "algorithm.batch_size": 5}
STAGED = {"algorithm.curriculum": "staged", "training.steps": 10}


def given(trainer, start):
    return trainer.policy.renderer.decode(start.given).lstrip()


def stages(trainer, updates):
    return [{start.stage for start in trainer.curriculum.starts(update, 4)} for update in updates]


def test_a_mixed_batch_holds_every_start_and_trains_only_on_what_follows_it(solver, script):
    script(lambda text: "#### 4")
    trainer = solver(ROW, MIXED)
    rollout = trainer.collect()
    for steps, episode in enumerate(rollout.episodes):
        assert given(trainer, episode.start) == "".join(LINES[:steps])
        assert episode.action_mask.index(True) == len(episode.start.given)
    assert len(set(rollout.loss_mask.sum(1).tolist())) == 1


def test_stages_slide_from_the_last_step_to_the_question_in_equal_shares(solver):
    assert stages(solver(ROW, STAGED), range(10)) == [{stage} for stage in (4, 4, 3, 3, 2, 2, 1, 1, 0, 0)]


def test_a_staged_run_resumes_at_its_stage_and_does_not_slide_back_when_extended(solver, tmp_path):
    first = solver(ROW, STAGED)
    stages(first, range(5))
    first.save(0, tmp_path)
    same, longer = solver(ROW, STAGED), solver(ROW, STAGED | {"training.steps": 100})
    for trainer in (same, longer):
        trainer.restore(0, Checkpoint(tmp_path, 5, {}))
    assert stages(same, range(5, 10)) == stages(first, range(5, 10))
    assert stages(longer, (5, 59, 60)) == [{2}, {2}, {1}]


def test_every_curriculum_meets_the_same_problems_in_the_same_order(solver):
    trainers = [solver(ROW, {"algorithm.curriculum": name}) for name in ("none", "staged", "mixed")]
    orders = [[start.row.number for start in each.curriculum.starts(1, 5)] for each in trainers]
    assert orders[0] == orders[1] == orders[2]


@pytest.mark.parametrize(
    ("scaling", "scales"),
    [
        ("none", [1, 1, 1, 1, 1]),
        ("linear", [1, 0.8, 0.6, 0.4, 0.2]),
        ("square", [1, 0.64, 0.36, 0.16, 0.04]),
        ("sqrt", [1, 0.8944, 0.7746, 0.6325, 0.4472]),
        ("discount", [0.59049, 0.6561, 0.729, 0.81, 0.9]),
    ],
)
def test_difficulty_scales_the_reward_that_is_trained_on_but_not_its_curve(solver, script, scaling, scales):
    script(lambda text: "#### 4")
    trainer = solver(ROW, MIXED | {"algorithm.difficulty_scaling": scaling})
    assert trainer.targets(trainer.collect()).rewards.sum(1).tolist() == pytest.approx(scales, abs=1e-4)
    assert trainer.iterate()["reward/mean"] == 1


def test_success_is_logged_by_start_and_evaluation_starts_from_the_question(solver, script):
    script(lambda text: "#### 4" if "Three" in text else "#### 9")
    trainer = solver(ROW, MIXED | {"task.reward.0.partial": 0.2})
    metrics = trainer.iterate()
    assert [metrics[f"curriculum/success/{start}"] for start in range(5)] == [0, 0, 0, 1, 1]
    assert metrics["reward/mean"] == pytest.approx((3 * 0.2 + 2) / 5)
    held_out = trainer.evaluate([0], False)[0].metrics
    assert (held_out["eval/accuracy"], held_out["eval/reward"]) == (0, 0.2)


def test_a_number_in_the_demonstration_is_not_the_policys_answer(solver, script):
    script(lambda text: "")
    episodes = solver(ROW, MIXED | {"task.reward.0.partial": 0.2}).collect().episodes
    assert episodes[-1].text.endswith("Four is 4.\n")
    assert [episode.score.total for episode in episodes] == [0] * 5


def test_fewer_steps_are_given_where_more_would_leave_no_room(solver):
    row = ROW | {"completion": "Short.\n" + "Long. " * 300 + "\n#### 4"}
    trainer = solver(row, MIXED)
    assert [given(trainer, start) for start in trainer.curriculum.starts(0, 5)] == ["", ""] + ["Short.\n"] * 3


def test_a_program_of_thought_is_finished_by_the_policy_and_run_whole(solver, script):
    script(lambda text: "print(a * b)")
    row = {"ground_truth": "42", "completion": "a = 6\nb = a + 1\nprint(a * b)"}
    changes = {"task.reward.0.program": True, "algorithm.curriculum_starts": 3, "algorithm.batch_size": 3}
    episodes = solver(row, MIXED | changes).collect().episodes
    assert [episode.score.correct for episode in episodes] == [False, False, True]


def test_rows_without_a_worked_solution_are_refused_before_training(problems, train):
    with pytest.raises(InputError, match="needs problems with worked solutions"):
        validate(problems("ppo", ROW, MIXED | {"task.reward": "length"}))
    (run,) = train(problems("ppo", {"ground_truth": "4"}, MIXED), may_fail=True)
    assert [problem.setting for problem in run.record().refusal] == ["algorithm.curriculum"]


@pytest.mark.parametrize("algorithm", ["sft", "ppo", "grpo"])
def test_each_difficulty_has_a_held_out_curve(problems, train, script, write_rows, algorithm):
    script(lambda text: "#### 4")
    rows = [
        ROW | {"prompt": f"{level} {number}", "ground_truth": answer, "level": level}
        for level, answer in (("easy", "4"), ("hard", "5"))
        for number in range(8)
    ]
    document = problems(algorithm, ROW, {"task.held_out_fraction": 0.5})
    document["task"]["dataset"] = write_rows(rows)
    if algorithm == "sft":
        document["algorithm"] = {"name": "sft", "batch_size": 2, "sample_tokens": 2}
    summary = train(document)[0].record().summary
    assert (summary["eval/accuracy/easy"], summary["eval/accuracy/hard"]) == (1, 0)
    assert 0 < summary["eval/accuracy"] < 1
