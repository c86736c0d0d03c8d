"""What an algorithm can do. It declares this where it is registered, so that no code asks for its name."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Capabilities:
    """The defaults describe a policy that learns from rewards, which is assumed of an unknown algorithm."""

    learns_from_pairs: bool = False
    """Its data are chosen and rejected answers: in pairs, or for KTO one at a time."""
    imitates: bool = False
    """It copies examples by supervised learning, and no reward moves it."""

    continuous_actions: bool = True
    discrete_actions: bool = True
    """It can make choices, and then it obeys an environment's action mask."""
    recurrent: bool = False
    """It can train an LSTM."""
    replays: bool = False
    """It learns from a replay buffer, so a large step cannot spoil the data that it learns from."""
    uses_demonstrations: bool = False
    learns_q_values: bool = False
    is_tabular: bool = False
    """It keeps a table with a row for each state. Unless it `needs_transitions`, its settings have bins."""
    needs_transitions: bool = False
    """It plans from the environment's own transition table, and learns nothing from rewards that it meets."""
    limits_kl: bool = False
    """The setting `max_kl`, and not a learning rate, decides how far an update moves the policy."""

    samples_responses: bool = False
    """It writes responses, which `task.reward` scores."""
    trains_reward_model: bool = False
    """Its result scores text, and cannot write any."""
    has_reference: bool = False
    """It keeps a frozen copy of the model that it started from."""
    kl_in_loss: bool = False
    """The KL penalty is a term of the loss, so its coefficient is not in the reward's units."""
    token_notes: Mapping[str, str] = field(default_factory=dict)
    """For a token quantity that it does not record, the reason."""
    token_meanings: Mapping[str, str] = field(default_factory=dict)
    """For a token quantity that means something else here than in PPO, its meaning."""
