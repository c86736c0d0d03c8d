"""Sending runs to a host and syncing them back, with the host in this process and nothing training."""

import shutil
from pathlib import Path

import pytest

from tests.support.made_up_runs import make_runs
from tests.support.queueing import tiny
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.jobs.remote import host as hosting
from workbench.jobs.remote.sync import Sync
from workbench.jobs.remote.upload import PIECE, Upload
from workbench.runs.run import Run


class CountingHost(hosting.Host):
    sent = 0

    def read(self, parts):
        self.sent += sum(part.length for part in parts)
        return super().read(parts)


@pytest.fixture
def send(monkeypatch):
    monkeypatch.setattr(hosting, "launch_training", lambda *_: None)
    host = CountingHost()

    def send(runs):
        upload = Upload(runs, host.place().folder)
        for batch in upload.batches():
            host.write(batch)
        sync = Sync(host, runs, host.start([run.id for run in runs], 1), upload.renaming.reversed())
        return host, sync, Run(Path(host.place().folder) / "runs" / runs[-1].id)

    yield send
    host.close()


def test_a_job_takes_its_files_and_earlier_runs_and_needs_nothing_left_here(send, store, tmp_path):
    (mine := tmp_path / "my résumé").mkdir()
    files = {"rows.csv": "prompt\nWhy?", "score.py": "import shared", "shared.py": "", "private.py": ""}
    for name, text in files.items():
        (mine / name).write_text(text)
    (earlier,) = make_runs(store)
    for step in (1, 2):
        earlier.checkpoints().save(step, lambda folder: (folder / "config.json").write_text("{}"))
    task = {"model": str(earlier.path), "dataset": str(mine / "rows.csv"), "reward": f"{mine / 'score.py'}:f"}
    _, _, there = send(create_runs(store, [validate({"task": task, "algorithm": {"name": "ppo"}})], [0]))
    shutil.rmtree(mine)
    shutil.rmtree(store.folder)
    task = there.experiment().task
    assert Path(task.dataset).read_text() == files["rows.csv"]
    beside = Path(task.reward[0].function.rpartition(":")[0]).parent
    assert {path.name for path in beside.iterdir()} == {"rows.csv", "score.py", "shared.py"}
    assert [each.step for each in Run(Path(task.model)).checkpoints().all()] == [2]


def test_only_the_new_bytes_of_a_log_travel_unless_it_was_rewritten(send, store):
    (run,) = create_runs(store, [tiny()], [0])
    host, sync, there = send([run])
    there.metrics_file.write_bytes(b"a\n" * 100_000)
    sync.update()
    host.sent = 0
    with there.metrics_file.open("ab") as log:
        log.write(b"b\n")
    sync.update()
    assert host.sent < 100 and run.metrics_file.read_bytes() == there.metrics_file.read_bytes()
    there.metrics_file.write_bytes(b"c\n" * 200_000)
    sync.update()
    sync.update()
    assert run.metrics_file.read_bytes() == there.metrics_file.read_bytes()


def test_a_run_does_not_end_here_before_its_checkpoint_has_come_whole(send, store, monkeypatch):
    (run,) = create_runs(store, [tiny()], [0])
    host, sync, there = send([run])
    weights = bytes(range(256)) * (PIECE // 100)
    there.checkpoints().save(5, lambda folder: (folder / "model.safetensors").write_bytes(weights))
    there.write_record(there.stored_record().ended("finished"))
    with monkeypatch.context() as patch:
        patch.setattr(
            host, "read", lambda parts: [None if part.offset else b"x" * part.length for part in parts]
        )
        sync.update()
    assert (run.stored_record().status, run.checkpoints().all()) == ("queued", [])
    run.write_command("pause")
    sync.update()
    assert (run.stored_record().status, there.command()) == ("finished", "pause")
    assert (run.checkpoints().find().path / "model.safetensors").read_bytes() == weights
