"""Runs that came from someone else."""

import io
import shutil

import pytest

from tests.control.building import quick
from tests.jobs.resuming.breaking import resume
from tests.support.queueing import lay_out_sweep
from workbench.cli import main
from workbench.commands.terminal.consent import with_consent
from workbench.control.playback.player import play
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.jobs.resuming import prepare_resume
from workbench.jobs.sweeps.controller import SweepController
from workbench.jobs.sweeps.folder import SweepFolder
from workbench.runs import consent
from workbench.runs.agreements import ConsentNeeded
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.sandbox.runner import Sandbox
from workbench.system import code_guard
from workbench.system.errors import InputError
from workbench.training.exporting import export_run
from workbench.training.process import train_job
from workbench.training.protocol import load_family

LONGER = {"training.steps": 40}


@pytest.fixture
def gift(train, tmp_path):
    """A run whose environment's file leaves a mark when it is imported."""
    (own,) = train(quick("q-learning", "FrozenLake-v1", 20))
    run, module = (
        Run(shutil.copytree(own.path, tmp_path / "gifts" / "gift")),
        tmp_path / f"{tmp_path.name}.py",
    )
    module.write_text(f"open({str(tmp_path / 'mark')!r}, 'w').close()")
    run.experiment_file.write_text(
        run.experiment_file.read_text().replace("FrozenLake-v1", f"{module}:FrozenLake-v1")
    )
    return run


def test_reading_a_strangers_run_executes_nothing_and_resuming_asks(gift, tmp_path, capsys):
    place = str(gift.path)
    for command in (["metrics"], ["diagnose"], ["compare", "--metric", "eval/return"]):
        assert main([*command, place]) == 0
    # An export is compared with its checkpoint in the environment.
    export = ["export", place, str(tmp_path / "exported")]
    for command in (["resume", place, "--set", "training.steps=40"], ["fork", place], export):
        capsys.readouterr()
        assert main(command) == 2
        assert (
            ".py:FrozenLake-v1'. If you have read that code and trust it, add --trust-code"
            in capsys.readouterr().err
        )
    assert not (tmp_path / "mark").exists()
    assert gift.record().status == "finished"


@pytest.mark.parametrize("command", [["evaluate", "--episodes", 1], ["record", "x.jsonl", "--episodes", 1]])
def test_evaluating_and_recording_ask_first(gift, tmp_path, workbench, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    status, _, said = workbench(command[0], gift.path, *command[1:])
    assert (status, "add --trust-code" in said, (tmp_path / "mark").exists()) == (2, True, False)
    assert workbench(command[0], gift.path, *command[1:], "--trust-code")[0] == 0
    assert (tmp_path / "mark").exists()


@pytest.mark.parametrize(
    "route",
    [
        lambda run: load_family("control").evaluate(run, run.checkpoints().find(), 1),
        lambda run: next(play(run, "last", 0)),
    ],
)
def test_a_route_that_forgets_to_ask_is_refused_where_the_code_is_loaded(gift, tmp_path, route):
    with pytest.raises(ConsentNeeded):
        route(gift)
    assert not (tmp_path / "mark").exists()


def test_a_job_that_was_waiting_in_a_strangers_folder_does_not_start_its_code(gift, store, tmp_path):
    (own,) = create_runs(store, [validate(gift.document())], [0])
    waiting = Run(shutil.copytree(own.path, tmp_path / "gifts" / own.id))
    code_guard.forget()
    train_job([waiting])
    assert "would execute" in waiting.record().error
    assert not (tmp_path / "mark").exists()


def test_a_strangers_sweep_starts_no_trial_that_names_code(gift, store, tmp_path):
    own = lay_out_sweep(store, {"algorithm.gamma": [0.5, 0.9]}, base=gift.experiment())
    copy = RunStore(shutil.copytree(store.folder, tmp_path / "copy"))
    with pytest.raises(InputError, match="not started here"):
        SweepController(SweepFolder(copy, own.id)).next_trial()
    assert SweepController(own).next_trial()


def test_ones_own_run_trains_where_agreements_cannot_be_saved(gift, train, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "a file"))
    monkeypatch.setenv("WORKBENCH_AGREEMENTS", "")
    (run,) = train(gift.document())
    assert consent.needed(run) == []


