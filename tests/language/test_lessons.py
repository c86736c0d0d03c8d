"""The course's lessons on language models show what their text says, on seeds that they were not tuned on."""

import numpy as np
import pytest

from tests.support.lessons import means, study

SEEDS = range(100, 103)

pytestmark = pytest.mark.slow


def test_few_pairs_beat_choosing_by_length_and_many_have_the_lower_loss(store):
    variants = study(store, "preferences", SEEDS)
    assert np.array(means(variants, "eval/accuracy", end=0)) == pytest.approx(0.5)
    assert np.array(means(variants, "eval/length_baseline")) == pytest.approx(0.64)
    assert np.min(means(variants, "eval/accuracy", start=1.0)) > 0.7
    many, few = means(variants, "eval/loss", start=1.0)
    assert many.max() < few.min() and np.median(many) < 0.75 * np.median(few)


def test_without_a_kl_penalty_the_reward_rises_while_the_model_drifts_and_the_judge_lags(store):
    variants = study(store, "kl-penalty", SEEDS)
    before, after = means(variants, "reward/mean", end=0.15), means(variants, "reward/mean", start=0.75)
    assert (np.array(after) > np.array(before) + 0.1).all()
    held, free = means(variants, "kl/reference", start=0.75)
    assert held == pytest.approx(4, abs=2) and free.min() > 3 * held.max()
    held, free = means(variants, "reward/judge", start=0.75)
    assert (held > means(variants, "reward/judge", end=0.15)[0]).all() and held.min() > free.max() + 0.2


def test_a_low_beta_moves_dpo_further_for_the_same_accuracy(store):
    variants = study(store, "dpo", SEEDS)
    high, low = means(variants, "eval/accuracy", start=1.0)
    assert min(high.min(), low.min()) > 0.9 and np.median(low) < np.median(high) + 0.02
    high, low = means(variants, "kl/reference", start=0.75)
    assert low.min() > high.max() and np.median(low) > 3 * np.median(high)
