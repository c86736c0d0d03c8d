from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.driving import choose, press, until, words
from workbench.doctor.tiny import tiny_experiment
from workbench.experiment.registry import find_algorithm
from workbench.ui.doctor import DoctorDialog

# It is imported in place of torch, which is then as broken as after a failed installation.
BROKEN_TORCH = "raise OSError('<b>c10.dll</b> failed to load')"


def test_the_queue_page_checks_the_machine_and_shows_each_cure(window, tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text(BROKEN_TORCH)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    window.turn_to("queue")
    press(window.current_page(), "Check this machine…")
    dialog = window.findChild(DoctorDialog)
    until(lambda: "checks failed" in dialog.verdict.text())
    assert [check.check for check in dialog.checks] == ["torch build and driver", "disk", "sandbox"]
    assert "<b>c10.dll</b> failed to load" in words(dialog) and "start.py" in words(dialog)
    press(dialog, "Copy the results")
    assert QApplication.clipboard().text().startswith("FAILED  torch build and driver: OSError")
    choose(dialog.device, "cpu")
    assert not dialog.checks and "Checking" in dialog.verdict.text()
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    until(lambda: not window.findChild(DoctorDialog))


def test_monitor_draws_the_devices_curves(train, open_window, tmp_path):
    (run,) = train(tiny_experiment(find_algorithm("control", "ppo"), tmp_path), {"training.device": "cpu"})
    window = open_window()
    window.turn_to("monitor")
    window.monitor.show_run(run.id)
    until(lambda: window.monitor.plots.views.isVisible())
    press(window.monitor, "Device")
    drawn = [plot.panel.metric for plot in window.monitor.grid.plots if plot.panel.traces]
    assert drawn[:3] == ["device/memory", "device/use", "speed/steps"]
