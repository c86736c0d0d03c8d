import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.analysis.diagnosis.finding import StepRange, find_step_range
from workbench.analysis.diagnosis.series import Condenser, Series, lasting
from workbench.runs.metrics.log import Curve


def curve(values, lineage=None):
    steps = np.arange(1.0, len(values) + 1)
    return Curve(steps, np.asarray(values, float), steps, lineage or object())


def test_means_and_medians_look_back_only_and_wait_for_enough_points():
    series = Series(np.array([10.0, 20, 30, 40]), np.array([1.0, 2, 9, 4]))
    np.testing.assert_array_equal(series.mean(2), [np.nan, 1.5, 5.5, 6.5])
    np.testing.assert_array_equal(series.median(3), [np.nan, np.nan, 2, 4])
    np.testing.assert_array_equal(series.at(np.array([5, 20, 39, 99])), [np.nan, 2, 9, 4])


def test_noise_is_the_deviation_about_a_trend_and_not_the_trend():
    steps = np.arange(4000.0)
    values = steps / 100 + np.random.default_rng(0).normal(0, 2, len(steps))
    assert Series(steps, values).noise()[-1] == pytest.approx(2, rel=0.05)


def test_a_condition_lasts_only_while_it_is_unbroken():
    holds = np.array([1, 1, 0, 1, 1, 1, 1], bool)
    assert lasting(holds, 3).tolist() == [False] * 5 + [True] * 2


def test_the_latest_spell_is_the_one_reported():
    values = np.array([0.0, 9, 5, 0, 9, 5])
    series = Series(np.arange(6.0), values)
    assert find_step_range(series, values > 8, values < 1) == StepRange(4, 4, None)
    assert find_step_range(series, values[:4] > 8, values[:4] < 1) == StepRange(1, 1, 3)
    assert find_step_range(series, values > 9) is None


def test_a_million_points_become_a_few_thousand_means():
    condenser = Condenser()
    condenser.take(curve(np.arange(1_000_000)))
    series = condenser.series
    assert len(series) < 3400
    assert (series.steps[511:514].tolist(), series.values[511:514].tolist()) == (
        [512, 514, 516],
        [511, 512.5, 514.5],
    )
    assert series.steps[-1] > 0.99e6


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 5000), min_size=1, max_size=6), st.integers(0, 4999))
def test_points_condense_the_same_however_they_arrive(cuts, gap):
    values = np.random.default_rng(0).normal(size=5000)
    values[gap] = np.nan
    whole, pieces, lineage = Condenser(), Condenser(), object()
    whole.take(curve(values))
    for count in [*sorted(cuts), 5000]:
        pieces.take(curve(values[:count], lineage))
    np.testing.assert_array_equal(pieces.series.steps, whole.series.steps)
    np.testing.assert_allclose(pieces.series.values, whole.series.values)
    assert pieces.first_gap == whole.first_gap == gap + 1
    assert np.isfinite(whole.series.values).all()


def test_points_that_a_resume_withdrew_are_forgotten():
    condenser = Condenser()
    condenser.take(curve([1, np.nan, 3]))
    assert condenser.take(curve([1]))
    assert (condenser.series.values.tolist(), condenser.first_gap) == ([1], None)
