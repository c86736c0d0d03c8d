"""The lesson on search shows what its text says, on seeds that it was not tuned on."""

import numpy as np
import pytest

from tests.support.lessons import means, study


@pytest.mark.slow
def test_a_network_that_learns_from_search_pulls_ahead_and_searching_in_play_helps_sooner_still(store):
    variants = study(store, "search", range(100, 105))
    taught, alone = means(variants, "reward/mean", start=0.5)
    assert taught.min() > alone.max()
    early = means(variants, "reward/mean", 0.2, 0.35)[0]
    searching, _ = means(variants, "eval/score", 0.2, 0.35)
    final, final_alone = means(variants, "eval/score", start=1.0)
    assert np.median(searching) > np.median(early) + 0.05
    assert np.median(searching) == pytest.approx(np.median(final), abs=0.06)
    assert np.median(final_alone) < np.median(final) < 1
