"""Desktop notifications of an end or a fault, while the user is in another program."""

import time
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QSystemTrayIcon, QWidget

from workbench.runs.groups import Group
from workbench.runs.record import ACTIVE
from workbench.ui.background.calls import in_thread, no_call
from workbench.ui.background.runs_model import RunsModel

if TYPE_CHECKING:
    from workbench.analysis.news import News, NewsWatcher

_MILLISECONDS_BETWEEN_LOOKS = 3000
_SECONDS_BETWEEN_NOTIFICATIONS = 20


class Notifier(QObject):
    run_requested = Signal(str)

    def __init__(self, window: QWidget, runs_model: RunsModel) -> None:
        super().__init__(window)
        self.is_on = False
        self._window, self._runs_model = window, runs_model
        self._training: set[str] = set()
        self._ended: list[Group] = []
        self._untold: list[News] = []
        self._quiet_until, self._told_of = 0.0, ""
        self._call = no_call()
        self._timer = QTimer(self, interval=_MILLISECONDS_BETWEEN_LOOKS)
        self._timer.timeout.connect(self._look)
        runs_model.listed.connect(self._note_endings)

    @cached_property
    def _watcher(self) -> "NewsWatcher":
        from workbench.analysis.news import NewsWatcher  # Diagnosis is too slow to import at the start.

        return NewsWatcher()

    @cached_property
    def _tray(self) -> QSystemTrayIcon:
        tray = QSystemTrayIcon(self._window.windowIcon(), self)
        for signal in (tray.messageClicked, tray.activated):
            signal.connect(lambda *_: self.run_requested.emit(self._told_of))
        return tray

    @property
    def _is_wanted(self) -> bool:
        return self.is_on and self._window.isVisible() and QApplication.activeWindow() is None

    def _note_endings(self) -> None:
        groups = self._runs_model.groups
        before, self._training = self._training, {id for id, group in groups.items() if group.is_active}
        if self._is_wanted:
            ended = (groups[id] for id in before - self._training if id in groups)
            self._ended += [group for group in ended if not self._leads_on(group)]
        if (self._training or self._ended) and not self._timer.isActive():
            self._timer.start()
        if self._ended:
            self._look()

    def _leads_on(self, group: Group) -> bool:
        """Whether it is a stage that finished, and a later one is still to train."""
        ids, entries = {entry.run.id for entry in group.entries}, self._runs_model.entries.values()
        waiting = (entry.record for entry in entries if entry.record.status in ACTIVE)
        return group.status == "finished" and any(ids & set(each.parents.values()) for each in waiting)

    def _look(self) -> None:
        if not self._is_wanted:
            self._ended, self._untold = [], []
        if not (self._training or self._ended or self._untold):
            self._timer.stop()
        elif self._is_wanted and not self._call.is_active:
            ended, self._ended = self._ended, []
            self._call = in_thread(partial(self._watcher.poll, self._runs_model.active_groups(), ended))
            self._call.done.connect(self._tell)

    def _tell(self, news: "list[News]") -> None:
        from workbench.analysis.news import as_one

        self._untold += news
        if self._untold and self._is_wanted and time.monotonic() >= self._quiet_until:
            told, self._untold = as_one(self._untold), []
            self._quiet_until, self._told_of = time.monotonic() + _SECONDS_BETWEEN_NOTIFICATIONS, told.run_id
            self._tray.show()
            self._tray.showMessage(told.title, told.text, self._window.windowIcon())
            QApplication.alert(self._window)
        elif self._untold:
            self._timer.start()
