"""Every page by keyboard alone, in the smallest window."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QPushButton, QScrollArea

from tests.support.driving import field, open_preset, press, until, wait, words
from tests.support.queueing import lay_out_sweep, play_out
from tests.ui.keyboard import hit, obstacles, tab, tab_to
from workbench.ui.background.calls import Call, Service
from workbench.ui.widgets.basic import Button, Segments, named
from workbench.ui.widgets.layouts import column, holding
from workbench.ui.window import PAGES

STORED_RUNS = Path(__file__).parents[1] / "releases" / "format-1" / "runs"
Key = Qt.Key


@pytest.fixture
def window(open_window, monkeypatch):
    # The helper processes would spend seconds on loading models, and add no control.
    monkeypatch.setattr(Service, "call", lambda service, *_, **__: unanswered(service))
    window = open_window()
    window.resize(window.minimumSize())
    until(window.isActiveWindow)
    return window


@pytest.fixture
def runs(store):
    shutil.copytree(STORED_RUNS, store.folder, dirs_exist_ok=True)
    return {run.record().name: run.id for run in store.runs()}


def unanswered(service):
    (call := Call()).setParent(service)
    return call


def check(window):
    wait(0.05)
    page = window.current_page()
    assert obstacles(window, page) == []
    assert window.minimumSizeHint().boundedTo(window.size()) == window.minimumSizeHint()
    areas = [area for area in page.findChildren(QScrollArea) if area.isVisible()]
    cut = [area for area in areas if area.widget().width() > area.viewport().width()]
    assert [words(area) for area in cut if not area.horizontalScrollBar().isVisible()] == []


def check_every_view(window):
    check(window)
    for segments in window.current_page().findChildren(Segments):
        first = segments.current()
        for button in segments.buttons:
            if button.isVisible() and not button.isChecked():
                button.click()
                check(window)
        segments.buttons[first].click()


def test_the_walk_finds_each_kind_of_obstacle(window):
    unseen = QPushButton("Unseen")
    unseen.setStyleSheet("QPushButton { border: none; background: red }")
    skipped, trap = Button("Skipped"), named(QPlainTextEdit(), "Trap")
    skipped.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    window.setCentralWidget(page := holding(column(Button("First"), skipped, QLineEdit(), unseen, trap)))
    until(page.isVisible)
    assert obstacles(window, page) == [
        "QLineEdit '' in QWidget has no name",
        "QPushButton 'Unseen' in QWidget does not show the focus",
        "QPlainTextEdit 'Trap' in QWidget traps Tab",
        "Button 'Skipped' in QWidget cannot be reached",
    ]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_before_any_run(window, name):
    window.turn_to(name)
    check_every_view(window)


@pytest.mark.parametrize("preset", ["cartpole-ppo", "starter-agent"])
def test_a_form_with_a_sweep_and_its_advanced_settings(window, preset):
    open_preset(window, preset, {"algorithm.learning_rate": "1e-4, 1e-3"})
    for button in window.setup.findChildren(Button):
        if button.isVisible() and button.text() == "Advanced":
            button.click()
    check(window)


@pytest.mark.parametrize("name", ["control q-learning", "language ppo"])
def test_monitor_and_its_dialogs(runs, window, name):
    window.turn_to("monitor")
    window.monitor.show_run(runs[name])
    until(lambda: any(plot.traces for plot in window.monitor.grid.plots))
    until(window.monitor.faults.verdict.isVisible)
    check_every_view(window)
    for button in (window.monitor.header.resume, window.monitor.header.fork):
        button.click()
        dialog = until(QApplication.activeModalWidget)
        until(lambda dialog=dialog: dialog.draft and dialog.isActiveWindow())
        assert obstacles(dialog, dialog) == []
        hit(Key.Key_Escape)
        assert QApplication.activeModalWidget() is None


def test_compare_and_the_playground_with_runs(runs, window):
    until(lambda: window.runs_model.entries)
    window.turn_to("compare")
    window.compare.show_runs([runs["control ppo"], runs["control dqn"]])
    window.compare.list.setCurrentItem(window.compare.list.topLevelItem(0))
    until(window.compare.view.summary.table.rowCount)
    check_every_view(window)
    window.turn_to("playground")
    check_every_view(window)


def test_the_data_page_with_a_dataset(window):
    window.turn_to("data")
    press(window.data, "Try a starter set")
    check_every_view(window)


def test_a_sweeps_charts_step_through_its_trials_from_the_best(store, window):
    folder = lay_out_sweep(store, {"algorithm.learning_rate": [1e-4, 1e-3], "algorithm.gamma": [0.5, 0.9]})
    play_out(folder, lambda values, *_: sum(values.values()))
    window.turn_to("compare")
    press(window.compare, "Sweeps")
    until(lambda: "Best is trial 4" in words(window))
    check(window)
    chart, picked = tab_to("Heat map"), []
    for key in (Key.Key_Right, Key.Key_Right, Key.Key_Left):
        hit(key)
        picked += chart.selected
    assert picked == [4, 2, 4]


def test_a_page_is_entered_at_its_top_and_then_where_it_was_left(window):
    card = tab_to("CartPole with PPO")
    QTest.keyClick(card, Key.Key_6, Qt.KeyboardModifier.ControlModifier)
    until(lambda: window.current_page() is not window.setup)
    assert tab() is window.data.source
    window.turn_to("setup")
    assert card.hasFocus()


def test_a_preset_is_found_opened_and_edited_with_no_mouse(window):
    tab_to("All")
    hit(Key.Key_Right)
    hit(Key.Key_Right)
    assert tab() is window.setup.gallery.search
    assert tab() is window.setup.gallery.cards["starter-dpo"]
    hit(Key.Key_Return)
    wait(0)
    assert tab_to("Learning rate") is field(window, "algorithm.learning_rate")
    assert tab(back=True).accessibleName() == "Vary Learning rate"
    QTest.keyClicks(tab(), "0.01")
    assert window.setup.draft.value("algorithm.learning_rate") == 0.01
