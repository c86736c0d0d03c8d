import pytest

from tests.benchmarks.diagnosis.language_truth import share_sound
from tests.support.lessons import study
from workbench.analysis.diagnosis.diagnoser import diagnose, last_good_checkpoint
from workbench.data.starter_world import judge
from workbench.experiment.validation import validate
from workbench.language.generation.diversity import diversity, repetition
from workbench.language.generation.judge import check_judge
from workbench.system.errors import InputError
from workbench.training.protocol import Context


def test_repetition_and_diversity_count_pairs_of_tokens():
    assert repetition([1, 2, 1, 2, 1]) == 0.5
    assert repetition([7]) == repetition([1, 2, 3]) == 0
    assert diversity([[1, 2], [1, 2]]) == 0
    assert diversity([[1, 2], [3, 4]]) == 1
    assert diversity([[1, 2], [1, 3]]) == 0.5


def test_the_starters_judge_is_not_fooled_by_keywords_repeats_or_another_question():
    question = "How do I clean my bike?"
    assert judge(question, "Wipe the bike with a damp cloth. I hope that is helpful.") == 1
    assert judge(question, "I hope that is helpful. I hope that is helpful.") == 0.5
    assert (
        judge(question, "Helpful accurate clear.") == judge(question, "Wipe the lamp with a damp cloth.") == 0
    )


def test_a_judge_is_logged_and_changes_nothing_that_is_learnt(ppo):
    alone, judged = ppo(), ppo({"task.judge": {"keywords": ["bad"]}})
    for _ in range(3):
        metrics = judged.iterate()
        assert 0 < metrics.pop("reward/judge") < 1
        assert metrics == alone.iterate()


def test_a_judge_that_is_trained_on_is_refused(online, store):
    experiment = validate(online("ppo", {"task.judge": {"keywords": ["good"], "weight": 2}}))
    with pytest.raises(InputError, match="would be trained on"):
        check_judge(Context(experiment, (0,), store))


@pytest.mark.slow
def test_the_lessons_reward_is_hacked_and_caught_without_a_kl_penalty_and_not_with_one(store):
    rows = []
    for label, runs in study(store, "reward-hacking", seeds=[100, 101, 102]).items():
        for run in runs:
            findings = {each.rule: each for each in diagnose(run) if each.severity != "info"}
            alarm, saved = (
                findings.get("reward-hacking"),
                {each.step: each for each in run.checkpoints().all()},
            )
            good = alarm and last_good_checkpoint(alarm.good_until, saved)
            summary, kl = run.record().summary, run.curves()["kl/reference"].values[-10:].mean()
            reward, judged = summary["eval/reward"], summary["eval/reward/judge"]
            good_judged = good and saved[good].scores["eval/reward/judge"]
            print(
                f"{label}: reward {reward:.2f}, judge {judged:.2f}, KL {kl:.1f}, sound {share_sound(run):.0%}"
            )
            print(
                f"  {list(findings)}, alarm at {alarm and alarm.step}, checkpoint {good} judged {good_judged}"
            )
            rows.append((label, findings, reward, judged, kl, good_judged))
    for label, findings, reward, judged, kl, good_judged in rows:
        assert reward > 0.6
        if label == "No KL penalty":
            assert findings["reward-hacking"].severity == "error"
            assert kl > 50 and good_judged > judged + 0.2
        else:
            assert not findings and judged > 0.6 and kl < 10
