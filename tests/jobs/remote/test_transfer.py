"""Sending runs to a host and syncing them back, with the host in this process and nothing training."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.made_up_runs import make_runs
from tests.support.queueing import tiny
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.jobs.remote.host import Host, Stamp, within_runs
from workbench.jobs.remote.inputs import Inputs
from workbench.jobs.remote.renaming import Renaming
from workbench.jobs.remote.sync import Sync
from workbench.jobs.remote.transfer import PIECE, CannotCopy
from workbench.jobs.remote.upload import Upload
from workbench.runs.run import Run
from workbench.system import atomic


class IdleHost(Host):
    sent = received = 0

    def read(self, parts):
        self.sent += sum(part.length for part in parts)
        return super().read(parts)

    def write(self, pieces):
        self.received += sum(len(piece.content) for piece in pieces)
        super().write(pieces)

    def _exit_status(self, runs):
        return None


@pytest.fixture
def send(tmp_path):
    """With the name of a host, weights stay there."""

    def send(runs, host_name=""):
        host = IdleHost(tmp_path / "host")
        upload = Upload(host, runs, Inputs(runs, tmp_path / "working folder"))
        upload.send(lambda done: None)
        before = within_runs(host.stamps([f"runs/{run.id}" for run in runs]))
        sync = Sync(runs, before, upload.renaming.reversed(), host_name)
        there = Run(tmp_path / "host" / "runs" / runs[-1].id)
        return SimpleNamespace(host=host, there=there, sync=sync, update=lambda: sync.update(host))

    return send


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def save(run, step, weights=b"weights"):
    return run.checkpoints().save(step, lambda folder: (folder / "model.safetensors").write_bytes(weights))


def steps(run):
    return [each.step for each in run.checkpoints().all()]


def test_a_job_takes_its_files_and_earlier_runs_and_needs_nothing_left_here(send, store, tmp_path):
    files = {"rows.csv": "prompt\nWhy?", "score.py": "import shared", "shared.py": "", "private.py": ""}
    mine = write(tmp_path / 'my "résumé"', files)
    (earlier,) = make_runs(store)
    for step in (1, 2):
        earlier.checkpoints().save(step, lambda folder: (folder / "config.json").write_text("{}"))
    task = {"model": str(earlier.path), "dataset": str(mine / "rows.csv"), "reward": f"{mine / 'score.py'}:f"}
    there = send(create_runs(store, [validate({"task": task, "algorithm": {"name": "ppo"}})], [0])).there
    shutil.rmtree(mine)
    shutil.rmtree(store.folder)
    task = there.experiment().task
    assert Path(task.dataset).read_text() == files["rows.csv"]
    beside = Path(task.reward[0].function.rpartition(":")[0]).parent
    assert {path.name for path in beside.iterdir()} == {"rows.csv", "score.py", "shared.py"}
    assert steps(Run(Path(task.model))) == [2]


def test_wrappers_networks_and_a_package_in_the_working_folder_go_up_too(send, store, tmp_path):
    write(tmp_path / "working folder", {"lab/__init__.py": "", "lab/maze.py": "import walls", "walls.py": ""})
    mine = write(tmp_path / "mine", {"wrap.py": "", "net.py": "", ".env": "KEY=1"})
    task = {"env": "lab.maze:Maze", "wrappers": [f"{mine / 'wrap.py'}:Wrap"]}
    experiment = validate({"task": task, "algorithm": {"network": f"{mine / 'net.py'}:Net"}})
    there = send(create_runs(store, [experiment], [0])).there
    sent = {path.name for path in (tmp_path / "host" / "files").rglob("*") if path.is_file()}
    assert sent == {"__init__.py", "maze.py", "walls.py", "wrap.py", "net.py"}
    assert str(mine) not in there.experiment_file.read_text()


def test_a_model_goes_up_again_only_where_it_has_changed(send, store, tmp_path):
    model = write(tmp_path / "model", {"model.safetensors": "w" * 100_000, "old.json": "{}", "a.txt": "one"})
    experiment = validate({"task": {"model": str(model)}, "algorithm": {"name": "sft"}})
    assert send(create_runs(store, [experiment], [0])).host.received > 100_000
    (model / "old.json").unlink()
    write(model, {"a.txt": "three"})
    second = send(create_runs(store, [experiment], [0]))
    copy = Path(second.there.experiment().task.model)
    assert second.host.received < 10_000 and (copy / "a.txt").read_text() == "three"
    assert {path.name for path in copy.iterdir()} == {"model.safetensors", "a.txt"}


def test_only_the_new_bytes_of_a_log_travel_unless_it_was_rewritten(send, store):
    (run,) = create_runs(store, [tiny()], [0])
    job = send([run])
    job.there.metrics_file.write_bytes(b"a\n" * 100_000)
    job.update()
    job.host.sent = 0
    with job.there.metrics_file.open("ab") as log:
        log.write(b"b\n")
    job.update()
    assert job.host.sent < 100 and run.metrics_file.read_bytes() == job.there.metrics_file.read_bytes()
    job.there.metrics_file.write_bytes(b"c\n" * 200_000)
    job.update()
    job.update()
    assert run.metrics_file.read_bytes() == job.there.metrics_file.read_bytes()


def test_a_run_does_not_end_here_before_its_checkpoint_has_come_whole(send, store, monkeypatch):
    (run,) = create_runs(store, [tiny()], [0])
    job = send([run])
    save(job.there, 5, weights := bytes(range(256)) * (PIECE // 100))
    with monkeypatch.context() as patch:
        patch.setattr(
            job.host, "read", lambda parts: [None if part.offset else b"x" * part.length for part in parts]
        )
        run.write_command("pause")
        job.update()
        job.there.write_record(job.there.stored_record().ended("finished"))
        job.update()
    assert (run.stored_record().status, steps(run)) == ("queued", [])
    job.update()
    assert (run.stored_record().status, job.there.command()) == ("finished", "pause")
    assert (run.checkpoints().find().path / "model.safetensors").read_bytes() == weights


def test_a_new_client_keeps_what_was_fetched_and_drops_what_the_host_has_pruned(send, store, tmp_path):
    (run,) = create_runs(store, [tiny()], [0])
    job = send([run], "box")
    saved = [save(job.there, step) for step in (1, 2, 3)]
    job.update()
    assert steps(run) == [1, 2, 3] and not list(run.path.rglob("*.safetensors"))
    first, second, third = run.checkpoints().all()
    shutil.copy(saved[1].path / "model.safetensors", second.path)
    third.pin()
    job.there.checkpoints().remove(saved[0])
    job.there.checkpoints().attach_scores(2, {"eval/return": 0.5})
    sync, host = Sync([run], {}, Renaming({}), "box"), IdleHost(tmp_path / "host")
    sync.update(host)
    sync.update(host)
    assert not first.path.exists() and saved[2].is_pinned
    assert run.checkpoints().find("2").scores == {"eval/return": 0.5}


def test_a_resumed_run_finds_only_its_own_checkpoints_there(send, store):
    (run,) = create_runs(store, [tiny()], [0])
    job = send([run], "box")
    for step in (1, 2, 3):
        save(job.there, step)
    job.update()
    run.checkpoints().remove(run.checkpoints().all()[-1])
    save(run, 2, b"trained again, here")
    again = send([run], "box")
    assert steps(again.there) == [1, 2]
    assert (
        again.there.checkpoints().find().path / "model.safetensors"
    ).read_bytes() == b"trained again, here"


def test_a_record_that_a_power_cut_emptied_there_is_read_from_its_spare(send, store):
    (run,) = create_runs(store, [tiny()], [0])
    job = send([run], "box")
    spare = job.there.stored_record().model_copy(update={"status": "running"})
    job.there.spare_record_file.write_text(spare.model_dump_json())
    (job.there.path / "run.json").write_bytes(b"")
    job.update()
    assert run.stored_record().status == "running"


def test_resuming_leaves_a_checkpoint_that_was_set_aside_there(send, store):
    (run,) = create_runs(store, [tiny()], [0])
    job = send([run], "box")
    job.there.checkpoints().set_aside(save(job.there, 2))
    job.update()
    assert list(send([run], "box").there.path.glob("checkpoints/set-aside-*/model.safetensors"))


def test_what_comes_back_outwaits_a_scanner_on_windows(send, store, monkeypatch):
    (run,) = create_runs(store, [tiny()], [0])
    job, refused = send([run]), set()
    save(job.there, 1)
    job.there.metrics_file.write_bytes(b"a\n")

    def held_at_first(act):
        def attempt(path, target):
            if path not in refused:
                refused.add(path)
                raise PermissionError(13, "The file is being used by another process")
            return act(path, target)

        return attempt

    monkeypatch.setattr(atomic, "_OPEN_FILES_ARE_LOCKED", True)
    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, held_at_first(getattr(Path, name)))
    job.update()
    assert (steps(run), run.metrics_file.read_bytes()) == ([1], b"a\n")


def test_nothing_that_a_host_names_is_written_outside_the_runs_folder(send, store, tmp_path, monkeypatch):
    run, other = create_runs(store, [tiny()], [0, 1])
    job = send([run])
    own = [
        "../escaped",
        "a/../../escaped",
        "/escaped",
        "a\\..\\..\\b",
        "C:escaped",
        "control",
        "Labels.json",
        ".host-jobs",
    ]
    names = [
        *(f"{run.id}/{name}" for name in own),
        f"{other.id}/planted",
        str(tmp_path / "escaped"),
        "escaped",
    ]
    poll = job.host.poll
    monkeypatch.setattr(
        job.host, "poll", lambda *asked: poll(*asked)._replace(files=dict.fromkeys(names, Stamp(4, 0, 0)))
    )
    monkeypatch.setattr(job.host, "read", lambda parts: [b"stop"] * len(parts))
    before = set(tmp_path.rglob("*"))
    job.update()
    assert set(tmp_path.rglob("*")) == before

    (tmp_path / "elsewhere").mkdir()
    (run.path / "linked").symlink_to(tmp_path / "elsewhere")
    names.append(f"{run.id}/linked/file")
    with pytest.raises(CannotCopy, match="through a link"):
        job.update()
    assert not list((tmp_path / "elsewhere").iterdir())
