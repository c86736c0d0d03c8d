import json
import os
import shutil

import pytest

from tests.support.made_up_runs import make_runs
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.runs.groups import group_entries
from workbench.runs.metrics.log import MetricReader
from workbench.runs.record import Labels
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.training.run_writer import RunWriter


def test_listing_reads_no_metric_logs(store, monkeypatch):
    make_runs(store, seeds=range(3))
    monkeypatch.setattr(MetricReader, "read", lambda self: pytest.fail("a metric log was read"))
    assert [entry.record.summary["eval/return"] for entry in store.listing().entries] == [100, 101, 102]


def test_listing_notices_a_new_name(store):
    (run,) = make_runs(store)
    store.listing()
    run.write_labels(Labels(name="Renamed"))
    assert store.listing().entries[0].name == "Renamed"


def test_a_damaged_or_newer_run_hides_no_other(store):
    damaged, newer, sound = make_runs(store, seeds=range(3))
    (damaged.path / "run.json").write_text("{")
    (newer.path / "run.json").write_text(json.dumps({"format": 2}))
    listing = store.listing()
    assert [entry.run for entry in listing.entries] == [sound]
    assert sorted("by a newer" in reason for reason in listing.unreadable) == [False, True]


def test_a_moved_folder_still_opens(store, tmp_path):
    (run,) = make_runs(store)
    shutil.move(run.path, moved := tmp_path / "实验 one")
    found = RunStore(tmp_path / "elsewhere").find(str(moved))
    assert found.curves()["reward/mean"].values.tolist() == [10, 20, 30]
    assert found.experiment().training.steps == 30


def test_an_unknown_run_gets_the_nearest_id(store):
    (run,) = make_runs(store)
    with pytest.raises(InputError, match=f"Did you mean '{run.id}'"):
        store.find(run.id[:-1])


def test_a_deleted_run_can_be_restored_until_the_trash_is_old(store):
    kept, lost = make_runs(store, seeds=range(2))
    store.delete(kept)
    store.delete(lost)
    assert store.listing().entries == []
    os.utime(store.folder / ".trash" / lost.id, (0, 0))
    store.empty_old_trash()
    store.restore(kept)
    assert [entry.run for entry in store.listing().entries] == [kept]
    assert not any((store.folder / ".trash").iterdir())


def test_a_run_is_running_only_while_its_lock_is_held(store):
    (run,) = create_runs(store, [validate({})], [0])
    run.write_record(run.record().model_copy(update={"status": "running"}))
    assert run.record().status == "interrupted"
    writer = RunWriter(run)
    assert run.record().status == "running"
    with pytest.raises(InputError, match="still training"):
        store.delete(run)
    writer.end("stopped")
    assert not run.is_alive()


def test_seeds_share_a_group_and_a_colour_and_later_runs_do_not(store):
    make_runs(store, seeds=(2, 1))
    make_runs(store)
    later, earlier = group_entries(store.listing().entries)
    assert [(entry.record.seed, entry.record.colour) for entry in earlier.entries] == [(1, 0), (2, 0)]
    assert later.record.colour == 1
    assert (earlier.median("eval/return"), earlier.seconds, earlier.steps_per_second) == (101.5, 3, 20)


def test_a_pipeline_is_planned_as_runs_that_name_their_parents(store):
    document = {
        "task": {"kind": "language"},
        "algorithm": {"name": "ppo"},
        "stages": {"sft": {}, "reward_model": {}},
    }
    sft, reward_model, ppo = create_runs(store, [validate(document)], [3])
    assert [run.record().algorithm for run in (sft, reward_model, ppo)] == ["sft", "reward-model", "ppo"]
    assert ppo.record().task == "starter"
    assert set(ppo.record().parents.values()) == {sft.id, reward_model.id}
    assert {run.experiment().seed for run in (sft, reward_model, ppo)} == {3}


def test_a_folder_that_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        create_runs(RunStore(tmp_path / "file" / "runs"), [validate({})], [0])


def test_pruning_keeps_the_best_and_the_newest_checkpoints(store):
    checkpoints = make_runs(store)[0].checkpoints()
    for step, score in ((1, 5.0), (2, 9.0), (3, float("nan")), (4, 2.0), (5, 3.0)):
        checkpoints.save(step, lambda folder: (folder / "weights").touch())
        checkpoints.attach_scores(step, {"eval/return": score})
        checkpoints.prune(keep=2)
    assert [checkpoint.step for checkpoint in checkpoints.all()] == [2, 4, 5]
    assert [checkpoints.find(which).step for which in ("best", "last", "4")] == [2, 5, 4]
    with pytest.raises(InputError, match="2, 4, 5"):
        checkpoints.find("3")


def test_a_checkpoint_that_was_cut_short_is_not_listed(store):
    checkpoints = make_runs(store)[0].checkpoints()
    with pytest.raises(ZeroDivisionError):
        checkpoints.save(1, lambda folder: 1 / 0)
    assert checkpoints.all() == []
