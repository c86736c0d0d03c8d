"""Choosing another language run to read beside the one on show, and keeping up with its samples."""

from collections.abc import Sequence

from PySide6.QtCore import Signal

from workbench.runs.behaviour.samples import Sample
from workbench.runs.store import Entry
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.widgets.basic import ComboBox
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.status import run_title

_MOST_RUNS = 200


class OtherRunBox(ComboBox):
    changed = Signal()

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__(tr("Run to compare with"))
        self._runs_model = runs_model
        self._offered: object = None
        self.activated.connect(self._follow)
        runs_model.read.connect(self.changed)

    def offer(self, shown: Entry) -> None:
        """Runs on the same task come first, since they answer the same prompts."""
        entries = self._runs_model.entries
        if self._offered == (shown.run, len(entries)) or self.view().isVisible():
            return
        self._offered = (shown.run, len(entries))
        others = [
            each for each in entries.values() if each.record.kind == "language" and each.run != shown.run
        ]
        others.sort(key=lambda each: each.record.task != shown.record.task)
        titles = {each.run.id: run_title(each) for each in others[:_MOST_RUNS]}
        refill(self, {"": tr("Another run…"), **titles})
        self.setEnabled(bool(titles))
        self._follow()

    def chosen(self) -> list[tuple[str, Sequence[Sample]]]:
        """Its title and samples, if one is chosen."""
        entry = self._runs_model.entries.get(self.currentData())
        return [(run_title(entry), self._runs_model.contents(entry.run).samples)] if entry else []

    def _follow(self) -> None:
        entry = self._runs_model.entries.get(self.currentData())
        self._runs_model.follow(self, [entry.run] if entry else [])
        self.setItemText(0, tr("No other run") if entry else tr("Another run…"))
        self.changed.emit()
