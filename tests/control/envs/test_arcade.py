"""The rules of Snake and falling blocks, and a person's play as demonstrations."""

import json
from collections import deque

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from workbench.control.envs.arcade import playing
from workbench.control.envs.arcade.blocks import FallingBlocks
from workbench.control.envs.arcade.environments import register_arcade_games
from workbench.control.envs.arcade.playing import BLOCKS_ARCADE, SNAKE_ARCADE, Episode
from workbench.control.envs.arcade.snake import DOWN, LEFT, RIGHT, UP, Snake
from workbench.control.envs.factory import probe
from workbench.control.rollouts.demonstrations import read_file
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.recommended.choosing import measure_and_recommend
from workbench.system.errors import InputError

BAR, SQUARE, TEE = 0, 1, 2
KEYS = ["up", "right", "down", "left", "space"]


def place(snake, body, heading, food=(7, 7)):
    snake.body, snake.heading, snake.food = deque(body), heading, food
    return snake


def snake_at(body, heading, food=(7, 7), size=8):
    return place(Snake(np.random.default_rng(0), size), body, heading, food)


class Always:
    def __init__(self, piece):
        self.piece = piece

    def integers(self, count):
        return self.piece


def fill(game, *rows):
    """From the top down."""
    game.cells[: len(rows)] = [[mark == "#" for mark in row] for row in reversed(rows)]
    game._next_piece()
    return game


def drawn(game):
    return ["".join(".#"[bool(cell)] for cell in row) for row in game.cells[::-1] if row.any()]


def blocks_episode(piece, *rows):
    episode = Episode(BLOCKS_ARCADE, 0)
    episode.controls.game = fill(FallingBlocks(Always(piece)), *rows or ["......"])
    return episode


def press(episode, keys, has_clock=True):
    for key in keys.split():
        episode.press(key, has_clock)


@pytest.mark.filterwarnings("ignore:.*render")
@pytest.mark.parametrize("env", register_arcade_games())
def test_gymnasium_finds_no_fault(env):
    check_env(gym.make(env).unwrapped)


@pytest.mark.parametrize("arguments", [{"size": 3}, {"size": 8.5}, {"observation": "pixels"}])
def test_a_wrong_argument_is_named(arguments):
    with pytest.raises(InputError, match=f"The argument {next(iter(arguments))} must be"):
        probe(ControlTask(env="Snake-v0", env_args=arguments))


@pytest.mark.parametrize(
    ("task", "source"),
    [
        ({"env": "Snake-v0"}, "From the preset snake-ppo"),
        ({"env": "FallingBlocksFeatures-v0"}, "From the preset falling-blocks-ppo"),
        ({"env": "Snake-v0", "env_args": {"observation": "features"}}, "No tuned settings"),
    ],
)
def test_a_preset_is_recommended_for_the_observation_that_it_was_tuned_on(task, source, tmp_path):
    given = {"task": {"kind": "control", **task}, "algorithm": {"name": "ppo"}}
    assert measure_and_recommend(given, tmp_path).advice[0].reason.startswith(source)


def test_the_snake_grows_by_eating_and_dies_at_a_wall():
    snake = snake_at([(1, 2), (1, 1), (1, 0)], RIGHT, food=(0, 2))
    assert snake.allowed().tolist() == [True, True, True, False]
    assert snake.features().tolist() == [*(0, 0, 0, 1), *(0, 1, 0, 0), *(1, 0, 0, 0)]
    assert snake.image()[:2, 2].tolist() == [[255, 0, 0], [0, 255, 255]] and snake.image()[1, 0, 1] == 127
    assert snake.step(UP) == 1 and list(snake.body) == [(0, 2), (1, 2), (1, 1), (1, 0)]
    assert snake.step(DOWN) == -1 and snake.is_over and snake.score == 1  # It cannot turn back.


def test_the_snake_may_follow_its_tail_until_it_starves_but_not_cross_its_body():
    ring = [(0, 0), (0, 1), (1, 1), (1, 0)]
    snake = snake_at(ring, LEFT)
    for step in range(128):
        assert not snake.is_cut and snake.step([DOWN, RIGHT, UP, LEFT][step % 4]) == 0
    assert snake.is_cut and not snake.is_over
    assert snake_at([*ring, (2, 0)], LEFT).step(DOWN) == -1


