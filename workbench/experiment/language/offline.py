"""The settings and registrations of the language algorithms that learn from a fixed dataset."""

from typing import ClassVar, Literal, Self

from pydantic import model_validator

from workbench.data.rows import Kind
from workbench.experiment.base import Algorithm
from workbench.experiment.capabilities import Capabilities
from workbench.experiment.language.experiment import (
    LanguageAlgorithm,
    batch_size_setting,
    learning_rate_setting,
)
from workbench.experiment.language.tools import Tool
from workbench.experiment.settings import conflict, setting
from workbench.system.translation import marked


class OfflineSettings(LanguageAlgorithm):
    schedule: Literal["linear", "cosine", "constant"] = setting(
        "linear", "Learning-rate schedule", "After the warm-up, the rate falls to zero or stays as it is."
    )
    warmup: float = setting(
        0.05,
        "Warm-up",
        "The share of the updates over which the learning rate rises from zero.",
        ge=0,
        lt=1,
        unit="of the run",
    )


class WritingSettings(OfflineSettings):
    sample_prompts: int = setting(
        4,
        "Sample prompts",
        "How many held-out prompts the model answers, to show what has changed.",
        ge=1,
        unit="prompts",
    )
    sample_tokens: int = setting(
        40, "Sample length", "The most tokens in each of those answers.", ge=1, unit="tokens"
    )


class SftSettings(WritingSettings):
    data_kind: ClassVar[Kind] = "text"

    name: Literal["sft"] = "sft"
    learning_rate: float = learning_rate_setting(5e-5)
    described_tools: tuple[Tool, ...] = setting(
        (),
        "Tools to describe",
        "They are explained ahead of each prompt, as PPO and GRPO explain them. An SFT stage takes theirs.",
    )


class RewardModelSettings(OfflineSettings):
    data_kind: ClassVar[Kind] = "preference"

    name: Literal["reward-model"] = "reward-model"
    learning_rate: float = learning_rate_setting(5e-5)
    batch_size: int = batch_size_setting(8, "Pairs")


class ImplicitRewardSettings(WritingSettings):
    """What DPO and KTO share."""

    beta: float = setting(
        0.1,
        "Beta",
        "How firmly the model is held to its reference: lower lets it move further.",
        basic=True,
        gt=0,
        unit="",
    )
    kl_every: int | None = setting(
        None,
        "Measure KL every",
        "Updates between measurements of KL, each of which samples answers to the sample prompts.",
        unset="about 20 times a run",
        ge=1,
        unit="updates",
    )


class DpoSettings(ImplicitRewardSettings):
    data_kind: ClassVar[Kind] = "preference"

    name: Literal["dpo"] = "dpo"
    batch_size: int = batch_size_setting(8, "Pairs")
    loss: Literal["sigmoid", "ipo", "hinge"] = setting(
        "sigmoid",
        "Loss",
        "Sigmoid is DPO itself. IPO aims at a fixed margin per token, and hinge stops at a margin of 1.",
    )
    label_smoothing: float = setting(
        0.0,
        "Label smoothing",
        "The share of labels taken to be wrong. Above 0, the loss corrects for them (TRL's robust DPO).",
        when={"loss": ("sigmoid",)},
        ge=0,
        lt=0.5,
        unit="of the labels",
    )

    @model_validator(mode="after")
    def _smooth_only_the_sigmoid(self) -> Self:
        if self.label_smoothing and self.loss != "sigmoid":
            raise conflict(
                "label_smoothing", "The {loss} loss has no label smoothing. Set it to 0.", loss=self.loss
            )
        return self


class KtoSettings(ImplicitRewardSettings):
    data_kind: ClassVar[Kind] = "feedback"

    name: Literal["kto"] = "kto"
    batch_size: int = batch_size_setting(16, "Answers")
    desirable_weight: float | None = setting(
        None,
        "Weight of good answers",
        "What a good answer's loss is multiplied by. With both weights left out, the labels count equally.",
        unset="to balance the labels",
        gt=0,
        unit="",
    )
    undesirable_weight: float | None = setting(
        None,
        "Weight of bad answers",
        "What a bad answer's loss is multiplied by. If only one weight is set, the other is 1.",
        unset="to balance the labels",
        gt=0,
        unit="",
    )

    @model_validator(mode="after")
    def _leave_an_answer_to_swap(self) -> Self:
        if self.batch_size < 2:
            raise conflict(
                "batch_size",
                "KTO estimates its KL by giving each prompt another row's answer, so it needs at least 2. "
                "To save memory, raise training.gradient_accumulation.",
            )
        return self


