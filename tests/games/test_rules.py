import numpy as np
import pytest

from tests.games.building import game, own
from tests.games.oracles import positions_after, tic_tac_toe_positions
from workbench.experiment.validation import validate
from workbench.games.rules.game import Board, random_moves, random_openings
from workbench.system.errors import InputError


@pytest.mark.parametrize(
    ("name", "settings", "theirs"),
    [
        ("tic-tac-toe", {}, "tic_tac_toe"),
        ("connect-four", {}, "connect_four"),
        ("gomoku", {"board_size": 6, "in_a_row": 4}, "mnk(m=6,n=6,k=4)"),
    ],
)
def test_random_games_go_as_they_do_in_openspiel(name, settings, theirs):
    pyspiel = pytest.importorskip("pyspiel")
    rules, random = game(name, **settings), np.random.default_rng(0)
    positions = rules.start(np.zeros(100, int))
    states = [pyspiel.load_game(theirs).new_initial_state() for _ in range(100)]
    while len(rows := np.flatnonzero(~positions.over)):
        moves = random_moves(positions.legal[rows], random)
        positions[rows] = rules.play(positions.states[rows], moves)
        for row, move in zip(rows, moves, strict=True):
            states[row].apply_action(move)
            assert np.flatnonzero(positions.legal[row]).tolist() == states[row].legal_actions()
            assert positions.over[row] == states[row].is_terminal()
    assert positions.results.tolist() == [state.returns()[0] for state in states]


def test_tic_tac_toe_has_4520_positions_that_are_not_over():
    positions = positions_after(game("tic-tac-toe"), list(tic_tac_toe_positions()))
    assert len(np.unique(positions.states, axis=0)) == 4520
    assert not positions.over.any()


@pytest.mark.parametrize(("name", "count"), [("tic-tac-toe", 8), ("connect-four", 2), ("gomoku", 8)])
def test_a_move_in_a_turned_position_gives_the_turned_result(name, count):
    rules, random = game(name), np.random.default_rng(0)
    before = random_openings(rules, 30, 20, random)
    assert len({tuple(each.cells) for each in rules.symmetries}) == count
    for cells, moves in rules.symmetries:
        made = random_moves(before.legal[:, moves], random)
        turned, plain = rules.play(before.states[:, cells], made), rules.play(before.states, moves[made])
        assert np.array_equal(turned.states, plain.states[:, cells])
        assert np.array_equal(turned.results, plain.results)


def test_a_won_board_shows_its_line():
    rules = game("tic-tac-toe")
    (state,) = positions_after(rules, [(0, 1, 4, 2, 8)]).states
    assert rules.scene(state) == Board(3, (1, 2, 2, 0, 1, 0, 0, 0, 1), drops=False, line=(0, 4, 8))


@pytest.mark.parametrize(
    ("task", "said"),
    [
        ({"game": "connect4"}, "Did you mean 'connect-four'"),
        ({"game": "gomoku", "board_size": 4}, "does not fit"),
        ({"game": "gomoku", "game_args": {"size": 4}}, "Only your own game"),
    ],
)
def test_a_game_that_cannot_be_made_is_refused(task, said):
    with pytest.raises(InputError, match=said):
        validate({"task": task})


@pytest.mark.parametrize("name", ["tic-tac-toe", "connect-four"])
def test_pettingzoos_own_games_go_as_the_built_in_ones(name):
    ours, theirs = game(name), game(own(name.replace("-", "_")))
    assert not theirs.notices
    first, second = (random_openings(each, 8, 12, np.random.default_rng(0)) for each in (ours, theirs))
    for part in ("observations", "legal", "players"):
        assert np.array_equal(getattr(first, part), getattr(second, part))
    assert theirs.scene(second.states[0]) == ours.scene(first.states[0])


@pytest.mark.parametrize(
    ("name", "is_slow"), [("nim", False), ("Uncopyable", True), ("SharesItsState", True)]
)
def test_trying_a_move_leaves_the_position_as_it_was(name, is_slow):
    rules = game(own(name))
    before = positions_after(rules, [(2,)] * 3)
    assert rules.play(before.states, np.arange(3)).observations.ravel().tolist() == [5, 4, 3]
    assert any("cannot be copied" in notice for notice in rules.notices) == is_slow
    assert rules.scene(before.states[0]) == "6 stones <b>left</b>"


def test_a_random_start_follows_from_the_seed():
    rules = game(own("RandomStart"))
    starts = rules.start(np.arange(20)).observations
    assert len(np.unique(starts)) > 1
    assert np.array_equal(starts, rules.start(np.arange(20)).observations)


def test_observations_beyond_their_space_get_a_notice():
    assert "to 18, and the space from 0 to 9" in game(own("OutOfBounds")).notices[0]


def test_a_game_without_an_end_is_drawn_at_the_move_limit():
    rules = game(own("Endless"), max_moves=4)
    assert positions_after(rules, [(0, 0, 0), (0, 0, 0, 0)]).over.tolist() == [False, True]
    assert "had a winner" in rules.notices[0]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Dice", "as with dice"),
        ("SeededDice", "as with dice"),
        ("Blind", "cannot see which move"),
        ("rock_paper_scissors", "cannot see which move"),
        ("Cooperative", "always got the same reward"),
        ("ThreePlayers", "needs two players"),
        ("Continuous", "the same Discrete action space"),
        ("Stuck", "Add a move that passes"),
        ("Crashes", r"ZeroDivisionError.*line \d+ of own_games.py"),
        ("Simultaneous", "move at the same time"),
        ("nothing", "must return a PettingZoo AECEnv"),
        ("nimm", "Did you mean '[Nn]im'"),
    ],
)
def test_a_game_that_does_not_suit_tree_search_is_refused_with_the_reason(name, said):
    with pytest.raises(InputError, match=f"task.game: .*{said}"):
        game(own(name))
