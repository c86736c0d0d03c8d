"""Work off the event loop of which only the newest request matters."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from workbench.ui.background.calls import in_thread


class Latest(QObject):
    """It does one piece at a time. Of those that are asked for meanwhile, it does only the last."""

    done = Signal(object)
    failed = Signal(object)

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self.is_busy = False
        self._next: Callable[[], object] | None = None

    def ask(self, work: Callable[[], object]) -> None:
        self._next = work
        if not self.is_busy:
            self._begin()

    def _begin(self) -> None:
        work, self._next = self._next, None
        self.is_busy = work is not None
        if work:
            call = in_thread(work)
            call.done.connect(self._take)
            call.failed.connect(self._fail)

    def _take(self, result: object) -> None:
        self._begin()
        self.done.emit(result)

    def _fail(self, error: object) -> None:
        self._begin()
        self.failed.emit(error)
