"""What an evaluation is asked to do: its models, dataset, reward and settings."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError, field_validator, model_validator

from workbench.evaluation.chat.records import ChatModel
from workbench.experiment.documents import with_values
from workbench.experiment.files.paths import anchored
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.language.tools import Tool
from workbench.experiment.secrets import refuse_tokens
from workbench.experiment.settings import Document, Settings, conflict, setting
from workbench.experiment.validation import explain
from workbench.rewards.scoring.naming import read_reward
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError, suggest
from workbench.system.translation import marked

_SECTION = re.compile(r"^(task|algorithm|training)\.")
_EACH_RUNS_OWN = marked("each run's own")
_NO_CONDITIONS = {"rows", "columns", "encoding", "batch_size", "device", "trust_remote_code"}


class EvaluationSettings(Settings):
    """They hold for every model. One that an experiment has too goes by the same name."""

    max_new_tokens: int | None = setting(
        None,
        marked("Response length"),
        marked("The most tokens in a response. One that has not ended is cut off."),
        basic=True,
        unset=marked("from the data"),
        ge=1,
        unit=marked("tokens"),
    )
    max_rows: int | None = setting(
        None,
        marked("Max rows"),
        marked("Score a fair sample of this many rows, which is the same every time."),
        basic=True,
        unset=marked("all"),
        ge=1,
        unit=marked("rows"),
    )
    samples: int = setting(
        1,
        marked("Responses per row"),
        marked("With several, a reward that gives verdicts also gives pass@k."),
        basic=True,
        ge=1,
        le=1024,
        unit=marked("responses"),
    )
    temperature: float | None = setting(
        None,
        marked("Temperature"),
        marked("0 takes the likeliest token. Left empty, it is 0 for one response per row, and 1 for more."),
        basic=True,
        unset=marked("automatic"),
        ge=0,
        unit="",
    )
    seed: int = setting(
        0, marked("Seed"), marked("Every model draws the same random numbers."), ge=0, unit=""
    )
    system_prompt: str | None = setting(
        None, marked("System prompt"), marked("One for all the models."), unset=_EACH_RUNS_OWN
    )
    template_args: dict[str, Any] | None = setting(
        None,
        marked("Template arguments"),
        marked("For the chat templates of all the models, such as enable_thinking = false."),
        unset=_EACH_RUNS_OWN,
    )
    chat_template: bool | None = setting(
        None,
        marked("Use the chat template"),
        marked("Whether all the models are asked in their chat format, or in bare text."),
        unset=_EACH_RUNS_OWN,
    )
    tools: tuple[Tool, ...] | None = setting(
        None, marked("Tools"), marked("What all the models may call."), unset=_EACH_RUNS_OWN
    )
    verify_cut_off: bool = setting(
        False,
        marked("Verify cut-off responses"),
        marked("Let a verifier look for an answer in a cut-off response. Otherwise it counts as no answer."),
    )
    skip_trained_rows: bool = setting(
        False,
        marked("Skip rows seen in training"),
        marked("Leave out the rows whose prompts are in any of the models' training data."),
    )
    rows: Literal["auto", "qa", "code"] = setting(
        "auto",
        marked("Row type"),
        marked(
            "Questions with answers (qa), or programming tasks with tests (code). Auto goes by the reward."
        ),
    )
    columns: dict[str, str] = setting(
        {},
        marked("Columns"),
        marked('Which column plays which role, where the guess is wrong: prompt = "question".'),
    )
    encoding: str = setting(
        "", marked("Text encoding"), marked("Such as latin-1 or gb18030. Left empty, it is detected.")
    )
    batch_size: int = setting(
        32,
        marked("Batch size"),
        marked("Responses that are written at a time. Fewer take less memory."),
        ge=1,
        unit=marked("responses"),
    )
    device: str = setting("auto", marked("Device"), marked("auto, cpu, cuda, cuda:1 or mps."))
    precision: Literal["fp32", "bf16"] = setting(
        "fp32",
        marked("Precision"),
        marked(
            "bf16 takes half the memory and is often faster, but may round small changes of weights away."
        ),
    )
    trust_remote_code: bool = setting(
        False,
        marked("Run the model's own code"),
        marked("Some models bring Python code. Allow it only if you trust them."),
    )

    @property
    def sampling_temperature(self) -> float:
        return float(self.samples > 1) if self.temperature is None else self.temperature

    def conditions(self) -> dict[str, Any]:
        """What a score's reader has to know. Of a tool it gives only the kind, as the rest may name files."""
        changed = self.model_dump(
            mode="json", exclude_defaults=True, exclude={*_NO_CONDITIONS, "temperature"}
        )
        if self.sampling_temperature:
            changed["temperature"] = self.sampling_temperature
        if self.tools:
            changed["tools"] = [tool.kind for tool in self.tools]
        return changed

    @field_validator("tools", mode="before")
    @classmethod
    def _allow_one_tool(cls, tools: Any) -> Any:
        return [tools] if isinstance(tools, str | dict) else tools

    @model_validator(mode="after")
    def _let_samples_differ(self) -> Self:
        if self.samples > 1 and self.temperature == 0:
            raise conflict(
                "temperature",
                "At temperature 0, all of a row's responses are the same. Raise it, or take one.",
            )
        return self


