"""The settings and registrations of the language algorithms that learn from their own samples."""

from math import ceil
from typing import Any, ClassVar, Literal, Self

from pydantic import field_validator, model_validator

from workbench.data.rows import Kind
from workbench.experiment.base import Algorithm
from workbench.experiment.capabilities import Capabilities
from workbench.experiment.language.experiment import LanguageAlgorithm, batch_size_setting
from workbench.experiment.language.tools import Tool
from workbench.experiment.settings import conflict, setting
from workbench.system.translation import marked

_ADAPTIVE = {"kl_control": ("adaptive",)}
_OF_THE_RATIO = ("clip_range", "clip_range_high", "ratio")
_REVERSE = {"curriculum": ("staged", "mixed")}

DifficultyScaling = Literal["none", "linear", "square", "sqrt", "discount"]


def _kl_coefficient(default: float | None, help: str) -> Any:
    help = f"Beta: the price of straying from the reference. {help}"
    return setting(default, "KL coefficient", help, basic=True, unset="to suit the reward", ge=0, unit="")


def _kl_control(default: str) -> Any:
    return setting(default, "KL control", "Whether beta moves so as to hold the KL at a target.", basic=True)


def _epochs(default: int) -> Any:
    return setting(default, "Epochs", "Passes over each batch of responses.", ge=1, unit="passes")


class OnlineAlgorithm(LanguageAlgorithm):
    """What PPO, GRPO and RLOO share. One update samples a batch, scores it and learns from it.

    The settings that are left as None are filled in before a run trains: see `automatic`.
    """

    data_kind: ClassVar[Kind] = "prompt"

    batch_size: int = batch_size_setting(32, "Responses")
    max_length: int | None = setting(  # type: ignore[assignment]
        None,
        "Maximum length",
        "The most tokens in a prompt and its response. A prompt that leaves no room for a whole response "
        "loses its middle.",
        basic=True,
        unset="from the data",
        ge=8,
        unit="tokens",
    )
    max_new_tokens: int | None = setting(
        None,
        "Response length",
        "The most tokens in a response. One that has not ended is cut off.",
        basic=True,
        unset="from the data",
        ge=1,
        unit="tokens",
    )
    kl_control: Literal["adaptive", "fixed"] = _kl_control("fixed")
    kl_coefficient: float | None = _kl_coefficient(
        None,
        "An adaptive one starts here. Left empty, it is 0.4 for a reward model, and otherwise 0.05.",
    )
    kl_target: float = setting(
        6.0,
        "KL target",
        "The KL to aim for, in nats for a whole response.",
        basic=True,
        when=_ADAPTIVE,
        gt=0,
        unit="nats",
    )
    kl_horizon: int = setting(
        1000,
        "KL horizon",
        "Beta changes by at most about 20% in this many responses. Lower it for a quicker response.",
        when=_ADAPTIVE,
        ge=1,
        unit="responses",
    )
    tools: tuple[Tool, ...] = setting(
        (),
        "Tools",
        "What the policy may call between <tool_call> tags. It reads their output, but is not trained on it.",
        basic=True,
    )
    max_turns: int = setting(
        4,
        "Max turns",
        "With tools, how often the policy may write, each time up to the response length. "
        "A call in the last turn is not answered.",
        ge=2,
        unit="turns",
    )
    max_tool_tokens: int = setting(
        200,
        "Tool output length",
        "The most tokens of a tool's output that the policy reads.",
        ge=1,
        unit="tokens",
    )
    describe_tools: bool = setting(
        True,
        "Describe the tools",
        "Explain the tools and their tags ahead of each prompt. Turn off if SFT has taught them without.",
    )
    temperature: float = setting(
        1.0, "Temperature", "Logits are divided by this, alike for sampling and for scoring.", gt=0, unit=""
    )
    unfinished_penalty: float | None = setting(
        None,
        "Missing-EOS penalty",
        "Taken from the score of a response that was cut off. Left empty, it is 0 with a verifier. Otherwise "
        "it is 1 with a reward model, or if the response length comes from the data.",
        unset="to suit the reward",
        ge=0,
        unit="reward",
    )
    verify_cut_off: bool = setting(
        False,
        "Verify cut-off responses",
        "Let a verifier look for an answer in a cut-off response. Otherwise it counts as no answer.",
    )
    greedy_evaluation: bool = setting(
        False,
        "Evaluate greedily",
        "Answer held-out prompts with the likeliest token at each step, rather than by sampling.",
    )
    sampling_batch_size: int = setting(
        64,
        "Sampling batch size",
        "Responses that a process writes at a time. It changes only speed and memory.",
        ge=1,
        unit="responses",
    )
    epochs: int = _epochs(1)
    minibatch_size: int | None = setting(
        None,
        "Minibatch size",
        "Responses in each optimizer step.",
        unset="the whole batch",
        ge=1,
        unit="responses",
    )
    clip_range: float = setting(
        0.2, "Clip range", "How far a token's probability ratio may leave 1 and still gain.", gt=0, unit=""
    )

    @property
    def step_size(self) -> int:
        """The responses in one optimizer step."""
        return min(self.minibatch_size or self.batch_size, self.batch_size)

    @property
    def steps_per_batch(self) -> int:
        return self.epochs * ceil(self.batch_size / self.step_size)

    @property
    def response_length(self) -> int:
        assert self.max_new_tokens is not None, "It is filled in before a run trains."
        return self.max_new_tokens

    @field_validator("tools", mode="before")
    @classmethod
    def _allow_one_tool(cls, tools: Any) -> Any:
        return [tools] if isinstance(tools, str | dict | Tool) else tools

    @model_validator(mode="after")
    def _leave_room_for_a_prompt(self) -> Self:
        if self.max_new_tokens and self.max_length and self.max_new_tokens >= self.max_length:
            raise conflict(
                "max_new_tokens",
                "Responses of {tokens} tokens leave no room for a prompt within the maximum length of "
                "{max_length}. Lower this, or raise max_length.",
                tokens=self.max_new_tokens,
                max_length=self.max_length,
            )
        return self


