"""Each control algorithm's settings. Where Stable-Baselines3 has the algorithm, the defaults are its."""

from typing import Literal

from pydantic import field_validator

from workbench.experiment.base import AlgorithmSettings
from workbench.experiment.control import fields
from workbench.experiment.control.fields import Activation, CriticTarget, Exploration, Layers, Schedule
from workbench.experiment.settings import Settings, setting
from workbench.system.translation import tr

_EPSILON_GREEDY = {"exploration": ("epsilon-greedy",)}
_BOLTZMANN = {"exploration": ("boltzmann",)}
_CLIP = {"objective": ("clip",)}
_PENALTY = {"objective": ("penalty",)}

NETWORKS = ("auto", "mlp", "cnn", "lstm")

BASELINE_STEPS, BASELINE_MINIBATCH = 8, 64
"""How REINFORCE fits a learned baseline after each update."""


class AgentSettings(AlgorithmSettings):
    """What every control algorithm has, even one that plans and so has no learning rate."""

    action_masks: bool = setting(
        True,
        "Obey action masks",
        "Take only the actions that the environment allows, if it has action_masks() or an action_mask.",
        only_for=lambda algorithm: algorithm.discrete_actions,
    )

    @property
    def scales_actions(self) -> bool:
        """Whether the agent's -1 and 1 stand for the bounds of a continuous action."""
        return False

    @property
    def own_encoder(self) -> str:
        """The user's `file.py:Class`, or empty."""
        return ""


class LearningRateSettings(AlgorithmSettings):
    learning_rate: float = fields.learning_rate(3e-4)
    learning_rate_schedule: Schedule = setting(
        "constant",
        "Learning-rate schedule",
        "Linear and cosine bring the learning rate down to 0 by the last step.",
    )


class ControlSettings(AgentSettings, LearningRateSettings):
    """Of an algorithm that learns from its steps."""


class ExplorationSettings(Settings):
    exploration: Exploration = setting(
        "epsilon-greedy",
        "Exploration",
        "Epsilon-greedy sometimes acts at random. Boltzmann picks each action by how good it looks.",
        basic=True,
    )
    epsilon_start: float = setting(
        1.0,
        "Initial ε",
        "The chance of a random action at the start.",
        when=_EPSILON_GREEDY,
        ge=0,
        le=1,
        unit="",
    )
    epsilon_end: float = setting(
        0.05,
        "Final ε",
        "The chance of a random action after the decay.",
        basic=True,
        when=_EPSILON_GREEDY,
        ge=0,
        le=1,
        unit="",
    )
    temperature_start: float = setting(
        1.0,
        "Initial temperature",
        "In units of return: higher is more random.",
        when=_BOLTZMANN,
        gt=0,
        unit="return",
    )
    temperature_end: float = setting(
        0.05,
        "Final temperature",
        "The temperature after the decay.",
        basic=True,
        when=_BOLTZMANN,
        gt=0,
        unit="return",
    )
    exploration_fraction: float = fields.exploration_fraction(0.5)


class TableSettings(ExplorationSettings, ControlSettings):
    learning_rate: float = setting(
        0.1, "Learning rate", "How far a value moves towards its target.", basic=True, gt=0, le=1, unit=""
    )
    gamma: float = fields.gamma()
    initial_value: float = setting(
        0.0,
        "Initial value",
        "What the table starts with. A high value makes untried actions attractive.",
        unit="return",
    )
    bins: int = setting(
        8, "Bins", "Each continuous observation is cut into this many ranges.", ge=2, le=1000, unit="bins"
    )
    action_bins: int = setting(
        5,
        "Action bins",
        "Each continuous action is offered at this many even levels.",
        ge=2,
        le=1000,
        unit="bins",
    )


class QLearningSettings(TableSettings):
    name: Literal["q-learning"] = "q-learning"


class SarsaSettings(TableSettings):
    name: Literal["sarsa"] = "sarsa"


class DynaQSettings(TableSettings):
    name: Literal["dyna-q"] = "dyna-q"
    planning_steps: int = setting(
        10,
        "Planning steps",
        "Updates from the learned model after each real step. With 0, this is Q-learning.",
        basic=True,
        ge=0,
        le=1000,
        unit="updates",
    )


