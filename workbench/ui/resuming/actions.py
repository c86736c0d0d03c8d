"""The Resume and Fork buttons, which a page places beside the runs that it shows."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.jobs.resuming import why_not_resumable
from workbench.runs.store import Entry
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.widgets.basic import Button, tooltip

if TYPE_CHECKING:
    from workbench.ui.resuming.dialog import RestartDialog


class ResumeActions(QObject):
    started = Signal(object)
    """Carries the Runs, once they are listed. Earlier stages come first."""

    def __init__(self, page: QWidget, runs_model: RunsModel) -> None:
        super().__init__(page)
        self._page, self._runs_model = page, runs_model
        self._entries: Sequence[Entry] = ()
        self.resume = Button(tr("Resume…"), lambda: self.resume_seeds(self._entries))
        tip = tr("Start a new run from any checkpoint, with changed settings")
        self.fork = Button(tr("Fork…"), lambda: self.fork_at(self.pinned_step), tip=tip)
        self.pinned_step: float | None = None
        """The step that the Fork button suggests."""
        self.set_entries(())

    def set_entries(self, entries: Sequence[Entry]) -> None:
        """The seeds of one experiment."""
        self._entries = entries
        records = [entry.record for entry in entries]
        reason = next(filter(None, map(why_not_resumable, records)), "")
        is_finished = bool(records) and all(record.status == "finished" for record in records)
        self.resume.setText(tr("Train further…") if is_finished else tr("Resume…"))
        self.resume.setEnabled(bool(records) and not reason)
        self.resume.setToolTip(tooltip(reason or tr("Resume from the last checkpoint")))
        self.fork.setEnabled(bool(records) and all(each.step and not each.imported_from for each in records))

    def fork_at(self, step: float | None) -> None:
        """Offers the checkpoint nearest to `step`, or else the last."""
        from workbench.ui.resuming.fork import ForkDialog

        self._open(lambda: ForkDialog(self._page, self._runs_model, self._entries, step))

    def resume_seeds(self, entries: Sequence[Entry]) -> None:
        from workbench.ui.resuming.resume import ResumeDialog

        self._open(lambda: ResumeDialog(self._page, self._runs_model, entries))

    def _open(self, make: Callable[[], "RestartDialog"]) -> None:
        if self._entries:
            dialog = make()
            dialog.started.connect(self.started)
            dialog.open()
