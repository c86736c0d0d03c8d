import csv
import io
import json
import signal
import subprocess
import sys
import time

import pytest
import tomlkit

from tests.support.made_up_runs import make_runs, troubled


def test_presets_are_listed_without_qt_or_torch():
    script = (
        "import sys; from workbench.cli import main; main(['presets', '--json']);"
        "assert not {'PySide6', 'torch'} & set(sys.modules)"
    )
    listed = json.loads(
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    )
    assert {"frozenlake-q-learning", "cartpole-reinforce", "cartpole-ppo", "starter-dpo"} <= {
        item["name"] for item in listed
    }
    assert all(item.keys() == {"name", "title", "description"} and all(item.values()) for item in listed)


def test_a_preset_runs_and_its_runs_can_be_read_and_evaluated(workbench):
    status, out, err = workbench(
        "run", "cartpole-ppo", "--set", "training.steps=1024", "--seeds", "3-4", "--json"
    )
    assert status == 0
    assert "100%" in err
    first, second = json.loads(out)
    assert first.keys() == {"id", "path", "seed", "status", "steps", "seconds", "summary"}
    assert (first["seed"], second["seed"], first["status"], first["steps"]) == (3, 4, "finished", 1024)
    assert {"reward/mean", "kl/update", "entropy", "loss/total", "eval/return"} <= first["summary"].keys()

    rows = list(csv.DictReader(io.StringIO(workbench("metrics", first["id"], "--name", "entropy")[1])))
    assert rows[-1] == {"step": "1024", "name": "entropy", "value": repr(first["summary"]["entropy"])}

    status, out, _ = workbench("evaluate", second["path"], "--episodes", 3, "--json")
    assert status == 0
    assert json.loads(out)["eval/return"] >= 8


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["cartpole-ppo", "--set", "algorithm.gama=0.9"], "Did you mean 'gamma'?"),
        (["cartpole-ppo", "--set", "gamma"], "Write key=value"),
        (["cartpole-ppo", "--seeds", "many"], "not a list of seeds"),
        (["missing.toml"], "neither a file nor a preset"),
        (["cartpole-ppo", "--set", "task.env=CartPol-v1"], "CartPole-v1"),
        (["cartpole-dqn", "--set", "task.env=Pendulum-v1"], "algorithm.name"),
        (["cartpole-ppo", "--set", "training.device=cuda:99"], "no cuda:99 device"),
        (["starter-dpo", "--set", "task.model=./no/such/model"], "task.model"),
    ],
)
def test_refused_input_gets_one_message_and_status_2_and_leaves_no_run(workbench, store, arguments, words):
    status, out, err = workbench("run", *arguments, "--json")
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert words in err
    assert store.runs() == []


def test_a_failed_run_gives_status_1_and_its_cause(workbench, tmp_path):
    (path := tmp_path / "crash.toml").write_text(tomlkit.dumps(troubled("raise")))
    status, out, err = workbench("run", path, "--json")
    assert (status, json.loads(out)[0]["status"]) == (1, "failed")
    assert "the motor" in err


def test_metric_names_are_checked_and_stay_text_in_a_spreadsheet(workbench, store):
    (run,) = make_runs(store, points={1: {"=1+1": -2.0, "entropy": 0.5}})
    assert workbench("metrics", run.id)[1] == "step,name,value\n1,'=1+1,-2.0\n1,entropy,0.5\n"
    status, _, err = workbench("metrics", run.id, "--name", "entrop")
    assert (status, "Did you mean 'entropy'?" in err) == (2, True)


def test_export_leaves_a_folder_that_holds_something_alone(workbench, train, tmp_path):
    (run,) = train(troubled("", steps=64))
    status, _, err = workbench("export", run.id, tmp_path)
    assert (status, "already holds something" in err) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_cleanly_with_status_130(store):
    command = [
        "run",
        "frozenlake-q-learning",
        "--set",
        "training.steps=1000000000",
        "--runs-dir",
        str(store.folder),
        "--json",
    ]
    with subprocess.Popen([sys.executable, "-m", "workbench", *command], stdout=subprocess.PIPE) as process:
        deadline = time.monotonic() + 120
        while not any(run.record().step for run in store.runs()) and time.monotonic() < deadline:
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        (result,) = json.loads(process.communicate(timeout=120)[0])
    assert (process.returncode, result["status"]) == (130, "stopped")
    assert "eval/return" in result["summary"]
    assert not store.runs()[0].is_alive()


def test_ctrl_c_while_the_libraries_load_gives_a_message():
    script = (
        "import signal, sys; from workbench.cli import main;"
        "sys.addaudithook(lambda event, values: event == 'import' and values[0] == 'psutil'"
        " and signal.raise_signal(signal.SIGINT)); main(['run', 'cartpole-ppo'])"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "Interrupted. Nothing was started.\n")
