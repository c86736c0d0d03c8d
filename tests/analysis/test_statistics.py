import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.benchmarks.false_positives import SHAPES, called_different, interval_covers, is_higher
from workbench.analysis.statistics.difference import difference
from workbench.analysis.statistics.estimates import estimate, iqm

PEERS = {"iqm": lambda x, axis: stats.trim_mean(x, 0.25, axis), "mean": np.mean, "median": np.median}
SCORES = st.lists(st.integers(-5, 5).map(float) | st.floats(-1e3, 1e3, width=32), min_size=3, max_size=6)


def test_the_iqm_drops_a_quarter_at_each_end_and_whatever_is_not_finite():
    assert iqm([1, 2, 3, 4, 5, 6, 7, 1000, np.nan, np.inf]) == 4.5
    assert np.isnan(iqm([np.nan]))


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=30))
def test_the_iqm_is_scipys_trimmed_mean(scores):
    assert iqm(scores) == pytest.approx(stats.trim_mean(scores, 0.25), abs=1e-6)


@pytest.mark.parametrize("centre", PEERS)
@pytest.mark.parametrize("count", [5, 10, 30])
def test_an_interval_agrees_with_scipys_percentile_bootstrap(centre, count):
    scores = np.random.default_rng(count).normal(size=count)
    resampled = stats.bootstrap((scores,), PEERS[centre], method="percentile", rng=1).bootstrap_distribution
    # Both are random samples of one distribution, so their 2.5% points agree to within its 1.9% and 3.1%.
    for end, shares in zip(estimate(scores, centre).interval, ([0.019, 0.031], [0.969, 0.981]), strict=True):
        least, most = np.quantile(resampled, shares)
        assert least - 1e-12 <= end <= most + 1e-12


def test_one_run_has_no_interval_and_equal_runs_one_of_no_width():
    assert estimate([3.0]).interval is None
    assert estimate([0.1] * 3).interval == pytest.approx((0.1, 0.1), abs=1e-16)


@given(SCORES, SCORES)
def test_the_probability_of_improvement_is_scipys_mann_whitney_u(first, second):
    expected = stats.mannwhitneyu(first, second, method="asymptotic").statistic / (len(first) * len(second))
    assert difference(first[:2], second).interval is None
    assert difference(first, second).probability == pytest.approx(expected)


@pytest.mark.parametrize("centre", ["iqm", "mean"])
def test_the_ends_of_a_difference_are_where_scipys_permutation_test_changes_its_mind(centre):
    first, second = np.random.default_rng(3).normal([[1], [0]], size=(2, 6))

    def p_value(shift, side):
        def gap(a, b, axis):
            return PEERS[centre](a, axis=axis) - PEERS[centre](b, axis=axis)

        return stats.permutation_test((first - shift, second), gap, alternative=side).pvalue

    low, high = difference(first, second, centre).interval
    assert p_value(low - 1e-3, "greater") <= 0.025 < p_value(low + 1e-3, "greater")
    assert p_value(high + 1e-3, "less") <= 0.025 < p_value(high - 1e-3, "less")


def test_with_three_seeds_the_interval_is_no_narrower_than_scipys_welch_interval():
    first, second = [10.0, 12, 17], [1.0, 2, 4]
    expected = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert difference(first, second).interval == pytest.approx(tuple(expected))


@given(SCORES, SCORES)
def test_the_quick_test_is_the_intervals_own_whichever_group_is_first(first, second):
    found, (a, b) = difference(first, second), map(np.array, (first, second))
    assert found.sign == is_higher(a, b) - is_higher(b, a)
    assert found.interval[0] <= found.value <= found.interval[1]


@pytest.mark.parametrize("seeds", [3, 5, 10])
def test_identical_groups_are_seldom_called_different_and_distant_ones_mostly_are(seeds):
    # 7.5% is 5% and a little over two standard errors of 400 trials.
    assert called_different(SHAPES["normal"], seeds, trials=400) <= 0.075
    assert called_different(SHAPES["normal"], seeds, trials=50, shift=5) >= 0.8


@pytest.mark.parametrize(("seeds", "share"), [(3, 0.75), (5, 0.87), (10, 0.93)])
def test_a_groups_interval_covers_as_often_as_the_report_says(seeds, share):
    assert interval_covers(SHAPES["normal"], seeds, trials=2000) == pytest.approx(share, abs=0.025)
