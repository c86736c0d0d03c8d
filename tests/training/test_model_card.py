import tomllib

from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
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
