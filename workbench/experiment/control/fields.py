"""Settings that several control algorithms have, each with a default of its own."""

from typing import Annotated, Any, Literal

from pydantic import Field

from workbench.experiment.settings import setting

Schedule = Literal["constant", "linear", "cosine"]
Activation = Literal["tanh", "relu"]
Exploration = Literal["epsilon-greedy", "boltzmann"]
CriticTarget = Literal["gae", "monte-carlo", "td"]
Layers = tuple[Annotated[int, Field(ge=1, le=8192)], ...]


def learning_rate(default: float) -> Any:
    return setting(default, "Learning rate", "The size of each gradient step.", basic=True, gt=0, unit="")


def gamma() -> Any:
    return setting(
        0.99,
        "Discount (γ)",
        "What a reward is worth for each step that it lies ahead.",
        basic=True,
        ge=0,
        le=1,
        unit="",
    )


def hidden_sizes(default: tuple[int, ...] = (64, 64)) -> Any:
    return setting(
        default,
        "Hidden layers",
        "The width of each hidden layer, such as 64, 64.",
        max_length=16,
        unit="neurons",
    )


def activation(default: Activation) -> Any:
    return setting(default, "Activation", "The function between the network's layers.")


def max_gradient_norm(default: float) -> Any:
    return setting(
        default,
        "Max gradient norm",
        "Longer gradients are scaled down to this length. 0 sets no limit.",
        ge=0,
        unit="",
    )


def envs(basic: bool = False) -> Any:
    return setting(
        1,
        "Environments",
        "Copies of the environment played at once.",
        basic=basic,
        ge=1,
        le=4096,
        unit="copies",
    )


def rollout_steps(default: int) -> Any:
    return setting(
        default, "Rollout steps", "Steps in each environment between updates.", basic=True, ge=1, unit="steps"
    )


def minibatch_size(default: int, basic: bool = False) -> Any:
    return setting(
        default, "Minibatch size", "Samples in each gradient step.", basic=basic, ge=1, unit="samples"
    )


def replay_steps(default: int) -> Any:
    return setting(default, "Rollout steps", "Environment steps between updates.", ge=1, unit="steps")


def gae_lambda(default: float) -> Any:
    return setting(
        default,
        "GAE λ",
        "How far advantages look ahead: 0 trusts the critic after one step, 1 uses the whole return.",
        ge=0,
        le=1,
        unit="",
    )


def entropy_coef(basic: bool = False) -> Any:
    return setting(
        0.0,
        "Entropy bonus",
        "Rewards a policy for staying random, so that it explores.",
        basic=basic,
        ge=0,
        unit="",
    )


def value_coef() -> Any:
    return setting(0.5, "Value loss weight", "The weight of the critic's error in the loss.", ge=0, unit="")


def normalise_advantages(default: bool) -> Any:
    return setting(default, "Normalise advantages", "Give each batch's advantages mean 0 and deviation 1.")


def exploration_fraction(default: float) -> Any:
    return setting(
        default,
        "Exploration decay",
        "The share of the run over which ε or the temperature falls.",
        ge=0,
        le=1,
        unit="of the run",
    )