_WITHOUT_SAMPLING = {
    "advantage": marked("It trains on given text and samples none, so there is no advantage."),
    "value": marked("Only PPO has a critic, so only PPO has values."),
}

ALGORITHMS = (
    Algorithm(
        kind="language",
        title="SFT",
        settings=SftSettings,
        trainer="workbench.language.algorithms.sft:Sft",
        objective="minimise &minus;&Sigma;<sub>t</sub> log &pi;(y<sub>t</sub> | x, y<sub>&lt;t</sub>)",
        explanation="Supervised fine-tuning teaches the model to imitate example answers, token by token. "
        "Only the answer and its end token are in the loss, or all of a plain text. "
        "It is the usual first stage: its result becomes the reference for DPO or PPO.",
        score="eval/loss",
        absent={
            "reward/mean": "SFT imitates examples, so it has no reward.",
            "kl/reference": "SFT keeps no reference model, so there is no KL from one.",
        },
        for_the_starter={"learning_rate": 5e-4},
        capabilities=Capabilities(
            imitates=True,
            token_notes={
                **_WITHOUT_SAMPLING,
                "kl": marked("SFT has no reference model to be far from."),
                "reward": marked("SFT has no reward. Its loss is minus the log-probability."),
            },
        ),
    ),
    Algorithm(
        kind="language",
        title="Reward model",
        settings=RewardModelSettings,
        trainer="workbench.language.algorithms.reward_model:RewardModel",
        objective="minimise &minus;log &sigma;( r(y<sub>chosen</sub>) &minus; r(y<sub>rejected</sub>) )",
        explanation="A reward model is a language model whose head gives one score for a whole answer. "
        "It learns to score a pair's chosen answer above the rejected one (the Bradley-Terry model). "
        "PPO, GRPO and RLOO can then use it as their reward.",
        score="eval/accuracy",
        absent={
            "kl/reference": "A reward model has no reference model, so there is no KL from one.",
            "entropy": "A reward model gives a score, not a distribution, so it has no entropy.",
        },
        for_the_starter={"learning_rate": 1e-3},
        capabilities=Capabilities(learns_from_pairs=True, trains_reward_model=True),
    ),
    Algorithm(
        kind="language",
        title="DPO",
        settings=DpoSettings,
        trainer="workbench.language.algorithms.dpo:Dpo",
        objective="minimise &minus;log &sigma;( r(y<sub>chosen</sub>) &minus; r(y<sub>rejected</sub>) )<br>"
        "r(y) = &beta; log [ &pi;(y | x) / &pi;<sub>ref</sub>(y | x) ]",
        explanation="Direct preference optimisation learns from pairs of answers, with no reward model. "
        "It makes the chosen answer likelier and the rejected one less so, relative to a frozen reference. "
        "The loss starts at ln 2, and the reward curve is the margin of chosen over rejected.",
        score="eval/accuracy",
        for_the_starter={"learning_rate": 2.5e-4, "beta": 1.0},
        capabilities=Capabilities(
            learns_from_pairs=True,
            has_reference=True,
            token_notes={
                **_WITHOUT_SAMPLING,
                "kl": marked(
                    "DPO reads the reference only at the given tokens. Token reward shows that log-ratio."
                ),
            },
            token_meanings={"reward": marked("β times the log-ratio of policy to reference.")},
        ),
    ),
    Algorithm(
        kind="language",
        title="KTO",
        settings=KtoSettings,
        trainer="workbench.language.algorithms.kto:Kto",
        objective="minimise 1 &minus; &sigma;( &plusmn;( r(y) &minus; &beta; KL ) )<br>"
        "+ if y is good, &minus; if it is bad<br>"
        "r(y) = &beta; log [ &pi;(y | x) / &pi;<sub>ref</sub>(y | x) ]",
        explanation="Kahneman-Tversky optimisation learns from single answers that are labelled good or bad, "
        "such as thumbs up and down. "
        "It makes good answers likelier and bad ones less so, relative to a frozen reference. "
        "The loss starts near 0.5, and the reward curve is the margin of good answers over bad ones.",
        score="eval/accuracy",
        for_the_starter={"learning_rate": 2.5e-4, "beta": 0.3},
        capabilities=Capabilities(
            learns_from_pairs=True,
            has_reference=True,
            token_notes={
                **_WITHOUT_SAMPLING,
                "kl": marked(
                    "KTO reads the reference only at the given tokens. Token reward shows that log-ratio."
                ),
            },
            token_meanings={"reward": marked("β times the log-ratio of policy to reference.")},
        ),
    ),
)
