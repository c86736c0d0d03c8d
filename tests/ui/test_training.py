"""The whole road through the window, with real training processes."""

import numpy as np
import pytest
import tomlkit
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.driving import choose, close_answering, open_preset, press, start, tick, until, wait, words
from tests.support.made_up_runs import troubled
from workbench.experiment.validation import validate
from workbench.jobs.queue.queue import Queue
from workbench.jobs.supervisor import Job

ENDLESS = {"training.steps": "1e9"}


def drawn_points(window):
    return [len(plot.outlines[0].x) if plot.outlines else 0 for plot in window.monitor.grid.plots]


def status(window):
    return window.monitor.header.status.text()


def test_a_preset_streams_four_curves_pauses_continues_and_stops(window, store):
    open_preset(window, "frozenlake-q-learning", ENDLESS)
    start(window)
    until(lambda: min(drawn_points(window)) >= 2)
    assert [plot.subject.label for plot in window.monitor.grid.plots] == [
        "Reward",
        "KL per update",
        "Entropy",
        "Loss",
    ]
    assert len(until(lambda: window.monitor.inspector.map.grid).cells) == 16
    until(lambda: "Memory on CPU" in words(window))
    (run,) = store.runs()

    press(window.monitor.header, "Pause")
    until(lambda: status(window) == "Paused")
    step = run.record().step
    wait(0.5)
    assert run.record().step == step
    press(window.monitor.header, "Continue")
    until(lambda: status(window) == "Running" and run.record().step > step)

    press(window.monitor.header, "Stop")
    assert not window.monitor.header.stop.isEnabled(), "a double click would stop at once"
    until(lambda: status(window) == "Stopped")
    assert "eval/return" in run.record().summary


def choose_for_the_seed(window, text):
    (menu := window.monitor.header.seed.menu()).popup(QPoint())
    (action,) = [each for each in menu.actions() if each.text() == text]
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())


@pytest.mark.slow
def test_one_seed_is_paused_stopped_and_resumed_while_the_other_trains(window, store):
    Queue(store.folder).limit(2, None)
    open_preset(window, "frozenlake-q-learning", ENDLESS | {"seeds": "0-1"})
    start(window)
    until(lambda: [entry.record.step > 0 for entry in window.monitor.group.entries] == [True, True])
    choose(window.monitor.plots.seeds, "Seed 1")
    for text, expected in [
        ("Pause this seed", "paused"),
        ("Continue this seed", "running"),
        ("Stop this seed", "stopped"),
        ("Resume this seed…", "running"),
    ]:
        choose_for_the_seed(window, text)
        if text.endswith("…"):
            dialog = until(QApplication.activeModalWidget)
            until(lambda dialog=dialog: dialog.draft)
            press(dialog, "Resume")
        wanted = ["running", expected]
        until(lambda wanted=wanted: [each.record.status for each in window.monitor.group.entries] == wanted)
    press(window.monitor.header, "Stop")
    until(lambda: status(window) == "Stopped")


@pytest.mark.slow
def test_a_hung_job_that_was_cancelled_shows_as_stopping_and_is_forced(window, store):
    (run,) = Job.launch(store, [validate(troubled("hang"))], [0]).runs
    until(lambda: "entropy" in run.curves() and run.curves()["entropy"].steps[-1] >= 256)
    wait(1)
    Queue(store.folder).cancel(run.id)
    window.turn_to("monitor")
    until(lambda: status(window) == "Stopping" and window.monitor.header.stop.text() == "Force stop")
    window.turn_to("queue")
    until(lambda: [job.status for job in window.queue.list.jobs] == ["stopping"])
    place = window.queue.list.visualItemRect(window.queue.list.topLevelItem(0)).center()
    QTest.mouseClick(window.queue.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
    press(window.queue, "Force stop")
    until(lambda: run.record().status == "stopped")


def test_closing_asks_and_reopening_finds_the_run(open_window, store):
    first = open_window()
    open_preset(first, "frozenlake-q-learning", ENDLESS)
    start(first)
    (run,) = store.runs()
    assert not close_answering(first, "Cancel")
    assert close_answering(first, "Leave running")

    second = open_window()
    until(lambda: second.current_page() is not second.setup and min(drawn_points(second), default=0))
    assert (second.monitor.entry.run, status(second)) == (run, "Running")
    assert close_answering(second, "Stop training")
    until(lambda: run.record().status == "stopped")


def test_a_crash_shows_its_cause_as_text_over_the_curves(window, tmp_path):
    (path := tmp_path / "crash.toml").write_text(tomlkit.dumps(troubled("raise")))
    window.setup.open_file(path)
    start(window)
    until(lambda: status(window) == "Failed" and drawn_points(window) == [4] * 4)
    assert "the motor <b>burnt</b> out" in window.monitor.banner.text()
    press(window.monitor, "Show the log")
    until(lambda: "Traceback" in window.monitor.inspector.log.toPlainText())


def test_two_runs_are_trained_compared_and_played_from_one_start(window, tmp_path):
    for gamma in ("0.9", "0.95"):
        open_preset(window, "cartpole-ppo", {"training.steps": "2048", "algorithm.gamma": gamma})
        start(window)
        until(lambda: status(window) == "Finished")
    window.turn_to("compare")
    page = window.compare
    table = page.view.summary.table
    for row in page.list.rows.values():
        tick(page.list, row)
    until(lambda: table.rowCount() == 2 and "Discount 0.9" in table.item(0, 0).text())
    assert [table.item(row, 3).text() for row in (0, 1)] == ["0.9", "0.95"]

    press(page, "Behaviour")
    player = page.view.behaviours.player
    press(player, "Pause")
    press(player, "New episode")
    left, right = until(lambda: all(frames := [screen.frame for screen in player.screens]) and frames)
    assert (left.step, left.observation) == (0, right.observation)
    assert sum(left.probabilities) == pytest.approx(1)
    np.testing.assert_array_equal(left.picture, right.picture)
    press(player, "Play")
    until(lambda: player.screens[0].frame.step > 2)
    player.save_gif(tmp_path / "both.gif")
    until(lambda: "Saved as" in player.banner.text())
    with Image.open(tmp_path / "both.gif") as gif:
        assert gif.n_frames > 2 and gif.width > 2 * gif.height
