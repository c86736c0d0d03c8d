"""Playing against a checkpoint in the Playground. Its service is answered in this process."""

import shutil
from pkgutil import resolve_name

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.games.building import own, tiny
from tests.support.driving import choose, press, until, words
from tests.ui.keyboard import obstacles
from workbench.runs.run import Run
from workbench.ui.background.calls import Call, Service
from workbench.ui.playground.game import panel as panel_module


@pytest.fixture
def open_game(window, monkeypatch):
    def answer(service, target, *arguments):
        def deliver():
            for item in resolve_name(target)(*arguments):
                call._deliver("item", item)
            call._deliver("done", None)

        (call := Call()).setParent(service)
        QTimer.singleShot(0, call, deliver)
        return call

    monkeypatch.setattr(Service, "call", answer)
    monkeypatch.setattr(panel_module, "_PAUSE_MS", 0)
    monkeypatch.setattr(panel_module, "_WATCHING_PAUSE_MS", 0)

    def open_game(run):
        window.playground.open_run(run)
        window.turn_to("playground")
        return window.playground.game

    return open_game


def wait_for_turn(panel):
    until(lambda: panel.session.open_moves or (panel.session.turn and panel.session.turn.is_over))


def test_a_game_is_played_by_mouse_and_keyboard_and_shows_the_search(train, window, open_game):
    window.resize(window.minimumSize())
    panel = open_game(train(tiny(changes={"training.steps": 1}))[0])
    board = panel.scene.board
    wait_for_turn(panel)
    assert obstacles(window, panel) == []
    choose(panel.simulations, "50")
    for _ in range(2):  # The second click is on a cell that is taken.
        QTest.mouseClick(board, Qt.MouseButton.LeftButton, pos=board.place_of(5).toPoint())
        wait_for_turn(panel)
    assert board.board.cells[5] == 1 and sorted(board.board.cells)[-3:] == [0, 1, 2]
    assert sum(each.visits for each in board.search.analysis.candidates) == 50
    assert board.search.analysis.move == board.board.cells.index(2)

    press(panel, "Undo")
    assert not any(board.board.cells) and board.search is None
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Left, Qt.Key.Key_Return):
        QTest.keyClick(board, key)
    wait_for_turn(panel)
    assert panel.session.moves[0] == 1
    press(panel, "Hide")
    assert board.search is None and not panel.chart.values

    press(panel, "Watch")
    until(lambda: panel.session.turn and panel.session.turn.is_over)
    assert panel.status.text() in ("A draw", "The first player wins", "The second player wins")


def test_someone_elses_game_asks_first_and_is_played_from_its_list_of_moves(train, open_game, tmp_path):
    (run,) = train(tiny(own("nim"), {"training.steps": 1, "task.game_args": {"stones": 5}}))
    panel = open_game(Run(shutil.copytree(run.path, tmp_path / "copied" / run.id)))
    until(lambda: "own_games.py:nim" in panel.banner.text())
    assert not panel.session.turns
    QTimer.singleShot(0, lambda: press(QApplication.activeModalWidget(), "Trust it"))
    press(panel, "Trust it…")
    wait_for_turn(panel)
    assert panel.scene.text.toPlainText() == "5 stones <b>left</b>"
    moves = panel.scene.moves
    QTest.mouseClick(
        moves.viewport(), Qt.MouseButton.LeftButton, pos=moves.visualItemRect(moves.item(1)).center()
    )
    until(lambda: "The agent wins" in words(panel))
    assert panel.session.moves == [2, 3]

    press(panel, "New game")
    wait_for_turn(panel)
    panel.activateWindow()  # Off screen, nothing does this after a dialog.
    moves.setFocus()
    until(moves.hasFocus)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(moves, key)
    assert panel.session.moves[0] == 3