class ValueIterationSettings(AgentSettings):
    name: Literal["value-iteration"] = "value-iteration"
    gamma: float = fields.gamma()
    trials: int = setting(
        5,
        "Episodes per point",
        "Greedy episodes that are played for each point of the reward curve.",
        ge=1,
        le=10_000,
        unit="episodes",
    )


class NetworkSettings(ControlSettings):
    network: str = setting(
        "auto",
        "Network",
        "What reads the observation before the hidden layers: mlp (nothing), cnn, lstm (PPO only), or "
        "file.py:Class for your own torch.nn.Module. Auto gives each image a CNN.",
        picker="network",
    )
    hidden_sizes: Layers = fields.hidden_sizes()
    activation: Activation = fields.activation("tanh")
    normalise_observations: bool = setting(
        False, "Normalise observations", "Rescale each input by its running mean and deviation."
    )
    max_gradient_norm: float = fields.max_gradient_norm(0.5)

    @field_validator("network")
    @classmethod
    def _name_a_network(cls, network: str) -> str:
        if (name := network.strip()).lower() in NETWORKS:
            return name.lower()
        module, _, class_name = name.rpartition(":")
        if not (module and class_name.isidentifier()):
            raise ValueError(
                tr("'{name}' is not a network. Use auto, mlp, cnn, lstm or file.py:Class.", name=name)
            )
        return name

    @property
    def own_encoder(self) -> str:
        return "" if self.network in NETWORKS else self.network

    @property
    def memory_size(self) -> int:
        """The width of its LSTM, or 0."""
        return 0

    def samples_per_step(self) -> int:
        """About how many samples one gradient step reads."""
        raise NotImplementedError


class RewardLearnerSettings(NetworkSettings):
    gamma: float = fields.gamma()
    normalise_rewards: bool = setting(
        False,
        "Normalise rewards",
        "Divide rewards by the running deviation of the return. Reward curves stay in true units.",
    )


class ReplaySettings(RewardLearnerSettings):
    activation: Activation = fields.activation("relu")
    buffer_size: int = setting(
        1_000_000,
        "Replay buffer size",
        "How many of the latest steps are kept to learn from.",
        basic=True,
        ge=1,
        unit="steps",
    )
    learning_starts: int = setting(
        100, "Warm-up steps", "Random steps before the first update.", ge=0, unit="steps"
    )
    rollout_steps: int = fields.replay_steps(1)
    gradient_steps: int = setting(
        1, "Gradient steps", "Minibatches in each update.", ge=1, unit="minibatches"
    )
    minibatch_size: int = fields.minibatch_size(256)

    def samples_per_step(self) -> int:
        return self.minibatch_size


class DqnSettings(ExplorationSettings, ReplaySettings):
    name: Literal["dqn"] = "dqn"
    learning_rate: float = fields.learning_rate(1e-4)
    max_gradient_norm: float = fields.max_gradient_norm(10.0)
    exploration_fraction: float = fields.exploration_fraction(0.1)
    rollout_steps: int = fields.replay_steps(4)
    minibatch_size: int = fields.minibatch_size(32)
    target_update_every: int = setting(
        10_000,
        "Target update interval",
        "Environment steps between copies into the target network. 0 uses no target network.",
        basic=True,
        ge=0,
        unit="steps",
    )
    double: bool = setting(
        False, "Double DQN", "The learning network picks the next action and the target network values it."
    )


class TwinCriticSettings(ReplaySettings):
    max_gradient_norm: float = fields.max_gradient_norm(0.0)
    tau: float = setting(
        0.005,
        "Target update rate (τ)",
        "The share of the way that a target network moves towards the learning one at each update.",
        gt=0,
        le=1,
        unit="",
    )

    @property
    def scales_actions(self) -> bool:
        return True


class SacSettings(TwinCriticSettings):
    name: Literal["sac"] = "sac"
    hidden_sizes: Layers = fields.hidden_sizes((256, 256))
    initial_temperature: float = setting(
        1.0,
        "Initial temperature (α)",
        "The reward for a nat of entropy at the start.",
        basic=True,
        gt=0,
        unit="reward per nat",
    )
    learn_temperature: bool = setting(
        True, "Learn the temperature", "Move α so that the entropy stays near its target.", basic=True
    )
    target_entropy: float | None = setting(
        None,
        "Target entropy",
        "In nats, for actions from -1 to 1. Left empty, it is minus the number of actions.",
        when={"learn_temperature": (True,)},
        unit="nats",
    )


