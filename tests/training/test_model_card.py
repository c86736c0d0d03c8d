import tomllib

from workbench.evaluation.dataset.request import EvaluationSettings
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.runs.checkpoints.dataset_scores import DatasetScore, save_dataset_score
from workbench.runs.checkpoints.store import Checkpoint
from workbench.training.model_card import model_card


def test_the_settings_are_written_as_an_experiment_has_them_without_the_judges_address(store, tmp_path):
    reward = [{"kind": "length"}, {"kind": "llm-judge", "url": "http://localhost:8123/v1"}]
    task = {"kind": "language", "reward": reward, "system_prompt": "/no_think Answer yes/no."}
    (run,) = create_runs(store, [validate({"task": task, "algorithm": {"name": "grpo"}})], [0])
    card = model_card(run, Checkpoint(tmp_path, 0, {}))
    shown = tomllib.loads(card.split("```toml")[1].removesuffix("```\n"))["task"]
    assert [part["kind"] for part in shown["reward"]] == ["length", "llm-judge"]
    assert shown["system_prompt"] == task["system_prompt"] and "8123" not in card


def test_a_datasets_score_comes_with_its_conditions_and_no_path(store, tmp_path):
    (run,) = create_runs(store, [validate({"task": {"kind": "language"}, "algorithm": {"name": "sft"}})], [0])
    settings = EvaluationSettings(
        samples=4,
        system_prompt="Be brief.",
        template_args={"notes": "/home/ann/notes.txt"},
        tools="calculator",
        batch_size=2,
    )
    counts = {"rows": 9, "trained_rows": 0, "cut_off_rows": 0}
    score = DatasetScore(
        created=1,
        dataset="sums",
        reward="qa",
        score=1,
        interval=None,
        conditions=settings.conditions(),
        **counts,
    )
    save_dataset_score(tmp_path, "key", score)
    lines = model_card(run, Checkpoint(tmp_path, 0, {})).replace("\\", "").splitlines()
    assert next(line for line in lines if line.startswith("| sums")).endswith(
        '| samples = 4, system_prompt = "Be brief.", template_args = {"notes": "notes.txt"}, '
        'tools = ["calculator"], temperature = 1.0 |'
    )
