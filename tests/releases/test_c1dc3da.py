"""Today's code makes of release c1dc3da's files what that release made of them. `freeze.py` wrote both."""

import json
import shutil
from pathlib import Path

import pytest
from safetensors.numpy import load_file

from tests.jobs.resuming.breaking import fork, resume
from tests.releases import freeze
from tests.releases.freeze import RUNS, command
from workbench import api
from workbench.cli import main
from workbench.evaluation.blind_test.store import saved_blind_tests
from workbench.jobs.queue.queue import Queue
from workbench.runs.behaviour.batch_log import batches_file, read_nearest
from workbench.runs.run import Run

FROZEN = Path(__file__).with_name("c1dc3da")
# Above another CPU's rounding, and far below the effect of a lost optimizer state.
ROUNDING = {"rel": 1e-3, "abs": 2e-5}


def read_json(file):
    return json.loads(file.read_bytes())


def read_lines(file):
    return [json.loads(line) for line in file.read_bytes().splitlines()] if file.exists() else []


EXPECTED = {file.stem: read_json(file) for file in (FROZEN / "expected").glob("*.json")}


def each_run(part):
    names = [EXPECTED["opened"][id]["name"] for id in EXPECTED[part]]
    return pytest.mark.parametrize("id", EXPECTED[part], ids=names)


def known(ours, theirs):
    """`ours` without the keys that were added after the release, at any depth."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return {key: known(value, theirs[key]) for key, value in ours.items() if key in theirs}
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        return list(map(known, ours, theirs))
    return ours


def assert_holds(ours, theirs):
    assert known(ours, theirs) == theirs


def assert_same_curves(ours, theirs):
    """A metric that was added after the release is passed over."""
    for name, curve in theirs.items():
        assert ours[name]["steps"] == curve["steps"], name
        assert ours[name]["values"] == pytest.approx(curve["values"], **ROUNDING), name


def enter(folder, patch):
    """The runs name their model and data from this folder, which is also the user's data folder."""
    patch.chdir(folder)
    patch.setenv("WORKBENCH_HOME", str(folder))


@pytest.fixture(scope="module")
def shared_copy(tmp_path_factory):
    return shutil.copytree(FROZEN, tmp_path_factory.mktemp("release") / "to read")


@pytest.fixture
def stored(shared_copy, monkeypatch):
    enter(shared_copy, monkeypatch)


@pytest.fixture(scope="module")
def resumed(tmp_path_factory):
    """Each stopped run and its curves. One command resumes them all, so that torch is imported once."""
    with pytest.MonkeyPatch.context() as patch:
        enter(shutil.copytree(FROZEN, tmp_path_factory.mktemp("release") / "to resume"), patch)
        status = main(["--runs-dir", str(RUNS), "resume", *EXPECTED["resumed"]])
        assert status in (0, 1)  # A run that fails is reported by its own test.
        return {id: (api.open_run(id, RUNS), freeze.curves(id)) for id in EXPECTED["resumed"]}


def test_every_run_is_listed(stored):
    assert {run.id for run in api.list_runs(RUNS)} == set(EXPECTED["opened"])


@each_run("opened")
def test_a_run_opens_with_its_name_settings_and_curves(stored, id):
    assert_holds(freeze.opened(id), EXPECTED["opened"][id])


@each_run("opened")
def test_no_field_of_a_run_s_files_is_dropped(stored, id):
    """A field that is renamed without its stored name would silently take its default."""
    run = Run(RUNS / id)
    for name, read in {"run.json": run.record, "labels.json": run.labels, "grid.json": run.grid}.items():
        if (run.path / name).exists():
            assert_holds(read().model_dump(mode="json"), read_json(run.path / name))
    assert_holds([sample.model_dump(mode="json") for sample in run.samples()], read_lines(run.samples_file))
    for batch in read_lines(batches_file(run)):
        assert read_nearest(batches_file(run), batch["step"]).batch.step == batch["step"]


