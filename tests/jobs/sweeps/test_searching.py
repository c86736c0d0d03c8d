"""The controller and the results, on curves that are written rather than trained."""

import math

import numpy as np
import pytest

from tests.support.queueing import lay_out_sweep, play_out
from workbench.jobs.sweeps.chart_data import Scale, heat_map
from workbench.jobs.sweeps.controller import scores_by_tenth
from workbench.jobs.sweeps.folder import Dimension
from workbench.jobs.sweeps.results import best_of, merits, outcomes_of, records_on_disk
from workbench.runs.metrics.log import Curve
from workbench.system.errors import InputError

RATE, GAMMA = "algorithm.learning_rate", "algorithm.gamma"


def peak(values, seed, share):
    return share * (100 - 10 * (math.log10(values[RATE]) + 3) ** 2)


def test_a_grid_is_ranked_by_the_interquartile_mean_and_mapped(store):
    folder = lay_out_sweep(store, {RATE: [0.1, 0.01], GAMMA: [0.5, 0.9]}, seeds=range(4))
    by_seed = {0.1: [0, 10, 20, 1000], 0.01: [30, 30, 30, 30]}
    outcomes = play_out(folder, lambda values, seed, _: by_seed[values[RATE]][seed] + values[GAMMA])
    assert [(each.number, round(each.score, 9)) for each in outcomes] == [
        (4, 30.9),
        (3, 30.5),
        (2, 15.9),
        (1, 15.5),
    ]
    assert {run.experiment().algorithm.gamma for run in map(store.find, outcomes[0].runs)} == {0.9}
    found = heat_map(outcomes, *folder.read().dimensions)
    assert (found.columns, found.rows) == (["0.01", "0.1"], ["0.5", "0.9"])
    assert {place: trials[0].number for place, trials in found.cells.items()} == {
        (0, 1): 4,
        (0, 0): 3,
        (1, 1): 2,
        (1, 0): 1,
    }
    assert merits(outcomes, True) == pytest.approx({4: 1, 3: 15 / 15.4, 2: 0.4 / 15.4, 1: 0})


def test_the_lowest_wins_where_that_is_the_goal_and_a_trial_with_a_failed_seed_never_does(store):
    folder = lay_out_sweep(store, {GAMMA: [0.1, 0.5, 0.9]}, seeds=[0, 1], goal="lowest")
    first = play_out(folder, lambda values, *_: values[GAMMA])[0]
    assert first.values == {GAMMA: 0.1}
    run = store.find(first.runs[1])
    run.write_record(run.stored_record().model_copy(update={"status": "failed"}))
    outcomes = outcomes_of(folder.read(), records_on_disk(folder))
    assert (best_of(outcomes).values, outcomes[-1].status, outcomes[-1].score) == (
        {GAMMA: 0.5},
        "failed",
        None,
    )


def test_a_search_closes_in_on_the_peak_and_prunes_only_trials_below_the_median(store):
    folder = lay_out_sweep(store, {RATE: "1e-7..1 log"}, method="search", trials=24)
    outcomes = sorted(play_out(folder, peak), key=lambda each: each.number)
    finals = [peak(each.values, 0, 1) for each in outcomes]
    for index, outcome in enumerate(outcomes):
        finished = [final for final, each in zip(finals[:index], outcomes, strict=False) if each.counts]
        lags = len(finished) >= 3 and finals[index] < np.median(finished)
        assert (outcome.status, outcome.done) == (("pruned", 0.3) if lags else ("finished", 1))
    assert any(each.status == "pruned" for each in outcomes)
    # Drawn blindly, a rate is 1.8 decades from the peak on average, and a mean of twelve is that ± 0.3.
    assert np.mean([abs(math.log10(each.values[RATE]) + 3) for each in outcomes[12:]]) < 1.2


def test_a_search_that_is_taken_over_half_way_tries_what_an_unbroken_one_would(store):
    varied = {RATE: "1e-7..1 log", "algorithm.hidden_sizes": "8; 8, 8", "algorithm.epochs": "1..50"}
    whole, broken = (lay_out_sweep(store, varied, method="search", trials=8) for _ in range(2))
    play_out(whole, peak)
    play_out(broken, peak, most=5)
    play_out(broken, peak)
    assert [each.values for each in broken.read().trials] == [each.values for each in whole.read().trials]


def test_a_search_never_repeats_a_trial(store):
    folder = lay_out_sweep(store, {RATE: [1e-4, 1e-3, 1e-2], GAMMA: [0.5, 0.9]}, method="search", prune=False)
    tried = [tuple(each.values.values()) for each in play_out(folder, peak)]
    assert len(tried) == len(set(tried)) == 6


def test_a_sweep_ends_once_a_trial_shows_that_its_metric_is_not_logged(store):
    folder = lay_out_sweep(store, {GAMMA: [0.1, 0.5, 0.9]}, metric="eval/reward")
    with pytest.raises(InputError, match="Did you mean 'eval/return'"):
        play_out(folder, lambda *_: 1)
    assert len(folder.read().trials) == 1


def test_trials_of_unlike_pace_are_compared_at_the_same_share_of_their_steps():
    def curve(steps, values):
        return Curve(np.array(steps, float), np.array(values, float), np.zeros(len(steps)))

    assert scores_by_tenth([curve([21, 42], [2, 4]), curve([10, 20, 30], [0, np.nan, 8])], 100) == [1, 5, 6]


def test_a_searched_range_is_placed_on_its_own_scale():
    scale = Scale.spanning(Dimension(key=RATE, label="", logarithmic=True), [1e-5, 1e-1, None])
    assert (scale.position(1e-4), scale.position("text")) == (pytest.approx(0.25), None)
    assert [text for _, text in scale.ticks()] == ["1e-5", "0.001", "0.1"]


@pytest.mark.parametrize("content", [b"", b"[]", b'{"format": 2}', b"[" * 100_000])
def test_a_damaged_log_of_trials_is_refused(store, content):
    folder = lay_out_sweep(store, {GAMMA: [0.5]})
    folder.log_file.write_bytes(content)
    with pytest.raises(InputError, match="still in Compare"):
        folder.read()


def test_an_access_token_is_not_written_into_a_sweep(store):
    with pytest.raises(InputError, match="token"):
        lay_out_sweep(store, {"task.env_args.key": ["hf_" + "a1B" * 12, "none"]})
    assert not store.folder.exists()
