"""The task and training settings of experiments on two-player games."""

from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from workbench.experiment.base import Experiment, Task, Training
from workbench.experiment.settings import conflict, setting
from workbench.system.errors import suggest
from workbench.system.translation import tr
from workbench.system.user_code import names_code

GAMES = ("tic-tac-toe", "connect-four", "gomoku")

_GOMOKU = {"game": ("gomoku",)}


class GameTask(Task):
    kind: Literal["game"] = "game"
    game: str = setting(
        "tic-tac-toe",
        "Game",
        "tic-tac-toe, connect-four, gomoku, or file.py:function for your own two-player PettingZoo "
        "environment.",
        basic=True,
        picker="game",
    )
    board_size: int = setting(
        8, "Board size", "The cells along each side.", basic=True, when=_GOMOKU, ge=3, le=19, unit="cells"
    )
    in_a_row: int = setting(
        5, "In a row", "A line of this many stones, or more, wins.", when=_GOMOKU, ge=3, unit="stones"
    )
    game_args: dict[str, Any] = setting({}, "Arguments", "Passed to the function that makes your own game.")
    max_moves: int = setting(
        500, "Move limit", "A game that lasts this long ends as it stands.", ge=2, unit="moves"
    )

    @field_validator("game")
    @classmethod
    def _name_a_game(cls, game: str) -> str:
        if (name := game.strip()).lower() in GAMES:
            return name.lower()
        module, _, function = name.rpartition(":")
        if not (module and function.isidentifier()):
            raise ValueError(
                tr(
                    "There is no game '{name}'. {hint} Name your own as file.py:function.",
                    name=name,
                    hint=suggest(name, GAMES),
                )
            )
        return name

    @model_validator(mode="after")
    def _fit_the_game(self) -> Self:
        if self.game_args and not names_code(self.game):
            raise conflict("game_args", "Only your own game takes arguments. Remove them.")
        if self.game == "gomoku" and self.in_a_row > self.board_size:
            raise conflict("in_a_row", "So long a line does not fit. Shorten it, or enlarge the board.")
        return self

    def title(self) -> str:
        if self.game == "gomoku":
            return f"gomoku {self.board_size}×{self.board_size}"
        return self.game.replace("\\", "/").rpartition("/")[2].replace(".py:", ":")


class GameTraining(Training):
    steps: int = setting(
        40_000,
        "Steps",
        "Moves of self-play to train for. The last games are played to their end.",
        basic=True,
        ge=1,
        unit="moves",
    )
    eval_episodes: int = setting(
        40,
        "Evaluation games",
        "Games against each opponent in an evaluation, of which the agent begins half.",
        ge=1,
        unit="games",
    )


class GameExperiment(Experiment):
    task: GameTask = GameTask()
    training: GameTraining = GameTraining()
