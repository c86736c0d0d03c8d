"""Runs that came from someone else, and what must not be in one's own before it is shared."""

import io
import shutil

import pytest

from tests.control.building import quick
from tests.jobs.resuming.breaking import resume
from tests.jobs.resuming.experiments import walk
from tests.support.made_up_runs import make_runs
from workbench.cli import main
from workbench.commands.terminal.consent import with_consent
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.jobs.resuming import prepare_resume
from workbench.runs import consent
from workbench.runs.behaviour.samples import Sample
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.secrets import hide_tokens
from workbench.training.exporting import export_run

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
    assert main(["export", place, str(tmp_path / "exported")]) == 0
    for command in (["resume", place, "--set", "training.steps=40"], ["fork", place]):
        capsys.readouterr()
        assert main(command) == 2
        assert (
            ".py:FrozenLake-v1'. If you have read that code and trust it, add --trust-code"
            in capsys.readouterr().err
        )
    assert not (tmp_path / "mark").exists()
    assert gift.record().status == "finished"


def test_a_script_still_evaluates_and_records_a_copied_run_and_is_told_what_it_names(gift, tmp_path, capsys):
    for command in (["evaluate", gift.path, "--episodes", 1], ["record", gift.path, tmp_path / "x.jsonl"]):
        assert main(list(map(str, command))) == 0
        assert "may execute code that it names" in capsys.readouterr().err
    assert consent.needed(gift)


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
    except consent.ConsentNeeded:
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
        {"task": {"judge": {"kind": "code"}}},
        {"algorithm": {"name": "ppo", "tools": [{"kind": "function", "function": "mine:tool"}]}},
    ],
)
def test_every_way_in_which_a_language_run_names_code_needs_a_yes(store, tmp_path, changes):
    document = {"algorithm": {"name": "ppo"}} | changes
    document["task"] = {"kind": "language"} | document.get("task", {})
    (own,) = create_runs(store, [validate(document)], [0])
    assert not consent.needed(own)
    assert len(consent.needed(Run(shutil.copytree(own.path, tmp_path / "copy")))) == 1


def test_the_windows_export_refuses_a_strangers_model_that_has_code(store, tmp_path):
    experiment = validate({"task": {"kind": "language", "trust_remote_code": True}})
    (own,) = create_runs(store, [experiment], [0])
    own.write_record(own.record().model_copy(update={"machine": "another"}))
    gift = Run(shutil.copytree(own.path, tmp_path / "copy"))
    with pytest.raises(InputError, match="Python code of its own"):
        export_run(gift, tmp_path / "out")
    with pytest.raises(InputError, match="has no checkpoint"):
        export_run(gift, tmp_path / "out", trusted=True)


def test_a_token_at_the_start_of_a_samples_line_is_hidden(store):
    (run,) = make_runs(store)
    run.append_samples([Sample(prompt="Key:\nhf_" + "t" * 34, response="")])
    assert run.samples()[0].prompt == "Key:\n[token hidden]"


def test_training_never_writes_through_a_strangers_link(gift, tmp_path):
    (private := tmp_path / "private").write_text("mine")
    gift.samples_file.symlink_to(private)
    with pytest.raises(InputError, match="is a link"):
        resume([gift], LONGER, trust_code=True)
    assert private.read_text() == "mine"


def test_no_token_reaches_a_run_or_its_log(store, tmp_path, monkeypatch, capsys):
    secrets = {"ROBOT_API_KEY": "r0b0t-" + "s" * 12, "HF_TOKEN": "hf_" + "t" * 34}
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    env = walk("")["task"]["env"]
    start = ["run", "cartpole-ppo", "--runs-dir", str(store.folder), "--set", f"task.env={env}", "--set"]
    assert main([*start, f"task.env_args.kind={secrets['HF_TOKEN']}"]) == 2
    assert "task.env_args.kind: This holds an access token" in capsys.readouterr().err
    assert main([*start, "task.env_args.kind=indiscreet"]) == 1
    (run,) = store.runs()
    assert "signing in with [token hidden]" in run.log_tail()
    assert "token=[token hidden] refuses [token hidden]" in run.record().error
    written = b"".join(file.read_bytes() for file in store.folder.rglob("*") if file.is_file())
    assert not [secret for secret in (*secrets.values(), "q" * 20) if secret.encode() in written]


@pytest.mark.parametrize(
    "text", ["sk-learn is a library", "hf_hub_download(x)", "the Bearer of bad news", "http://host:80/a@b"]
)
def test_ordinary_text_is_not_taken_for_a_token(text):
    assert hide_tokens(text) == text
