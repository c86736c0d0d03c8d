"""Run folders that a power cut, a failing disk or their owner has been at."""

import json
import os
import shutil
import threading
from contextlib import nullcontext
from itertools import pairwise

import pytest

from tests.jobs.resuming.breaking import assert_same, broken_off, notices, points, resume
from tests.jobs.resuming.experiments import experiment
from tests.support.made_up_runs import make_runs
from workbench.jobs.resuming import prepare_resume
from workbench.runs.checkpoints.store import Checkpoints
from workbench.system.errors import InputError
from workbench.training.run_writer import RunWriter


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[-9] ^= 1
    file.write_bytes(content)


def halve(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


@pytest.fixture
def stopped(train):
    with broken_off(320):
        return train(experiment("ppo"), may_fail=True)[0]


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        ("agent.safetensors", flip_a_bit),
        ("state.safetensors", halve),
        ("state.safetensors", lambda file: file.unlink()),
        ("agent.json", halve),
        ("checkpoint.json", lambda file: file.write_bytes(b"")),
    ],
)
def test_a_damaged_checkpoint_is_passed_over_for_the_one_before(train, stopped, name, harm):
    harm(stopped.checkpoints().find().path / name)
    assert stopped.checkpoints().find().step == (256 if name.startswith("agent") else 320)
    assert_same(*resume([stopped]), *train(experiment("ppo")))
    assert f"step 320 was set aside, because {name} is" in notices(stopped)


def test_a_model_that_keeps_one_checkpoint_still_has_one_to_fall_back_on(train, online):
    document = online("ppo", {"training.steps": 5, "training.eval_every": 1})
    with broken_off(3):
        (run,) = train(document, may_fail=True)
    flip_a_bit(run.checkpoints().find().path / "model.safetensors")
    assert_same(*resume([run]), *train(document))
    assert "Resuming from step 2." in run.log_tail()


def test_with_no_whole_checkpoint_resuming_is_refused_and_nothing_is_lost(stopped):
    before = points(stopped)
    for checkpoint in stopped.checkpoints().all():
        halve(checkpoint.path / "agent.safetensors")
    with pytest.raises(InputError, match=r"no whole checkpoint.*agent.safetensors is damaged"):
        resume([stopped])
    assert (stopped.record().status, points(stopped)) == ("stopped", before)


def test_a_half_written_last_line_is_skipped_and_swallows_nothing(train, stopped):
    before = points(stopped)
    for file in (stopped.metrics_file, stopped.samples_file):
        with file.open("ab") as log:
            log.write(b'{"step":384,"seconds":1.0,"metrics":{"entro')
    assert (points(stopped), stopped.samples()) == (before, [])
    assert_same(*resume([stopped]), *train(experiment("ppo")))


def test_a_power_cut_that_empties_the_record_and_the_logs_end_costs_only_time(train, store, monkeypatch):
    with broken_off(320, "crash"), monkeypatch.context() as patch:
        patch.setattr(RunWriter, "end", lambda writer, *_: writer._close())
        (run,) = train(experiment("ppo"), may_fail=True)
    (run.path / "run.json").write_bytes(b"")
    kept = run.metrics_file.read_bytes().partition(b'{"step":256')[0]
    run.metrics_file.write_bytes(kept + bytes(300))
    assert [entry.record.status for entry in store.listing().entries] == ["interrupted"]
    assert_same(*resume([run]), *train(experiment("ppo")))
    assert "the metric log does not reach it" in notices(run)


def test_a_trainer_that_dies_as_soon_as_it_has_the_lock_leaves_an_interrupted_run(stopped):
    prepare_resume([stopped], {})
    assert stopped.record().status == "queued"
    RunWriter(stopped)._close()
    assert stopped.record().status == "interrupted"


def test_a_seed_that_is_deleted_as_it_trains_stays_deleted_and_the_others_finish(train, store, monkeypatch):
    unbroken, log = train(experiment("ppo"), seeds=(1,))[0], RunWriter.log

    def log_and_delete(writer, step, *others):
        log(writer, step, *others)
        if (writer.record.seed, step) == (0, 192):
            shutil.rmtree(writer.run.path)

    monkeypatch.setattr(RunWriter, "log", log_and_delete)
    deleted, other = train(experiment("ppo"), seeds=(0, 1), may_fail=True)
    assert not deleted.path.exists()
    assert_same(other, unbroken)


def test_of_two_windows_that_resume_a_run_at_once_one_is_refused(stopped):
    outcomes, together = [], threading.Barrier(2)

    def ask():
        together.wait()
        try:
            outcomes.append(len(prepare_resume([stopped], {})))
        except InputError:
            outcomes.append(0)

    for thread in (threads := [threading.Thread(target=ask) for _ in range(2)]):
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(outcomes) == [0, 1]


@pytest.mark.parametrize("name", ["run.json", "labels.json", "experiment.toml", "metrics.jsonl", "grid.json"])
@pytest.mark.parametrize(
    "content", [b"", b"\xff\x00" * 50, b"[" * 100_000, b"[]", b'{"format": "one"}', None]
)
def test_one_damaged_run_hides_no_other(store, name, content):
    damaged, sound = make_runs(store, seeds=(0, 1))
    (damaged.path / name).unlink(missing_ok=True)
    (damaged.path / name).mkdir() if content is None else (damaged.path / name).write_bytes(content)
    listing = store.listing()
    assert sound in [entry.run for entry in listing.entries]
    assert len(listing.entries) + len(listing.unreadable) == 2
    for read in (damaged.record, damaged.labels, damaged.experiment, damaged.curves, damaged.grid):
        try:
            read()
        except InputError as error:
            assert name in str(error)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
@pytest.mark.parametrize(
    "name", ["experiment.toml", "labels.json", "grid.json", "samples.jsonl", "log.txt", "control"]
)
def test_a_pipe_in_place_of_a_file_hangs_nothing(store, name):
    (run,) = make_runs(store)
    (run.path / name).unlink(missing_ok=True)
    os.mkfifo(run.path / name)
    assert (run.labels().name, run.grid(), run.samples(), run.command()) == ("", None, [], "run")
    assert ("Finished" in run.log_tail()) == (name != "log.txt")
    with (
        pytest.raises(InputError, match="not an ordinary file")
        if name == "experiment.toml"
        else nullcontext()
    ):
        run.document()


def test_a_checkpoint_of_a_newer_format_is_refused_clearly(stopped):
    (stopped.checkpoints().find().path / "checkpoint.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match=r"newer RL Workbench. Upgrade"):
        resume([stopped])


def test_pruning_keeps_the_newest_the_best_the_pinned_the_last_good_and_a_spread(tmp_path):
    checkpoints = Checkpoints(tmp_path / "checkpoints", "eval/return")
    for step in range(1, 101):
        saved = checkpoints.save(step, lambda folder: None, durable=False)
        checkpoints.attach_scores(step, {"eval/return": float(step == 7)}, durable=False)
        if step == 9:
            saved.pin()
        checkpoints.prune(16, lambda: {11})
    steps = [checkpoint.step for checkpoint in checkpoints.all()]
    assert {7, 9, 11, *range(85, 101)} <= set(steps)
    assert len(steps) == 3 + 16 + 4
    assert max(later - earlier for earlier, later in pairwise(steps)) <= 2 * 85 / 5
