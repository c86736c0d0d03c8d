import os
import shutil

import pytest

from tests.support.made_up_runs import make_runs
from workbench.runs.behaviour.samples import Sample
from workbench.runs.following import Follower
from workbench.runs.metrics import log as metric_log
from workbench.runs.metrics.log import MetricWriter
from workbench.runs.store import RunStore


def add_point(run, step):
    writer = MetricWriter(run.metrics_file)
    writer.append(step, step, {"reward/mean": 7.0})
    writer.close()


def sync(run, copy):
    """As rsync does: each file is written beside its place, and renamed over it."""
    for file in filter(os.path.isfile, run.path.iterdir()):
        shutil.copy2(file, draft := copy / f".{file.name}.x7Kq")
        draft.replace(copy / file.name)


def test_a_synced_folder_is_listed_where_it_lies_and_keeps_updating(store, tmp_path):
    server, synced = RunStore(tmp_path / "server"), tmp_path / "镜像 one"
    (run,) = make_runs(server)
    shutil.copytree(server.folder, synced)
    (copy,) = store.link(synced)
    follower = Follower(store.find(run.id))
    before = follower.poll().curves["reward/mean"]
    add_point(run, 40)
    sync(run, copy.path)
    after = follower.poll().curves["reward/mean"]
    assert after.values.tolist() == [10, 20, 30, 7] and after.lineage is before.lineage
    (later,) = make_runs(server)
    shutil.copytree(later.path, synced / later.id)
    assert [entry.run.path for entry in store.listing().entries] == [synced / later.id, copy.path]


def test_deleting_a_linked_run_leaves_its_folder_and_linking_twice_lists_it_once(store, tmp_path):
    (run,) = make_runs(RunStore(tmp_path / "theirs"))
    assert store.link(run.path) == store.link(run.path.parent) == store.runs() == [run]
    store.delete(run)
    assert store.listing().entries == [] and run.metrics_file.exists()
    store.restore(run)
    assert store.runs() == [run]
    assert store.link(tmp_path / "nothing") == []


def test_a_part_that_cannot_be_read_is_named_and_hides_no_other(store, monkeypatch):
    (run,) = make_runs(store)
    monkeypatch.setattr(metric_log, "MOST_POINTS", 2)
    contents = Follower(run).poll()
    assert "more than 2 points" in contents.problems["curves"] and contents.document["seed"] == 0


def test_a_run_that_is_deleted_while_followed_keeps_its_points(store):
    (run,) = make_runs(store)
    (follower := Follower(run)).poll()
    shutil.rmtree(run.path)
    assert follower.poll().curves["reward/mean"].steps.tolist() == [10, 20, 30]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
@pytest.mark.parametrize("name", ["run.json", "labels.json", "experiment.toml", "metrics.jsonl", "log.txt"])
def test_a_pipe_in_place_of_a_file_holds_nothing_up(store, name):
    odd, sound = make_runs(store, seeds=range(2))
    (odd.path / name).unlink(missing_ok=True)
    os.mkfifo(odd.path / name)
    assert sound in [entry.run for entry in store.listing().entries]
    assert Follower(odd).poll()


def test_only_new_samples_are_read_until_a_resumed_run_rewrites_them(store):
    (run,) = make_runs(store)
    follower = Follower(run)
    run.append_samples([Sample(step=1, prompt="p", response="a")])
    (first,) = follower.poll().samples
    run.append_samples([Sample(step=2, prompt="p", response="b")])
    assert [sample is first for sample in follower.poll().samples] == [True, False]
    run.samples_file.write_text(first.model_dump_json() + "\n")
    assert follower.poll().samples == [first]
