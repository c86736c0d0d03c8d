"""Trying a reward on typed or loaded responses, and taking it to Set up."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from workbench.experiment.settings import Document
from workbench.rewards.scoring.responses import Scored
from workbench.system.errors import InputError
from workbench.system.translation import joined, tr
from workbench.ui.background.calls import Service, no_call
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.rewards.chooser import RewardChooser
from workbench.ui.rewards.loaded import LoadedTrial
from workbench.ui.rewards.typed import TypedTrial
from workbench.ui.widgets.basic import Banner, Button, Segments, card
from workbench.ui.widgets.layouts import column, holding, row, scrolling, stacked

_PAUSE_MS = 200


class RewardTrial(QWidget):
    """A rule is applied as the user types. What runs code or loads a model waits for Score."""

    use_requested = Signal(dict)
    """Dotted settings for Set up, and the `kind` of rows that they train on."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._runs, self._service, self._call = runs_model.store.folder, Service(self), no_call()
        self._may_hang = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._score)
        self.chooser, self.typed, self.loaded = RewardChooser(runs_model), TypedTrial(), LoadedTrial()
        settings = card(column(scrolling(holding(column(self.chooser, None, margins=12))), margins=1))
        settings.setFixedWidth(320)
        self.modes = Segments([tr("Typed"), tr("From a file")])
        self.score = Button(tr("Score"), self._press_score, icon="play", tip=tr("Score now (Ctrl+Enter)"))
        self.use = Button(tr("Use in Set up"), self._use, role="primary")
        self.banner, self._trials = Banner(), stacked(self.typed, self.loaded)
        self.modes.chosen.connect(self._switch)
        for change in (self.chooser.changed, self.typed.edited, self.loaded.column_chosen):
            change.connect(self._outdate)
        self.loaded.file_chosen.connect(self.open_file)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self.score.click)
        header = row(self.modes, None, self.score, self.use)
        self.setLayout(row(settings, (column(header, self.banner, (self._trials, 1)), 1), spacing=12))
        self._outdate()

    def open_reward(self, document: Document) -> None:
        if tables := document.get("task", {}).get("reward"):
            self.chooser.show_tables(tables)

    def open_file(self, file: str) -> None:
        self._switch(1)
        self._pause.stop()
        self._call = self._service.call("workbench.rewards.scoring.responses:text_columns", file)
        self._call.done.connect(partial(self._take_columns, file))
        self._call.failed.connect(self._complain)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_file(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))
        event.accept()

    def _take_columns(self, file: str, columns: list[str]) -> None:
        self.loaded.open(file, columns)
        self._outdate()

    def _switch(self, mode: int) -> None:
        self.modes.select(mode)
        self._trials.setCurrentIndex(mode)
        self._outdate()

    def _outdate(self) -> None:
        """No score stays on screen once what it was given has changed."""
        parts, is_typed = self.chooser.parts, self.modes.current() == 0
        self._stop()
        self.banner.say("")
        self.loaded.restart()
        self.chooser.clear_complaints()
        self.use.setEnabled(bool(parts))
        self.score.setEnabled(bool(parts) and (is_typed or bool(self.loaded.column.currentData())))
        if parts:
            self.typed.fit(parts)
        if not parts:
            advice = tr("Fix the reward's settings first.")
        elif is_typed and self.typed.is_blank():
            advice = tr("Type a response, or fill in an example, to see what it scores and why.")
        elif not self.score.isEnabled():
            advice = tr("Choose the column that holds the responses.") if self.loaded.file else ""
        elif not all(part.is_rule for part in parts):
            advice = tr("This reward may run code or use a model, so it waits until you press Score.")
        else:
            advice = ""
            self._pause.start()
        self._say(advice)

    def _press_score(self) -> None:
        if self._call.is_active:
            self._service.stop()  # A user's function may never return.
            self._finish()
            self._say(tr("Stopped."))
            return
        if any(part.runs_function for part in self.chooser.parts):
            self._service.stop()  # so that a function that was edited is read again
        self._score()

    def _score(self) -> None:
        self._stop()
        self.banner.say("")
        self.chooser.clear_complaints()
        reward = (self.chooser.parts, self._runs)
        if self.modes.current() == 0:
            self._call = self._service.call(
                "workbench.rewards.scoring.batch:try_typed", *reward, self.typed.attempt()
            )
            self._call.done.connect(self.typed.verdict.show_score)
        else:
            self.loaded.restart()
            source = (self.loaded.file, self.loaded.column.currentData())
            self._call = self._service.call("workbench.rewards.scoring.batch:try_file", *reward, *source)
            self._call.item.connect(self._add)
        self._call.done.connect(self._finish)
        self._call.failed.connect(self._complain)
        if self.modes.current() or not all(part.is_rule for part in self.chooser.parts):
            self.typed.verdict.wait(tr("Scoring…"))
            self.score.setText(tr("Stop"))
            self.score.set_icon("stop")

    def _add(self, batch: Sequence[Scored]) -> None:
        self.loaded.add(batch)
        if notices := [notice for scored in batch for notice in scored.response.notices]:
            self.banner.say(joined(" ", notices), "warning")

    def _stop(self) -> None:
        self._pause.stop()
        if self._call.is_active and self._may_hang:
            self._service.stop()
        self._call.cancel()
        self._may_hang = any(part.runs_function or part.judge_access for part in self.chooser.parts)
        self._finish()

    def _finish(self) -> None:
        self.score.setText(tr("Score"))
        self.score.set_icon("play")

    def _say(self, message: str) -> None:
        self.banner.say(message) if self.modes.current() else self.typed.verdict.wait(message)

    def _complain(self, error: InputError) -> None:
        self._finish()
        others = " ".join(problem.message for problem in self.chooser.complain(error))
        cause = others or tr("Fix the reward's settings first.")
        self.banner.say(cause, "danger") if self.modes.current() else self.typed.verdict.refuse(cause)

    def _use(self) -> None:
        self.use_requested.emit({"kind": "prompt", "task.reward": self.chooser.tables()})
