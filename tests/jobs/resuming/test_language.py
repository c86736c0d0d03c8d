import hashlib
import shutil
from pathlib import Path

import pytest

from tests.jobs.resuming.breaking import assert_same, broken_off, fork, notices, points, resume, weights
from tests.support.tiny_models import PAIRS
from workbench.experiment.documents import with_values
from workbench.runs.behaviour.batch_log import batches_file
from workbench.system.errors import InputError

ALGORITHMS = ["sft", "reward-model", "dpo", "kto", "grpo", "rloo", "ppo"]


@pytest.fixture
def experiment(tiny_gpt2, write_rows, online):
    pairs = write_rows(PAIRS, "pairs.jsonl")

    def document(name, changes=None):
        length = {"training.steps": 6, "training.eval_every": 3, **(changes or {})}
        if name in ("ppo", "grpo", "rloo"):
            return online(name, {"algorithm.kl_control": "adaptive"} | length)
        offline = {
            "task": {"model": str(tiny_gpt2), "dataset": pairs, "held_out_fraction": 0.25},
            "algorithm": {"name": name, "learning_rate": 3e-3, "batch_size": 4, "warmup": 0.4},
            "training": {"device": "cpu", "precision": "fp32"},
        }
        return with_values(
            offline, length | ({} if name == "reward-model" else {"algorithm.sample_tokens": 4})
        )

    return document


@pytest.mark.parametrize(
    ("name", "lora"),
    [
        pytest.param(name, lora, marks=() if lora == (name in ("sft", "grpo")) else pytest.mark.slow)
        for name in ALGORITHMS
        for lora in (False, True)
    ],
)
def test_a_run_that_stops_crashes_and_resumes_equals_an_unbroken_one(train, experiment, name, lora):
    document = experiment(name, {"training.lora": lora, "training.gradient_accumulation": 1 + lora})
    (unbroken,) = train(document)
    with broken_off(2):
        (run,) = train(document, may_fail=True)
    assert (run.record().status, run.record().step) == ("stopped", 2)
    with broken_off(5, "crash"):
        resume([run])
    assert run.record().status == "failed"
    assert_same(*resume([run]), unbroken)
    assert run.samples() == unbroken.samples()
    assert batches_file(run).read_bytes().count(b"\n") == batches_file(unbroken).read_bytes().count(b"\n") > 0
    assert not [file for file in run.path.rglob("*") if file.suffix in (".pt", ".pth", ".bin", ".pkl")]


@pytest.mark.parametrize("name", ["ppo", pytest.param("grpo", marks=pytest.mark.slow)])
def test_three_updates_and_three_more_equal_six(train, experiment, name):
    (run,) = train(experiment(name, {"training.steps": 3}))
    assert_same(*resume([run], {"training.steps": 6}), *train(experiment(name)))


@pytest.mark.parametrize("curriculum", ["staged", pytest.param("mixed", marks=pytest.mark.slow)])
def test_a_curriculum_resumes_where_it_stood(train, tiny_gpt2, write_rows, curriculum):
    rows = [{"question": f"{n} and 1?", "answer": f"Take {n}.\nAdd 1.\n#### {n + 1}"} for n in range(12)]
    document = {
        "task": {"model": str(tiny_gpt2), "dataset": write_rows(rows), "reward": [{"kind": "numeric"}]},
        "algorithm": {"name": "ppo", "curriculum": curriculum, "batch_size": 4, "max_new_tokens": 4},
        "training": {"steps": 6, "device": "cpu", "precision": "fp32"},
    }
    with broken_off(3):
        (run,) = train(document, may_fail=True)
    assert_same(*resume([run]), *train(document))


def test_a_pipeline_resumes_in_any_stage_and_outlives_the_extension_of_an_earlier_one(train, experiment):
    stages = {"stages.sft": {"steps": 4, "batch_size": 4, "learning_rate": 3e-3}, "training.lora": True}
    document = experiment("dpo", stages)
    unbroken = train(document)
    with broken_off(2):
        sft, dpo = train(document, may_fail=True)
    with broken_off(2, algorithm="dpo"):
        resume([dpo])
    assert_same(sft, unbroken[0])
    assert resume([sft], {"training.steps": 8}) == [sft]
    assert_same(*resume([dpo]), unbroken[1])