@each_run("evaluated")
def test_a_checkpoint_evaluates_to_the_same_scores(stored, id):
    theirs = EXPECTED["evaluated"][id]
    assert known(freeze.evaluated(id), theirs) == pytest.approx(theirs, **ROUNDING)


@each_run("exported")
def test_an_exported_checkpoint_gives_the_same_outputs(stored, id, tmp_path):
    assert freeze.exported(id, tmp_path / "exported") == pytest.approx(EXPECTED["exported"][id], **ROUNDING)


@each_run("resumed")
def test_a_stopped_run_resumes_to_the_same_curves(resumed, id):
    run, curves = resumed[id]
    assert run.status == "finished", run.error
    assert_same_curves(curves, EXPECTED["resumed"][id])


@pytest.mark.slow
def test_control_runs_resume_to_the_same_curves_in_workers(tmp_path, monkeypatch):
    enter(shutil.copytree(FROZEN, tmp_path / "to resume"), monkeypatch)
    ids = [id for id in EXPECTED["resumed"] if Run(RUNS / id).record().kind == "control"]
    assert main(["--runs-dir", str(RUNS), "resume", *ids, "--trust-code"]) == 0
    for id in ids:
        assert_same_curves(freeze.curves(id), EXPECTED["resumed"][id])


def test_control_runs_resume_to_the_same_curves_in_plain_torch_too(tmp_path, monkeypatch):
    enter(shutil.copytree(FROZEN, tmp_path / "in torch"), monkeypatch)
    runs = [Run(RUNS / id) for id in EXPECTED["resumed"] if Run(RUNS / id).record().kind == "control"]
    for run in resume(runs, {"training.backend": "torch"}, trust_code=True):
        if run in runs:
            assert run.record().backend == "torch" and "restarted" not in " ".join(run.record().notices)
            assert_same_curves(freeze.curves(run.id), EXPECTED["resumed"][run.id])
    assert len({run.record().algorithm for run in runs}) == 8


def test_a_continuous_policy_keeps_its_std_when_the_training_state_was_deleted(tmp_path, monkeypatch):
    """A whole checkpoint has the std in its training state too, so resuming does not read the agent's."""
    enter(tmp_path, monkeypatch)
    id = next(id for id, run in EXPECTED["opened"].items() if run["name"] == "control ppo continuous")
    run = Run(shutil.copytree(FROZEN / RUNS / id, tmp_path / RUNS / id))
    (run.checkpoints().find().path / "state.safetensors").unlink()
    child = fork(run, changes={"algorithm.learning_rate": 1e-20})
    ours, theirs = (load_file(each.checkpoints().find().path / "agent.safetensors") for each in (child, run))
    assert ours["log_spread"] == pytest.approx(theirs["log_spread"])


def test_a_saved_experiment_file_has_the_same_settings(stored):
    assert_holds(freeze.settings("experiment.toml"), EXPECTED["experiment"])


def test_a_sweep_shows_the_same_results(stored):
    assert_holds(freeze.sweep_results(), EXPECTED["sweep"])


def test_a_blind_test_keeps_its_setup_and_choices(stored):
    [test], unreadable = saved_blind_tests()
    assert not unreadable and not test.damaged_lines
    assert_holds(test.setup.model_dump(mode="json"), read_lines(test.file)[0])
    assert_holds([choice.model_dump(mode="json") for choice in test.choices.values()], EXPECTED["choices"])


def test_waiting_jobs_stay_in_the_queue_and_can_be_cancelled_or_trained(tmp_path, monkeypatch):
    enter(shutil.copytree(FROZEN, tmp_path / "to train"), monkeypatch)
    # The queue's folder is named after the machine and the path of the runs.
    queue, theirs = Queue(RUNS), read_json(FROZEN / "queue.json")
    queue.file.parent.mkdir(parents=True)
    shutil.copy("queue.json", queue.file)
    assert_holds(queue.read().model_dump(mode="json"), theirs)

    [control], [language] = (job["runs"] for job in theirs["tickets"])
    command("queue", "cancel", language)
    command("queue", "wait")
    assert [api.open_run(id, RUNS).status for id in (control, language)] == ["finished", "stopped"]
