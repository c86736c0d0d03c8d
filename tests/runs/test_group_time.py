import pytest

from tests.support.made_up_runs import make_runs
from workbench.runs.groups import Group
from workbench.runs.record import Labels, Period
from workbench.runs.store import Entry


@pytest.fixture
def group(store):
    """Of seeds with 100 steps to take, each given as its status, step, seconds and periods."""
    (run,) = make_runs(store, {"training.steps": 100})

    def entry(status, step, seconds, *periods):
        periods = [Period(began=began, seconds=length) for began, length in periods]
        changes = {"status": status, "step": step, "seconds": seconds, "periods": periods}
        return Entry(run, run.record().model_copy(update=changes), Labels())

    return lambda *seeds: Group("", tuple(entry(*seed) for seed in seeds))


def test_time_side_by_side_counts_once_and_a_pause_not_at_all(group):
    seeds = (
        ("finished", 100, 10, (0, 10)),
        ("finished", 100, 10, (2, 4), (50, 6)),
        ("finished", 100, 8, (9, 8)),
    )
    assert group(*seeds).seconds == 17 + 6


def test_seeds_that_shared_a_clock_and_then_resumed_in_turn_count_each_part_truly(group):
    assert group(("finished", 100, 10, (0, 3)), ("finished", 100, 10, (3, 3))).seconds == 7 + 6


def test_time_left_is_for_the_seeds_that_will_train_on_the_cores_in_use(group):
    seeds = ("running", 50, 5), ("running", 80, 8), ("queued", 0, 0), ("stopped", 10, 1)
    assert group(*seeds).seconds_left == pytest.approx(2 + 10)
