import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas
import pytest

from tests.support.made_up_runs import make_runs
from workbench import api, extension

MANUAL = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
TINY = {"training.steps": 200, "training.eval_episodes": 20}


def test_the_manuals_example_trains_and_reads_arrays_without_torch_or_qt(tmp_path):
    example = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
    script = example + "import sys; assert not {'torch', 'PySide6'} & set(sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"WORKBENCH_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    results = sorted(api.list_runs(tmp_path / "runs"), key=lambda result: result.seed)
    assert [(result.seed, result.status) for result in results] == [(seed, "finished") for seed in range(3)]
    for result in results:
        curve = result.curve("reward/mean")
        assert isinstance(curve.values, np.ndarray)
        assert (curve.steps[-1], curve.values[-1]) == (result.steps, result.summary["reward/mean"])
        assert result.settings["algorithm"]["gamma"] == 0.98
        assert str(result.summary["eval/return"]) in done.stdout


@pytest.mark.parametrize("module", [api, extension])
def test_every_public_name_exists_and_is_in_the_manual(module):
    for name in module.__all__:
        assert getattr(module, name)
        assert re.search(rf"`{name}\b", MANUAL), name


def test_a_run_opens_by_id_or_folder_and_a_wrong_metric_is_explained(store):
    (run,) = make_runs(store, points={1: {"entropy": 0.5}, 2: {"entropy": 0.25}})
    assert api.open_run(run.path) == api.open_run(run.id, store.folder)
    assert api.open_run(run.path).curve("entropy").values.tolist() == [0.5, 0.25]
    with pytest.raises(api.InputError, match="Did you mean 'entropy'"):
        api.open_run(run.path).curve("entrop")


def test_refused_input_raises_and_leaves_no_run(store):
    with pytest.raises(api.InputError, match="Did you mean 'gamma'"):
        api.load_experiment("cartpole-ppo", {"algorithm.gama": 0.9})
    with pytest.raises(api.InputError, match="CartPole-v1"):
        api.run(api.load_experiment("cartpole-ppo", {"task.env": "CartPol-v1"}), runs_dir=store.folder)
    assert api.list_runs(store.folder) == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_training_before_it_reaches_the_caller(store):
    script = (
        # A test run that was started in the background hands down an ignored SIGINT.
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from workbench import api\n"
        "plan = api.load_experiment('frozenlake-q-learning', {'training.steps': 10**8})\n"
        f"try: api.run(plan, runs_dir={json.dumps(str(store.folder))})\n"
        "except KeyboardInterrupt: raise SystemExit(7)"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        deadline = time.monotonic() + 120
        while not any(each.steps for each in api.list_runs(store.folder)) and time.monotonic() < deadline:
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
    assert (process.returncode, api.list_runs(store.folder)[0].status) == (7, "stopped")


def test_a_run_is_trained_further_forked_and_compared_in_tables_that_pandas_takes(store):
    plan = api.load_experiment("frozenlake-q-learning", TINY | {"training.eval_every": 100})
    (first,) = api.run(plan, runs_dir=store.folder)
    (further,) = api.resume(first, {"training.steps": 400})
    (branch,) = api.fork(first.id, {"algorithm.gamma": 0.5}, 100, store.folder)
    assert [(each.status, each.steps) for each in (further, branch)] == [("finished", 400)] * 2
    assert further.id == first.id != branch.id and branch.settings["algorithm"]["gamma"] == 0.5
    own, forked = (pandas.DataFrame(each.points()).query("step <= 100") for each in (further, branch))
    columns = ["step", "name", "value"]
    assert len(own) and own[columns].to_numpy().tolist() == forked[columns].to_numpy().tolist()
    groups = pandas.DataFrame(api.compare([further, branch.path]).groups)
    assert sorted(groups.score) == sorted(each.summary["eval/return"] for each in (further, branch))
    with pytest.raises(api.InputError, match="Fork the run"):
        api.resume(first, {"algorithm.gamma": 0.5})
    with pytest.raises(api.InputError, match="No runs"):
        api.compare([])


def test_a_sweep_takes_numpys_values_and_gives_a_column_to_each_varied_setting(store):
    plan = api.load_experiment("frozenlake-q-learning", TINY)
    found = api.sweep(plan, {"algorithm.gamma": np.array([0.5])}, range(1), store.folder)
    trials = pandas.DataFrame(found.trials)
    assert trials[["trial", "algorithm.gamma", "status"]].to_numpy().tolist() == [[1, 0.5, "finished"]]
    (run,) = found.runs()
    assert (found.status, found.best["score"], run.steps) == ("finished", run.summary["eval/return"], 200)
    assert api.resume(found).trials == api.open_sweep(found.path).trials == found.trials


def test_findings_come_as_a_table_with_the_changes_of_the_first_cure(store):
    leaping = {step: {"reward/mean": step, "kl/update": 0.4} for step in range(1, 21)}
    runs = make_runs(store, {"algorithm.learning_rate": 0.003}, (0, 1), leaping)
    findings = pandas.DataFrame(api.diagnose([run.path for run in runs])).query("rule == 'large-updates'")
    assert list(findings.run) == [run.id for run in runs]
    assert list(findings.changes) == [{"algorithm.learning_rate": 0.0003}] * 2


@pytest.mark.slow
def test_the_cures_are_trained_and_come_as_a_table_after_the_original(store):
    reckless = {"algorithm.learning_rate": 0.05, "training.steps": 5120, "training.eval_episodes": 1}
    (run,) = api.run(api.load_experiment("cartpole-a2c", reckless), runs_dir=store.folder)
    table = pandas.DataFrame(api.try_cures(run, "entropy-collapse"))
    assert table.runs[0] == [run.id] and list(table.status) == ["finished"] * 4
    assert "entropy-collapse" in table.faults[0] and table.score[1] > 2 * table.score[0]
