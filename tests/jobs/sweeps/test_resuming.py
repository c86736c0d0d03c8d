import json
import shutil
from pathlib import Path

import pytest

from tests.support.queueing import empty_the_queue, lay_out_sweep, occupy, play_out, tiny, until
from workbench.cli import main
from workbench.experiment.validation import validate
from workbench.jobs.queue.queue import Queue
from workbench.jobs.sweeps.controller import SweepController
from workbench.jobs.sweeps.folder import find_sweep
from workbench.jobs.sweeps.resuming import resume_sweep
from workbench.runs.agreements import ConsentNeeded
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.training.process import train_job

GAMMA = "algorithm.gamma"
RELEASED = Path(__file__).parents[2] / "releases" / "c1dc3da" / "runs"


@pytest.fixture
def queue(store, monkeypatch):
    """One in which nothing starts."""
    monkeypatch.setattr(Queue, "_ensure_dispatcher", lambda *_: None)
    occupy(queue := Queue(store.folder))
    yield queue
    empty_the_queue(store)


def command(capsys, store, *words):
    status = main([*map(str, words), "--runs-dir", str(store.folder), "--json"])
    out, err = capsys.readouterr()
    return status, json.loads(out) if out else err


def end(store, id, status):
    run = store.find(id)
    run.write_record(run.stored_record().model_copy(update={"status": status, "step": 50}))


def test_only_the_seeds_that_were_cut_short_wait_again_and_the_sweep_waits_behind_them(store, queue):
    folder = lay_out_sweep(store, {GAMMA: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]}, seeds=[0, 1])
    play_out(folder, lambda *_: 1, most=5)
    log = folder.read()
    log.trials[3].is_pruned = True
    folder.write(log)
    for trial, status in zip(log.trials, ("stopped", "interrupted", "failed", "stopped"), strict=False):
        end(store, trial.runs[1], status)
    for _ in range(2):
        resume_sweep(folder)
        waiting = [(entry.sweep, entry.runs) for entry in queue.read().entries[1:]]
        assert waiting == [(folder.id, runs) for runs in (log.trials[0].runs[1:], log.trials[1].runs[1:], [])]


def test_stop_and_resume_take_a_sweeps_id_and_refuse_what_would_change_it(store, queue, capsys):
    folder = lay_out_sweep(store, {GAMMA: [0.1, 0.2]})
    assert command(capsys, store, "sweep", "--resume", "last", "--detach")[1]["status"] == "queued"
    assert command(capsys, store, "stop", folder.id)[1]["status"] == "stopped"
    for words, said in (
        (["stop", folder.id], "nothing to stop"),
        (["resume", folder.id, "--set", "training.steps=5"], "as it was defined"),
        (["sweep", "--resume", folder.id, "--seeds", "0-3"], "as it was defined"),
        (["resume", folder.path, "other"], "Name it alone"),
        (["sweep", "--resume", folder.id[:-1]], folder.id),
    ):
        status, message = command(capsys, store, *words)
        assert status == 2 and said in message
    assert not queue.read().find(folder.id)


def test_a_strangers_sweep_that_names_code_asks_before_it_goes_on(store, queue, tmp_path):
    (tmp_path / "world.py").write_text("raise SystemExit")
    theirs = RunStore(tmp_path / "theirs")
    base = validate({"task": {"env": f"{tmp_path / 'world.py'}:World"}, "training": {"steps": 100}})
    shutil.copytree(
        lay_out_sweep(theirs, {GAMMA: "0.1..0.9"}, base=base, method="search").store.folder,
        store.folder,
        dirs_exist_ok=True,
    )
    folder = find_sweep(store, "last")
    with pytest.raises(ConsentNeeded, match=r"world\.py:World"):
        resume_sweep(folder)
    assert not queue.read().find(folder.id)
    with pytest.raises(InputError, match="not started here"):
        SweepController(folder).next_trial()
    resume_sweep(folder, trust_code=True)
    assert queue.read().find(folder.id) and folder.has_consent()


def test_a_sweep_of_the_release_goes_on_to_the_results_that_it_had(store, capsys):
    released = find_sweep(RunStore(RELEASED), "last")
    log = released.read()
    kept, lost = log.trials
    shutil.copytree(released.path, store.folder / ".sweeps" / released.id)
    shutil.copytree(RELEASED / kept.runs[0], store.folder / kept.runs[0])
    find_sweep(store, "last").write(log.model_copy(update={"trials": [kept], "is_complete": False}))
    status, result = command(capsys, store, "resume", released.id)
    assert (status, result["status"], len(store.runs())) == (0, "finished", 2)
    (new,) = [store.find(each["runs"][0]) for each in result["trials"] if each["settings"] == lost.values]
    ours, theirs = (
        run.curves()["reward/mean"].values for run in (new, RunStore(RELEASED).find(lost.runs[0]))
    )
    assert ours.tolist() == theirs.tolist()


@pytest.mark.slow
def test_a_sweep_that_is_stopped_half_way_ends_with_the_curves_of_an_unbroken_one(store, tmp_path, capsys):
    base = validate(tiny().document() | {"training": {"steps": 3_000_000, "eval_episodes": 20}})
    folder, whole = (
        lay_out_sweep(each, {GAMMA: [0.9, 0.95]}, base=base, at_once=1)
        for each in (store, RunStore(tmp_path / "whole"))
    )
    resume_sweep(folder)
    until(lambda: any(run.record().step for run in store.runs()))
    assert [each["status"] for each in command(capsys, store, "stop", folder.id)[1]["trials"]] == ["stopped"]
    until(
        lambda: (
            not Queue(store.folder).read().trials(folder.id)
            or Queue(store.folder).attend(folder.id) == (False, None)
        )
    )
    assert command(capsys, store, "sweep", "--resume", folder.id)[1]["status"] == "finished"
    controller = SweepController(whole)
    for trial in folder.read().trials:
        train_job(unbroken := controller.next_trial())
        ours, theirs = (run.curves()["reward/mean"].values for run in (store.find(trial.runs[0]), *unbroken))
        assert ours.tolist() == theirs.tolist()
