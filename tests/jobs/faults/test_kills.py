import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.jobs.resuming.experiments import experiment
from tests.support.tiny_models import PAIRS
from workbench.experiment.documents import with_values

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="the harness adopts orphans, as only Linux allows"
)

ALWAYS_SAVING = {"training.save_every_seconds": 0.02, "training.keep_checkpoints": 2}


def harry(folder, experiments, kills, seed, afresh):
    plan = {"folder": str(folder), "seed": seed, "kills": kills}
    plan |= {"share started afresh": afresh, "share with a window": 0.35}
    plan["experiments"] = [with_values(document, ALWAYS_SAVING) for document in experiments]
    (folder / "plan.json").write_text(json.dumps(plan))
    command = [sys.executable, "-m", "tests.jobs.faults.harness", str(folder / "plan.json")]
    result = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-6000:]
    print(result.stdout)
    report = json.loads(result.stdout)
    assert report["kills"] == kills and report["points shown"] > 0
    return report


def test_six_kills_lose_no_run_no_point_and_no_process(tmp_path):
    report = harry(tmp_path, [experiment("ppo", steps=3200)], kills=6, seed=1, afresh=0)
    assert report["kills of a trainer"] and report["runs that ended as unbroken ones"] >= 2


@pytest.mark.slow
def test_two_hundred_kills_lose_no_run_no_point_and_no_process(tmp_path, online, tiny_gpt2, write_rows):
    length = {"training.steps": 30, "training.eval_every": 10}
    dpo = {
        "task": {"model": str(tiny_gpt2), "dataset": write_rows(PAIRS)},
        "algorithm": {"name": "dpo", "batch_size": 4, "sample_tokens": 4},
        "training": {"device": "cpu", "precision": "fp32", "lora": True},
    }
    experiments = [
        experiment("ppo", steps=4000),
        online("ppo", length),
        experiment("dqn", steps=3000),
        with_values(dpo, length),
        experiment("reinforce", steps=4000),
        experiment("q-learning", "FrozenLake-v1", steps=1000),
    ]
    report = harry(tmp_path, experiments, kills=200, seed=0, afresh=0.06)
    assert report["kills of a window"] >= 30 and report["kills that left a checkpoint half written"] >= 20
