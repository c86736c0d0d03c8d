"""Starting Qt and showing the window."""

import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.system.locations import APPLICATION
from workbench.ui.desktop import check_desktop

if TYPE_CHECKING:
    from PySide6.QtCore import QMessageLogContext, QtMsgType

    from workbench.ui.window import Window


def create_window(runs_dir: Path | None) -> "Window":
    check_desktop()
    # Modules are never garbage, and searching them for it as they load takes a tenth of the start.
    gc.disable()
    # First, because PySide6 reads the source of every module that is imported after it.
    from workbench.runs.store import RunStore

    # isort: split
    from PySide6.QtCore import qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    from workbench.ui.window import Window

    gc.freeze()
    gc.enable()
    # The threads that read run folders then hand the interpreter back before the window can stall.
    sys.setswitchinterval(0.001)
    qInstallMessageHandler(_explain_failure_to_connect)
    application = QApplication.instance() or QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    application.setApplicationName("RL Workbench")
    QApplication.setDesktopFileName(APPLICATION)
    window = Window(RunStore(runs_dir))
    window.show()
    return window


def open_window(runs_dir: Path | None) -> int:
    window = create_window(runs_dir)
    window.fit_screen()
    from PySide6.QtCore import QCoreApplication, QTimer

    # Python sees Ctrl-C only when it next runs, so a timer wakes it now and then.
    signal.signal(signal.SIGINT, lambda *_: QCoreApplication.exit(130))
    heartbeat = QTimer(window)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start(300)
    status = QCoreApplication.exec()
    while window.successor:
        window = window.successor
    window.runs_model.shut_down()
    return status


def _explain_failure_to_connect(kind: "QtMsgType", context: "QMessageLogContext", message: str) -> None:
    if kind.name == "QtFatalMsg":
        display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
        print(
            f"error: Qt could not open the display '{display}'. Check that it is running and yours.",
            file=sys.stderr,
        )
        os._exit(2)
    print(message, file=sys.stderr)
