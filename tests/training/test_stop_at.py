"""`training.stop_at`: a run finishes at the evaluation that reaches it."""

import pytest

from tests.control.building import quick
from tests.jobs.resuming.breaking import assert_same, resume
from workbench.analysis.comparison.caveats import caveats
from workbench.analysis.comparison.cohorts import STEPS, form_cohorts
from workbench.analysis.curves.bands import Tenure
from workbench.experiment.validation import validate
from workbench.jobs.resuming import left_to_train
from workbench.runs.following import Contents
from workbench.runs.store import Entry
from workbench.runs.target import reaches
from workbench.system.errors import InputError

LAKE = quick(
    "q-learning",
    "FrozenLake-v1",
    4000,
    task={"env_args": {"is_slippery": False}},
    training={"eval_every": 100, "eval_episodes": 1, "keep_checkpoints": 1, "backend": "torch"},
)


def test_a_run_finishes_at_the_first_evaluation_that_reaches_it_and_can_go_on_to_a_better_score(train):
    (whole,), (run,) = train(LAKE), train(LAKE, {"training.stop_at": 1})
    scores, record = whole.curves()["eval/return"], run.record()
    first = scores.steps[scores.values >= 1][0]
    assert 100 < first < 4000 and (record.step, record.summary["eval/return"], record.done) == (first, 1, 1)
    assert f"finished at step {first:,.0f}" in record.notices[0]
    with pytest.raises(InputError, match="already reached"):
        resume([run], {"training.steps": 8000})

    resume([run], {"training.stop_at": 2})
    assert_same(run, whole)
    assert not run.record().reached_target and first in [each.step for each in run.checkpoints().all()]


def test_seeds_that_reached_it_keep_their_score_in_a_comparison(train):
    runs = train(LAKE, {"training.stop_at": 1}, seeds=[0, 1])
    (cohort,) = form_cohorts(
        [Entry.read(run) for run in runs], lambda run: Contents(curves=run.curves(), document=run.document())
    )
    steps = sorted(run.record().step for run in runs)
    assert steps[1] > 1.1 * steps[0] and cohort.membership("eval/return", STEPS, 0).tenures == (Tenure(),) * 2
    (caveat,) = caveats([cohort], "eval/return")
    assert "2 of 2 runs finished on reaching" in caveat
    assert left_to_train(runs, {"training.stop_at": 2}) == runs


@pytest.mark.parametrize(
    ("metric", "score", "expected"),
    [
        ("eval/loss", 0.4, True),
        ("eval/loss", 0.6, False),
        ("eval/return", 0.4, False),
        ("eval/return", 0.5, True),
    ],
)
def test_a_loss_reaches_it_from_above(metric, score, expected):
    assert reaches(metric, score, 0.5) is expected


def test_it_is_refused_where_nothing_is_evaluated():
    with pytest.raises(InputError, match=r"training\.stop_at: With training\.eval_every = 0"):
        validate({"training": {"stop_at": 1, "eval_every": 0}})


def test_an_earlier_stage_does_not_stop_at_the_final_score():
    final = validate({"task": {"kind": "language"}, "training": {"stop_at": 9}, "stages": {"sft": {}}})
    assert "stop_at" not in final.stages.sft.document(final.document())["training"]


def test_a_language_model_stops_at_a_held_out_loss(tune):
    run = tune("sft", {"training.stop_at": 100, "training.eval_every": 1})
    assert run.record().reached_target and run.curves()["eval/loss"].steps.tolist() == [0, 1]
