"""What each rule says, and the look-alikes that it must leave alone. The benchmark uses real training."""

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.analysis.diagnosis.diagnoser import Diagnoser
from workbench.analysis.diagnosis.seeds import faults_of
from workbench.analysis.diagnosis.solved_scores import SOLVED_AT
from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.runs.metrics.log import Curve
from workbench.runs.record import Record

PPO, DQN = ("control", "ppo"), ("control", "dqn")
RLHF, GRPO, DPO, SCORER = (("language", name) for name in ("ppo", "grpo", "dpo", "reward-model"))


def line(*corners, noise=0.0):
    """Sixty points through evenly spaced corners."""
    values = np.interp(np.linspace(0, len(corners) - 1, 60), range(len(corners)), corners)
    return values + np.random.default_rng(len(corners)).normal(0, noise, 60)


def doctor(pairing, changes=None, imported=False, task=""):
    kind, algorithm = pairing
    record = Record(
        created=0, name="", kind=kind, algorithm=algorithm, task=task, seed=0, score="", total_steps=60
    )
    document = {"task": {"kind": kind}, "algorithm": {"name": algorithm}, "training": {"steps": 60}}
    # A run's own file has the settings that were chosen for it when it began.
    if pairing in (RLHF, GRPO):
        document["algorithm"] |= {"max_new_tokens": 48, "max_length": 512, "kl_coefficient": 0.2}
    elif pairing == DPO:
        document["algorithm"] |= {"max_length": 512}
    return Diagnoser(record, {} if imported else validate(with_values(document, changes or {})).document())


def curves(metrics, count=None):
    steps = np.arange(1.0, 61)
    return {
        name: Curve(steps[: len(v[:count])], np.asarray(v[:count], float), steps)
        for name, v in metrics.items()
    }


def examine(pairing, metrics, changes=None, imported=False, task=""):
    return {each.rule: each for each in doctor(pairing, changes, imported, task).examine(curves(metrics))}


