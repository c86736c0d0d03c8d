"""Making the game that a task names."""

from workbench.experiment.games.experiment import GameTask
from workbench.games.rules.game import Game
from workbench.games.rules.in_a_row import InARow


def make_game(task: GameTask) -> Game:
    """It runs the user's own module, and raises InputError if that game does not suit tree search."""
    match task.game:
        case "tic-tac-toe":
            return InARow(3, 3, 3, drops=False, max_moves=task.max_moves)
        case "connect-four":
            return InARow(6, 7, 4, drops=True, max_moves=task.max_moves)
        case "gomoku":
            size = task.board_size
            return InARow(size, size, task.in_a_row, drops=False, max_moves=task.max_moves)
    from workbench.games.rules.own.game import OwnGame  # Only it needs Gymnasium and PettingZoo.

    return OwnGame(task)
