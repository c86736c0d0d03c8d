import numpy as np
import pytest

from tests.games.building import blank_search, game, own
from tests.games.oracles import positions_after, tic_tac_toe_positions
from workbench.games.matches import lookahead_player, play_match, random_player, searching_player
from workbench.games.ratings import performance_rating
from workbench.games.search.gumbel import Search, halving_turns


def test_sequential_halving_gives_each_round_an_equal_share():
    assert halving_turns(4, 16) == (0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5)
    rules = game("connect-four")
    found = blank_search(rules, 16, candidates=4)(rules.start(np.zeros(1, int)), np.random.default_rng(0))
    assert sorted(found.visits[0]) == [0, 0, 0, 2, 2, 6, 6]
    assert found.visits[0, found.moves[0]] == 6


def test_the_improved_policy_is_the_prior_tilted_by_the_completed_values():
    def predict(positions):
        """From 9 stones, taking one is worth 0.4 and taking two -0.2. The position itself is worth 0.1."""
        values = [{9: 0.1, 8: -0.4, 7: 0.2}[int(left)] for left in positions.observations.ravel()]
        return np.log([[0.5, 0.3, 0.2]] * len(positions)), np.array(values)

    rules = game(own("nim"))
    found = Search(rules, predict, 2, 16, 0.1)(rules.start(np.zeros(1, int)))
    unvisited = (0.1 + 2 * (0.5 * 0.4 - 0.3 * 0.2) / 0.8) / 3
    tilted = [0.5, 0.3, 0.2] * np.exp((50 + 1) * 0.1 * np.array([0.4, -0.2, unvisited]))
    assert found.visits.tolist() == [[1, 1, 0]]
    assert found.policies[0] == pytest.approx(tilted / tilted.sum())


def test_without_search_a_move_is_a_sample_of_the_networks_policy():
    rules = game(own("nim"))
    search = Search(rules, lambda each: (np.log([[0.7, 0.2, 0.1]]), np.zeros(1)), 0, 16, 0.1)
    moves = search(rules.start(np.zeros(3000, int)), np.random.default_rng(0)).moves
    assert np.bincount(moves) / 3000 == pytest.approx([0.7, 0.2, 0.1], abs=0.03)


def test_search_alone_solves_the_late_positions_of_tic_tac_toe():
    late = {moves: best for moves, best in tic_tac_toe_positions().items() if len(moves) >= 5}
    rules = game("tic-tac-toe")
    found = blank_search(rules, 100)(positions_after(rules, list(late)))
    assert all(move in best for move, best in zip(found.moves, late.values(), strict=True))


def test_it_wins_at_once_where_it_could_also_win_later():
    rules = game("connect-four")
    found = blank_search(rules, 400)(positions_after(rules, [(2, 2, 3, 3, 4, 4)]))
    assert found.moves[0] in (1, 5)
    assert found.values[0] == pytest.approx(1, abs=0.01)


def test_the_value_keeps_its_sign_where_a_player_moves_again():
    def wins(left):
        takes = range(1, min(3, left) + 1)
        return [take - 1 for take in takes if take == left or bool(wins(left - take)) == (take == 2)]

    for stones in (4, 5, 6, 7):
        rules = game(own("MovesTwice"), game_args={"stones": stones})
        found = blank_search(rules, 150)(rules.start(np.zeros(1, int)))
        assert found.values[0] == pytest.approx(1 if wins(stones) else -1, abs=0.01)
        assert not wins(stones) or found.moves[0] in wins(stones)


def test_the_lookahead_player_takes_a_win_and_otherwise_blocks():
    rules = game("tic-tac-toe")
    positions = positions_after(rules, [(0, 3, 1, 4), (0, 4, 1)] * 10)
    assert lookahead_player(rules, positions, np.random.default_rng(0)).tolist() == [2] * 20


@pytest.mark.parametrize("count", [1, 3])
def test_an_odd_number_of_games_favours_neither_side(count):
    rules = game(own("nim"), game_args={"stones": 5})
    perfect = searching_player(blank_search(rules, 40))
    assert play_match(rules, perfect, perfect, count, np.random.default_rng(0)) == 0.5


def test_each_player_begins_half_of_a_match():
    rules, random = game(own("nim"), game_args={"stones": 5}), np.random.default_rng(0)
    perfect = searching_player(blank_search(rules, 40))
    assert play_match(rules, perfect, perfect, 10, random) == 0.5
    assert play_match(rules, perfect, random_player, 20, random) > 0.7


def test_a_rating_is_the_one_that_expects_the_scores():
    # 8 of 9 and the added draw make 8.5 of 10.
    assert performance_rating([100], [8 / 9], 9) == pytest.approx(100 + 400 * np.log10(8.5 / 1.5))
    assert performance_rating([0, 200], [0.7, 0.3], 40) == pytest.approx(100)