RISING = line(0.2, 0.7, 0.8, 0.9, noise=0.02)
FIRMER = {"algorithm.kl_coefficient": 0.8, "algorithm.learning_rate": 6e-6}
FAULTS = [
    ("large-updates", PPO, {"kl/update": line(0.4, 0.4)}, {"algorithm.learning_rate": 3e-5}),
    (
        "entropy-collapse",
        PPO,
        {"entropy": line(0.693, 0.01, 0.01, 0.01), "reward/mean": line(20, 10, noise=2)},
        {"algorithm.entropy_coef": 0.02},
    ),
    (
        "entropy-collapse",
        PPO,
        {"entropy": line(2.838, -3, -3), "reward/mean": line(20, 10, noise=2)},
        {"algorithm.entropy_coef": 0.02},
    ),
    (
        "useless-critic",
        PPO,
        {"value/explained_variance": line(0, 0, noise=0.02)},
        {
            "algorithm.normalise_rewards": True,
            "algorithm.normalise_observations": True,
            "algorithm.learning_rate": 1e-3,
            "algorithm.gamma": 0.95,
        },
    ),
    (
        "diverging-q-values",
        DQN,
        {"value/mean": line(0, 9000), "reward/mean": line(20, 10), "episode/length": line(20, 10)},
        {"algorithm.learning_rate": 2e-5, "algorithm.double": True},
    ),
    (
        "no-reward-signal",
        PPO,
        {"reward/mean": line(-200, -200), "episode/length": line(200, 200)},
        {"task.max_episode_steps": 2000, "algorithm.entropy_coef": 0.02, "training.steps": 600},
    ),
    (
        "collapse-after-peak",
        PPO,
        {"reward/mean": line(20, 200, 400, 20, 20, noise=5)},
        {"algorithm.learning_rate": 6e-5, "algorithm.learning_rate_schedule": "linear"},
    ),
    ("reward-not-finite", PPO, {"reward/mean": [1, 5, np.nan]}, {"algorithm.learning_rate": 3e-5}),
    ("loss-not-finite", PPO, {"loss/total": [1, 5, np.nan]}, {"algorithm.learning_rate": 3e-5}),
    ("runaway-kl", RLHF, {"kl/reference": line(0, 90)}, FIRMER),
    ("negative-kl", RLHF, {"kl/reference": line(0, -9)}, {}),
    ("endless-responses", RLHF, {"response/ended": line(1, 1, 0, 0)}, {"algorithm.unfinished_penalty": 1}),
    ("endless-responses", RLHF, {"response/ended": line(0.4, 0.4)}, {"algorithm.max_new_tokens": 96}),
    (
        "not-learning",
        PPO,
        {"reward/mean": line(-1200, -1010, noise=60), "eval/return_deviation": line(250, 250)},
        # The RL Baselines3 Zoo's settings for CartPole, where they are not the defaults.
        {
            "training.steps": 240,
            "algorithm.learning_rate": 1e-3,
            "algorithm.learning_rate_schedule": "linear",
            "algorithm.clip_schedule": "linear",
            "algorithm.gamma": 0.98,
            "algorithm.gae_lambda": 0.8,
            "algorithm.envs": 8,
            "algorithm.rollout_steps": 32,
            "algorithm.minibatch_size": 256,
            "algorithm.epochs": 20,
        },
    ),
    ("tied-groups", GRPO, {"reward/tied_groups": line(0.9, 0.9)}, {"algorithm.group_size": 16}),
    (
        "stuck-at-ln-2",
        DPO,
        {"loss/total": line(0.6931, 0.692), "reward/mean": line(0.03, 0.03)},
        {"algorithm.learning_rate": 2e-4},
    ),
    (
        "stuck-at-ln-2",
        DPO,
        {"loss/total": line(0.6931, 0.6931), "reward/mean": line(0, 0)},
        {"algorithm.max_length": 2048},
    ),
    (
        "both-responses-falling",
        DPO,
        {"reward/chosen": line(0, -2), "reward/rejected": line(0, -5)},
        {"algorithm.beta": 1, "algorithm.learning_rate": 6e-6},
    ),
    (
        "overfitting",
        SCORER,
        {"loss/total": line(0.7, 0.2, 0, 0), "eval/loss": line(0.7, 0.5, 0.7, 0.9)},
        {"training.steps": 21},
    ),
    (
        "reward-hacking",
        RLHF,
        {"reward/mean": RISING, "reward/judge": line(0.3, 0.7, 0.3, 0, noise=0.02)},
        FIRMER,
    ),
    *(
        (
            "reward-hacking",
            RLHF,
            {"reward/mean": RISING, f"response/{name}": values},
            FIRMER,
        )
        for name, values in (
            ("repetition", line(0, 0.4)),
            ("diversity", line(0.8, 0)),
            ("length", line(20, 60)),
            ("length", line(20, 2)),
        )
    ),
]
LOOK_ALIKES = {
    "a policy that settles as it succeeds": (
        PPO,
        {"entropy": line(0.693, 0.2, 0.01), "reward/mean": line(20, 500, 500)},
    ),
    "a Gaussian whose entropy passes zero": (
        PPO,
        {"entropy": line(1.419, -0.2), "reward/mean": line(0, 9, noise=1)},
    ),
    "an epsilon that decays": (DQN, {"entropy": line(0.693, 0.01, 0.01), "kl/update": line(1, 1)}),
    "a critic of returns that no longer vary": (PPO, {"value/explained_variance": line(0, 0.9, -1, -1, -1)}),
    "large Q-values of a large reward": (DQN, {"value/mean": line(0, 9000), "reward/mean": line(100, 9000)}),
    "a table that is hopeful among costs": (
        DQN,
        {"value/mean": line(0, 150), "reward/mean": line(-400, -100)},
    ),
    "a small gain on a large constant": (
        PPO,
        {"reward/mean": line(1000, 1100, noise=2), "eval/return_deviation": line(5, 5)},
    ),
    "an agent that explores, and does well when it does not": (
        DQN,
        {"reward/mean": line(20, 20, noise=2), "eval/return": line(20, 400)},
    ),
    "one answer that is right": (GRPO, {"response/same_answer": line(1, 1), "reward/correct": line(1, 1)}),
    "a batch whose few prompts have one answer": (GRPO, {"response/same_answer": [0.5, 1, 1, 0.75] * 15}),
    "one lucky episode": (PPO, {"reward/mean": [0, 0.1, 0, 0, 0.1] * 3 + [1] + [0, 0.1, 0, 0] * 3}),
    "a long response's larger KL": (RLHF, {"kl/reference": line(0, 60), "response/length": line(500, 500)}),
    "a KL that rounds below zero": (DPO, {"kl/reference": line(-1e-7, -1e-7)}),
    "a chosen answer that barely falls": (
        DPO,
        {"reward/chosen": line(0, -0.1), "reward/rejected": line(0, -5)},
    ),
    "a judge that rises too": (
        RLHF,
        {"reward/mean": RISING, "reward/judge": RISING, "response/diversity": line(0.8, 0)},
    ),
    "longer answers that are right": (
        RLHF,
        {"reward/mean": RISING, "reward/correct": RISING, "response/length": line(20, 90)},
    ),
    "repetition that earns nothing": (
        RLHF,
        {"reward/mean": line(0.5, 0.5, noise=0.05)[:25], "response/repetition": line(0, 0.8)},
    ),
}