def test_changed_data_is_refused_with_both_hashes_and_the_run_is_left_as_it_was(train, experiment, tmp_path):
    (run,) = train(experiment("sft", {"training.steps": 2}))
    data = Path(run.experiment().task.dataset)
    then, moved = hashlib.sha256(data.read_bytes()).hexdigest(), shutil.copy(data, tmp_path / "moved.jsonl")
    assert run.record().inputs["task.dataset"] == f"sha256:{then}"
    before = points(run), weights(run), run.experiment()
    data.write_text(data.read_text().replace("soap", "sand"))
    with pytest.raises(InputError, match=f"task.dataset: .* has changed .* was sha256:{then[:12]}"):
        resume([run], {"training.steps": 4})
    record = run.record()
    assert (record.status, record.total_steps, record.is_disposable) == ("finished", 2, False)
    assert (points(run), weights(run), run.experiment()) == before

    child = fork(run)
    assert child.record().status == "finished"
    assert "task.dataset names had changed" in notices(child)
    resume([run], {"training.steps": 3, "task.dataset": str(moved)})
    assert (run.record().status, run.record().step) == ("finished", 3)


def test_a_changed_model_is_refused(train, experiment, tiny_gpt2, tmp_path):
    model = shutil.copytree(tiny_gpt2, tmp_path / "model")
    (run,) = train(experiment("dpo", {"training.steps": 1, "task.model": str(model)}))
    file = model / "model.safetensors"
    file.write_bytes(file.read_bytes()[:-4] + bytes(4))
    with pytest.raises(InputError, match=r"task.model: .* has changed"):
        resume([run], {"training.steps": 2})


def test_a_hub_models_revision_is_recorded(train, experiment, tiny_gpt2, tmp_path, monkeypatch):
    repository = tmp_path / "hub" / "models--owner--tiny"
    shutil.copytree(tiny_gpt2, repository / "snapshots" / ("c" * 40))
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("c" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    (run,) = train(experiment("sft", {"training.steps": 1, "task.model": "owner/tiny"}))
    assert run.record().inputs["task.model"] == f"revision:{'c' * 40}"


@pytest.mark.parametrize("name", ["dpo", "ppo"])
def test_a_fork_takes_its_new_learning_rate_and_keeps_its_parents_reference(train, experiment, name):
    (parent,) = train(experiment(name, {"training.keep_checkpoints": 2}))
    child = fork(parent, 3, {"algorithm.learning_rate": 0.03})
    ours, theirs = points(child), points(parent)
    # An update's loss and KL are measured before its step.
    first = "kl/reference" if name == "ppo" else "loss/total"
    assert ours[first][:4] == theirs[first][:4]
    assert ours[first][4] != theirs[first][4]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["dpo", "ppo"])
def test_two_processes_resume_together(train, experiment, name):
    document = experiment(name, {"training.processes": 2})
    with broken_off(4):
        (run,) = train(document, may_fail=True)
    assert_same(*resume([run]), *train(document))


@pytest.mark.slow
def test_a_run_on_the_starter_resumes_on_a_machine_that_has_no_starter(train, tmp_path, monkeypatch):
    changes = {"training.steps": 4, "training.eval_every": 1, "training.lora": True, "task.held_out_rows": 4}
    changes |= {"algorithm.sample_tokens": 2}
    (unbroken,) = train("starter-dpo", changes)
    assert unbroken.record().inputs["task.dataset"].startswith("rows:")
    with broken_off(1):
        (run,) = train("starter-dpo", changes, may_fail=True)
    with broken_off(2):
        resume([run])
    assert not any(checkpoint.is_pinned for checkpoint in run.checkpoints().all())
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path / "empty"))
    assert_same(*resume([run]), unbroken)
    assert not list((tmp_path / "empty").glob("starter*"))
