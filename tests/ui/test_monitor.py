"""Monitor's reference lines, the earlier run, what it offers at the end, and its notifications."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QSystemTrayIcon

from tests.support.driving import press, until, words
from tests.support.made_up_runs import make_runs
from tests.ui.test_diagnosis import watch
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.training.run_writer import RunWriter
from workbench.ui.behaviour.player import Player


def pick(button, start):
    (menu := button.menu()).popup(QPoint())
    action = next(each for each in menu.actions() if each.text().startswith(start))
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())


def test_the_reward_has_its_two_lines_and_an_earlier_run_behind_it(store, window):
    make_runs(store, {"name": "Before"}, points={10: {"reward/mean": 7}, 20: {"reward/mean": 8}})
    (run,) = make_runs(store, {"algorithm.gamma": 0.5})
    monitor = watch(window, run)
    reward, entropy = monitor.grid.plots[0], monitor.grid.plots[2]
    assert [rule.text for rule in reward.panel.rules] == ["Solved 475", "Random policy 22.53"]
    assert not entropy.panel.rules
    pick(monitor.plots.earlier, "Before")
    until(lambda: [trace.role for trace in reward.traces] == ["line", "dots", "behind"])
    assert reward.traces[2].curves[0].values.tolist() == [7, 8]
    pick(monitor.plots.earlier, "No other run")
    assert len(reward.traces) == 2

    assert "Evaluation return ended at 100." in words(monitor.progress)
    press(monitor, "Settings")
    (gamma,) = monitor.inspector.settings.findItems("Discount (γ)", Qt.MatchFlag.MatchRecursive)
    assert gamma.text(1) == "0.5"
    press(monitor, "Clone")
    assert window.setup.draft.value("algorithm.gamma") == 0.5


def test_monitor_turns_to_a_run_that_is_preparing_and_shows_how_far_that_is(store, window):
    make_runs(store, {"name": "Ended"})
    window.turn_to("monitor")
    until(lambda: window.monitor.header.title.text() == "Ended")
    window.turn_to("setup")
    (run,) = create_runs(store, [validate({"name": "New"})], [0])
    writer = RunWriter(run)
    writer.publish(activity="Downloading", activity_done=0.4)
    until(lambda: any(group.record.activity for group in window.runs_model.active_groups()))
    window.turn_to("monitor")
    assert {"New", "Preparing", "40%"} <= set(words(window.monitor).splitlines())
    writer.end("stopped")


@pytest.mark.parametrize("kind", ["control", "language"])
def test_the_end_of_a_run_fits_the_narrowest_window(store, window, kind):
    monitor = watch(window, make_runs(store, {"task.kind": kind}, seeds=(0, 1))[0])
    assert monitor.next_steps.export.isVisible()
    assert window.minimumSizeHint().width() <= 1024


def test_an_end_is_told_only_to_someone_in_another_program(store, window, monkeypatch):
    told = []
    monkeypatch.setattr(
        QSystemTrayIcon, "showMessage", lambda _, title, text, icon: told.append((title, text))
    )
    for name, active in (("Watched", window), ("Unwatched", None)):
        monkeypatch.setattr(QApplication, "activeWindow", lambda active=active: active)
        (run,) = create_runs(store, [validate({"name": name, "training": {"steps": 30}})], [0])
        writer = RunWriter(run)
        window.runs_model.refresh()
        until(window.runs_model.active_groups)
        writer.log(30, 1, {"eval/return": 500, "eval/return_deviation": 0})
        writer.end("finished")
        until(lambda: not window.runs_model.active_groups())
    ((title, text),) = until(lambda: told)
    assert title == "Unwatched" and text.startswith("Solved\n")
    window.findChild(QSystemTrayIcon).messageClicked.emit()
    assert window.current_page() is window.monitor and window.monitor.entry.run == run


@pytest.mark.slow
def test_an_agent_is_watched_evaluated_exported_and_given_a_seed(train, window, tmp_path, monkeypatch):
    (run,) = train("cartpole-ppo", {"training.steps": 1024})
    monitor = watch(window, run)
    press(monitor, "Watch")
    dialog = until(QApplication.activeModalWidget)
    until(lambda: dialog.findChild(Player).screens[0].frame)
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    press(monitor, "Evaluate")
    until(lambda: "(standard error), over 100 episodes." in monitor.message.text())
    (folder := tmp_path / "out").mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    pick(monitor.next_steps.export, "ONNX")
    until(lambda: "is exported" in monitor.message.text(), 300)
    assert list(folder.glob("*.onnx"))
    pick(monitor.next_steps.add_seeds, "1 seed")
    until(lambda: [each.record.status for each in monitor.group.entries] == ["finished"] * 2)
    until(lambda: "of 2 seeds" in words(monitor.progress))