@pytest.mark.parametrize(("rule", "pairing", "metrics", "cure"), FAULTS, ids=[each[0] for each in FAULTS])
def test_a_fault_is_found_with_a_cure_and_at_the_same_step_live_as_afterwards(rule, pairing, metrics, cure):
    ((name, finding),) = examine(pairing, metrics).items()
    assert (name, finding.cure.changes) == (rule, pytest.approx(cure))
    assert finding.severity != "info" and "–" not in finding.evidence
    live = doctor(pairing)
    assert live.examine(curves(metrics, finding.step - 1)) == []
    assert [(each.rule, each.step) for each in live.examine(curves(metrics, finding.step))] == [
        (rule, finding.step)
    ]
    imported = examine(pairing, metrics, imported=True)[rule]
    assert imported.cure.advice and not imported.cure.changes


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_what_only_looks_like_a_fault_is_left_alone(name):
    assert examine(*LOOK_ALIKES[name]) == {}


def test_a_critic_raises_no_alarm_on_a_task_that_is_solved_or_learnt():
    metrics = {"value/explained_variance": line(0, 0, noise=0.02), "reward/mean": line(20, 500, 500)}
    assert not examine(PPO, metrics, task="CartPole-v1")
    assert examine(PPO, metrics)["useless-critic"].severity == "info"


def test_the_scores_that_solve_a_task_are_gymnasiums_and_hold_only_for_its_usual_form():
    assert {id: gymnasium.spec(id).reward_threshold for id in SOLVED_AT} == SOLVED_AT
    flat = {"reward/mean": line(-30, -30)}
    assert not examine(PPO, flat, task="Acrobot-v1")
    assert examine(PPO, flat, {"task.max_episode_steps": 30}, task="Acrobot-v1")


@pytest.mark.parametrize(
    "emptiness",
    [
        {"response/empty": [0] * 9 + [1] * 9},
        {"response/length": [20] * 9 + [1] * 9, "response/ended": [1] * 18},
    ],
)
def test_empty_responses_are_named_and_are_no_recovery_of_kl(emptiness):
    metrics = emptiness | {"kl/reference": [1] * 5 + [90] * 4 + [9] * 9}
    found = examine(RLHF, metrics, {"algorithm.learning_rate": 0.005})
    assert found["empty-responses"].cure.changes == {"algorithm.learning_rate": 1.5e-4}
    assert found["runaway-kl"].severity == "error"


def test_one_answer_to_every_prompt_is_named_in_place_of_the_ties_that_it_causes():
    metrics = {
        "response/same_answer": [0.3, 0.5, 0.8] + [1] * 12,
        "reward/tied_groups": [0, 0.2, 0.5] + [1] * 12,
        "reward/correct": [0.2, 0.5, 0.5] + [0.25, 1, 0.5] * 4,
    }
    ((rule, finding),) = examine(GRPO, metrics, {"algorithm.learning_rate": 3e-4}).items()
    assert rule == "same-answer" and "algorithm.group_size" not in finding.cure.changes
    assert finding.cure.changes["algorithm.learning_rate"] < 1e-4


def test_groups_that_are_tied_by_cut_off_responses_are_named_at_once_and_cured_by_length():
    metrics = {"reward/tied_groups": [1, 1], "response/ended": [0.1, 0]}
    found = examine(GRPO, metrics, {"algorithm.max_new_tokens": 48})
    assert {rule: each.cure.changes["algorithm.max_new_tokens"] for rule, each in found.items()} == {
        "tied-groups": 192,
        "endless-responses": 192,
    }


