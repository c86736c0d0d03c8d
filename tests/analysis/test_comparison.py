import math

import pytest

from tests.support.made_up_runs import make_runs
from tests.support.made_up_scores import scoring
from workbench.analysis.comparison.labels import distinct_labels
from workbench.analysis.curves.thresholds import Reach
from workbench.analysis.exports.drawn import drawn
from workbench.analysis.exports.request import Request
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.runs.record import Labels
from workbench.system.errors import InputError

LANGUAGE = {"task.kind": "language", "algorithm.name": "ppo"}
REWARDED = LANGUAGE | {"task.reward": [{"kind": "keywords", "keywords": ["a"]}]}


def groups(runs, **choices):
    cohort_scores = Request(runs, **choices).read().cohort_scores
    return [(each.cohort.label, len(each.cohort.entries)) for each in cohort_scores]


def warnings(runs, **choices):
    comparison = Request(runs, **choices).read()
    return " ".join([*comparison.warnings, *comparison.remarks])


def test_runs_that_differ_only_in_seed_group_themselves_but_a_repeated_seed_stays_apart(store):
    runs = [*make_runs(store, {"name": "A"}, [0, 1]), *make_runs(store, {"name": "A"}, [5])]
    runs += make_runs(store, {"name": "A", "algorithm.gamma": 0.5}, [7])
    assert groups(runs) == [("A (gamma 0.99)", 3), ("A (gamma 0.5)", 1)]
    assert [size for _, size in groups([*runs, *make_runs(store, {"name": "A"}, [1, 9])])] == [3, 1, 2]


def test_pipelines_started_apart_group_though_each_names_its_own_earlier_runs(store):
    pipeline = validate({"task": {"kind": "language"}, "algorithm": {"name": "dpo"}, "stages": {"sft": {}}})
    finals = [create_runs(store, [pipeline], [seed])[-1] for seed in (0, 1)]
    assert finals[0].document()["task"]["model"] != finals[1].document()["task"]["model"]
    assert [size for _, size in groups(finals)] == [2]


def test_runs_are_grouped_by_any_setting_in_the_order_of_its_values(store):
    runs = [
        run
        for epochs in (10, 9)
        for gamma in (0.9, 0.5)
        for run in make_runs(store, {"algorithm.epochs": epochs, "algorithm.gamma": gamma})
    ]
    runs[0].write_labels(Labels(tags=["mine"]))
    assert groups(runs, group_by="algorithm.epochs") == [("epochs 9", 2), ("epochs 10", 2)]
    assert groups(runs, group_by="tags") == [("mine", 1), ("No tags", 3)]
    assert "differ in more than their seed" in warnings(runs, group_by="algorithm.epochs")
    with pytest.raises(InputError, match=r"Did you mean 'algorithm\.epochs'"):
        groups(runs, group_by="epochs")


def test_runs_with_one_name_are_told_apart_by_as_many_settings_as_that_takes():
    documents = [{"algorithm": {"a": a, "b": b}} for a, b in ((1, 1), (2, 1), (2, 5), (2, 5), (0, 0))]
    assert distinct_labels("AAAAB", documents) == [
        *("A (a 1, b 1)", "A (a 2, b 1)", "A (a 2, b 5)", "A (a 2, b 5) #2", "B")
    ]


@pytest.mark.parametrize(
    ("metric", "first", "sentence", "improvement"),
    [
        ("eval/return", [1, 2, 3, 4, 5], "“B” is better than “A”: +10 in Evaluation return (IQM; 95%", 0),
        ("loss/value", [1, 2, 3, 4, 5], "“A” is better than “B”: -10 in Value loss", 1),
        ("entropy", [1, 2, 3, 4, 5], "“B” is higher than “A”: +10 in Entropy", 0),
        ("eval/return", [10, 12, 14, 16, 18], "There is no clear difference between “A” and “B”: +1 in", 0.6),
        ("eval/return", [1, 2], "There are too few seeds to tell “B” from “A”: they have 5 and 2", 0),
    ],
)
def test_a_verdict_is_a_plain_sentence_that_knows_which_way_is_better(
    store, metric, first, sentence, improvement
):
    runs = scoring(store, first, metric, name="A") + scoring(store, range(11, 16), metric, name="B")
    (verdict,) = Request(runs, metric).read().verdicts
    assert verdict.sentence.startswith(sentence)
    assert verdict.improvement == pytest.approx(improvement)


def training(store, name, curves, status="finished", **changes):
    """A run for each list of rewards, which it logs at steps 10, 20 and so on."""
    return [
        run
        for seed, own in curves.items()
        for run in make_runs(
            store,
            {"name": name} | changes,
            [seed],
            {10 * step: {"reward/mean": value} for step, value in enumerate(own, 1)},
            status,
        )
    ]


@pytest.mark.parametrize(("tail", "status"), [([math.nan], "finished"), ([], "failed")])
def test_a_seed_that_diverged_or_failed_counts_against_its_group(store, tail, status):
    steady = training(store, "steady", {seed: [100, 130, 170 + seed] for seed in range(10)})
    fragile = training(store, "fragile", {seed: [100, 200, 300] for seed in range(3)})
    fragile += training(store, "fragile", {seed: [90, 200, *tail] for seed in range(3, 10)}, status)
    comparison = Request(fragile + steady, "reward/mean").read()
    (verdict,) = comparison.verdicts
    assert verdict.sentence.startswith("“steady” is better than “fragile”")
    assert "7 of 10 runs of “fragile” diverged or failed" in verdict.sentence
    assert (verdict.improvement, verdict.first.estimate.value) == pytest.approx((0.3, (5 * 90 + 300) / 6))
    line = drawn(comparison.cohorts, "reward/mean", Request(()))[0].outline.line
    assert line.tolist() == pytest.approx([(5 * 90 + 100) / 6, 200, verdict.first.estimate.value])


