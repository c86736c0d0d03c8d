import numpy as np
import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from workbench.analysis.curves.bands import Membership, Tenure
from workbench.analysis.curves.shapes import SECONDS, Shape, Style
from workbench.analysis.curves.smoothing import Smoother
from workbench.analysis.curves.thinning import Series
from workbench.runs.metrics.log import Curve

VALUES = st.lists(st.floats(-1e6, 1e6) | st.just(np.nan), min_size=1, max_size=200).map(np.array)


def curve(steps, values, seconds=None):
    return Curve(*(np.array(each, float) for each in (steps, values, steps if seconds is None else seconds)))


def shape(curves, across=(), **style):
    (made := Shape(Style("reward/mean", **style))).follow(curves, across)
    return made


def test_smoothing_does_not_cling_to_the_first_point():
    assert Smoother(0.99).add(np.array([100.0, 0.0])) == pytest.approx([100, 49.7], abs=0.05)


@given(VALUES, st.floats(0, 0.999), st.integers(0, 200))
def test_smoothing_in_two_parts_agrees_with_pandas_and_keeps_gaps(values, weight, cut):
    expected = pandas.Series(values).ewm(alpha=1 - weight, ignore_na=True).mean().where(np.isfinite(values))
    smoother = Smoother(weight)
    np.testing.assert_allclose(
        [*smoother.add(values[:cut]), *smoother.add(values[cut:])], expected, atol=1e-6
    )


def test_one_spike_in_a_million_points_shows_at_every_zoom_and_in_its_place():
    values = np.zeros(10**6)
    values[654_321], values[654_322] = 50, np.nan
    drawn = shape([curve(np.arange(1e6), values)], smoothing=0.99)
    for width in np.geomspace(2, 2e6, 40):
        outline = drawn.outline(654_321 - 0.3 * width, 654_321 + 0.7 * width, bins=300)
        assert np.nanmax(outline.raw) == 50
        assert abs(outline.x[np.nanargmax(outline.raw)] - 654_321) <= 2 * width / 300
        assert len(outline.x) <= 2 * 304
        assert outline.gaps.tolist() == [654_322]


@given(st.integers(1, 5000), st.integers(1, 30), st.integers(0, 99), st.sampled_from([0, 0.9]))
def test_a_series_taken_in_parts_keeps_order_ends_and_every_extreme_of_uneven_steps(
    count, bins, seed, weight
):
    chance = np.random.default_rng(seed)
    steps, values = np.cumsum(chance.exponential(size=count) ** 5 + 1e-3), chance.normal(size=count)
    values[chance.random(count) < 0.05] = np.nan
    series, whole = Series(weight), curve(steps, values)
    while series.follow(whole, int(chance.integers(1, 900))):
        pass
    x, line, raw = series.thinned(steps[0], steps[-1], bins)
    assert (x[0], x[-1]) == (steps[0], steps[-1]) and (np.diff(x) >= 0).all()
    reach = 2.01 * (steps[-1] - steps[0]) / bins
    near = (np.abs(x - steps[:, None]) <= reach)[np.isfinite(values)]
    for drawn, true in ((raw, values), (line, Smoother(weight).add(values))):
        true = true[np.isfinite(true), None]
        assert (near & (drawn >= true - 1e-9)).any(axis=1).all()
        assert (near & (drawn <= true + 1e-9)).any(axis=1).all()
        assert np.isin(drawn[np.isfinite(drawn)].round(6), true.round(6)).all()


def test_a_longer_curve_costs_only_its_new_points_and_a_rewound_one_starts_again():
    series, whole = Series(0.5), curve(range(1000), range(1000))
    assert (
        series.follow(Curve(whole.steps[:990], whole.values[:990], whole.seconds[:990], whole.lineage)) == 990
    )
    assert series.follow(whole) == 10
    assert series.follow(curve([0, 1], [7, 7])) == 2
    assert series.line.tolist() == [7, 7]


def test_a_band_begins_with_its_last_seed_and_holds_each_value_for_as_long_as_that_seed_trained():
    drawn = shape([curve([0, 10, 20], [0, 10, 20]), curve([5, 15], [1, 3])])
    outline = drawn.outline(0, 20, 100)
    np.testing.assert_equal((outline.x, outline.line), ([0, 5, 10, 15, 20], [np.nan, 3, 6, 9, 11.5]))
    np.testing.assert_equal(outline.band, [[np.nan, 1, 2, 3, 3], [np.nan, 5, 10, 15, 20]])
    drawn.count_as(Membership((Tenure(), Tenure(step=17))))
    outline = drawn.outline(0, 20, 100)
    np.testing.assert_equal(outline.line, [np.nan, 3, 6, 9, np.nan])
    np.testing.assert_equal(outline.strands[0][1], [0, 5, np.nan, 15, 20])
    assert np.isnan(drawn.read_at(20).value)


def test_a_band_bridges_a_value_that_is_missing_from_one_seed():
    outline = shape([curve([1, 2, 3], [0, np.nan, 4]), curve([1, 2, 3], [10, 10, 10])]).outline(1, 3, 100)
    assert (outline.line.tolist(), outline.gaps.tolist()) == ([5, 6, 7], [2])


@pytest.mark.parametrize(
    ("centre", "peer"),
    [("iqm", lambda x, axis: stats.trim_mean(x, 0.25, axis)), ("mean", np.mean), ("median", np.median)],
)
def test_a_band_agrees_with_scipys_bootstrap(centre, peer):
    values = np.random.default_rng(1).normal(size=(20, 3))
    outline = shape([curve([1, 2, 3], seed) for seed in values], centre=centre).outline(1, 3, 100)
    expected = stats.bootstrap((values,), peer, axis=0, method="percentile", rng=0).confidence_interval
    np.testing.assert_allclose(outline.line, peer(values, axis=0))
    np.testing.assert_allclose(outline.band, expected, atol=0.1)


def test_a_spike_in_one_seed_is_marked_though_the_centre_hides_it():
    values = np.random.default_rng(0).normal(size=(8, 50_000))
    values[3, 31_234] = 90
    outline = shape([curve(range(50_000), seed) for seed in values]).outline(0, 50_000, 200)
    assert len(outline.x) <= 404 and outline.line.max() < 5
    assert outline.spikes[1].tolist() == [90] and abs(outline.spikes[0][0] - 31_234) < 500


def test_against_wall_time_seeds_are_aligned_by_their_own_clocks_which_never_run_backwards():
    quick, slow = curve([1, 2, 3], [0, 4, 8], [0, 1, 2]), curve([1, 2, 3], [0, 4, 8], [0, 2, 4])
    outline = shape([quick, slow], against=SECONDS).outline(0, 4, 100)
    assert (outline.x.tolist(), outline.line.tolist()) == ([0, 1, 2, 4], [0, 3, 6, 8])
    assert shape([curve([1, 2, 3], [1, 2, 3], [5, 1, 6])], against=SECONDS).outline(0, 6, 9).x.tolist() == [
        5,
        5,
        6,
    ]


def test_a_metric_is_paired_with_another_by_step():
    rewards = [curve([0, 10, 20], [1, 2, 3]), curve([0, 10, 20], [3, 4, 5])]
    kls = [curve([5, 20], [1, 4]), curve([5, 20], [3, 6])]
    outline = shape(rewards, kls, against="kl/reference").outline(0, 1, 100)
    np.testing.assert_equal((outline.x, outline.line), ([np.nan, 3, 5], [np.nan, 3, 4]))
