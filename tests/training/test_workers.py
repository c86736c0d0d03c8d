"""Several seeds in real worker processes. They train the example plug-in, which imports no torch."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import tomlkit

from tests.support.made_up_runs import troubled
from tests.support.queueing import empty_the_queue, until
from workbench.experiment import registry
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.jobs.queue.queue import Queue
from workbench.jobs.resuming import prepare_resume
from workbench.jobs.supervisor import Job
from workbench.system.plugins import installed
from workbench.training import pool
from workbench.training.line import Line

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it sends signals and reads /proc")
slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def queue(store, tmp_path, monkeypatch):
    """With two cores, and the plug-in installed."""
    (info := tmp_path / "site" / "corridor-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: corridor\nVersion: 1\n")
    entry = "[rl_workbench.algorithms]\ncross-entropy = corridor.settings:CROSS_ENTROPY\n"
    (info / "entry_points.txt").write_text(entry)
    folders = [info.parent, Path(__file__).parents[2] / "examples" / "plugin"]
    for folder in folders:
        monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))
    installed.cache_clear()
    registry._added.cache_clear()
    (queue := Queue(store.folder)).limit(2, None)
    yield queue
    empty_the_queue(store)
    installed.cache_clear()
    registry._added.cache_clear()


def document(trouble="", steps=10**9):
    base = troubled(trouble, steps)
    return base | {"algorithm": {"name": "cross-entropy"}, "training": base["training"] | {"device": "cpu"}}


def launch(store, seeds, **options):
    return Job.launch(store, [validate(document(**options))], seeds)


def reach(runs, *statuses):
    """Wait until the runs have these statuses, and those that are running have taken a step."""

    def found():
        records = [run.record() for run in runs]
        return tuple(each.status if each.step or each.status != "running" else "" for each in records)

    until(lambda: found() == statuses, 120)


def trainer_of(run):
    return psutil.Process(run.record().owner.process)


def are_gone(processes):
    return not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in processes)


def is_saved(run):
    return run.record().status == "stopped" and run.checkpoints().find().step == run.record().step > 0


def test_each_seed_is_paused_stopped_or_killed_alone_and_sigterm_saves_the_rest(store, workbench):
    job = launch(store, range(5))
    first, second, third, fourth, _ = runs = job.runs
    reach(runs, "running", "running", "queued", "queued", "queued")
    worker = trainer_of(second)
    parent = worker.parent()
    assert trainer_of(first) != worker
    assert not [
        each for process in (parent, worker) for each in process.memory_maps() if "torch" in each.path
    ]

    assert workbench("stop", second.id)[0] == 0
    reach(runs, "running", "stopped", "running", "queued", "queued")
    assert is_saved(second) and trainer_of(third) == worker

    workbench("pause", first.id)
    reach(runs, "paused", "stopped", "running", "running", "queued")
    assert workbench("resume", first.id)[0] == 0
    reach(runs, "running", "stopped", "running", "queued", "queued")

    worker.kill()
    reach(runs, "running", "stopped", "interrupted", "running", "queued")
    assert "killed" in third.record().error

    processes = [parent, *parent.children(recursive=True)]
    for process in processes:
        process.terminate()
    until(job.is_over)
    reach(runs, "stopped", "stopped", "interrupted", "stopped", "stopped")
    assert is_saved(first) and is_saved(fourth)
    until(lambda: are_gone(processes), 10)


def test_a_job_that_hangs_in_c_shows_as_stopping_and_can_be_forced(store, workbench):
    job = launch(store, [0], trouble="hang in C")
    (run,) = job.runs
    until(run.curves)
    _, out, err = workbench("queue", "cancel", run.id, "--json")
    assert json.loads(out)[0]["status"] == "stopping" and "--force" in err
    assert json.loads(workbench("queue", "cancel", run.id, "--force", "--json")[1]) == []
    assert job.is_over() and run.record().status == "stopped"


@slow
def test_seeds_in_workers_equal_seeds_trained_in_turn(store, train):
    job = launch(store, range(3), steps=3000)
    until(job.is_over)
    for run, alone in zip(job.runs, train(document(steps=3000), seeds=range(3)), strict=True):
        assert (run.record().status, run.record().summary) == ("finished", alone.record().summary)


@slow
def test_a_seed_that_is_resumed_alone_gets_a_borrowed_core_back(store):
    runs = launch(store, range(3)).runs
    reach(runs, "running", "running", "queued")
    Job(runs[:1]).steer("stop")
    reach(runs, "stopped", "running", "running")
    again = Job.enqueue(prepare_resume(runs[:1], {}))
    reach(runs, "running", "running", "queued")
    again.steer("stop")
    reach(runs, "stopped", "running", "running")


@slow
@pytest.mark.parametrize("trouble", ["", "hang in C"])
def test_workers_die_with_their_job(store, trouble):
    job = launch(store, range(3), trouble=trouble)
    until(lambda: all(run.curves() for run in job.runs[:2]))
    parent = trainer_of(job.runs[0]).parent()
    processes = parent.children(recursive=True)
    parent.kill()
    until(lambda: job.is_over() and are_gone(processes), 10)
    assert [run.record().status for run in job.runs] == ["interrupted"] * 3


@slow
def test_forcing_one_hung_seed_lets_the_next_start(store, workbench):
    runs = launch(store, range(3), trouble="hang in C").runs
    until(lambda: all(run.curves() for run in runs[:2]))
    workbench("stop", runs[0].id, "--force")
    until(runs[2].curves)
    assert [run.record().status for run in runs] == ["stopped", "running", "running"]
    workbench("queue", "cancel", "--all", "--force")
    reach(runs, "stopped", "stopped", "stopped")


@slow
def test_with_memory_for_one_worker_a_paused_seed_saves_and_gives_way(store, monkeypatch):
    monkeypatch.setattr(pool, "free_memory", lambda: 0)
    first, second = runs = create_runs(store, [validate(document())], [0, 1])

    def script():
        yield lambda: first.record().step
        assert second.record().status == "queued"
        first.write_command("pause")
        yield lambda: second.record().step
        assert (first.record().status, first.checkpoints().find().step) == ("paused", first.record().step)
        second.write_command("stop")
        first.write_command("run")
        step = first.record().step
        yield lambda: first.record().step > step
        first.write_command("stop")
        yield lambda: False

    awaited = [next(steps := script())]

    def cores(wanted):
        if awaited[-1]():
            awaited.append(next(steps))
        return 2

    workers = pool.Pool(Line(runs), cores)
    try:
        workers.train()
    finally:
        workers.close()
    assert is_saved(first) and is_saved(second)


def follow(store, tmp_path, *arguments):
    (file := tmp_path / "endless.toml").write_text(tomlkit.dumps(document()))
    command = [sys.executable, "-m", "workbench", "run", file, "--runs-dir", store.folder, *arguments]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    return process, until(lambda: [run for run in store.runs() if run.record().step])[0]


@slow
@pytest.mark.parametrize("seeds", ["0", "0-1"])
def test_sigterm_that_reaches_the_command_twice_and_all_its_processes_still_saves(store, tmp_path, seeds):
    process, run = follow(store, tmp_path, "--seeds", seeds)
    command = psutil.Process(process.pid)
    for each in (command, *command.children(recursive=True), command):
        each.send_signal(signal.SIGTERM)
    assert "Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode == 130 and is_saved(run)


@slow
def test_sigterm_to_a_script_saves_before_it_ends_the_script(store, tmp_path):
    (file := tmp_path / "endless.toml").write_text(tomlkit.dumps(document()))
    script = "import sys; from workbench import api; api.run(sys.argv[1], runs_dir=sys.argv[2])"
    with subprocess.Popen([sys.executable, "-c", script, file, store.folder]) as process:
        (run,) = until(lambda: [run for run in store.runs() if run.record().step])
        process.terminate()
    assert process.returncode == -signal.SIGTERM and is_saved(run)


@slow
def test_renaming_a_folder_as_it_trains_is_said_and_the_run_resumes_under_its_new_name(
    store, tmp_path, workbench
):
    process, run = follow(store, tmp_path)
    renamed = run.path.rename(run.path.with_name("better name"))
    assert "was renamed, moved or deleted" in process.communicate(timeout=120)[1]
    assert process.returncode == 1 and not run.path.exists()
    assert workbench("resume", renamed, "--set", "training.steps=200000", "--trust-code")[0] == 0