def test_evaluating_says_when_the_environments_file_has_changed(gift, train, workbench, tmp_path):
    (run,) = train(gift.document())
    assert "has changed" not in workbench("evaluate", run.path, "--episodes", 1)[2]
    (file,) = tmp_path.glob("*.py")
    file.write_text("# edited")
    assert f"{file} has changed" in workbench("evaluate", run.path, "--episodes", 1)[2]


def test_imitating_a_strangers_run_does_not_execute_its_environment(gift, train, tmp_path):
    (run,) = train(quick("bc", "FrozenLake-v1", demonstrations=str(gift.path)), may_fail=True)
    assert "would execute" in run.record().error
    assert not (tmp_path / "mark").exists()


def test_a_yes_holds_for_that_folder_and_that_code_only(gift, tmp_path):
    resume([gift], LONGER, trust_code=True)
    assert (tmp_path / "mark").exists() and gift.record().step == 40
    assert consent.needed(gift) == []
    assert consent.needed(Run(shutil.copytree(gift.path, tmp_path / "copy")))
    gift.experiment_file.write_text(gift.experiment_file.read_text().replace(".py:", "_other.py:"))
    assert consent.needed(gift)


@pytest.mark.parametrize(("answer", "status"), [("y\n", "queued"), ("\n", "finished")])
def test_a_terminal_is_asked(gift, monkeypatch, capsys, answer, status):
    terminal = io.StringIO(answer)
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    try:
        with_consent(lambda trusted: prepare_resume([gift], LONGER, trusted), False)
    except ConsentNeeded:
        assert status == "finished"
    assert "Execute it? [y/N]" in capsys.readouterr().err
    assert gift.record().status == status


@pytest.mark.parametrize(
    "changes",
    [
        {"task": {"reward": [{"kind": "function", "function": "mine:reward"}]}},
        {"task": {"judge": {"kind": "function", "function": "mine:judge"}}},
        {"task": {"trust_remote_code": True}},
        {"task": {"reward": [{"kind": "code"}]}},
        {"task": {"reward": [{"kind": "by-source"}]}},
        {"task": {"reward": []}},
        {"task": {"judge": {"kind": "code"}}},
        {"algorithm": {"name": "ppo", "tools": [{"kind": "function", "function": "mine:tool"}]}},
    ],
)
def test_every_way_in_which_a_language_run_names_code_needs_a_yes(store, tmp_path, changes):
    document = {"algorithm": {"name": "ppo"}} | changes
    document["task"] = {"kind": "language", "reward": "keywords"} | document.get("task", {})
    (own,) = create_runs(store, [validate(document)], [0])
    assert not consent.needed(own)
    assert len(consent.needed(Run(shutil.copytree(own.path, tmp_path / "copy")))) == 1


def test_training_never_writes_through_a_strangers_link(gift, tmp_path):
    (private := tmp_path / "private").write_text("mine")
    gift.samples_file.symlink_to(private)
    with pytest.raises(InputError, match="is a link"):
        resume([gift], LONGER, trust_code=True)
    assert private.read_text() == "mine"


def test_exporting_a_strangers_model_that_has_code_asks_first(tune, workbench, tmp_path):
    own = tune("sft", {"task.trust_remote_code": True, "training.steps": 1})
    gift = Run(shutil.copytree(own.path, tmp_path / "copy"))
    code_guard.forget()
    with pytest.raises(ConsentNeeded, match="the code of the model"):
        export_run(gift, tmp_path / "out")
    assert workbench("export", gift.path, tmp_path / "out")[0] == 2
    assert workbench("export", gift.path, tmp_path / "out", "--trust-code")[0] == 0


def test_a_strangers_tests_do_not_reach_the_sandbox(store, tmp_path):
    document = {"task": {"kind": "language", "reward": "code"}, "algorithm": {"name": "ppo"}}
    (own,) = create_runs(store, [validate(document)], [0])
    code_guard.forget()
    Run(shutil.copytree(own.path, tmp_path / "copy")).experiment()
    with pytest.raises(ConsentNeeded, match="the tests in its dataset"):
        Sandbox()
