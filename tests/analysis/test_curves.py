import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.analysis.bands import band
from workbench.analysis.comparison import distinct_labels
from workbench.analysis.smoothing import smooth
from workbench.analysis.thinning import thin

VALUES = st.lists(st.floats(-1e6, 1e6) | st.just(np.nan), min_size=1, max_size=200).map(np.array)


def test_smoothing_does_not_cling_to_the_first_point():
    assert smooth(np.array([100.0, 0.0]), 0.99) == pytest.approx([100, 49.7], abs=0.05)


@given(VALUES, st.floats(0, 0.999))
def test_smoothing_agrees_with_pandas_and_keeps_gaps(values, weight):
    expected = pandas.Series(values).ewm(alpha=1 - weight, ignore_na=True).mean().where(np.isfinite(values))
    np.testing.assert_allclose(smooth(values, weight), expected, atol=1e-6)


@pytest.mark.parametrize("span", [(0, 1e6), (5e5, 8e5), (654_000, 655_000), (654_320, 654_322)])
def test_one_spike_in_a_million_points_shows_at_every_zoom(span):
    values = np.zeros(10**6)
    values[654_321], values[654_322] = 50, np.nan
    _, drawn = thin(np.arange(1e6), values, *span, bins=300)
    assert np.nanmax(drawn) == 50
    assert len(drawn) <= 2 * 302


@given(VALUES, st.integers(1, 30), st.integers(0, 99))
def test_thinning_keeps_order_ends_and_extremes_of_uneven_steps(values, bins, seed):
    steps = np.cumsum(np.random.default_rng(seed).exponential(size=len(values)) ** 3)
    x, y = thin(steps, values, steps[0], steps[-1], bins)
    assert (x[0], x[-1]) == (steps[0], steps[-1])
    assert (np.diff(x) >= 0).all()
    np.testing.assert_equal(
        (np.fmin.reduce(y), np.fmax.reduce(y)), (np.fmin.reduce(values), np.fmax.reduce(values))
    )


def test_runs_with_different_steps_and_lengths_give_one_band():
    merged = band(
        [(np.array([0.0, 10, 20]), np.array([0.0, 10, 20])), (np.array([5.0, 15]), np.array([1.0, 3]))]
    )
    assert merged.steps.tolist() == [0, 5, 10, 15, 20]
    assert merged.mean.tolist() == [0, 3, 6, 9, 20]
    assert (merged.least.tolist(), merged.greatest.tolist()) == ([0, 1, 2, 3, 20], [0, 5, 10, 15, 20])


def test_runs_with_one_name_are_told_apart_by_a_setting():
    documents = [{"seed": 0, "algorithm": {"gamma": gamma}} for gamma in (0.9, 0.99, 0.99, 0.5)]
    assert distinct_labels(["A", "A", "A", "B"], documents) == [
        "A (gamma 0.9)",
        "A (gamma 0.99)",
        "A (gamma 0.99) #2",
        "B",
    ]