def test_a_snake_that_fills_the_board_has_won():
    cells = [(row, column if row % 2 == 0 else 3 - column) for row in range(4) for column in range(4)]
    snake = snake_at(cells[1:], LEFT, food=(0, 0), size=4)
    assert snake.step(LEFT) == 1 and snake.is_over and snake.picture().std() > 0


def test_full_rows_are_cleared_and_the_rest_comes_down():
    game = fill(FallingBlocks(Always(BAR)), "#.....", "#####.", "##.##.", "#####.")
    assert np.flatnonzero(game.allowed()).tolist() == [0, 1, 2, 6, 7, 8, 9, 10, 11]
    # Upright at the right wall: two lines, no hole, a top of 4, and a roughness of 2 where it was 4.
    assert game.features()[13:].reshape(-1, 4)[11] == pytest.approx([2 / 4, 0, 4 / 12, -2 / 8])
    assert game.step(11) == 2 and drawn(game) == ["#....#", "##.###"]


def test_falling_blocks_ends_when_the_piece_fits_nowhere():
    game = fill(FallingBlocks(Always(SQUARE)), *[".#.#.."] * 2, *["####.#"] * 9)
    assert np.flatnonzero(game.allowed()).tolist() == [4] and not game.is_over
    assert game.step(4) == 0 and game.is_over


def test_two_quick_keys_turn_the_snake_on_two_ticks_and_turning_back_is_ignored():
    episode = Episode(SNAKE_ARCADE, 0)
    place(episode.controls.game, [(4, 4), (4, 3), (4, 2)], RIGHT)
    press(episode, "left right up up left down")
    assert episode.actions == []
    for _ in range(3):
        episode.tick()
    assert episode.actions == [UP, LEFT, LEFT]
    press(episode, "right up space", has_clock=False)
    assert episode.actions[3:] == [UP, UP]


def test_a_piece_is_one_action_and_lands_where_it_was_shown():
    episode = blocks_episode(TEE)
    press(episode, "up right right right right right up")  # The second turn pushes it off the wall.
    for _ in range(12):
        episode.tick()
    assert episode.actions == [] and episode.controls.falling[1:] == (0, 3)
    episode.tick()
    assert episode.actions == [2 * 6 + 3] and drawn(episode.controls.game) == ["...###", "....#."]


def test_a_piece_passes_neither_through_a_tower_nor_under_an_overhang():
    episode = blocks_episode(SQUARE, "##....", "......", "......", "......")
    press(episode, "down " * 11 + "left left space")
    assert episode.actions == [2]


def test_a_piece_that_sticks_out_ends_the_game_and_is_no_demonstration():
    episode = blocks_episode(SQUARE)
    press(episode, "space " * 9)
    assert episode.has_ended and episode.actions == [2] * 6


@pytest.mark.parametrize(("observation", "name"), [("features", "play.jsonl"), ("image", "play.jsonl.gz")])
@pytest.mark.parametrize("arcade", [SNAKE_ARCADE, BLOCKS_ARCADE], ids=["snake", "blocks"])
def test_saved_play_is_what_the_environment_gives_for_the_same_actions(arcade, observation, name, tmp_path):
    random, episodes = np.random.default_rng(0), [Episode(arcade, seed) for seed in range(8)]
    for episode in episodes:
        while not episode.has_ended:
            episode.press(random.choice(KEYS), has_clock=True)
            episode.tick()
    environment, expected = gym.make(env := arcade.environments[observation]), []
    for number, episode in enumerate(episodes):
        seen, _ = environment.reset(seed=episode.seed)
        for action in episode.actions:
            mask = environment.unwrapped.action_masks().tolist()
            step = {"episode": number, "observation": seen.tolist(), "action": action, "action_mask": mask}
            seen, reward, *_, info = environment.step(action)
            expected.append(step | {"reward": reward})
        assert list(info.values()) == [episode.controls.game.score]
    assert list(map(json.loads, playing.demonstration_lines(episodes, observation))) == expected

    playing.save_demonstrations(episodes, observation, tmp_path / name)
    read = read_file(tmp_path / name, probe(ControlTask(env=env)))
    assert read.actions.tolist() == [step["action"] for step in expected]
    assert read.mean_return == sum(step["reward"] for step in expected) / 8
