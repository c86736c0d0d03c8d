"""The example package in `examples/plugin`, used through the command line as though it were installed."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"


@pytest.fixture
def workbench(store, tmp_path):
    """The example's own entry points are registered as pip would, beside one that is broken."""
    groups = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
    groups["rl_workbench.algorithms"]["broken"] = "corridor.no_such_module:ALGORITHM"
    (record := tmp_path / "site" / "corridor-1.0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: corridor\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in points.items())
            for group, points in groups.items()
        )
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(record.parent), str(EXAMPLE)])}

    def call(*arguments, status=0):
        command = [sys.executable, "-m", "workbench", "--runs-dir", store.folder, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr if status else json.loads(done.stdout)

    return call


def test_an_added_algorithm_learns_an_added_environment_and_resumes(workbench):
    first, second = workbench("run", EXAMPLE / "corridor.toml", "--seeds", "0-1", "--json")
    assert first["summary"]["eval/return"] == second["summary"]["eval/return"] == -8
    more = first["steps"] + 1000
    (resumed, *_) = workbench("resume", first["id"], "--set", f"training.steps={more}", "--json")
    assert resumed["steps"] >= more


def test_an_added_reward_scores_by_its_name(workbench, tmp_path):
    (rows := tmp_path / "rows.jsonl").write_text('{"response": "Thank you"}\n')
    assert workbench("score", rows, "--reward", "polite")["score"] == 0.5


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("algorithm.name=broken", "corridor.no_such_module"),
        ("algorithm.population=2", "algorithm.population"),
    ],
)
def test_a_broken_package_or_a_bad_setting_of_its_own_is_explained(workbench, setting, words):
    assert words in workbench("run", EXAMPLE / "corridor.toml", "--set", setting, status=2)