class Td3Settings(TwinCriticSettings):
    name: Literal["td3"] = "td3"
    learning_rate: float = fields.learning_rate(1e-3)
    hidden_sizes: Layers = fields.hidden_sizes((400, 300))
    exploration_noise: float = setting(
        0.1,
        "Exploration noise",
        "The standard deviation of the noise on each action in training, for actions from -1 to 1.",
        basic=True,
        gt=0,
        unit="action units",
    )
    policy_delay: int = setting(
        2, "Policy delay", "Critic updates for each update of the actor.", basic=True, ge=1, unit="updates"
    )
    target_noise: float = setting(
        0.2,
        "Target noise",
        "The standard deviation of the noise on the next action in a critic's target.",
        ge=0,
        unit="action units",
    )
    target_noise_clip: float = setting(
        0.5, "Target noise clip", "The most that this noise can be.", ge=0, unit="action units"
    )


class PolicySettings(NetworkSettings):
    initial_spread: float = setting(
        1.0,
        "Initial std",
        "The standard deviation that continuous actions start with.",
        gt=0,
        unit="action units",
    )
    scale_actions: bool = setting(
        True,
        "Scale actions",
        "The network acts from -1 to 1, which is mapped onto each continuous action's bounds. The initial "
        "std is in those units too.",
    )

    @property
    def scales_actions(self) -> bool:
        return self.scale_actions


class ReinforceSettings(PolicySettings, RewardLearnerSettings):
    name: Literal["reinforce"] = "reinforce"
    learning_rate: float = fields.learning_rate(3e-3)
    episodes: int = setting(
        4,
        "Episodes per update",
        "Whole episodes in each gradient step.",
        basic=True,
        ge=1,
        le=4096,
        unit="episodes",
    )
    returns: Literal["reward-to-go", "whole"] = setting(
        "reward-to-go",
        "Return",
        "Credit an action with the rewards that followed it, or with the whole episode's.",
        basic=True,
    )
    baseline: Literal["none", "mean", "learned"] = setting(
        "learned",
        "Baseline",
        "What is subtracted from the return: nothing, the batch's mean, or a learned value of the state.",
        basic=True,
    )
    normalise_returns: bool = setting(
        False, "Normalise returns", "After the baseline, give each batch mean 0 and deviation 1."
    )
    entropy_coef: float = fields.entropy_coef()
    max_gradient_norm: float = fields.max_gradient_norm(0.0)

    def samples_per_step(self) -> int:
        return 64 * self.episodes


class ActorCriticSettings(PolicySettings, RewardLearnerSettings):
    envs: int = fields.envs()
    rollout_steps: int = fields.rollout_steps(2048)
    gae_lambda: float = fields.gae_lambda(0.95)
    critic_target: CriticTarget = setting(
        "gae",
        "Critic target",
        "What the critic learns: every reward to the end of the episode or rollout (monte-carlo), "
        "one reward and its own next value (td), or the blend that λ sets (gae).",
    )
    normalise_advantages: bool = fields.normalise_advantages(True)

    def samples_per_step(self) -> int:
        return self.envs * self.rollout_steps

    def target_lambda(self) -> float:
        """The λ of the return that the critic learns."""
        return {"gae": self.gae_lambda, "monte-carlo": 1.0, "td": 0.0}[self.critic_target]


class A2cSettings(ActorCriticSettings):
    name: Literal["a2c"] = "a2c"
    learning_rate: float = fields.learning_rate(7e-4)
    envs: int = fields.envs(basic=True)
    rollout_steps: int = fields.rollout_steps(5)
    gae_lambda: float = fields.gae_lambda(1.0)
    normalise_advantages: bool = fields.normalise_advantages(False)
    entropy_coef: float = fields.entropy_coef(basic=True)
    value_coef: float = fields.value_coef()


