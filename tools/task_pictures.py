"""Write `resources/tasks`: a picture of each of the project's environments and games, and its spaces.

MUJOCO_GL=egl .venv/bin/python -m tools.task_pictures [ID ...]

The other suites' pictures are drawn on the user's machine, when the picker shows them.
"""

import sys
from collections.abc import Callable
from dataclasses import asdict
from itertools import islice
from typing import Any

import gymnasium as gym
import numpy as np
import tomlkit
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPen

from workbench.control.envs import suites
from workbench.control.envs.gallery import random_steps, summarise
from workbench.control.envs.inspection import list_environments
from workbench.control.envs.lookup import find_spec
from workbench.control.envs.rendering import drawing_environment, take_picture
from workbench.experiment.catalogue import FOLDER, TaskSummary, picture_file
from workbench.experiment.control.experiment import ControlTask
from workbench.ui.setup.tiles.framing import SIZE, framed, ground
from workbench.ui.widgets.painting import painting

_FAMILIES = {"classic_control": "classic", "toy_text": "grid", "box2d": "box2d", "mujoco": "mujoco"}
_RANDOM_STEPS = {
    "Acrobot": 60,
    "CarRacing": 60,
    "CartPole": 16,
    "LunarLander": 42,
    "Bipedal": 14,
    "Pendulum": 3,
}
"""After so many, there is something to see."""
_BOARDS = {
    "tic-tac-toe": ("x.o", ".xo", "o.x"),
    "connect-four": (".......", ".......", "...x...", "..oo...", "..xox..", ".oxxox."),
    "gomoku": (
        "........",
        "........",
        "..o.x...",
        "...xo...",
        "..xoxo..",
        "...o.x..",
        "....x...",
        "........",
    ),
}


def _snake(environment: Any, seen: Any) -> int:
    """Towards the food, and not into anything."""
    return int(np.argmax(seen[8:] - 5 * seen[:4]))


def _blocks(environment: Any, seen: Any) -> int:
    """Wherever the stack stays low and without holes."""
    worth = seen[13:].reshape(-1, 4) @ [1, -2, -1, -0.5]
    return int(np.argmax(np.where(environment.unwrapped.action_masks(), worth, -99)))


_PLAYERS: dict[str, tuple[Callable[[Any, Any], int], int]] = {
    "Snake": (_snake, 70),
    "FallingBlocks": (_blocks, 25),
}


def environment_picture(name: str) -> QImage:
    game = next((game for game in _PLAYERS if name.startswith(game)), None)
    size = {"width": SIZE.width(), "height": SIZE.height()} if suites.suite_of_id(name) else {}
    task = ControlTask(env=f"{game}Features-v0" if game else name, env_args=size)
    with drawing_environment(task) as environment:
        if game:
            _play(environment, *_PLAYERS[game])
        else:
            steps = next((steps for start, steps in _RANDOM_STEPS.items() if name.startswith(start)), 1)
            list(islice(random_steps(environment), steps))
        pixels = take_picture(environment)
    assert pixels is not None, f"{name} drew nothing"
    return framed(pixels, name, close_up=True, may_crop=True)


def _play(environment: gym.Env, player: Callable[[Any, Any], int], steps: int) -> None:
    seen, _ = environment.reset(seed=3)
    for _ in range(steps):
        seen, *_ = environment.step(player(environment, seen))


def board_picture(name: str) -> QImage:
    rows, image = _BOARDS[name], QImage(SIZE, QImage.Format.Format_RGB32)
    cell = 220 / len(rows)
    board = QRectF(0, 0, cell * len(rows[0]), cell * len(rows))
    board.moveCenter(QRectF(image.rect()).center())
    wood, first, second, empty = {
        "tic-tac-toe": ("#ffffff", "#4f5bd5", "#d55e00", ""),
        "connect-four": ("#2f56c9", "#e5484d", "#f5c63c", "#eef2ff"),
        "gomoku": ("#e6bd7d", "#1b1f2a", "#ffffff", ""),
    }[name]
    with painting(image) as painter:
        painter.fillRect(image.rect(), ground(name, image.rect()))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(wood))
        painter.drawRoundedRect(board.adjusted(-9, -9, 9, 9), 16, 16)
        painter.translate(board.topLeft())
        if not empty:  # Stones lie on the lines, and marks between them.
            inset = cell / 2 if name == "gomoku" else 0
            painter.setPen(QPen(QColor(0, 0, 0, 90 if inset else 40), 1.5 if inset else 4))
            for at in np.arange(inset or cell, board.width() - 1, cell):
                painter.drawLine(QPointF(at, inset), QPointF(at, board.height() - inset))
                painter.drawLine(QPointF(inset, at), QPointF(board.width() - inset, at))
        for row, column in np.ndindex(len(rows), len(rows[0])):
            mark, centre = rows[row][column], QPointF((column + 0.5) * cell, (row + 0.5) * cell)
            if not (colour := {"x": first, "o": second}.get(mark, empty)):
                continue
            is_drawn = name == "tic-tac-toe"
            radius = cell * (0.27 if is_drawn else 0.42)
            pen = QPen(QColor(colour), 9, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
            painter.setPen(pen if is_drawn else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(wood if is_drawn else colour))
            if is_drawn and mark == "x":
                for arm in (QPointF(radius, radius), QPointF(radius, -radius)):
                    painter.drawLine(centre - arm, centre + arm)
            else:
                painter.drawEllipse(centre, radius, radius)
    return image


def summaries() -> dict[str, TaskSummary]:
    found = {}
    for name in list_environments():
        if suites.suite_of_id(name) in (None, suites.MUJOCO):
            home = str(find_spec(name).entry_point)
            family = next((family for part, family in _FAMILIES.items() if part in home), "arcade")
            found[name] = summarise(ControlTask(env=name), family)
    for name, rows in _BOARDS.items():
        moves = len(rows[0]) * (1 if name == "connect-four" else len(rows))
        found[name] = TaskSummary("board", "board", f"{len(rows)} × {len(rows[0])}", moves)
    return found


def main(names: list[str]) -> None:
    found = summaries()
    index = tomlkit.dumps({name: asdict(summary) for name, summary in found.items()})
    (FOLDER / "index.toml").write_text(f"# Written by python -m tools.task_pictures.\n\n{index}", "utf-8")
    for name in names or found:
        picture = board_picture(name) if name in _BOARDS else environment_picture(name)
        picture.save(str(picture_file(name)), quality=82)


if __name__ == "__main__":
    main(sys.argv[1:])
