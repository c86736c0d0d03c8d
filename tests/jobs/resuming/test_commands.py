import json
from pathlib import Path

import gymnasium
import pytest

from tests.jobs.resuming.breaking import assert_same, broken_off, resume
from tests.jobs.resuming.experiments import experiment
from workbench.cli import main
from workbench.control.envs import plugins
from workbench.control.playback.player import play
from workbench.experiment import registry
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.training.protocol import Trainer


@pytest.fixture
def store(tmp_path):
    return RunStore(tmp_path / "我的 runs")


def test_resume_and_fork_print_what_run_prints(train, store, capsys):
    with broken_off(192):
        runs = train(experiment("ppo"), seeds=(0, 1), may_fail=True)
    assert main(["resume", runs[0].id, "--runs-dir", str(store.folder), "--all-seeds", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    assert [(each["id"], each["status"], each["steps"]) for each in results] == [
        (run.id, "finished", 448) for run in runs
    ]
    assert set(results[0]) >= {"id", "path", "seed", "status", "steps", "seconds", "summary"}
    assert_same(runs[1], *train(experiment("ppo"), seeds=(1,)))

    assert main(["resume", str(runs[0].path)]) == 2
    assert "already taken 448 steps" in capsys.readouterr().err

    assert (
        main(["fork", str(runs[0].path), "--checkpoint", "128", "--set", "algorithm.gamma=0.5", "--json"])
        == 0
    )
    (result,) = json.loads(capsys.readouterr().out)
    child = Run(Path(result["path"]))
    assert (child.path.parent, child.record().fork.step, result["steps"]) == (store.folder, 128, 448)


@pytest.fixture
def plugin(monkeypatch):
    """The example package, as though it were installed."""
    added = {
        "algorithms": {"cross-entropy": "corridor.settings:CROSS_ENTROPY"},
        "environments": {"Corridor-v0": "corridor.environment:Corridor"},
    }
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "examples" / "plugin")
    for module in (registry, plugins):
        monkeypatch.setattr(module, "installed", lambda group: added.get(group, {}))
    registry._added.cache_clear()
    yield {"task": {"env": "Corridor-v0"}, "algorithm": {"name": "cross-entropy"}, "training": {"steps": 1}}
    gymnasium.registry.pop("Corridor-v0", None)
    registry._added.cache_clear()


def test_another_packages_checkpoint_is_refused_where_it_is_not_supported(
    plugin, train, tmp_path, capsys, monkeypatch
):
    (run,) = train(plugin)
    for command in (["evaluate", str(run.path)], ["export", str(run.path), str(tmp_path / "out")]):
        assert main(command) == 2
        assert "comes from another package" in capsys.readouterr().err
    with pytest.raises(InputError, match="comes from another package"):
        next(play(run, "last", 0))
    first = run.record().step
    assert resume([run], {"training.steps": first + 1})[0].record().step > first
    monkeypatch.setattr("corridor.trainer.CrossEntropy.restore", Trainer.restore)
    with pytest.raises(InputError, match="has no `restore`"):
        resume([run], {"training.steps": 10**6})
