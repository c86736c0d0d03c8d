"""With real dispatchers and training processes."""

import errno
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.made_up_runs import make_runs, troubled
from tests.support.queueing import occupy, processes_of, tiny, until
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.jobs.queue.entries import QueueEntry, Share
from workbench.jobs.queue.queue import Queue
from workbench.jobs.queue.resources import Resources
from workbench.jobs.queue.status import describe_wait
from workbench.jobs.resuming import prepare_resume
from workbench.jobs.supervisor import Job
from workbench.system.errors import InputError


@pytest.fixture
def command(workbench):
    def command(*arguments):
        status, out, _ = workbench(*arguments, "--json")
        return status, json.loads(out or "null")

    return command


def test_a_job_on_an_idle_machine_starts_at_once_with_no_other_process(queue, store):
    job = Job.launch(store, [tiny()], [0])
    (trainer,) = until(lambda: processes_of(store.folder))
    assert "workbench.training.process:main" in trainer.cmdline() and not job.is_left_to_the_queue
    assert list(store.folder.iterdir()) == [job.runs[0].path]
    trainer.kill()
    until(lambda: job.runs[0].record().status == "interrupted", seconds=30)
    assert until(job.is_over) and queue.read().dispatcher is None


def test_the_queue_is_reordered_and_cancelled_and_continues_past_a_failure_and_a_restart(
    queue, store, command
):
    vacate = occupy(queue)
    broken = validate(troubled("exit") | {"name": "broken"})
    jobs = [Job.launch(store, [each], [0]) for each in (tiny("last"), tiny("cancelled"), broken)]
    last, cancelled, broken = (job.runs[0] for job in jobs)
    command("queue", "cancel", cancelled.id)
    _, items = command("queue", "move", jobs[2].queue_entry, 1)
    assert [(item["title"], item["place"]) for item in items] == [("Busy", None), ("broken", 1), ("last", 2)]
    assert (last.record().status, describe_wait(last)) == ("queued", "Number 2 in the queue")

    # A restart: no process is left, and a job that was training began before the machine did.
    psutil.Process(queue.read().dispatcher.number).kill()
    until(lambda: not processes_of(store.folder))
    vacate()
    with queue.editing() as state:
        state.find(jobs[2].queue_entry).started = psutil.boot_time() - 60
    assert command("queue", "wait") == (0, [])

    assert [run.record().status for run in (broken, last, cancelled)] == ["failed", "finished", "stopped"]
    assert "queued again" in broken.log_tail() and "status 7" in broken.record().error
    assert broken.metrics_file.stat().st_mtime < last.metrics_file.stat().st_mtime
    assert not cancelled.metrics_file.exists() and not processes_of(store.folder)


def test_many_hands_at_once_lose_no_job_and_start_one_dispatcher(queue, store):
    occupy(queue)
    jobs = [create_runs(store, [tiny()], [seed]) for seed in range(12)]
    with ThreadPoolExecutor(12) as hands:
        entries = [job.queue_entry for job in hands.map(Job.enqueue, jobs)]
        list(hands.map(lambda id: Queue(store.folder).move(id, 1), entries))
    assert sorted(entry.id for entry in queue.read().waiting_items()) == sorted(entries)
    assert len(until(lambda: processes_of(store.folder))) == 1


def test_a_job_that_waited_is_still_refused_to_whoever_follows_it(queue, store):
    vacate = occupy(queue)
    job = Job.launch(store, [validate({"task": {"env": "NoSuch-v0"}})], [0])
    vacate()
    until(job.is_over)
    with pytest.raises(InputError, match="NoSuch"):
        job.records()
    assert store.runs() == []


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
def test_ctrl_c_takes_a_waiting_run_out_of_the_queue(queue, store):
    occupy(queue)
    arguments = ["-m", "workbench", "run", "cartpole-ppo", "--json", "--runs-dir", store.folder]
    with subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert b"waiting for free cores" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        (result,) = json.loads(process.stdout.read())
    assert (process.returncode, result["status"], queue.read().waiting_items()) == (130, "stopped", [])
    until(lambda: not processes_of(store.folder))


def test_a_sweep_from_the_command_line_counts_trains_ranks_and_leaves_no_process(queue, store, command):
    sweep = ["sweep", "frozenlake-q-learning", "--set", "training.steps=200", "--seeds", "0-1"]
    sweep += ["--vary", "training.device=cuda:99,cpu"]
    assert (command(*sweep, "--dry-run")[1]["runs"], store.runs()) == (4, [])
    status, result = command(*sweep)
    assert (status, [trial["status"] for trial in result["trials"]]) == (1, ["finished", "failed"])
    assert result["best"]["settings"] == {"training.device": "cpu"}
    assert result["best"]["scores"] == [
        store.find(id).record().summary["eval/return"] for id in result["best"]["runs"]
    ]
    assert not processes_of(store.folder)
    assert command("sweep", "--show", "last") == (0, result)


