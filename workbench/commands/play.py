"""Play against a run of self-play, or ask it for its move in each of many positions."""

import io
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

from workbench.commands.terminal.consent import add_trust, prepare_to_execute
from workbench.commands.terminal.options import add_checkpoint, add_run, named_run, say
from workbench.games.playing.records import DEFAULT_SIMULATIONS, MOST_SIMULATIONS, Turn
from workbench.games.playing.session import Session
from workbench.games.rules.game import Board
from workbench.system.errors import InputError

if TYPE_CHECKING:
    from workbench.games.agent import Agent

EXAMPLES = """\
workbench play RUN
workbench play RUN --simulations 100 --checkpoint best < positions.txt

In a terminal, it draws the board and you type each move. Otherwise, each line of input is a JSON list of the
moves so far, such as [4, 0], and it prints one line with its move. Cells count from 0 by rows from the top
left, and Connect Four's columns from 0."""


def configure(parser: ArgumentParser) -> None:
    add_run(parser)
    parser.add_argument(
        "--simulations",
        type=int,
        default=DEFAULT_SIMULATIONS,
        metavar="N",
        help=f"positions to search for each move (default: {DEFAULT_SIMULATIONS}); 0 is the network alone",
    )
    parser.add_argument("--second", action="store_true", help="in a terminal, let the agent begin")
    add_checkpoint(parser)
    add_trust(parser)


def execute(arguments: Namespace) -> int:
    if not 0 <= arguments.simulations <= MOST_SIMULATIONS:
        raise InputError("--simulations must be from 0 to {most:,}.", most=MOST_SIMULATIONS)
    run, output = named_run(arguments), sys.stdout
    from workbench.control.networks.tuning import tuned_torch
    from workbench.games.checkpoints import game_experiment, load_agent

    game_experiment(run)
    prepare_to_execute(run, arguments.trust_code)

    def answer(move: int) -> None:
        print(move, file=output, flush=True)

    # Users' environments print, and stdout is for the moves alone.
    with redirect_stdout(sys.stderr), tuned_torch(one_thread=True):
        agent = load_agent(run, run.checkpoints().find(arguments.checkpoint))
        if sys.stdin.isatty():
            _play_a_game(agent, arguments.simulations, Session(side=int(arguments.second)), answer)
        else:
            _answer_each_line(agent, arguments.simulations, answer)
    return 0


def _answer_each_line(agent: "Agent", simulations: int, answer: Callable[[int], None]) -> None:
    from workbench.games.playing.opponent import analyse, position_after

    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="replace")
    for number, line in enumerate(sys.stdin, 1):
        try:
            if line.strip():
                answer(analyse(agent, position_after(agent.game, _moves_in(line)), simulations).move)
        except InputError as error:
            raise InputError("Line {number}: {problem}", number=number, problem=error) from None


def _play_a_game(agent: "Agent", simulations: int, session: Session, answer: Callable[[int], None]) -> None:
    from workbench.games.playing.opponent import analyse, position_after, turn_at

    while True:
        position = position_after(agent.game, session.moves)
        session.take(turn := turn_at(agent.game, position))
        if not (turn.is_over or session.open_moves):
            analysis = analyse(agent, position, simulations)
            say(f"It values its position at {analysis.value:+.2f}, where +1 is a sure win, and plays:")
            answer(analysis.move)
            session.moves.append(analysis.move)
            continue
        say(f"\n{_drawn(turn)}\n")
        if turn.is_over:
            say(f"{session.status()}.")
            return
        say(f"Your move ({', '.join(map(str, turn.legal))}), or u to undo:")
        if not (line := sys.stdin.readline()):
            return
        if line.strip() == "u":
            session.take_back()
        elif line.strip() in map(str, turn.legal):
            session.moves.append(int(line))
        elif line.lstrip().startswith("["):
            _answer_aside(agent, simulations, line, answer)
        else:
            say("That is not one of the legal moves.")


def _answer_aside(agent: "Agent", simulations: int, line: str, answer: Callable[[int], None]) -> None:
    """A list of moves that is typed is answered as it is from a pipe, and the game stays as it was."""
    from workbench.games.playing.opponent import analyse, position_after

    try:
        answer(analyse(agent, position_after(agent.game, _moves_in(line)), simulations).move)
    except InputError as error:
        say(str(error))


def _moves_in(line: str) -> list[int]:
    try:
        moves = json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        moves = None
    if not isinstance(moves, list) or any(type(move) is not int for move in moves):
        raise InputError("This is not a list of whole numbers. Write the moves so far, such as [4, 0] or [].")
    return moves


def _drawn(turn: Turn) -> str:
    """A free cell shows the number that plays it."""
    if not isinstance(board := turn.scene, Board):
        return (
            board if isinstance(board, str) else "This game draws only pictures. The Playground shows them."
        )
    marks = [
        ".XO"[stone] if stone or board.drops or turn.is_over else str(cell)
        for cell, stone in enumerate(board.cells)
    ]
    marks += map(str, range(board.columns * board.drops))
    width = 1 + max(map(len, marks))
    rows = (marks[start : start + board.columns] for start in range(0, len(marks), board.columns))
    return "\n".join("".join(mark.rjust(width) for mark in row) for row in rows)