class Request(BaseModel, frozen=True):
    models: tuple[str, ...]
    """Each as `task.model` names it. A run may end in @best, @STEP or @start."""
    dataset: str = ""
    """Left empty, it is the held-out rows of the last run among the models."""
    reward: tuple[RewardPart, ...] = ()
    """Left empty, it is that run's reward, or else the verifier that suits the rows."""
    settings: EvaluationSettings = EvaluationSettings()


def read_request(models: Sequence[str], dataset: str, reward: str, changes: Mapping[str, Any]) -> Request:
    """`changes` has settings of the evaluation and of the reward, as `--set` gives them."""
    own, of_reward = {}, {}
    for key, value in changes.items():
        name = _SECTION.sub("", key)
        if name.partition(".")[0] in EvaluationSettings.model_fields:
            own[name] = value
        elif name.partition(".")[0] in ("reward", *RewardPart.model_fields):
            of_reward[key] = value
        else:
            hint = suggest(name, [*EvaluationSettings.model_fields, *RewardPart.model_fields])
            raise InputError("There is no setting '{name}'. {hint}", name=key, hint=hint)
    if of_reward and not reward:
        raise InputError("'{key}' is a setting of a reward. Name the reward too.", key=next(iter(of_reward)))
    return Request(
        models=tuple(models),
        dataset=anchored(dataset, "dataset", [Path.cwd()]),
        reward=read_reward(reward, of_reward) if reward else (),
        settings=read_settings(with_values({}, own)),
    )


def read_settings(document: Document) -> EvaluationSettings:
    refuse_tokens(document)
    try:
        return EvaluationSettings.model_validate(document)
    except ValidationError as error:
        raise explain(EvaluationSettings, error) from None


def read_model(store: RunStore, name: str) -> ChatModel:
    """A checkpoint's folder stands for its run at that step, so that the run's settings apply to it."""
    model, _, checkpoint = name.rpartition("@")
    if not os.path.exists(name) and store.lookup(model := os.path.expanduser(model)):  # noqa: PTH110, PTH111
        return ChatModel(model, checkpoint or "last")
    folder = Path(name := anchored(name, "model", [Path.cwd()]))
    step = re.fullmatch(r"step-(\d{1,18})", folder.name)
    if step and folder.parent.name == "checkpoints" and store.lookup(str(folder.parents[1])):
        return ChatModel(str(folder.parents[1]), str(int(step[1])))
    return ChatModel(name)


def model_text(model: ChatModel) -> str:
    """What `read_model` reads."""
    return model.model if model.checkpoint == "last" else f"{model.model}@{model.checkpoint}"


def runs_of(store: RunStore, request: Request) -> list[Run]:
    """The runs among the models. The last supplies what the request leaves out."""
    return [run for name in request.models if (run := store.lookup(read_model(store, name).model))]


def runs_to_trust(store: RunStore, request: Request) -> list[Run]:
    """Those of which the evaluation uses more than the weights: a reward, tests, tools or a model's code."""
    runs = runs_of(store, request)
    found = runs[-1:] if not (request.reward and request.dataset) else []
    for run in runs:
        task, algorithm = (run.document().get(table, {}) for table in ("task", "algorithm"))
        has_tools = request.settings.tools is None and (
            algorithm.get("tools") or algorithm.get("described_tools")
        )
        if has_tools or task.get("trust_remote_code"):
            found.append(run)
    return list(dict.fromkeys(found))
