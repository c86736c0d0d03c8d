"""Run folders of format version 1, which every later version has to open and go on with.

All but "control ppo with state" were written before checkpoints held a manifest or training state. They are
as they were written, except that the paths of the model and the dataset were made relative.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.jobs.resuming.breaking import fork, notices, points, resume
from workbench.cli import main
from workbench.control.agent import Agent
from workbench.runs.store import RunStore

WHAT_STARTS_AFRESH = {
    "control q-learning": "holds only the agent",
    "control dqn": "holds only the agent",
    "control ppo": "holds only the agent",
    "control ppo with state": "",
    "language dpo": "not the optimiser's state",
    "language reward-model": "not the optimiser's state",
    "language ppo": "",
}


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "format 1"))
    listing = RunStore(Path("runs")).listing()
    assert not listing.unreadable
    return {entry.record.name: entry.run for entry in listing.entries}


@pytest.mark.parametrize("name", WHAT_STARTS_AFRESH)
def test_a_stored_run_opens_whole_and_trains_further(stored, name, capsys):
    run = stored[name]
    record, before = run.record(), points(run)
    lines = [json.loads(line) for line in run.metrics_file.read_text().splitlines()]
    logged = {(metric, line["step"], value) for line in lines for metric, value in line["metrics"].items()}
    assert {(metric, *point) for metric, own in before.items() for point in own} == logged
    assert record.status == "finished" and run.experiment().algorithm.name == record.algorithm
    assert run.checkpoints().find("best").scores[record.score] == record.summary[record.score]
    assert bool(run.samples()) == (record.kind == "language")
    assert main(["evaluate", str(run.path), "--json"]) == 0
    assert record.score in json.loads(capsys.readouterr().out)

    resume([run], {"training.steps": 2 * record.step})
    assert (run.record().status, run.record().step) == ("finished", 2 * record.step), run.log_tail()
    assert all(points(run)[metric][: len(own)] == own for metric, own in before.items())
    assert WHAT_STARTS_AFRESH[name] in notices(run)
    assert ("afresh" in notices(run)) == bool(WHAT_STARTS_AFRESH[name])


def test_stored_labels_and_grids_open(stored):
    assert stored["control ppo"].labels().model_dump() == {
        "name": "改名",
        "tags": ["kept"],
        "note": "A note.",
    }
    assert stored["control q-learning"].grid().step == 6


@pytest.mark.parametrize("name", ["control ppo", "control dqn"])
def test_a_checkpoint_without_state_gives_up_all_its_weights(stored, name):
    child = fork(stored[name], changes={"algorithm.learning_rate": 1e-20})
    ours, theirs = (Agent.load(run.checkpoints().find().path).tensors for run in (child, stored[name]))
    for key in [key for key in theirs if not key.startswith("input_")]:
        assert ours[key] == pytest.approx(theirs[key], abs=1e-12), key


def test_a_newer_format_is_refused_clearly_by_every_command(stored, capsys):
    file = stored["control ppo"].path / "run.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"format": 2, "status": "hibernating"}))
    for command in ("metrics", "evaluate", "resume", "fork", "diagnose"):
        assert main([command, str(file.parent)]) == 2, command
        assert "written by a newer RL Workbench. Upgrade" in capsys.readouterr().err
