import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from workbench.analysis.statistics.estimates import wilson_interval
from workbench.data.rows import PreferenceRow
from workbench.language.preferences import preference_metrics


@given(st.integers(1, 2000), st.floats(0, 1))
def test_the_interval_is_scipys_wilson_interval(count, share):
    right = round(share * count)
    expected = binomtest(right, count).proportion_ci(method="wilson")
    assert wilson_interval(right / count, count) == pytest.approx(tuple(expected), abs=1e-6)


def test_a_tie_counts_as_half_and_the_baseline_picks_whichever_length_wins():
    rows = [PreferenceRow("?", "a", "bb")] * 3 + [PreferenceRow("?", "aaa", "b")]
    metrics = preference_metrics([math.log(3), math.log(3), 0.0, -math.log(3)], rows)
    assert metrics["eval/accuracy"] == 2.5 / 4
    assert metrics["eval/length_baseline"] == 3 / 4
    assert metrics["eval/loss"] == pytest.approx(-math.log(3 / 4 * 3 / 4 * 1 / 2 * 1 / 4) / 4)
