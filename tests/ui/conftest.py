import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tests.support.driving import until
from workbench.jobs.queue.queue import Queue
from workbench.jobs.supervisor import Job
from workbench.ui.locales import speak


@pytest.fixture
def open_window(qtbot, store, tmp_path, monkeypatch):
    """Opens windows on the test's runs, and leaves neither a window nor a training process behind."""
    from workbench.ui.window import Window

    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "home"))
    windows = []

    def open_window():
        windows.append(window := Window(store))
        with qtbot.waitExposed(window, timeout=20_000):
            window.show()
        window.activateWindow()
        return window

    yield open_window
    Queue(store.folder).cancel_all()
    for run in filter(lambda run: run.is_alive(), store.runs()):
        Job.containing(run).steer("abort")
    until(lambda: not any(run.is_alive() for run in store.runs()))
    Queue(store.folder).release_dispatcher()
    for window in windows:
        windows.extend(filter(None, [window.successor]))
        window.runs_model.shut_down()
        monkeypatch.setattr(window.runs_model, "active_groups", list)
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    speak("en")


@pytest.fixture
def window(open_window):
    return open_window()