class TrpoSettings(ActorCriticSettings):
    name: Literal["trpo"] = "trpo"
    learning_rate: float = setting(
        1e-3, "Critic learning rate", "The size of the critic's steps.", basic=True, gt=0, unit=""
    )
    max_gradient_norm: float = fields.max_gradient_norm(0.0)
    envs: int = fields.envs(basic=True)
    max_kl: float = setting(
        0.01, "KL limit", "No update moves the policy further than this.", basic=True, gt=0, unit="nats"
    )
    conjugate_steps: int = setting(
        15, "Conjugate gradient steps", "Iterations that find the natural gradient.", ge=1, unit="iterations"
    )
    damping: float = setting(
        0.1, "Damping", "Added to the Fisher matrix, to keep its inverse tame.", ge=0, unit=""
    )
    epochs: int = setting(10, "Critic epochs", "The critic's passes over each rollout.", ge=1, unit="passes")
    minibatch_size: int = fields.minibatch_size(128)


class ProximalSettings(ActorCriticSettings):
    objective: Literal["clip", "penalty", "plain"] = setting(
        "clip",
        "Objective",
        "What keeps an update small: clipping the ratio, an adaptive KL penalty, or nothing at all.",
        basic=True,
    )
    clip_range: float = setting(
        0.2,
        "Clip range (ε)",
        "How far a probability ratio may move from 1 and still gain.",
        basic=True,
        when=_CLIP,
        gt=0,
        unit="",
    )
    clip_schedule: Schedule = setting(
        "constant", "Clip schedule", "Linear and cosine narrow the range to 0 by the last step.", when=_CLIP
    )
    target_kl: float = setting(
        0.01,
        "Target KL",
        "β doubles or halves to hold each update near this.",
        basic=True,
        when=_PENALTY,
        gt=0,
        unit="nats",
    )
    kl_coef: float = setting(
        1.0, "Initial β", "The KL penalty's weight at the start.", when=_PENALTY, gt=0, unit=""
    )
    epochs: int = setting(10, "Epochs", "Passes over each rollout.", ge=1, unit="passes")
    minibatch_size: int = fields.minibatch_size(64)
    entropy_coef: float = fields.entropy_coef()
    value_coef: float = fields.value_coef()

    def samples_per_step(self) -> int:
        return min(self.minibatch_size, self.envs * self.rollout_steps)


class PpoSettings(ProximalSettings):
    name: Literal["ppo"] = "ppo"
    lstm_size: int = setting(
        64,
        "LSTM size",
        "The width of the actor's LSTM and of the critic's.",
        when={"network": ("lstm",)},
        ge=1,
        le=8192,
        unit="neurons",
    )

    @property
    def memory_size(self) -> int:
        return self.lstm_size if self.network == "lstm" else 0


class ImitationSettings(Settings):
    demonstrations: str = setting(
        "",
        "Demonstrations",
        "A run to imitate, or a file that `workbench record` wrote. An expert stage fills this in.",
        basic=True,
        picker="run",
    )
    demonstration_episodes: int = setting(
        20,
        "Demonstration episodes",
        "How many episodes to record from a run. A file is used whole.",
        basic=True,
        ge=1,
        unit="episodes",
    )


class CloningSettings(ImitationSettings, PolicySettings):
    name: Literal["bc"] = "bc"
    learning_rate: float = fields.learning_rate(1e-3)
    minibatch_size: int = fields.minibatch_size(64, basic=True)
    entropy_coef: float = fields.entropy_coef()

    def samples_per_step(self) -> int:
        return self.minibatch_size


class GailSettings(ImitationSettings, ProximalSettings):
    name: Literal["gail"] = "gail"
    imitation_reward: Literal["positive", "negative", "signed"] = setting(
        "positive",
        "Imitation reward",
        "Positive, −log(1 − D), also pays for staying alive. Negative, log D, also pays for finishing soon. "
        "Signed is their sum.",
    )
    discriminator_learning_rate: float = setting(
        1e-3, "Discriminator learning rate", "The size of the discriminator's gradient steps.", gt=0, unit=""
    )
    discriminator_steps: int = setting(
        4,
        "Discriminator steps",
        "The minibatches that it trains on after each rollout.",
        ge=1,
        unit="minibatches",
    )
