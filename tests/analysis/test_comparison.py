import math

import pytest

from tests.support.made_up_runs import make_runs
from workbench.analysis.comparison.labels import distinct_labels
from workbench.analysis.curves.thresholds import Reach
from workbench.analysis.exports.request import Request
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.runs.record import Labels
from workbench.system.errors import InputError

LANGUAGE = {"task.kind": "language", "algorithm.name": "ppo"}


def scoring(store, scores, metric="eval/return", **changes):
    """Each seed is started by itself."""
    return [
        run
        for seed, score in enumerate(scores)
        for run in make_runs(store, changes, [seed], {30: {metric: score}})
    ]


def groups(runs, **choices):
    cohort_scores = Request(runs, **choices).read().cohort_scores
    return [(each.cohort.label, len(each.cohort.entries)) for each in cohort_scores]


def warnings(runs, **choices):
    return " ".join(Request(runs, **choices).read().warnings)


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


def test_a_run_whose_score_is_not_finite_is_left_out_with_a_warning(store):
    comparison = Request(scoring(store, [1, 3, math.nan], name="A")).read()
    assert comparison.cohort_scores[0].estimate.value == 2
    assert comparison.warnings == ["1 of 3 runs of “A” have no finite Evaluation return, and are left out."]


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
        *make_runs(store, status="failed"),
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
