import pytest

from workbench.runs import migrations
from workbench.runs.migrations import Added
from workbench.runs.run import Run

STORED = """
[task]
kind = "language"
reward = [{ kind = "qa" }, { kind = "code", strict = true }]
[algorithm]
name = "grpo"
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "experiment.toml").write_text(STORED)
    return Run(tmp_path)


def test_a_stored_run_gets_the_earlier_value_only_where_it_lacks_the_setting(run, monkeypatch):
    added = (Added("algorithm.new", 3, "language"), Added("task.reward.*.strict", False, "language"))
    monkeypatch.setattr(migrations, "ADDED", added)
    assert run.document()["algorithm"]["new"] == 3
    assert [part["strict"] for part in run.document()["task"]["reward"]] == [False, True]


def test_a_setting_of_another_kind_algorithm_or_missing_table_is_not_added(run, monkeypatch):
    monkeypatch.setattr(migrations, "ADDED", ())
    stored = run.document()
    added = (
        Added("algorithm.new", 3, "control"),
        Added("algorithm.new", 3, "language", ("ppo",)),
        Added("task.judge.strict", False, "language"),
        Added("algorithm.tools.*.strict", False, "language"),
    )
    monkeypatch.setattr(migrations, "ADDED", added)
    assert run.document() == stored
