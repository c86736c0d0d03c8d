import json
import shlex

from workbench.cli import main
from workbench.experiment.documents import parse_assignment
from workbench.experiment.files.toml_files import read_experiment
from workbench.jobs.planning import create_runs
from workbench.jobs.resuming import prepare_resume
from workbench.system.locations import EXPERIMENTS
from workbench.training.process import train_job

RECKLESS = {"algorithm.learning_rate": 0.05, "training.steps": 5120, "training.eval_episodes": 1}


def train(store, changes, seeds=(0,)):
    runs = create_runs(store, [read_experiment(EXPERIMENTS / "cartpole-a2c.toml", changes).experiment], seeds)
    train_job(runs)
    return runs


def diagnosis(run, capsys):
    capsys.readouterr()
    assert main(["diagnose", str(run.path), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_names_the_fault_and_its_advice_cures_it(store, capsys):
    (run,) = train(store, RECKLESS)
    findings = {each["rule"]: each for each in diagnosis(run, capsys)}
    collapse = findings["entropy-collapse"]
    assert list(collapse) == ["rule", "step", "severity", "message", "advice"]
    assert collapse["severity"] == "error" and "0.693" in collapse["message"]
    assert findings["large-updates"]["step"] < collapse["step"]
    cure = dict(map(parse_assignment, shlex.split(collapse["advice"].partition("Try ")[2])[1::2]))
    (cured,) = train(store, RECKLESS | cure)
    assert "entropy-collapse" not in {each["rule"] for each in diagnosis(cured, capsys)}
    assert cured.record().summary["eval/return"] > 2 * run.record().summary["eval/return"]


def test_a_run_stops_itself_on_a_severe_fault_and_goes_on_if_it_is_resumed(store):
    runs = train(store, RECKLESS | {"training.stop_on_fault": True}, seeds=(0, 1))
    for run in runs:
        record = run.record()
        assert record.status == "stopped" and record.step < 2560
        assert "Entropy collapsed" in record.notices[-1] and run.checkpoints().find().step == record.step
    train_job(prepare_resume(runs[1:], {"training.steps": 2560}))
    assert runs[1].record().status == "finished"


def test_an_imported_log_is_diagnosed(store, tmp_path, capsys):
    history = [
        {"step": step, "loss": 0.6931, "rewards/chosen": 0.0, "rewards/margins": 1e-4}
        for step in range(1, 41)
    ]
    (tmp_path / "trainer_state.json").write_text(json.dumps({"log_history": history}))
    assert main(["import", str(tmp_path / "trainer_state.json"), "--runs-dir", str(store.folder)]) == 0
    (finding,) = diagnosis(store.runs()[0], capsys)
    assert (finding["rule"], finding["advice"]) == ("stuck-at-ln-2", "Raise the learning rate.")
