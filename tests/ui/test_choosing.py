"""The gallery, the pickers and the ticks that make a benchmark."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.support.driving import field, open_preset, press, type_into, until, wait, words
from workbench.experiment.files.presets import list_presets
from workbench.ui.background.calls import Call, Service
from workbench.ui.setup.form import Part
from workbench.ui.setup.tiles.framing import SIZE, framed
from workbench.ui.setup.tiles.pictures import stored_picture


@pytest.fixture
def quiet_window(open_window, monkeypatch):
    """One whose helper processes never start."""

    def unanswered(service, *_, **__):
        (call := Call()).setParent(service)
        return call

    monkeypatch.setattr(Service, "call", unanswered)
    return open_window()


def titles(gallery):
    return {card.preset.title for card in gallery.cards.values() if card.isVisible()}


def keys(window):
    return {each.key for each in window.setup.findChildren(Part) if each.isVisible()}


def test_every_preset_has_a_card_and_every_task_a_picture(quiet_window):
    assert quiet_window.setup.gallery.cards.keys() == {preset.name for preset in list_presets()}
    assert [each.name for each in list_presets() if each.task and not stored_picture(each.task)] == []
    card = quiet_window.setup.gallery.cards["cartpole-dqn"]
    assert card.preset.name == "cartpole-ppo" and "4 numbers → 2 actions" in words(card)


def test_a_search_of_the_gallery_turns_a_card_to_the_preset_that_matches(quiet_window):
    gallery = quiet_window.setup.gallery
    type_into(gallery.search, "pole dqn")
    assert titles(gallery) == {"CartPole with DQN"}
    type_into(gallery.search, "<b>zzz")
    assert titles(gallery) == set() and "No preset matches" in words(gallery)
    QTest.keyClick(gallery.search, Qt.Key.Key_Escape)
    assert "Starter model with DPO" in titles(gallery)


def test_a_folded_setting_is_found_by_a_search_and_shows_its_unit(quiet_window):
    open_preset(quiet_window, "cartpole-ppo")
    usual, search = keys(quiet_window), quiet_window.setup.editor.search
    type_into(search, "save least")
    assert keys(quiet_window) == {"training.save_every_seconds"}
    type_into(line := field(quiet_window, "training.save_every_seconds"), "30")
    assert line.unit.text() == "seconds"
    type_into(search, "zzz")
    assert "No setting matches" in words(quiet_window.setup)
    search.clear()
    assert keys(quiet_window) == usual and "training.save_every_seconds" not in usual
    assert quiet_window.setup.draft.value("training.save_every_seconds") == 30


def test_a_click_on_a_picture_takes_that_tasks_settings_and_keeps_what_was_typed(quiet_window):
    open_preset(quiet_window, "cartpole-ppo", {"algorithm.gamma": "0.5"})
    press(quiet_window.setup, "LunarLander-v3")
    shown = [field(quiet_window, key).text() for key in ("training.steps", "algorithm.gamma")]
    assert shown == ["1,000,000", "0.5"]


def test_the_picker_is_searched_and_ticked_by_mouse_and_keyboard(quiet_window):
    open_preset(quiet_window, "cartpole-ppo")
    press(quiet_window.setup, "Browse all environments")
    picker = quiet_window.setup.editor.panels.task.picker
    QTest.keyClicks(picker.search, "taxi")
    QTest.keyClick(picker.list, Qt.Key.Key_Space)
    picker.search.setText("acro")
    wait(0)
    box = picker.list.visualItemRect(picker.list.item(0)).topLeft() + QPoint(24, 24)
    QTest.mouseClick(picker.list.viewport(), Qt.MouseButton.LeftButton, pos=box)
    press(picker, "Compare 2 environments")
    assert quiet_window.setup.draft.picked("task.env") == ["Taxi-v4", "Acrobot-v1"]


def test_games_are_ticked_too_and_each_gets_its_presets_settings(quiet_window):
    open_preset(quiet_window, "tic-tac-toe")
    press(quiet_window.setup, "Compare several tasks")
    press(quiet_window.setup, "connect-four")
    sweep = quiet_window.setup.editor.panels.resolved
    presets = {preset.name: preset.tuning().get("training.steps") for preset in list_presets()}
    steps = [sweep.experiment_at(values).training.steps for values in sweep.grid]
    assert steps == [presets["tic-tac-toe"], presets["connect-four"]]


def test_a_new_experiment_has_the_gallerys_kind_and_none_of_the_last_ones_ticks(quiet_window):
    page = quiet_window.setup
    for name in ("New experiment", "Compare several algorithms", "DQN"):
        press(page, name)
    panels = page.editor.panels
    assert not panels.algorithm.chips["dqn"].icon().isNull() and panels.sweep.isHidden()
    for name in ("Presets", "New experiment"):
        press(page, name)
    assert all(chip.icon().isNull() for chip in panels.algorithm.chips.values())
    for name in ("Presets", "Language models", "New experiment"):
        press(page, name)
    assert page.draft.algorithm.kind == "language"


def test_a_benchmark_opens_on_its_results_and_ticks_each_run_as_it_comes(window):
    open_preset(window, "frozenlake-q-learning", {"training.steps": "1k"})
    for name in ("Compare several algorithms", "SARSA", "Start 2 runs"):
        press(window.setup, name)
    until(lambda: window.current_page() is not window.setup)
    page = window.compare
    until(lambda: "of 2 runs have finished" in page.benchmark.text())
    until(page.benchmark.isHidden)
    assert len(page.runs.ticked()) == 2 and page.view.isVisible()


def test_ticks_make_a_benchmark_with_its_count_and_time_and_without_the_pairs_that_cannot_train(window):
    open_preset(window, "cartpole-ppo")
    for name in ("Compare several tasks", "Pendulum-v1", "Compare several algorithms", "DQN", "3 seeds"):
        press(window.setup, name)
    editor = window.setup.editor
    until(lambda: editor.plan.headline.text().startswith("9 runs · about"))
    assert "DQN cannot train on Pendulum-v1" in words(editor.plan)
    assert editor.panels.benchmark.lengths == {
        ("CartPole-v1", "PPO"): "99.84k",
        ("CartPole-v1", "DQN"): "60k",
        ("Pendulum-v1", "PPO"): "150k",
    }
    press(window.setup, "PPO")
    assert window.setup.draft.algorithm.name == "dqn" and not editor.start.isEnabled()
    press(window.setup, "Compare several tasks")
    assert editor.start.text() == "Start 3 runs"

    picture = editor.panels.preview.picture
    still = until(lambda: editor.panels.preview.is_ready and picture.image)
    press(editor.panels.preview, "Random play")
    until(lambda: picture.image != still)


@pytest.mark.parametrize("shape", [(1, 1), (600, 3), (3, 600), (64, 64)])
@pytest.mark.parametrize("shade", [0, 255])
def test_a_frame_of_any_shape_fills_a_card(qapp, shape, shade):
    pixels = np.full((*shape, 3), shade, np.uint8)
    pixels[shape[0] // 2, shape[1] // 2] = 128
    assert framed(pixels, "mine", close_up=True).size() == SIZE