class PpoSettings(OnlineAlgorithm):
    name: Literal["ppo"] = "ppo"
    kl_control: Literal["adaptive", "fixed"] = _kl_control("adaptive")
    kl_penalty: Literal["kl", "abs", "full"] = setting(
        "kl",
        "KL penalty",
        "What each token pays for: its log-ratio to the reference (kl), the size of that (abs), "
        "or the exact KL over the vocabulary (full).",
    )
    curriculum: Literal["none", "staged", "mixed", "cccs"] = setting(
        "none",
        "Curriculum",
        "Give the policy the beginning of a worked solution. R3 slides the start back to the question "
        "(staged) or trains on all starts together (mixed). StepCoder's cccs moves each program's own start.",
        basic=True,
    )
    curriculum_starts: int = setting(
        5,
        "Start points",
        "How many places each solution is started from, the bare question among them.",
        basic=True,
        when=_REVERSE,
        ge=2,
        le=10,
        unit="places",
    )
    difficulty_scaling: DifficultyScaling = setting(
        "none",
        "Scale reward by difficulty",
        "Multiply the score by the share of steps left to the policy (linear), its square or its root, "
        "or by 0.9 for each step that is left (discount).",
        when=_REVERSE,
    )
    cccs_threshold: float = setting(
        0.7,
        "Pass rate threshold",
        "A program's start moves earlier when its moving pass rate is above this.",
        when={"curriculum": ("cccs",)},
        gt=0,
        lt=1,
        unit="",
    )
    cccs_smoothing: float = setting(
        0.5,
        "Pass rate smoothing",
        "The weight of the past in a problem's moving pass rate. At 0 only its last attempt counts.",
        when={"curriculum": ("cccs",)},
        ge=0,
        lt=1,
        unit="",
    )
    fgo: bool = setting(
        False,
        "Only lines that ran (FGO)",
        "StepCoder's FGO: tokens on lines that the tests never reached are left out of the loss.",
        basic=True,
    )
    epochs: int = _epochs(2)
    gamma: float = setting(1.0, "Discount", "The weight of a reward one action later.", ge=0, le=1, unit="")
    gae_lambda: float = setting(
        0.95, "GAE lambda", "0 trusts the value head, and 1 trusts the sampled return.", ge=0, le=1, unit=""
    )
    value_coef: float = setting(
        0.1, "Value loss weight", "The value loss's weight in the total.", ge=0, unit=""
    )
    value_clip_range: float = setting(
        0.2, "Value clip range", "How far a value may move in one update and still gain.", gt=0, unit="return"
    )
    value_learning_rate: float | None = setting(
        None,
        "Value head's learning rate",
        "The head starts from nothing, so it may want larger steps than the model.",
        unset="the learning rate",
        gt=0,
        unit="",
    )
    whiten_advantages: bool = setting(
        True, "Whiten advantages", "Scale each batch's advantages to mean 0 and deviation 1."
    )
    whiten_scores: bool = setting(
        False,
        "Whiten scores",
        "Scale each batch's scores likewise, so that beta means the same whatever the reward's units.",
    )

    @model_validator(mode="after")
    def _let_beta_adapt(self) -> Self:
        if self.kl_control == "adaptive" and self.kl_coefficient == 0:
            raise conflict(
                "kl_coefficient", "An adaptive beta never leaves 0. Raise it, or set kl_control to fixed."
            )
        return self


