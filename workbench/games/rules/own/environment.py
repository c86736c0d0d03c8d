"""Making a user's PettingZoo environment, and stepping it one move at a time."""

import inspect
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from workbench.experiment.games.experiment import GameTask
from workbench.experiment.secrets import with_secrets
from workbench.games.rules.game import Array
from workbench.games.rules.own.observations import numbers_of, spec_of
from workbench.system.errors import InputError, suggest
from workbench.system.installation import install_command
from workbench.system.user_code import import_user_module
from workbench.training.reproducibility import seed_shared_generators

SETTING = "task.game"


@dataclass(frozen=True)
class State:
    """The seed and the moves say which position it is."""

    seed: int
    moves: tuple[int, ...]
    rewards: tuple[float, float] = field(compare=False)
    """Each player's so far."""
    observation: Array = field(compare=False)
    legal: Array = field(compare=False)
    player: int = field(compare=False)
    is_over: bool = field(compare=False)
    environment: Any = field(compare=False)
    """Where the environment can be copied, a copy that stays in this position."""

    @property
    def result(self) -> int:
        """Whoever has more reward at the end has won."""
        return int(np.sign(round(self.rewards[0] - self.rewards[1], 9))) if self.is_over else 0

    @property
    def seen(self) -> tuple[object, ...]:
        """Equal for two states that look the same to the player to move."""
        return self.observation.tobytes(), self.legal.tobytes(), self.player, self.is_over, self.result


class Environment:
    """It reads any copy of the user's environment, which is `own`."""

    def __init__(self, task: GameTask) -> None:
        self.name, self._max_moves = task.title(), task.max_moves
        with self.blamed():
            self.own = _make(task)
            self.own.reset(seed=0)
            self.agents = list(self.own.possible_agents)
            if len(self.agents) != 2:
                raise InputError(
                    "Self-play needs two players, and {name} has {count}.",
                    SETTING,
                    name=self.name,
                    count=len(self.agents),
                )
            actions = self._choices()
            first, second = (self.own.observation_space(agent) for agent in self.agents)
            self._space, self.spec = first, spec_of(first, actions)
            if spec_of(second, actions).shape != self.spec.shape:
                raise InputError(
                    "One network plays both sides, so both need observations of the same shape. They have "
                    "{first} and {second}.",
                    SETTING,
                    first=first,
                    second=second,
                )

    def reset(self, environment: Any, seed: int) -> State:
        seed_shared_generators(seed, 0)
        environment.reset(seed=seed)
        return self._read(environment, seed, (), (0.0, 0.0))

    def step(self, environment: Any, state: State, move: int) -> State:
        """`environment` is in `state`, and is in the state that this returns afterwards."""
        environment.step(move + self.spec.first_move)
        first, second = (np.asarray(environment.rewards.get(agent, 0), float).item() for agent in self.agents)
        rewards = state.rewards[0] + first, state.rewards[1] + second
        return self._read(environment, state.seed, (*state.moves, move), rewards)

    def replay(self, seed: int, moves: tuple[int, ...]) -> State:
        """Puts `own` into that position."""
        state = self.reset(self.own, seed)
        for move in moves:
            state = self.step(self.own, state, move)
        return state

    def observe(self, environment: Any, player: int) -> Array:
        return self._numbers(environment.observe(self.agents[player]))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Says where the user's code failed."""
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise InputError(
                "The game {name} failed with {kind}: {error} (line {line} of {file}). Fix it, and try again.",
                SETTING,
                name=self.name,
                kind=type(error).__name__,
                error=error,
                line=place.lineno,
                file=Path(place.filename).name,
            ) from error

    def _choices(self) -> gym.spaces.Discrete:
        first, second = (self.own.action_space(agent) for agent in self.agents)
        if not isinstance(first, gym.spaces.Discrete) or first != second:
            raise InputError(
                "Both players need the same Discrete action space, and they have {first} and {second}. "
                "Number all the moves, and give an action_mask for those that are legal.",
                SETTING,
                first=first,
                second=second,
            )
        return first

    def _read(
        self, environment: Any, seed: int, moves: tuple[int, ...], rewards: tuple[float, float]
    ) -> State:
        if not np.isfinite(rewards).all():
            raise InputError("{name} gave a reward that is not a finite number.", SETTING, name=self.name)
        ends = (*environment.terminations.values(), *environment.truncations.values())
        if any(ends) or not environment.agents or len(moves) >= self._max_moves:
            blank, no_moves = np.zeros(self.spec.shape, np.float32), np.zeros(self.spec.moves, bool)
            return State(seed, moves, rewards, blank, no_moves, 0, True, None)
        agent = environment.agent_selection
        observation = environment.observe(agent)
        holder = observation if isinstance(observation, dict) and "action_mask" in observation else None
        mask = (holder or environment.infos.get(agent, {})).get("action_mask")
        legal = np.ones(self.spec.moves, bool) if mask is None else np.ravel(mask) != 0
        if len(legal) != self.spec.moves or not legal.any():
            raise InputError(
                "After the moves {moves}, the action_mask of {name} has {size} entries and allows {count}. "
                "It needs {wanted} entries, and a legal move until the game is over. Add a move that passes.",
                SETTING,
                moves=list(moves),
                name=self.name,
                size=len(legal),
                count=legal.sum(),
                wanted=self.spec.moves,
            )
        numbers, player = self._numbers(observation), self.agents.index(agent)
        return State(seed, moves, rewards, numbers, legal, player, False, environment)

    def _numbers(self, observation: Any) -> Array:
        numbers = numbers_of(self._space, observation)
        if numbers.size != np.prod(self.spec.shape) or not np.isfinite(numbers).all():
            raise InputError(
                "{name} gave an observation that is not finite, or does not fit its space, {space}.",
                SETTING,
                name=self.name,
                space=self._space,
            )
        return numbers.reshape(self.spec.shape)


def _make(task: GameTask) -> Any:
    if not find_spec("pettingzoo"):
        raise InputError(
            "Your own game needs PettingZoo. Install it with: {command}",
            SETTING,
            command=install_command("games"),
        )
    from pettingzoo import AECEnv, ParallelEnv

    module_name, _, name = task.game.rpartition(":")
    module = import_user_module(module_name, SETTING)
    if not callable(function := getattr(module, name, None)):
        known = [
            key for key, each in vars(module).items() if inspect.isroutine(each) or inspect.isclass(each)
        ]
        raise InputError(
            "{module} has no function '{name}'. {hint}",
            SETTING,
            module=module_name,
            name=name,
            hint=suggest(name, known),
        )
    made = function(**with_secrets(task.game_args, "task.game_args"))
    if isinstance(made, ParallelEnv):
        raise InputError(
            "In a ParallelEnv the players move at the same time, and tree search needs them to take turns. "
            "Return an AECEnv.",
            SETTING,
        )
    if not isinstance(made, AECEnv):
        raise InputError(
            "{name} returned a {kind}, and it must return a PettingZoo AECEnv. A Gymnasium environment "
            "belongs in task.env.",
            SETTING,
            name=name,
            kind=type(made).__name__,
        )
    return made
