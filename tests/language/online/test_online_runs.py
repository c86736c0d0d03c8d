import json
from itertools import product

import pytest

from workbench.language import family
from workbench.rewards.scores import Attempt
from workbench.rewards.scoring.for_run import score_with_run
from workbench.runs.metrics.catalogue import CATALOGUE, main_metrics
from workbench.system.errors import InputError

both = pytest.mark.parametrize("algorithm", ["ppo", "grpo"])
LORA = {"training.lora": True, "training.lora_rank": 4}


@pytest.mark.parametrize("algorithm", ["ppo", "grpo", "rloo"])
@pytest.mark.parametrize(
    "changes", [{}, LORA | {"training.gradient_checkpointing": True}], ids=["full", "lora"]
)
def test_it_learns_and_draws_four_true_curves(train, online, algorithm, changes):
    reward = [{"keywords": "good"}, {"keywords": "bad", "weight": -1}]
    more = {"training.steps": 20, "algorithm.batch_size": 16, "algorithm.kl_coefficient": 0.01}
    (run,) = train(
        online(algorithm, changes | more | {"task.reward": reward, "algorithm.learning_rate": 1e-2})
    )
    curves = run.curves()
    for name in (*main_metrics("language"), "response/length", "response/ended", "reward/keywords"):
        assert list(curves[name].steps) == list(range(1, 21))
        assert len(set(curves[name].values)) > 2
    assert {name.removesuffix("-2") for name in curves} <= CATALOGUE.keys()
    assert curves["kl/reference"].values[0] == 0 < curves["kl/reference"].values[-1]
    before, after = curves["eval/reward"].values
    assert after > before + 0.3
    assert {sample.step for sample in run.samples()} == {0, 20}
    again = family.evaluate(run, run.checkpoints().find(), None)
    # Merging an adapter changes the rounding, which can tip one draw of the 34 responses.
    tolerance = 0.06 if changes else 1e-4
    assert again == pytest.approx({name: run.record().summary[name] for name in again}, abs=tolerance)


@both
def test_gradient_accumulation_does_not_change_the_update(train, online, assert_same_training, algorithm):
    whole, split = (
        train(online(algorithm, {"training.gradient_accumulation": parts}))[0] for parts in (1, 4)
    )
    assert_same_training(whole, split)


@both
def test_after_a_lora_stage_the_reference_includes_its_adapter(train, online, algorithm):
    (first,) = train(online("ppo", LORA))
    (second,) = train(online(algorithm, LORA | {"task.model": first.id}))
    assert first.record().summary["eval/kl"] > 0
    assert second.curves()["kl/reference"].values[0] == 0
    assert second.curves()["eval/reward"].values[0] == first.record().summary["eval/reward"]


def test_grpo_measures_kl_without_a_penalty_and_strays_less_with_one(train, online):
    free, held = (
        train(online("grpo", {"training.steps": 12, "algorithm.kl_coefficient": beta}))[0].record().summary
        for beta in (0, 10)
    )
    assert free["kl/reference"] > 3 * held["kl/reference"] > 0


def test_a_reward_model_stage_scores_ppo_and_any_text_the_same_alone_and_in_a_batch(train, online, tmp_path):
    pairs = [
        {"prompt": " ".join(words), "chosen": "good a", "rejected": "bad"}
        for words in product("abcd", repeat=2)
    ]
    (tmp_path / "pairs.json").write_text(json.dumps(pairs))
    stage = {"dataset": str(tmp_path / "pairs.json"), "steps": 8, "learning_rate": 1e-2}
    reward_model, policy = train(online("ppo", {"stages.reward_model": stage, "task.reward": "reward-model"}))
    assert policy.record().parents == {"task.reward.0.run": reward_model.id}
    attempts = [
        Attempt("a b", "good a"),
        Attempt("a b", "bad"),
        Attempt("b c d", "a b c d a b"),
        Attempt("a", ""),
    ]
    together = [score.total for score in score_with_run(policy, attempts)]
    assert together[0] > together[1]
    assert together == pytest.approx(
        [score_with_run(reward_model, [one])[0].total for one in attempts], abs=1e-5
    )
    (refused,) = train(online("ppo", {"task.reward": policy.id}), may_fail=True)
    assert "not a reward model" in refused.record().refusal[0].message


def test_a_runs_own_function_scores_typed_text_only_when_allowed(train, online, tmp_path):
    (tmp_path / "typed_reward.py").write_text("def words(response): return len(response.split())")
    (run,) = train(online("ppo", {"task.reward": f"{tmp_path}/typed_reward.py:words", "training.steps": 1}))
    with pytest.raises(InputError, match="runs Python code"):
        score_with_run(run, [Attempt("a", "b c")])
    assert score_with_run(run, [Attempt("a", "b c")], run_functions=True)[0].total == 2