class GroupAlgorithm(OnlineAlgorithm):
    """What GRPO and RLOO share. A batch holds several responses to each of its prompts."""

    group_size: int = setting(
        8,
        "Group size",
        "Responses sampled for each prompt, and compared with one another.",
        basic=True,
        ge=2,
        unit="responses",
    )
    clip_range_high: float | None = setting(
        None,
        "Upper clip range",
        "How far a ratio may rise above 1. DAPO uses 0.28, so that unlikely tokens can gain more.",
        unset="the clip range",
        gt=0,
        unit="",
    )
    resample_tied: int = setting(
        0,
        "Resample tied groups",
        "DAPO's dynamic sampling: the most times that an update replaces tied groups with other prompts.",
        ge=0,
        le=100,
        unit="rounds",
    )

    @property
    def shapes_the_ratio(self) -> bool:
        """Whether a setting of the probability ratio has been changed."""
        fields = type(self).model_fields
        return any(getattr(self, name) != fields[name].default for name in _OF_THE_RATIO if name in fields)

    @property
    def rows_per_update(self) -> int:
        return self.batch_size // self.group_size

    @model_validator(mode="before")
    @classmethod
    def _let_a_target_imply_control(cls, values: Any) -> Any:
        has_target = isinstance(values, dict) and "kl_target" in values
        return {"kl_control": "adaptive"} | values if has_target else values

    @model_validator(mode="after")
    def _hold_whole_groups(self) -> Self:
        if self.batch_size % self.group_size:
            raise conflict(
                "batch_size",
                "{batch_size} responses do not make whole groups of {group_size}. Use a multiple of "
                "{group_size}.",
                batch_size=self.batch_size,
                group_size=self.group_size,
            )
        return self


class GrpoSettings(GroupAlgorithm):
    name: Literal["grpo"] = "grpo"
    kl_coefficient: float = _kl_coefficient(0.04, "The KL is measured even when this is 0.")
    loss_type: Literal["dapo", "grpo", "dr_grpo"] = setting(
        "dapo",
        "Loss averaging",
        "Over a batch's tokens (dapo), within each response first (grpo), or by a fixed length (dr_grpo).",
    )
    scale_rewards: Literal["group", "batch", "none"] = setting(
        "group",
        "Scale advantages",
        "Divide them by the deviation of the group's scores, the batch's, or nothing.",
    )
    ratio: Literal["token", "sequence"] = setting(
        "token",
        "Probability ratio",
        "Clip each token's own ratio, or as in GSPO the geometric mean of the ratios in its response.",
    )


class RlooSettings(GroupAlgorithm):
    name: Literal["rloo"] = "rloo"


ALGORITHMS: tuple[Algorithm, ...] = (
    Algorithm(
        kind="language",
        title="PPO",
        settings=PpoSettings,
        trainer="workbench.language.algorithms.ppo:Ppo",
        objective=(
            "max E[ min(ρ<sub>t</sub> A<sub>t</sub>, clip(ρ<sub>t</sub>, 1−ε, 1+ε) A<sub>t</sub>) ]<br>"
            "r<sub>t</sub> = −β log(π / π<sub>ref</sub>) + score · [t = T]"
        ),
        explanation=(
            "The model answers a batch of prompts, and a reward scores each answer. "
            "Every token pays for straying from the frozen starting model, and a value head works out "
            "which tokens did better than expected. Those become likelier, in small clipped steps."
        ),
        score="eval/reward",
        capabilities=Capabilities(samples_responses=True, has_reference=True),
    ),
    Algorithm(
        kind="language",
        title="GRPO",
        settings=GrpoSettings,
        trainer="workbench.language.algorithms.grpo:Grpo",
        objective=(
            "max E[ A log π − β KL(π ‖ π<sub>ref</sub>) ]<br>A = (score − group's mean) / group's deviation"
        ),
        explanation=(
            "The model answers each prompt several times, and a reward scores each answer. "
            "Answers that beat their group become likelier and the others less so, with no value head. "
            "A KL term keeps the model near the frozen one that it started as."
        ),
        score="eval/reward",
        capabilities=Capabilities(
            samples_responses=True,
            has_reference=True,
            kl_in_loss=True,
            token_notes={
                "value": marked("GRPO has no critic. A response is measured against its group instead."),
                "reward": marked("GRPO scores a response as a whole, and its KL penalty is in the loss."),
            },
        ),
    ),
    Algorithm(
        kind="language",
        title="RLOO",
        settings=RlooSettings,
        trainer="workbench.language.algorithms.rloo:Rloo",
        objective=(
            "max E[ A log π(response) ]<br>A = R − mean R of the other responses<br>"
            "R = score − β log(π / π<sub>ref</sub>)"
        ),
        explanation=(
            "The model answers each prompt several times. An answer's reward is its score, less a price for "
            "straying from the frozen starting model. "
            "Answers that beat the mean of the others become likelier."
        ),
        score="eval/reward",
        capabilities=Capabilities(
            samples_responses=True,
            has_reference=True,
            token_notes={
                "value": marked("RLOO has no critic. A response is measured against the others instead."),
                "reward": marked("RLOO rewards a response as a whole, with its KL penalty taken off."),
            },
        ),
    ),
)
