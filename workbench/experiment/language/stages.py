"""The earlier stages of a language pipeline: supervised fine-tuning, and a reward model."""

from typing import Any

from workbench.data.rows import Kind
from workbench.experiment.base import Stage, Stages
from workbench.experiment.documents import with_values
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.settings import Document, setting

_ABOUT_THE_DATASET = ("held_out", "rows", "columns", "encoding")
_JUDGED_ROWS = {"dpo": "preference", "reward-model": "preference", "kto": "feedback"}

ROWS_FOR_REWARD: dict[str, Kind] = {
    **dict.fromkeys(("numeric", "math", "choice", "qa", "agent"), "qa"),
    "code": "code",
}
"""The rows that each kind of verifier needs."""

_FINAL_ONLY = ("epochs", "updates_per_epoch", "eval_every", "stop_at")
"""Training settings that an earlier stage does not share, as its length and its score are its own."""


IN_UPDATES = {"epochs": (None,)}


def epochs_setting() -> Any:
    return setting(
        None,
        "Dataset epochs",
        "Passes over the training rows, in place of a number of updates. It may be a fraction.",
        basic=True,
        unset="count in updates",
        gt=0,
        le=1e6,
        unit="passes",
    )


class _LanguageStage(Stage):
    """It takes its model, device, LoRA and precision from the experiment that it belongs to."""

    dataset: str = setting(
        "",
        "Dataset",
        "Left empty, it is the experiment's own dataset.",
        basic=True,
        picker="dataset",
        unset="the experiment's own",
    )
    columns: dict[str, str] = setting({}, "Columns", "Which column plays which role, if the guess is wrong.")
    steps: int = setting(
        100, "Updates", "How many batches to train on.", basic=True, when=IN_UPDATES, ge=1, unit="updates"
    )
    epochs: float | None = epochs_setting()
    learning_rate: float = setting(
        5e-5, "Learning rate", "AdamW's greatest step size.", basic=True, gt=0, unit=""
    )
    batch_size: int = setting(8, "Batch size", "Rows in each update.", ge=1, unit="rows")

    def _shares_dataset(self, final: Document) -> bool:
        return self.dataset in ("", final["task"]["dataset"])

    def _document(self, final: Document, algorithm: str, title: str) -> Document:
        dropped = ("reward", "judge", *(() if self._shares_dataset(final) else _ABOUT_THE_DATASET))
        task = {key: value for key, value in final["task"].items() if key not in dropped}
        task |= {"dataset": self.dataset} if self.dataset else {}
        task |= {"columns": dict(self.columns)} if self.columns else {}
        training = {key: value for key, value in final["training"].items() if key not in _FINAL_ONLY}
        return {
            "name": f"{final['name']}: {title}" if final["name"] else "",
            "task": task,
            "algorithm": {
                "name": algorithm,
                "learning_rate": self.learning_rate,
                "batch_size": self.batch_size,
            }
            | {key: value for key, value in final["algorithm"].items() if key == "max_length"},
            "training": training | self.model_dump(include={"steps", "epochs"}, exclude_none=True),
        }


class SftStage(_LanguageStage):
    def document(self, final: Document) -> Document:
        document = self._document(final, "sft", "SFT")
        task, algorithm = final["task"], final["algorithm"]
        # It has to read the rows as the later stage does, or it would teach other prompts.
        if self._shares_dataset(final) and task["rows"] == "auto":
            kinds = [ROWS_FOR_REWARD.get(part["kind"]) for part in task["reward"]]
            judged = _JUDGED_ROWS.get(algorithm["name"]) if task["dataset"] != "starter" else None
            kind = judged if judged and not self.columns else next(filter(None, kinds), "auto")
            document["task"]["rows"] = kind
        if algorithm.get("describe_tools"):
            document["algorithm"]["described_tools"] = algorithm["tools"]
        return document

    def feed(self, final: Document, run_id: str) -> Document:
        return with_values(final, {"task.model": run_id, "task.checkpoint": "last"})


class RewardModelStage(_LanguageStage):
    def document(self, final: Document) -> Document:
        return self._document(final, "reward-model", "reward model")

    def feed(self, final: Document, run_id: str) -> Document:
        """The run fills the reward-model parts that name none. Failing that, it joins the user's parts."""
        parts = [RewardPart.model_validate(part) for part in final["task"]["reward"]]
        # Version 0.1 saved these keywords into every file that chose no reward.
        parts = [] if parts == [RewardPart()] else parts
        if not any(_awaits_a_run(part) for part in parts):
            parts.append(RewardPart(kind="reward-model"))
        parts = [part.model_copy(update={"run": run_id}) if _awaits_a_run(part) else part for part in parts]
        return with_values(final, {"task.reward": [part.model_dump(mode="json") for part in parts]})


def _awaits_a_run(part: RewardPart) -> bool:
    return part.kind == "reward-model" and not part.run


class LanguageStages(Stages):
    sft: SftStage | None = setting(
        None,
        "Supervised fine-tuning first",
        "Train the model to imitate good answers, and continue from the result.",
        basic=True,
        only_for=lambda algorithm: not algorithm.imitates,
    )
    reward_model: RewardModelStage | None = setting(
        None,
        "Train a reward model first",
        "Learn a reward from preference pairs, and use it to score responses.",
        basic=True,
        only_for=lambda algorithm: algorithm.samples_responses,
    )
