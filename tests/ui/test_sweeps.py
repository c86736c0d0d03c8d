import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.support.driving import field, open_preset, press, type_into, until, wait, words
from tests.support.queueing import lay_out_sweep, play_out
from workbench.experiment.search.files import read_sweep
from workbench.jobs.queue.queue import Queue
from workbench.jobs.sweeps.folder import list_sweeps
from workbench.ui.setup.form import Field

RATE, GAMMA = "algorithm.learning_rate", "algorithm.gamma"
LEFT = Qt.MouseButton.LeftButton


def part(window, key):
    return next(each for each in window.findChildren(Field) if each.key == key and each.isVisible())


@pytest.fixture
def page(open_window, store):
    folder = lay_out_sweep(store, {RATE: [1e-4, 1e-3, 1e-2], GAMMA: [0.5, 0.9]}, seeds=[0, 1])
    play_out(folder, lambda values, seed, _: 100 * (values[RATE] == 1e-3) + 10 * values[GAMMA] + seed)
    window = open_window()
    window.turn_to("compare")
    press(window.compare, "Sweeps")
    until(lambda: "Best is trial 4" in words(window))
    return window.compare.sweeps


def test_lists_and_ranges_show_the_number_of_runs_and_are_saved(window, tmp_path, monkeypatch):
    open_preset(window, "cartpole-ppo", {RATE: "1e-4..1e-2 log x3", GAMMA: "0.9, 0.99", "seeds": "0-2"})
    assert "3 values: 0.0001, 0.001, 0.01" in words(window) and "6 trials × 3 seeds = 18 runs" in words(
        window
    )
    press(window.setup, "Compare several algorithms")
    press(window.setup, "A2C")
    assert window.setup.editor.start.text() == "Start 36 runs"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mine.toml"), ""))
    press(window.setup, "Save…")
    assert read_sweep(tmp_path / "mine.toml").run_count == 36
    open_preset(window, "cartpole-dqn")
    assert window.setup.editor.start.text() == "Start"
    window.setup.open_file(tmp_path / "mine.toml")
    wait(0)
    assert (field(window, GAMMA).text(), window.setup.editor.start.text()) == ("0.9, 0.99", "Start 36 runs")


def test_a_bad_value_in_a_list_is_explained_beside_its_field_and_one_value_ends_the_sweep(window):
    open_preset(window, "cartpole-ppo", {GAMMA: "0.9, 1.5"})
    assert "at most 1" in part(window, GAMMA).error.text() and not window.setup.editor.start.isEnabled()
    type_into(field(window, GAMMA), "0..1 step 1e-9")
    assert "more than 1,000 values" in part(window, GAMMA).error.text()
    type_into(field(window, GAMMA), "0.5, 0.6")
    press(part(window, GAMMA), "Vary Discount (γ)")
    assert (field(window, GAMMA).text(), window.setup.editor.panels.sweep.isVisible()) == ("0.5", False)


def test_a_switch_is_varied_with_a_click(window):
    open_preset(window, "starter-sft")
    press(window.setup, "Vary LoRA")
    assert [each["training.lora"] for each in window.setup.editor.panels.resolved.grid] == [False, True]


def test_a_sweep_started_in_set_up_trains_and_shows_its_results(window, store):
    open_preset(window, "frozenlake-q-learning", {"training.steps": "200, "})
    press(window.setup, "Start")
    until(lambda: "Best is trial 1, with Steps 200" in words(window))
    assert len(list_sweeps(store)) == len(store.runs()) == 1


def test_the_best_settings_go_back_to_set_up_in_a_click(page):
    press(page, "Use the best")
    until(lambda: page.window().current_page() is page.window().setup)
    wait(0)
    shown = [field(page.window(), key).text() for key in (RATE, GAMMA, "seeds")]
    assert shown == ["0.001", "0.9", "0-1"] and not page.window().setup.draft.varied


def test_the_three_views_share_their_selection(page):
    results = page.results
    assert [results.table.topLevelItem(0).text(column) for column in range(4)] == [
        "4",
        "0.001",
        "0.9",
        "109.5",
    ]
    QTest.mouseClick(results.heat_map, LEFT, pos=results.heat_map.cell(2, 0).center().toPoint())
    assert [each.values for each in results.table.chosen()] == [{RATE: 1e-2, GAMMA: 0.5}]
    assert results.parallel.selected == {5}
    chart = results.parallel
    QTest.mouseClick(chart, LEFT, pos=(chart.point(0, 0.5) * 0.8 + chart.point(1, 1) * 0.2).toPoint())
    assert results.heat_map.selected == {4}
    QTest.mousePress(chart, LEFT, pos=chart.point(2, 1).toPoint() - QPoint(0, 3))
    QTest.mouseMove(chart, chart.point(2, 0.5).toPoint())
    QTest.mouseRelease(chart, LEFT, pos=chart.point(2, 0.5).toPoint())
    assert [each.number for each in page.outcomes if chart.is_marked(each)] == [4, 3]
    asked = []
    page.compare_requested.connect(asked.extend)
    press(results, "Compare")
    assert asked == list(page.outcomes[0].runs)


def answer(text):
    QTimer.singleShot(0, lambda: press(QApplication.activeModalWidget(), text))


def test_stop_asks_first_and_a_stopped_sweep_can_go_on(open_window, store, monkeypatch):
    monkeypatch.setattr(Queue, "_ensure_dispatcher", lambda *_: None)
    folder, queue = lay_out_sweep(store, {GAMMA: [0.5, 0.9]}), Queue(store.folder)
    play_out(folder, lambda *_: 1, most=1)
    window = open_window()
    window.turn_to("compare")
    press(window.compare, "Sweeps")
    page = window.compare.sweeps
    until(lambda: page.status.text() == "Stopped" and "1 of 2 trials" in words(page))
    assert "Best so far" in words(page)
    press(page, "Resume")
    until(lambda: page.status.text() == "Running")
    answer("Cancel")
    press(page, "Stop…")
    assert queue.read().find(folder.id)
    answer("Stop the sweep")
    press(page, "Stop…")
    until(lambda: page.status.text() == "Stopped")
    assert not queue.read().find(folder.id)