def test_lucky_survivors_do_not_make_a_group_better_but_one_lost_seed_in_many_is_outweighed(store):
    steady = scoring(store, range(100, 108), name="steady")
    for lost, sentence in ((3, "“A” cannot be said to beat “steady”"), (1, "“A” is better than “steady”")):
        runs = scoring(store, [math.nan] * lost + [1000] * (8 - lost), name="A")
        assert Request(runs + steady).read().sentences[0].startswith(sentence)


def test_a_lost_seed_has_the_highest_loss_and_leaves_no_score_where_neither_end_is_better(store):
    for metric, expected in (("eval/loss", 7 / 3), ("entropy", math.nan)):
        (scored,) = Request(scoring(store, [1, 3, math.nan], metric, name="A"), metric).read().cohort_scores
        assert scored.estimate.value == pytest.approx(expected, nan_ok=True)


def test_verdicts_and_groups_stay_within_a_task(store):
    runs = [
        run
        for env, base in (("CartPole-v1", 100), ("Acrobot-v1", -500))
        for algorithm, gain in (("ppo", 50), ("dqn", 0))
        for run in scoring(
            store, range(base + gain, base + gain + 3), **{"task.env": env, "algorithm.name": algorithm}
        )
    ]
    for group_by in ("seed", "algorithm.name"):
        verdicts = Request(runs, group_by=group_by).read().verdicts
        assert [abs(each.difference.value) for each in verdicts] == [50, 50]
    assert groups(runs, group_by="tags") == [("No tags, CartPole-v1", 6), ("No tags, Acrobot-v1", 6)]


@pytest.mark.parametrize(
    ("first", "second", "metric", "has_verdict"),
    [
        ({}, {"task.env_args": {"sutton_barto_reward": True}}, "eval/return", False),
        ({}, {"task.max_episode_steps": 50}, "eval/return", False),
        (REWARDED, REWARDED | {"task.reward": "length"}, "eval/reward", False),
        (REWARDED, REWARDED | {"task.reward": "length"}, "eval/accuracy", True),
        (REWARDED, REWARDED | {"task.model": "another/model"}, "eval/reward", True),
        (REWARDED, REWARDED | {"task.dataset": "another/dataset"}, "eval/accuracy", False),
    ],
)
def test_a_task_is_whatever_sets_the_scale_of_the_metric(store, first, second, metric, has_verdict):
    runs = scoring(store, [1], metric, **first) + scoring(store, [2], metric, **second)
    assert bool(Request(runs, metric).read().verdicts) == has_verdict


@pytest.mark.parametrize("kept", [0, 0.5, 0.97])
def test_a_log_that_is_cut_short_gives_a_warning_and_no_earlier_score_as_final(store, kept):
    (run,) = make_runs(store, points={step: {"eval/return": step} for step in (10, 20, 30)})
    assert not warnings([run])
    log = run.metrics_file.read_bytes()
    run.metrics_file.write_bytes(log[: int(kept * len(log))])
    assert Request([run]).read().cohort_scores[0].scores == (30,)
    assert "is cut short" in warnings([run])


def test_steps_and_time_to_a_threshold_count_a_run_that_never_got_there_as_the_slowest(store):
    curves = ([5, 0, 0], [0, 0, 5], [0, 0, 4])
    runs = [
        make_runs(
            store,
            {},
            [seed],
            {10 * (at + 1): {"reward/mean": it, "loss/total": 9 - it} for at, it in enumerate(own)},
        )[0]
        for seed, own in enumerate(curves)
    ]

    def reach(metric, threshold, runs=runs):
        return Request(runs, metric, threshold=threshold).read().cohort_scores[0].reach

    assert reach("reward/mean", 5) == reach("loss/total", 4) == Reach(2, 3, 30, 3)
    assert reach("reward/mean", 5, runs[1:]) == Reach(1, 2, None, None)


@pytest.mark.parametrize(
    ("first", "second", "warning"),
    [
        ({}, {"algorithm.gamma": 0.5}, ""),
        ({}, {"task.env": "Acrobot-v1"}, "different tasks (CartPole-v1, Acrobot-v1)"),
        ({}, {"task.max_episode_steps": 9}, "tasks differ in max_episode_steps"),
        (LANGUAGE, LANGUAGE | {"task.reward": [{"kind": "length"}]}, "different rewards (reward.0.kind"),
        (
            LANGUAGE,
            LANGUAGE | {"algorithm.name": "dpo"},
            "Reward means something different for each of dpo, ppo",
        ),
    ],
)
def test_runs_that_are_not_comparable_get_a_warning(store, first, second, warning):
    if first:
        first, second = (
            {"task.reward": [{"kind": "keywords", "keywords": ["a"]}]} | it for it in (first, second)
        )
        second = {
            key: it for key, it in second.items() if key != "task.reward" or second["algorithm.name"] == "ppo"
        }
    found = warnings([*make_runs(store, first), *make_runs(store, second)], metric="reward/mean")
    assert warning in found and bool(found) == bool(warning)


def test_changed_data_unequal_lengths_and_early_ends_get_a_warning(store):
    runs = [
        *make_runs(store),
        *make_runs(store, points={90: {"eval/return": 1}}),
        *make_runs(store, status="stopped"),
    ]
    for run in runs:
        run.write_record(run.record().model_copy(update={"inputs": {"task.env": run.id}}))
    runs[0].metrics_file.write_bytes(b"torn\n" + runs[0].metrics_file.read_bytes())
    for words in (
        "were skipped: 1.",
        "data or code changed",
        "from 30 to 90 steps",
        "1 of 3 runs ended early",
    ):
        assert words in warnings(runs)
