"""No point of a table is lost, whatever runs and repeats it holds."""

import math

import pytest

from tests.support.made_up_logs import event, points, records


def rewards(outcomes):
    return {each.record.name.partition(" · ")[2]: points(each)["reward/mean"] for each in outcomes}


def test_two_environments_in_one_table_are_two_runs_that_know_their_task(outcomes, samples):
    cart, acrobot = found = outcomes(samples / "two-series.csv")
    assert rewards(found) == {
        "CartPole": [(100, 100), (200, 200), (300, 300)],
        "Acrobot": [(100, -100), (200, -200), (300, -300)],
    }
    assert (cart.record.task, acrobot.record.task, cart.notes) == ("CartPole", "Acrobot", ())


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("arm,step,reward\nA,1,5\nB,1,7\nA,2,6\nB,2,8\n", "A B"),
        ("arm,step,reward\nA,2,6\nB,2,8\nA,1,5\nB,1,7\n", "A B"),
        ("gamma,step,reward\n0.9,1,5\n0.99,1,7\n0.9,2,6\n0.99,2,8\n", "gamma=0.9 gamma=0.99"),
        ("arm,step,metric,value\nA,1,reward,5\nA,2,reward,6\nB,1,reward,7\nB,2,reward,8\n", "A B"),
        ("split,step,reward\nA,1,5\nA,2,6\nB,1,7\nB,2,8\n", "a b"),
        ("env,step,reward\nA,1,5\na,2,6\nB,1,7\nB,2,8\nTotal,6,26\n", "A B"),
        ("step,reward\n1,5\n2,6\n1,7\n2,8\n", " #2"),
    ],
)
def test_whatever_tells_two_series_apart_makes_two_runs(outcomes, write, content, names):
    found = {name.lower(): each for name, each in rewards(outcomes(write("a.csv", content))).items()}
    assert found == dict(zip(names.lower().split(" "), ([(1, 5), (2, 6)], [(1, 7), (2, 8)]), strict=True))


def test_variants_with_seeds_of_their_own_are_not_one_group(outcomes, write):
    rows = "".join(f"{'AB'[seed // 2]},{seed},{step},{seed}\n" for seed in range(4) for step in (1, 2))
    groups = [each.record.group for each in outcomes(write("a.csv", f"agent,seed,step,reward\n{rows}"))]
    assert groups[0] == groups[1] != groups[2] == groups[3]


def test_a_task_that_changes_as_one_training_goes_on_does_not_split_it(imported, write):
    outcome = imported(write("a.csv", "task,step,reward\neasy,1,5\neasy,2,6\nhard,3,1\nhard,4,2\n"))
    assert len(points(outcome)["reward/mean"]) == 4 and "under 'task'" in outcome.notes[0]


def test_a_table_that_is_sorted_by_metric_is_one_run(imported, write):
    found = points(imported(write("a.csv", "name,step,value\na,1,5\na,2,6\nb,1,7\nb,2,8\n")))
    assert found == {"a": [(1, 5), (2, 6)], "b": [(1, 7), (2, 8)]}


def test_batches_that_count_within_epochs_are_added_up(imported, write):
    found = points(imported(write("a.csv", "epoch,step,loss\n0,0,9\n0,1,8\n1,0,7\n1,1,6\n")))
    assert found["loss/total"] == [(0, 9), (1, 8), (2, 7), (3, 6)]


def test_episodes_that_end_at_one_step_all_count(imported, samples, write):
    episodes = [(400, 20), (400, 40), (400, 60), (800, 100), (800, 180)]
    logged = write("a.tfevents", records(event(step, reward=value + 1) for step, value in episodes))
    assert points(imported(samples / "same-step.csv"))["reward/mean"] == [(400, 40), (800, 140)]
    assert points(imported(logged))["reward/mean"] == [(400, 41), (800, 141)]


def test_parallel_environments_are_one_run(imported, write):
    outcome = imported(write("a.csv", "step,env_idx,reward\n10,0,1\n10,1,3\n20,0,5\n20,1,7\n"))
    assert points(outcome)["reward/mean"] == [(10, 2), (20, 6)]


def test_steps_that_are_redone_from_a_checkpoint_replace_the_earlier_ones(imported, write):
    outcome = imported(write("a.csv", "step,loss\n1,9\n2,8\n3,7\n2,6\n3,5\n4,4\n"))
    assert points(outcome)["loss/total"] == [(1, 9), (2, 6), (3, 5), (4, 4)] and "restart" in outcome.notes[0]


def test_frames_are_steps_and_rows_without_steps_are_numbered_within_each_seed(outcomes, samples, write):
    assert [each.record.step for each in outcomes(samples / "frames.csv")] == [10_000, 10_000]
    assert [each.record.step for each in outcomes(write("a.csv", "seed,loss\n1,5\n1,4\n2,3\n2,2\n"))] == [
        2,
        2,
    ]


def test_a_row_that_lacks_the_best_count_keeps_its_point(imported, write):
    found = points(
        imported(write("a.csv", "_step,global_step,loss,reward\n0,64,9,\n1,,,3\n2,128,8,\n3,,,4\n"))
    )
    assert found["reward/mean"] == [(64, 3), (128, 4)]


@pytest.mark.parametrize("nan", ["nan", "", "NA", "#NUM!", "-inf"])
def test_a_seed_that_diverged_ends_in_nan_however_that_was_written(outcomes, samples, write, nan):
    found = outcomes(write("a.csv", (samples / "diverged.csv").read_text().replace("nan", nan)))
    diverged = [each for each in found if each.record.summary["reward/mean"] is None]
    assert (len(found), len(diverged), {each.record.step for each in found}) == (20, 7, {4000})
    assert [math.isnan(value) for _, value in points(diverged[0])["reward/mean"]] == [
        False,
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    "times", [("2026-03-09T10:00:00", "2026-03-09T11:01:00+01:00"), ("2026/3/9 9:59", "2026/3/9 10:00")]
)
def test_dates_give_the_time_axis(imported, write, times):
    outcome = imported(write("a.csv", "step,timestamp,reward\n1,{},1\n2,{},2\n".format(*times)))
    assert (outcome.run.curves()["reward/mean"].seconds.tolist(), outcome.notes) == ([0, 60], ())
