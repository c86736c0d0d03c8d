"""The task and training settings of experiments on language models."""

import math
from pathlib import PureWindowsPath
from typing import Any, ClassVar, Literal, Self

from pydantic import JsonValue, field_validator, model_validator

from workbench.data.prompting import RESERVED_ARGUMENTS, Prompting
from workbench.data.rows import Kind
from workbench.data.source import DataSource
from workbench.data.starter.sets import STARTER_SETS, starter_set_for
from workbench.experiment.base import AlgorithmSettings, Experiment, Task, Training
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.language.stages import IN_UPDATES, ROWS_FOR_REWARD, LanguageStages, epochs_setting
from workbench.experiment.settings import conflict, setting
from workbench.system.translation import tr

_WITH_LORA = {"lora": (True,)}


class LanguageTask(Task):
    kind: Literal["language"] = "language"
    model: str = setting(
        "starter",
        "Model",
        "What to start from: starter (small, and needs no download), a hub id, a folder or an earlier run.",
        basic=True,
        picker="model",
        min_length=1,
    )
    dataset: str = setting(
        "starter",
        "Dataset",
        "A file, a hub id or a starter set. Plain 'starter' is the starter set that suits the algorithm.",
        basic=True,
        picker="dataset",
        min_length=1,
    )
    reward: tuple[RewardPart, ...] = setting(
        (),
        "Reward",
        "What a response is scored by. Several parts are summed with their weights, and each gets a curve. "
        "Left empty, it is the verifier that suits the dataset's answers or tests.",
        basic=True,
        only_for=lambda algorithm: algorithm.samples_responses,
    )
    judge: RewardPart | None = setting(
        None,
        "Second judge",
        "Scores every response too, and is never trained on. If it falls while the reward rises, "
        "the reward is being gamed.",
        basic=True,
        only_for=lambda algorithm: algorithm.samples_responses,
    )
    checkpoint: str = setting(
        "last",
        "Model's checkpoint",
        "Where the model is an earlier run, which of its checkpoints to start from: last, best or a step.",
        coerce_numbers_to_str=True,
    )
    held_out: str = setting(
        "",
        "Held-out dataset",
        "A second dataset to evaluate on. Left empty, the dataset's own validation or test rows are "
        "used, or else a share of its rows.",
        picker="dataset",
    )
    held_out_fraction: float = setting(
        0.1,
        "Held-out fraction",
        "The share of rows kept out of training, to evaluate on. They are the same whatever the seed.",
        when={"held_out": ("",)},
        gt=0,
        lt=1,
        unit="of the rows",
    )
    held_out_rows: int = setting(
        200,
        "Max held-out rows",
        "More rows give a narrower interval and a slower evaluation.",
        ge=1,
        unit="rows",
    )
    rows: Literal["auto", "qa", "code", "preference", "feedback"] = setting(
        "auto",
        "Row type",
        "Questions with answers (qa), or programming tasks with tests (code). Auto goes by the reward. "
        "SFT imitates their worked solutions, the chosen answers of pairs (preference), or the answers that "
        "are labelled good (feedback).",
        only_for=lambda algorithm: not algorithm.learns_from_pairs,
    )
    columns: dict[str, str] = setting(
        {}, "Columns", 'Which column plays which role, where the guess is wrong: prompt = "question".'
    )
    find_labels: bool = setting(
        True,
        "Find good and bad labels",
        "Answers that a column such as thumbs, vote or is_helpful labels bad are neither imitated nor taken "
        "as correct. Off, only a column such as label, with values such as true and false, counts.",
        only_for=lambda algorithm: not algorithm.learns_from_pairs,
    )
    encoding: str = setting("", "Text encoding", "Such as latin-1 or gb18030. Left empty, it is detected.")
    skip_broken_rows: bool = setting(
        False,
        "Skip broken rows",
        "Count and leave out rows that cannot be read, rather than refuse to start.",
    )
    chat_template: bool = setting(
        True,
        "Use the chat template",
        "Put each prompt into the model's chat format, if it has one. Turn off to train on bare text.",
    )
    system_prompt: str | None = setting(
        None,
        "System prompt",
        "It opens each conversation that has no system message, in training, evaluation, chat and export. "
        "Left out, a model from an earlier run keeps the one that it was trained with.",
        basic=True,
        unset="the model's own",
    )
    template_args: dict[str, JsonValue] = setting(
        {},
        "Template arguments",
        "Passed to the chat template, such as enable_thinking = false. Checkpoints and exports keep them.",
    )
    trust_remote_code: bool = setting(
        False, "Run the model's own code", "Some models bring Python code. Allow it only if you trust them."
    )

    @field_validator("reward", mode="before")
    @classmethod
    def _allow_one_part(cls, reward: Any) -> Any:
        return [reward] if isinstance(reward, str | dict | RewardPart) else reward

    @field_validator("template_args")
    @classmethod
    def _name_template_variables(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        for name in arguments:
            if not name.isidentifier() or name in RESERVED_ARGUMENTS:
                raise ValueError(
                    tr(
                        "'{name}' cannot be given to a template. Use a name such as enable_thinking.",
                        name=name,
                    )
                )
            if str(arguments[name]).lower() == "false" and arguments[name] is not False:
                raise ValueError(
                    tr("A template takes any text as true. Write {name} = false, without quotes.", name=name)
                )
        return arguments

    @property
    def prompting(self) -> Prompting:
        return Prompting(self.chat_template, self.system_prompt, self.template_args)

    def title(self) -> str:
        # Windows paths split at both kinds of slash.
        model, dataset = (PureWindowsPath(name).name or name for name in (self.model, self.dataset))
        return model if self.dataset == "starter" else f"{model} on {dataset}"

    def problem_kind(self) -> Kind | None:
        """Whether the rows are problems whose answers can be checked: qa or code."""
        if self.rows in ("qa", "code"):
            return self.rows
        kinds = [ROWS_FOR_REWARD.get(part.kind) for part in self.reward]
        kinds += [starter.kind] if (starter := STARTER_SETS.get(self.dataset)) else []
        return next((kind for kind in kinds if kind in ("qa", "code")), None)

    def data_source(self, kind: Kind) -> DataSource:
        """`kind` is the algorithm's. Problems serve both as prompts and as text to imitate."""
        if kind == "text" and self.rows in ("preference", "feedback"):
            kind = self.rows
        elif kind in ("prompt", "text"):
            kind = self.problem_kind() or kind
        name = starter_set_for(kind) if self.dataset == "starter" else self.dataset
        return DataSource(
            name, kind, self.columns, self.skip_broken_rows, self.encoding, find_labels=self.find_labels
        )


def learning_rate_setting(default: float) -> Any:
    return setting(
        default,
        "Learning rate",
        "AdamW's greatest step size. Larger models need less; LoRA needs about ten times more.",
        basic=True,
        gt=0,
        unit="",
    )


def batch_size_setting(default: int, rows: str) -> Any:
    return setting(
        default,
        "Batch size",
        f"{rows} in each update, however many passes and processes share them.",
        basic=True,
        ge=1,
        unit=rows.lower(),
    )


class LanguageAlgorithm(AlgorithmSettings):
    """What all language algorithms have."""

    data_kind: ClassVar[Kind]
    """The kind of rows that it trains on."""

    learning_rate: float = learning_rate_setting(2e-5)
    batch_size: int = batch_size_setting(8, "Rows")
    max_length: int = setting(
        512,
        "Maximum length",
        "The most tokens in a prompt and its response. A longer row loses the middle of its prompt, "
        "then the end of its response.",
        basic=True,
        ge=8,
        unit="tokens",
    )
    max_gradient_norm: float = setting(
        1.0, "Max gradient norm", "A longer gradient is scaled down to this length.", gt=0, unit=""
    )

    @property
    def rows_per_update(self) -> int:
        """How many of the dataset's rows one update takes."""
        return self.batch_size


class LanguageTraining(Training):
    steps: int = setting(
        100, "Updates", "How many batches to train on.", basic=True, when=IN_UPDATES, ge=1, unit="updates"
    )
    epochs: float | None = epochs_setting()
    updates_per_epoch: float | None = setting(
        None,
        "Updates per epoch",
        "A run that is set in epochs counts this before it trains, and stores it. Leave it out.",
        when={"epochs": ()},
        gt=0,
        le=1e12,
        unit="updates",
    )
    eval_every: int | None = setting(
        None,
        "Evaluate every",
        "Updates between evaluations, each of which also saves a checkpoint. "
        "0 evaluates only at the start and the end.",
        unset="half-way, from 40 updates",
        ge=0,
        unit="updates",
    )
    keep_checkpoints: int = setting(
        1,
        "Checkpoints kept",
        "How many of the newest checkpoints stay. The best one always stays.",
        ge=1,
        unit="checkpoints",
    )
    lora: bool = setting(
        False,
        "LoRA",
        "Freeze the model and train small adapters beside its layers, which takes far less memory and disk.",
        basic=True,
    )
    lora_rank: int = setting(
        16, "LoRA rank", "The width of each adapter.", when=_WITH_LORA, ge=1, unit="dimensions"
    )
    lora_alpha: float = setting(
        32.0,
        "LoRA alpha",
        "An adapter's output is scaled by alpha over rank.",
        when=_WITH_LORA,
        gt=0,
        unit="",
    )
    lora_target_modules: tuple[str, ...] = setting(
        (),
        "LoRA target modules",
        "The layers that get an adapter, such as q_proj, v_proj. Left empty, all linear layers do.",
        when=_WITH_LORA,
    )
    load_in_4bit: bool = setting(
        False,
        "Four-bit weights (QLoRA)",
        "Hold the frozen weights in four bits, in under a third of the memory of 16. It needs LoRA, and is "
        "slower and a little less accurate.",
    )
    precision: Literal["auto", "fp32", "bf16", "fp16"] = setting(
        "auto",
        "Precision",
        "The number format of matrix products; trained weights stay in fp32. Auto takes the fastest.",
    )
    gradient_accumulation: int = setting(
        1,
        "Gradient accumulation",
        "Split each batch into this many passes. The update is the same, and takes less memory.",
        ge=1,
        unit="passes",
    )
    gradient_checkpointing: bool = setting(
        False,
        "Gradient checkpointing",
        "Recompute activations rather than keep them: less memory, and about a third more time.",
    )
    processes: int = setting(
        1,
        "Processes",
        "Share each batch among this many processes, one for each GPU.",
        ge=1,
        unit="processes",
    )
    record_megabytes: float = setting(
        20.0,
        "Recording limit",
        "Megabytes of disk for the best, worst and typical samples of each update, token by token. "
        "When they are full, updates are kept further apart. 0 records nothing.",
        ge=0,
        le=500,
        unit="MB",
    )

    @field_validator("lora_target_modules", mode="before")
    @classmethod
    def _allow_names_as_text(cls, names: Any) -> Any:
        """Also peft's word for all of them."""
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        return [] if names == ["all-linear"] else names

    @model_validator(mode="before")
    @classmethod
    def _let_four_bits_imply_lora(cls, values: Any) -> Any:
        is_asked = isinstance(values, dict) and values.get("load_in_4bit") is True
        return {"lora": True} | values if is_asked else values

    @model_validator(mode="after")
    def _train_four_bits_through_lora(self) -> Self:
        if self.load_in_4bit and not self.lora:
            raise conflict("load_in_4bit", "Weights in four bits cannot be trained. Turn on LoRA too.")
        return self

    @model_validator(mode="after")
    def _count_steps_from_epochs(self) -> Self:
        if not (self.epochs and self.updates_per_epoch):
            return self
        return self.model_copy(update={"steps": self._updates_in(self.epochs)})

    def _updates_in(self, epochs: float) -> int:
        """The last batch is filled from the next epoch."""
        return max(1, math.ceil(round(epochs * (self.updates_per_epoch or 0), 6)))

    @property
    def is_length_known(self) -> bool:
        return not self.epochs or bool(self.updates_per_epoch)

    def length_past(self, step: int) -> tuple[str, float]:
        if not (self.epochs and self.updates_per_epoch):
            return super().length_past(step)
        times = math.floor(round(step / (self.epochs * self.updates_per_epoch), 6)) + 1
        return "training.epochs", round(times * self.epochs, 9)

    def evaluation_interval(self) -> int:
        if self.eval_every is not None:
            return self.eval_every
        return (self.steps + 1) // 2 if self.steps >= 40 else 0


class LanguageExperiment(Experiment):
    task: LanguageTask = LanguageTask()
    algorithm: LanguageAlgorithm
    training: LanguageTraining = LanguageTraining()
    stages: LanguageStages = LanguageStages()

    @model_validator(mode="after")
    def _split_batches_evenly(self) -> Self:
        parts = self.training.gradient_accumulation * self.training.processes
        sizes = {"algorithm": self.algorithm.batch_size}
        sizes |= {f"stages.{name}": stage.batch_size for name, stage in self.stages if stage}
        for table, size in sizes.items():
            if size % parts:
                raise conflict(
                    f"{table}.batch_size",
                    "A batch of {size} cannot be split into {parts} equal parts, as gradient "
                    "accumulation and processes ask. Use a multiple of {parts}.",
                    size=size,
                    parts=parts,
                )
        return self

    @model_validator(mode="after")
    def _give_a_method_its_rows(self) -> Self:
        curriculum, rows = getattr(self.algorithm, "curriculum", "none"), self.task.problem_kind()
        if curriculum in ("staged", "mixed") and rows is None:
            raise conflict(
                "algorithm.curriculum",
                "A reverse curriculum needs problems with worked solutions. Choose a reward that "
                "checks answers, such as numeric, or set task.rows.",
            )
        runs_tests = {"curriculum": curriculum == "cccs", "fgo": getattr(self.algorithm, "fgo", False)}
        for name, used in runs_tests.items():
            if used and not any(part.kind == "code" for part in self.task.reward):
                raise conflict(
                    f"algorithm.{name}", "This needs programs to be run against tests. Add the reward code."
                )
        return self

    @model_validator(mode="after")
    def _use_every_stage(self) -> Self:
        if self.stages.reward_model and self.algorithm.data_kind != "prompt":
            raise conflict(
                "stages.reward_model",
                "Only ppo, grpo and rloo use a reward model, and this is {name}. Remove the stage.",
                name=self.algorithm.name,
            )
        return self
