"""Playing Snake and falling blocks by keyboard in the Playground, and cloning that play."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tests.support.driving import press, until, words
from tests.ui.keyboard import hit, obstacles
from workbench.ui.playground.arcade import panel as panel_module

ARROWS = (Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Left)


@pytest.fixture
def panel(window, monkeypatch):
    monkeypatch.setattr(panel_module, "_new_seed", lambda: 3)
    window.resize(window.minimumSize())
    window.turn_to("playground")
    press(window.playground, "Arcade")
    until(window.isActiveWindow)
    return window.playground.arcade


def save(panel, monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    press(panel, "Save…")


def test_snake_is_played_saved_and_cloned(window, panel, train, monkeypatch, tmp_path):
    press(panel, "No clock")
    game = panel.view.episode.controls.game
    while game.score < 3:
        seen = game.features()
        hit(ARROWS[(seen[8:] - 5 * seen[:4]).argmax()])
    steps = len(panel.view.episode.actions)
    assert obstacles(window, panel) == []

    press(panel, "New game")
    while not panel.view.episode.has_ended:
        hit(Qt.Key.Key_Space)
    assert "Game over" in words(panel)
    hit(Qt.Key.Key_Return)
    assert "Ready" in words(panel) and panel.played.topLevelItemCount() == 2
    panel.played.setFocus()
    panel.played.setCurrentItem(panel.played.topLevelItem(1))
    hit(Qt.Key.Key_Space)
    assert f"Steps in the ticked games: {steps}" in words(panel)

    save(panel, monkeypatch, file := tmp_path / "play.jsonl")
    rewards = [json.loads(line)["reward"] for line in file.read_text().splitlines()]
    assert (len(rewards), sum(rewards)) == (steps, 3)
    save(panel, monkeypatch, file / "under a file.jsonl")
    assert "cannot be written" in panel.banner.text()

    press(panel, "Image")
    press(panel, "Clone my play")
    assert window.current_page() is window.setup
    (run,) = train(window.setup.draft.document, {"training.steps": 64})
    assert run.record().task == "Snake-v0" and run.record().summary["imitation/expert_return"] == 3
    window.turn_to("playground")
    save(panel, monkeypatch, run.experiment().algorithm.demonstrations)
    assert "was not written over" in panel.banner.text()


def test_the_clock_runs_only_while_somebody_plays(window, panel):
    press(panel, "Falling blocks")
    press(panel, "Fast")
    controls, clock = panel.view.episode.controls, panel.view.clock
    assert not clock.isActive()
    hit(Qt.Key.Key_Left)
    until(lambda: controls.falling.row < 12)
    for leave in (lambda: hit(Qt.Key.Key_P), panel.new.setFocus, lambda: window.turn_to("queue")):
        panel.view.setFocus()
        hit(Qt.Key.Key_Space)
        assert clock.isActive()
        leave()
        assert not clock.isActive()
    window.turn_to("playground")
    press(panel, "Snake")
    assert not panel.played.ticked()
    press(panel, "Falling blocks")
    assert panel.view.episode.controls is controls and len(panel.played.ticked()[0].actions) == 3
