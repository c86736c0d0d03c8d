from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from workbench.evaluation.dataset.records import Answer, DatasetRow
from workbench.evaluation.dataset.results import RowResult, summarise
from workbench.evaluation.dataset.statistics import bootstrap_interval, mean_interval, pass_at_k


def rows_of(*models, verdicts=True):
    """Each model is a list of rows, and each row a score or a list of its samples' scores."""

    def answer(model, score):
        correct = score == 1 if verdicts and score is not None else None
        return Answer(
            model=0, row=0, sample=0, text=str(model), tokens=1, cut_off=False, score=score, correct=correct
        )

    return [
        RowResult(
            DatasetRow(number=number, prompt=""),
            [
                [answer(at, s) for s in (own if isinstance(own, list) else [own])]
                for at, own in enumerate(row)
            ],
        )
        for number, row in enumerate(zip(*models, strict=True), 1)
    ]


@pytest.mark.parametrize(("correct", "k"), [(0, 3), (2, 1), (2, 3), (5, 3), (1, 7)])
def test_pass_at_k_is_the_share_of_subsets_that_hold_a_right_sample(correct, k):
    subsets = list(combinations(range(7), k))
    assert pass_at_k(7, correct, k) == pytest.approx(np.mean([min(each) < correct for each in subsets]))


def test_the_interval_of_a_difference_is_scipys_paired_bootstrap():
    random = np.random.default_rng(1)
    a = random.normal(0, 5, 80)
    b = a + random.normal(0.3, 0.5, 80)
    (found,) = summarise("ab", rows_of(a.tolist(), b.tolist(), verdicts=False)).differences
    peer = stats.bootstrap(
        (a, b), lambda x, y, axis: (y - x).mean(axis), paired=True, method="percentile", rng=random
    )
    assert found.interval == pytest.approx(tuple(peer.confidence_interval), abs=0.01)
    assert found.different and (found.fixed, found.broken) == ((b > a).sum(), (b < a).sum())


def test_a_perfect_share_has_an_interval_and_one_row_has_none():
    assert mean_interval(np.ones(10)) == pytest.approx((0.7225, 1), abs=1e-4)
    assert bootstrap_interval(np.array([0.3])) is mean_interval(np.ones(1)) is None


def test_a_difference_is_b_less_a_and_fixed_rows_are_those_that_only_b_gets_right():
    summary = summarise("abc", rows_of([0, 0, 0, 1, 1], [1, 1, 0, 0, 1], [0, 0, 0, 0, 0]))
    assert [(each.a, each.b, each.difference, each.fixed, each.broken) for each in summary.differences] == [
        ("a", "b", 0.2, 2, 1),
        ("a", "c", -0.4, 0, 2),
        ("b", "c", -0.6, 0, 3),
    ]


def test_five_rows_that_all_improve_are_too_few_to_show_a_difference():
    assert [summarise("ab", rows_of([0] * n, [1] * n)).differences[0].different for n in (5, 6)] == [
        False,
        True,
    ]


def test_partial_credit_moves_the_score_but_fixes_no_row():
    (found,) = summarise("ab", rows_of([0, 0], [0.5, 1])).differences
    assert (found.difference, found.fixed) == (0.75, 1)


def test_a_row_that_fails_for_one_model_counts_for_none():
    summary = summarise("ab", rows_of([1, 1, 0], [None, 1, 1]))
    assert (summary.rows, [model.score for model in summary.models]) == (2, [0.5, 1])
    assert [model.failed_rows for model in summary.models] == [[], [1]]


def test_pass_at_k_is_averaged_over_rows_and_needs_verdicts():
    samples = [[1, 0, 0, 0], [0, 0, 0, 0]]
    (model,) = summarise("a", rows_of(samples)).models
    assert [(each.k, each.score) for each in model.pass_at_k] == [(1, 0.125), (2, 0.25), (4, 0.5)]
    assert summarise("a", rows_of(samples, verdicts=False)).models[0].pass_at_k == []
