"""Judges of an agent that share no code with it: minimax for tic-tac-toe, and OpenSpiel for Connect Four."""

from functools import cache

import numpy as np

_LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


def _after(board, cell):
    return board[:cell] + "XO"[(9 - board.count(".")) % 2] + board[cell + 1 :]


def _is_won(board):
    return any(board[a] == board[b] == board[c] != "." for a, b, c in _LINES)


def _free(board):
    return [] if _is_won(board) else [cell for cell in range(9) if board[cell] == "."]


@cache
def _value(board):
    """For the player to move."""
    return max((-_value(_after(board, cell)) for cell in _free(board)), default=-_is_won(board))


@cache
def tic_tac_toe_positions():
    """For each position that is not over, moves that lead to it, and the set of its optimal moves."""
    histories = {"." * 9: ()}
    for board in (boards := list(histories)):
        for cell in _free(board):
            if (after := _after(board, cell)) not in histories:
                histories[after] = (*histories[board], cell)
                boards.append(after)
    return {
        moves: {cell for cell in _free(board) if -_value(_after(board, cell)) == _value(board)}
        for board, moves in histories.items()
        if _free(board)
    }


def positions_after(game, histories):
    positions = game.start(np.zeros(len(histories), int))
    for turn in range(max(map(len, histories))):
        rows = np.flatnonzero([len(moves) > turn for moves in histories])
        positions[rows] = game.play(positions.states[rows], np.array([histories[row][turn] for row in rows]))
    return positions


def share_optimal(agent, simulations):
    optimal = tic_tac_toe_positions()
    chosen = agent.search(simulations)(positions_after(agent.game, list(optimal))).moves
    return np.mean([move in best for move, best in zip(chosen, optimal.values(), strict=True)])


def against_mcts(agent, simulations, games, seed):
    """1, ½ or 0 for each game of Connect Four against OpenSpiel's MCTSBot, which begins every second one."""
    import pyspiel

    rules, search = pyspiel.load_game("connect_four"), agent.search(simulations)
    bot = pyspiel.MCTSBot(
        rules,
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c=2.0,
        max_simulations=1000,
        max_memory_mb=1000,
        solve=True,
        seed=seed,
        verbose=False,
    )
    states = [rules.new_initial_state() for _ in range(games)]
    while not all(state.is_terminal() for state in states):
        for number, state in enumerate(states):
            if state.current_player() == 1 - number % 2:
                state.apply_action(bot.step(state))
        if ours := [state for number, state in enumerate(states) if state.current_player() == number % 2]:
            moves = search(positions_after(agent.game, [state.history() for state in ours])).moves
            for state, move in zip(ours, moves.tolist(), strict=True):
                state.apply_action(move)
    return np.array([(state.returns()[number % 2] + 1) / 2 for number, state in enumerate(states)])
