"""Normalised aggregates and profiles, held against rliable's on the same scores."""

from unittest import mock

import numpy as np
import pytest

from workbench.analysis.statistics.aggregates import aggregates, profile

NAMES = ("iqm", "mean", "median", "optimality_gap")
THRESHOLDS = np.linspace(-0.2, 1.6, 10)


def scores(runs, tasks):
    """(runs, tasks), skewed and with ties, on tasks of unequal difficulty."""
    return np.random.default_rng(runs).gamma(2, np.linspace(0.2, 0.5, tasks), (runs, tasks)).round(2) - 0.1


def rliables_aggregates(matrix):
    from rliable import metrics

    return np.array([getattr(metrics, f"aggregate_{name}")(matrix) for name in NAMES])


@pytest.mark.parametrize("shape", [(1, 2), (3, 3), (5, 2), (5, 7), (10, 4)])
def test_the_aggregates_are_rliables(shape):
    found = aggregates(list(scores(*shape).T))
    assert [found[name].value for name in NAMES] == pytest.approx(rliables_aggregates(scores(*shape)))
    assert (found["iqm"].interval is None) == (shape[0] == 1)


def test_the_intervals_and_profiles_are_those_of_rliables_stratified_bootstrap():
    # rliable needs arch 7, which calls this decorator in a way that pandas 3 refuses.
    with mock.patch("pandas.util._decorators.deprecate_kwarg", lambda *_, **__: lambda function: function):
        from rliable import library
    np.random.seed(0)
    matrix = scores(8, 5)
    _, theirs = library.get_interval_estimates({"": matrix}, rliables_aggregates, reps=1500)
    found = aggregates(list(matrix.T))
    assert pytest.approx(theirs[""], abs=0.015) == np.array([found[name].interval for name in NAMES]).T
    shares, bands = library.create_performance_profile({"": matrix}, THRESHOLDS, reps=1000)
    own = profile(list(matrix.T), THRESHOLDS)
    assert own.shares == pytest.approx(shares[""])
    assert np.array(own.band) == pytest.approx(bands[""], abs=1.01 / matrix.size)


def test_a_task_with_more_runs_weighs_no_more_than_another():
    tasks = [np.zeros(2), np.ones(6)]
    assert [each.value for each in aggregates(tasks).values()] == pytest.approx([0.5] * 4)
    assert profile(tasks, np.array([-1, 0, 1])).shares.tolist() == [1, 0.5, 0]
    assert aggregates(tasks)["mean"].interval == (0.5, 0.5)
