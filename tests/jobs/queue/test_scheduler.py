import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.experiment.validation import validate
from workbench.jobs.queue import machine
from workbench.jobs.queue.entries import QueueEntry, Share
from workbench.jobs.queue.machine import Capacity, visible_gpus
from workbench.jobs.queue.resources import Resources, resources_of
from workbench.jobs.queue.scheduler import next_to_send, schedule, variables_for

SMALL, LARGE, PAIR = (
    Resources(),
    Resources(large=True, device="auto"),
    Resources(processes=2, large=True, device="cuda"),
)


@pytest.fixture(autouse=True, scope="module")
def no_gpu_but_those_named():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine, "find_gpus", tuple)
        yield


def line(*resources):
    return [QueueEntry(id=f"job{number}", title="", resources=each) for number, each in enumerate(resources)]


def start(entries, capacity, paused=()):
    due = list(schedule(entries, capacity, paused))
    for entry, share in due:
        entry.started, entry.share = 1, share
    return {entry.id: share.gpus for entry, share in due}


def test_small_jobs_take_a_core_each_and_a_paused_one_lends_its_own():
    entries = line(SMALL, SMALL, SMALL)
    assert list(start(entries, Capacity(2))) == ["job0", "job1"]
    assert not start(entries, Capacity(2))
    assert list(start(entries, Capacity(2), paused=["job0"])) == ["job2"]


def test_each_gpu_has_one_job_and_those_that_wait_for_one_are_passed_only_by_jobs_without():
    entries = line(LARGE, PAIR, LARGE, SMALL)
    assert start(entries, Capacity(8, 2)) == {"job0": ("0",), "job3": ()}
    assert start(entries[1:], Capacity(8, 2)) == {"job1": ("0", "1")}
    assert variables_for(entries[1], None) == {"CUDA_VISIBLE_DEVICES": "0,1"}


def test_a_named_gpu_is_waited_for_though_another_is_free():
    second = Resources(device="cuda:1")
    assert start(line(second, second), Capacity(8, 2)) == {"job0": ("1",)}


def test_one_large_job_has_the_cpu_with_room_for_one_small_job_beside_it():
    entries = line(LARGE, LARGE, SMALL, SMALL)
    assert list(start(entries, Capacity(8))) == ["job0", "job2"]
    assert (variables_for(entries[0], None), variables_for(entries[0], 3)) == ({}, {"OMP_NUM_THREADS": "3"})


def test_a_sweep_keeps_its_place_but_not_more_trials_than_it_asked_for():
    trial = QueueEntry(id="trial", title="", sweep="sweep", started=1, share=Share(cores=1))
    for at_once, expected in ((2, "sweep"), (1, "job0")):
        sweep = QueueEntry(id="sweep", title="", sweep="sweep", at_once=at_once)
        assert list(start([trial, sweep, *line(SMALL)], Capacity(4))) == [expected]


def test_a_job_on_a_cluster_asks_for_no_more_than_one_node_has():
    entries = line(LARGE, LARGE, LARGE)
    assert len(start(entries, Capacity(8, 0, node_cores=4))) == 2
    assert entries[0].share == Share(cores=4, on_cluster=True)


def test_jobs_go_to_a_host_one_at_a_time_and_take_nothing_here():
    first, second, here = entries = line(LARGE, LARGE, LARGE)
    first.host = second.host = "lab"
    assert next_to_send(entries, "lab") is first
    first.started = 1
    assert next_to_send(entries, "lab") is None
    first.on_host, first.share = "training", Share(cores=8, gpus=("0",))
    assert next_to_send(entries, "lab") is second
    assert start(entries, Capacity(2, 1)) == {here.id: ("0",)}


@pytest.mark.parametrize(("at_once", "expected"), [(None, 8), (4, 1)])
def test_a_grid_lays_out_trials_ahead_on_a_host_but_a_search_only_the_next(at_once, expected):
    sweep = QueueEntry(id="sweep", title="", sweep="sweep", at_once=at_once, host="lab")
    entries = [sweep, QueueEntry(id="behind", title="", host="lab")]
    while due := next_to_send(entries, "lab"):
        assert due is sweep
        entries.insert(
            0, QueueEntry(id="trial", title="", sweep="sweep", host="lab", started=1, on_host="waiting")
        )
    assert len(entries) - 2 == expected


@given(
    st.lists(
        st.builds(
            Resources,
            processes=st.integers(1, 5),
            large=st.booleans(),
            device=st.sampled_from(["cpu", "auto", "cuda", "cuda:1", "mps"]),
        )
    ),
    st.builds(Capacity, st.integers(1, 6), st.integers(0, 3)),
    st.randoms(use_true_random=False),
)
def test_whatever_is_queued_nothing_is_overbooked_and_everything_gets_its_turn(resources, capacity, random):
    entries = line(*resources)
    while entries:
        start(entries, capacity)
        running = [entry for entry in entries if entry.started]
        gpus = [gpu for entry in running for gpu in entry.share.gpus]
        assert 0 < sum(entry.share.cores for entry in running) <= capacity.cores
        assert len(gpus) == len(set(gpus)) and set(gpus) <= set(capacity.gpus)
        entries.remove(random.choice(running))


def test_only_language_models_and_large_networks_ask_for_a_gpu():
    wide = {"algorithm": {"hidden_sizes": [1024, 1024], "minibatch_size": 64}}
    found = [resources_of([validate(each)], 1) for each in ({}, wide, {"task": {"kind": "language"}})]
    assert found == [SMALL, LARGE, LARGE]


def test_gpus_that_the_user_has_hidden_are_not_handed_out():
    listed = "GPU 0: A (UUID: GPU-a)\nGPU 1: B (UUID: GPU-b)\n"
    assert [visible_gpus(listed, each) for each in (None, "1", "")] == [("0", "1"), ("1",), ()]
