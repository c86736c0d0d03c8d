"""Disks that are really full or read-only, even for root: each is a mount of its own, made by bubblewrap."""

import json
import shlex
import shutil
import subprocess
import sys

import pytest
import tomlkit

from tests.jobs.resuming.breaking import assert_same, broken_off, resume
from tests.jobs.resuming.experiments import experiment
from workbench.runs.store import RunStore

WORKBENCH = shlex.join([sys.executable, "-m", "workbench"])


@pytest.fixture
def confined(tmp_path):
    """`confined(script, *mounts)` runs a shell script that sees those mounts."""
    base = ["bwrap", "--dev-bind", "/", "/", "--die-with-parent", "--chdir", str(tmp_path)]
    if not shutil.which("bwrap") or subprocess.run([*base, "true"], capture_output=True).returncode:
        pytest.skip("bubblewrap is absent, or may not make mounts here")

    def run(script, *mounts):
        command = [*base, *map(str, mounts), "sh", "-c", script]
        return subprocess.run(command, capture_output=True, text=True, timeout=600)

    return run


@pytest.mark.parametrize(
    "what",
    [
        "a checkpoint",
        pytest.param("the metric log", marks=pytest.mark.slow),
        pytest.param("a model", marks=pytest.mark.slow),
    ],
)
def test_a_full_disk_fails_the_run_with_the_cause_and_it_resumes_exactly(
    confined, train, tmp_path, online, what
):
    document, room = {
        "a checkpoint": (experiment("ppo"), 400),
        "the metric log": (
            experiment("q-learning", "FrozenLake-v1", 2000) | {"training": {"steps": 2000, "eval_every": 0}},
            48,
        ),
        "a model": (online("grpo", {"training.steps": 4, "training.eval_every": 1}), 220),
    }[what]
    (tmp_path / "my experiment.toml").write_text(tomlkit.dumps(document))
    (disk := tmp_path / "小 disk").mkdir()
    script = f"{WORKBENCH} run 'my experiment.toml' --runs-dir '小 disk' --json"
    script += "; status=$?; cp -r '小 disk' '大 disk'; exit $status"
    result = confined(script, "--size", room * 1024, "--tmpfs", disk)
    assert result.returncode == 1, result.stderr
    (outcome,) = json.loads(result.stdout)
    assert outcome["status"] == "failed" and outcome["steps"] > 0
    assert "The disk is full. Make room, then resume" in result.stderr
    (run,) = RunStore(tmp_path / "大 disk").runs()
    assert not (run.path / "checkpoints" / ".draft").exists()
    assert_same(*resume([run]), *train(document))


def test_a_read_only_folder_opens_and_refuses_what_would_write(confined, train, store):
    with broken_off(192):
        (run,) = train(experiment("ppo"), may_fail=True)
    place = shlex.quote(str(run.path))
    commands = [
        f"metrics {place} --name entropy",
        f"resume {place}",
        f"fork {place}",
        f"run cartpole-ppo --runs-dir {place}/..",
    ]
    script = "; ".join(f"{WORKBENCH} {command}; echo status $?" for command in commands)
    result = confined(script, "--ro-bind", store.folder, store.folder)
    lines = result.stdout.splitlines()
    assert [line.partition(",")[0] for line in lines] == [
        "step",
        "64",
        "128",
        "192",
        "status 0",
        *["status 2"] * 3,
    ]
    assert result.stderr.count("Read-only file system") == 3
    assert "Traceback" not in result.stderr
    assert (store.runs(), run.record().status) == ([run], "stopped")