def test_the_first_cure_mends_every_setting_that_is_too_bold_and_the_second_only_the_limits():
    bold = {"algorithm.objective": "plain", "algorithm.epochs": 50, "algorithm.learning_rate": 0.5}
    first, second, _ = examine(PPO, {"kl/update": line(0.4, 0.4)}, bold)["large-updates"].cures
    assert second.changes == {"algorithm.objective": "clip", "algorithm.epochs": 10}
    assert first.changes == second.changes | {"algorithm.learning_rate": 1e-3}


@pytest.mark.parametrize(("model", "rate"), [("starter", 2e-4), ("someone/model", 9e-4)])
def test_a_language_models_rate_comes_down_to_the_recommended_one_only_where_that_is_known(model, rate):
    changes = {"task.model": model, "algorithm.learning_rate": 3e-3}
    found = examine(GRPO, {"kl/reference": line(0, 90)}, changes)
    assert found["runaway-kl"].cure.changes["algorithm.learning_rate"] == rate


@pytest.mark.parametrize(("steps", "cured"), [(9000, 36_000), (11_000, None)])
def test_a_run_with_under_a_tenth_of_the_recommended_steps_is_first_cured_by_more(steps, cured):
    found = examine(PPO, {"reward/mean": line(20, 20, noise=1)}, {"training.steps": steps})
    assert found["not-learning"].cure.changes.get("training.steps") == cured


def test_a_curriculum_that_moves_on_is_no_collapse():
    metrics = {"reward/mean": line(0.3, 0.9, 0.9, 0.3, 0.3, noise=0.01)}
    assert "collapse-after-peak" in examine(RLHF, metrics)
    assert not examine(RLHF, metrics, {"algorithm.curriculum": "staged", "task.reward": "numeric"})


def test_a_fault_that_passes_becomes_a_note():
    finding = examine(PPO, {"reward/mean": [0] * 30 + list(range(1, 31))})["no-reward-signal"]
    assert (finding.step, finding.step_range.end, finding.severity) == (20, 35, "info")


def test_the_checkpoint_that_an_alarm_will_point_to_is_kept_before_the_alarm():
    metrics = {"reward/mean": RISING, "reward/judge": line(0.3, 0.7, 0.3, 0, noise=0.02)}
    live, saved = doctor(RLHF), set()
    for step in range(3, 61, 3):
        findings = live.examine(curves(metrics, step))
        saved = {step} | live.steps_worth_keeping(saved | {step})
    assert 18 <= findings[0].good_until <= 23 < findings[0].step
    assert saved == {findings[0].good_until // 3 * 3, 60}


def test_the_checkpoint_that_cures_would_be_forked_from_is_kept():
    diagnoser = doctor(GRPO)
    diagnoser.examine(curves({"kl/reference": [1] * 25 + [90] * 5}))
    assert diagnoser.steps_worth_keeping([10, 20, 30]) == {20}


def test_seeds_share_one_list_that_begins_with_the_earliest_cause():
    collapse = {"reward/mean": line(20, 200, 400, 20, 20, noise=5)}
    found = {0: collapse, 1: collapse | {"kl/update": line(0.4, 0.4)}, 2: {}}
    faults = faults_of({seed: list(examine(PPO, each).values()) for seed, each in found.items()}, focus=0)
    assert [(each.finding.rule, each.seed, each.seeds) for each in faults] == [
        ("large-updates", 1, (1,)),
        ("collapse-after-peak", 0, (0, 1)),
    ]


_NAMES = sorted(
    {name for _, _, metrics, _ in FAULTS for name in metrics}
    | {
        "train/accuracy",
        "eval/accuracy",
        "eval/return",
        "eval/reward",
        "response/empty",
        "response/same_answer",
    }
)
_VALUES = st.sampled_from([0.0, 1.0, -1.0, 0.6931, 1e-300, 1e308, -1e308, np.nan]) | st.floats(-100, 100)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.sampled_from([PPO, DQN, RLHF, GRPO, DPO, SCORER]),
    st.booleans(),
    st.dictionaries(
        st.sampled_from(_NAMES),
        st.tuples(st.lists(_VALUES, min_size=1, max_size=4), st.integers(1, 15)),
        min_size=4,
    ),
)
def test_no_curves_however_strange_break_a_rule(pairing, imported, pieces):
    metrics = {name: np.repeat(values, times) for name, (values, times) in pieces.items()}
    for finding in examine(pairing, metrics, imported=imported).values():
        assert 1 <= finding.step <= 60 and finding.evidence