@pytest.mark.slow
def test_a_sweep_whose_every_process_is_killed_resumes_where_it_was(queue, store, command):
    queue.limit(1, None)
    sweep = ["sweep", "frozenlake-q-learning", "--set", "training.steps=20000", "--detach"]
    command(*sweep, "--vary", "algorithm.gamma=0.9,0.99")
    until(lambda: any(run.record().device for run in store.runs()))
    for process in processes_of(store.folder):
        process.kill()
    command("queue", "wait")
    assert [trial["status"] for trial in command("sweep", "--show", "last")[1]["trials"]] == ["finished"] * 2
    assert sorted("queued again" in run.log_tail() for run in store.runs()) == [False, True]


def test_a_resumed_run_waits_for_the_device_that_it_asks_for_and_is_as_it_was_if_cancelled(queue, store):
    occupy(queue)
    (run,) = make_runs(store)
    job = Job.enqueue(prepare_resume([run], {"training.steps": 99, "training.device": "cuda"}))
    assert (run.record().status, queue.read().find(job.queue_entry).resources.device) == ("queued", "cuda")
    queue.cancel(run.id)
    assert (run.record().status, run.experiment().training.steps) == ("finished", 30)


def test_a_sweep_whose_file_is_damaged_leaves_the_queue_with_its_cause(queue, store, command):
    vacate = occupy(queue)
    _, started = command("sweep", "cartpole-ppo", "--vary", "algorithm.gamma=0..1", "--detach")
    (store.folder / ".sweeps" / started["id"] / "sweep.toml").write_text("[")
    psutil.Process(queue.read().dispatcher.number).kill()
    vacate()
    command("queue", "wait")
    assert command("sweep", "--show", "last")[1]["status"] == "failed"


def test_word_of_a_damaged_queue_goes_once_a_job_has_been_through_it(queue):
    queue.limit(2, None)
    queue.file.write_bytes(b"\0")
    occupy(queue)
    assert "damaged" in queue.read().trouble
    with queue.editing() as state:
        state.find("busy").process = None
    queue.attend("busy")
    assert queue.read().trouble == ""


def test_a_queue_that_cannot_be_read_for_a_moment_is_not_written_over(queue, monkeypatch):
    def refuse(path):
        raise OSError(errno.EMFILE, "Too many open files")

    occupy(queue)
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Too many open files"):
        patch.setattr(type(queue.file), "read_bytes", refuse)
        queue.limit(2, None)
    assert queue.read().find("busy")


@pytest.mark.parametrize(("held", "awaited"), [((), "free cores"), (("0",), "a GPU")])
def test_saying_what_a_job_waits_for_does_not_look_for_gpus(queue, store, monkeypatch, held, awaited):
    """Monitor asks on the event loop, and nvidia-smi can take seconds."""
    monkeypatch.setattr("workbench.jobs.queue.machine.find_gpus", lambda: pytest.fail("it looked"))
    (run,) = make_runs(store)
    occupy(queue)
    with queue.editing() as state:
        state.find("busy").share = Share(cores=1, gpus=held)
        state.entries.append(
            QueueEntry(id="next", title="", runs=[run.id], resources=Resources(device="auto"))
        )
    assert describe_wait(run) == f"Next in the queue, waiting for {awaited}"


def test_neither_a_damaged_queue_nor_a_home_that_cannot_be_written_keeps_a_job_from_starting(
    queue, store, tmp_path, monkeypatch
):
    queue.limit(2, None)
    queue.file.write_bytes(b"\0")
    assert "damaged" in queue.read().trouble
    (tmp_path / "file").touch()
    for home in (os.environ["WORKBENCH_HOME"], tmp_path / "file"):
        with monkeypatch.context() as patch:
            patch.setenv("WORKBENCH_HOME", str(home))
            job = Job.launch(store, [tiny()], [0])
        (trainer,) = until(lambda: processes_of(store.folder))
        trainer.kill()
        until(job.is_over)


@pytest.mark.parametrize(
    "arguments", [["cancel", "nothing"], ["cancel"], ["limit", "--cores", 10**6], ["cluster", "http://a b"]]
)
def test_a_bad_request_is_refused(command, arguments):
    assert command("queue", *arguments) == (2, None)
