"""AlphaZero's settings and its registration."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from workbench.experiment.base import Algorithm, AlgorithmSettings
from workbench.experiment.capabilities import Capabilities
from workbench.experiment.control import fields
from workbench.experiment.control.fields import Layers, Schedule
from workbench.experiment.settings import setting
from workbench.system.translation import tr

NETWORKS = ("auto", "mlp", "cnn")


class AlphaZeroSettings(AlgorithmSettings):
    name: Literal["alphazero"] = "alphazero"
    simulations: int = setting(
        16,
        "Simulations",
        "Positions that the search looks at before each move. With 0 there is no search, and the network "
        "learns from the results of its games alone.",
        basic=True,
        ge=0,
        le=10_000,
        unit="simulations",
    )
    games: int = setting(
        64, "Games", "Games played side by side between updates.", basic=True, ge=1, le=4096, unit="games"
    )
    learning_rate: float = fields.learning_rate(3e-3)
    learning_rate_schedule: Schedule = setting(
        "constant",
        "Learning-rate schedule",
        "Linear and cosine bring the learning rate down to 0 by the last step.",
    )
    candidates: int = setting(
        16, "Candidate moves", "The most moves that a search chooses between.", ge=2, unit="moves"
    )
    search_weight: float = setting(
        0.15,
        "Search weight",
        "How far the values that the search finds outweigh the network's own preference for a move.",
        gt=0,
        unit="",
    )
    opening_moves: int = setting(
        4,
        "Random opening",
        "Each game begins with up to this many random moves, so that unusual positions are learnt too.",
        ge=0,
        le=1000,
        unit="moves",
    )
    value_lambda: float = setting(
        0.8,
        "Value λ",
        "What the value is trained towards: 1 is the game's result, and 0 the search's value a move later.",
        ge=0,
        le=1,
        unit="",
    )
    symmetries: bool = setting(
        True, "Use symmetries", "Also learn from the rotations and reflections of a built-in game's board."
    )
    buffer_size: int = setting(
        20_000, "Replay buffer", "How many of the latest positions are learnt from.", ge=1, unit="positions"
    )
    reuse: float = setting(
        8.0, "Reuse", "How often each position is trained on, on average.", gt=0, le=1000, unit="times"
    )
    minibatch_size: int = fields.minibatch_size(256)
    weight_decay: float = setting(
        0.01, "Weight decay", "Pulls the weights towards 0, as in AdamW.", ge=0, unit=""
    )
    max_gradient_norm: float = fields.max_gradient_norm(5.0)
    network: str = setting(
        "auto",
        "Network",
        "What reads the position before the hidden layers: mlp (nothing), cnn, or file.py:Class for your own "
        "torch.nn.Module. Auto gives a CNN to a board of at least 4 by 4.",
        picker="network",
    )
    channels: tuple[Annotated[int, Field(ge=1, le=1024)], ...] = setting(
        (32,),
        "Convolutions",
        "The channels of each layer of a CNN, such as 32, 32.",
        when={"network": ("auto", "cnn")},
        min_length=1,
        max_length=40,
        unit="channels",
    )
    hidden_sizes: Layers = fields.hidden_sizes((128, 128))

    @field_validator("network")
    @classmethod
    def _name_a_network(cls, network: str) -> str:
        if (name := network.strip()).lower() in NETWORKS:
            return name.lower()
        module, _, class_name = name.rpartition(":")
        if not (module and class_name.isidentifier()):
            raise ValueError(
                tr("'{name}' is not a network for a game. Use auto, mlp, cnn or file.py:Class.", name=name)
            )
        return name

    @property
    def own_encoder(self) -> str:
        """The user's `file.py:Class`, or empty."""
        return "" if self.network in NETWORKS else self.network


ALGORITHMS = (
    Algorithm(
        kind="game",
        title="AlphaZero",
        settings=AlphaZeroSettings,
        trainer="workbench.games.trainer:GameTrainer",
        objective="minimise E[ (z − v)<sup>2</sup> − Σ π<sub>search</sub> log π ]",
        explanation="One network proposes moves and predicts who will win, and it plays against itself. "
        "Before each move, a tree search looks ahead with the network and finds a better policy. "
        "The network then learns that policy, and its value learns how the game ended.",
        score="eval/score",
        capabilities=Capabilities(continuous_actions=False, replays=True),
    ),
)
