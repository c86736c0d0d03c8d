"""Keeping a page current with files, for as long as it is on show."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from workbench.ui.background.calls import in_thread


class Poll(QObject):
    """Calls `read` off the event loop, one call at a time."""

    arrived = Signal(object)
    failed = Signal(object)

    def __init__(self, page: QWidget, read: Callable[[], object], milliseconds: int = 700) -> None:
        super().__init__(page)
        self._read = read
        self._is_reading = self._is_stale = False
        self._timer = QTimer(self, interval=milliseconds)
        self._timer.timeout.connect(self._ask)
        page.installEventFilter(self)

    def now(self) -> None:
        """Something has changed, so a reading that is under way is of no use."""
        self._is_stale = self._is_reading
        self._ask()

    def eventFilter(self, page: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._timer.start()
            self.now()
        elif event.type() == QEvent.Type.Hide:
            self._timer.stop()
        return False

    def _ask(self) -> None:
        if not self._is_reading:
            self._is_reading, self._is_stale = True, False
            call = in_thread(self._read)
            call.done.connect(self._take)
            call.failed.connect(self._fail)

    def _take(self, result: object) -> None:
        self._is_reading = False
        self._ask() if self._is_stale else self.arrived.emit(result)

    def _fail(self, error: object) -> None:
        self._is_reading = False
        self.failed.emit(error)
