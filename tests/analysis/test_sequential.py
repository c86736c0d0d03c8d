import numpy as np
import pytest
from scipy import stats

from tests.benchmarks.adding_seeds import Trials
from workbench.analysis.statistics.difference import risk_of_verdict
from workbench.analysis.statistics.sequential import Decision, boundary_after, decide, rank_statistic


def test_the_statistic_is_scipys_mann_whitney_z_with_ties():
    first, second = np.array([500, 500, 500, 410, 500, 320.0]), np.array([500, 200, 410, 90, 130.0])
    p = stats.mannwhitneyu(first, second, alternative="greater", method="asymptotic", use_continuity=False)
    assert rank_statistic(first, second) == pytest.approx(stats.norm.isf(p.pvalue))
    assert rank_statistic(np.ones(5), np.ones(5)) == 0


def test_a_group_that_only_varies_more_gets_brunner_and_munzels_smaller_z():
    wide, narrow = np.array([-9, -8, 7, 8, 9, 10.0]), np.arange(6.0)
    assert rank_statistic(wide, narrow) == pytest.approx(-stats.brunnermunzel(wide, narrow).statistic)


def test_the_first_look_that_passes_the_boundary_decides():
    low, high = np.arange(12.0), np.arange(12.0) + 100
    assert decide(high[:5], low[:5], (1, 1)) == Decision(0, (5, 5))
    assert decide(low, high, (1, 1)) == Decision(-1, (6, 6))
    assert decide(high[:7], low, (2, 10)) == Decision(1, (4, 10))


def test_the_look_that_the_user_has_had_is_paid_for():
    assert [risk_of_verdict(count, count) for count in (2, 4, 5)] == [0, 2 / 70, 12 / 252]
    assert [boundary_after((count, count)) for count in (2, 3, 4, 5, 10)] == [2.7, 3.3, 3.1, 3.5, None]
    assert decide(np.arange(12.0) + 100, np.arange(12.0), (5, 5)).seeds == (9, 9)


def test_looking_after_every_seed_keeps_false_verdicts_near_5_percent():
    trials = Trials("two humps", 600)
    signs, seeds = trials.verdicts((1, 1))
    assert 0.02 < np.mean(signs != 0) < 0.065 < 0.2 < trials.uncorrected()
    for at in (*np.flatnonzero(signs)[:5], *np.flatnonzero(signs == 0)[:5]):
        assert decide(trials.first[at], trials.second[at], (1, 1)) == Decision(signs[at], (seeds[at],) * 2)
