"""Importing other tools' logs from the window, and saying how it went."""

from collections import Counter, deque
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from workbench.system.errors import InputError
from workbench.system.translation import marked, tr
from workbench.ui.background.calls import Service
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.widgets.basic import Banner, Button

if TYPE_CHECKING:
    from workbench.runs.importers.saving import Imported

_CHANGES = {
    "new": marked("New runs: {count:,}."),
    "updated": marked("Updated: {count:,}."),
    "unchanged": marked("Already here: {count:,}."),
    "linked": marked("Opened where they are: {count:,}."),
}
_NOTES_SHOWN = 3


class Importer(Banner):
    """Hidden until it has something to say. Logs are read in a process of their own, one drop at a time."""

    imported = Signal(list)
    """The runs' ids, once they are listed."""

    def __init__(self, runs_model: RunsModel) -> None:
        tip = tr("Make them one group, as runs that differ only in seed")
        as_seeds = Button(tr("Treat as seeds"), self._group, role="quiet", tip=tip)
        close = Button(
            "", self._dismiss, icon="close", role="quiet", tip=tr("Stop importing, or dismiss this")
        )
        super().__init__(as_seeds, close)
        self._as_seeds, self._runs_model, self._service = as_seeds, runs_model, Service(self, threads=1)
        self._waiting: deque[tuple[list[Path], str]] = deque()
        self._paths: list[Path] = []
        self._runs: list[Imported] = []
        self._refusals: list[str] = []
        self._unlisted: list[str] = []
        self.is_busy = False
        runs_model.listed.connect(self._announce)

    def menu(self, parent: QWidget) -> QMenu:
        menu = QMenu(parent)
        menu.addAction(tr("Folder of logs…"), self.ask_for_folder)
        menu.addAction(tr("Log files…"), self.ask)
        return menu

    def ask(self) -> None:
        self.import_paths(QFileDialog.getOpenFileNames(self.window(), tr("Import logs"))[0])

    def ask_for_folder(self) -> None:
        self.import_paths([QFileDialog.getExistingDirectory(self.window(), tr("Import a folder of logs"))])

    def import_paths(self, paths: Iterable[str | Path], group: str = "") -> None:
        if chosen := [Path(path) for path in paths if path]:
            self._waiting.append((chosen, group))
            if not self.is_busy:
                self._runs, self._refusals, self._paths = [], [], []
                self._start()

    def _start(self) -> None:
        paths, group = self._waiting.popleft()
        self._paths += paths
        self.is_busy = True
        self._as_seeds.hide()
        self.say(tr("Importing {name}…", name=paths[0].name))
        target = "workbench.runs.importers.paths:import_paths"
        call = self._service.call(target, self._runs_model.store.folder, paths, group)
        call.item.connect(self._take)
        call.done.connect(self._end)
        call.failed.connect(self._fail)

    def _take(self, outcome: "Imported | str") -> None:
        if isinstance(outcome, str):
            self._refusals.append(outcome)
        else:
            self._runs.append(outcome)
            self.say(tr("Importing… Runs so far: {count:,}.", count=len(self._runs)))

    def _fail(self, error: InputError) -> None:
        self._refusals.append(str(error))
        self._end()

    def _end(self) -> None:
        if self._waiting:
            self._start()
            return
        self.is_busy = False
        self._service.stop()
        changes = Counter[str](each.change for each in self._runs)
        counts = " ".join(
            tr(words, count=changes[change]) for change, words in _CHANGES.items() if changes[change]
        )
        notes = [
            *self._refusals,
            *(f"{each.record.name}: {note}" for each in self._runs for note in each.notes),
        ]
        more = [tr("…and {count:,} more.", count=len(notes) - _NOTES_SHOWN)] * (len(notes) > _NOTES_SHOWN)
        lines = [counts or tr("Nothing was imported."), *notes[:_NOTES_SHOWN], *more]
        self.say("\n".join(lines), "danger" if not self._runs else "warning" if notes else "success")
        self._as_seeds.setVisible(self._could_be_seeds())
        self._unlisted = list(dict.fromkeys(each.run.id for each in self._runs))
        self._announce()
        self._runs_model.refresh()

    def _could_be_seeds(self) -> bool:
        records = [each.record for each in self._runs if each.change != "linked"]
        trainings = {(record.task, record.algorithm, record.score) for record in records}
        return len({record.group for record in records}) > 1 and len(trainings) == 1

    def _announce(self) -> None:
        if self._unlisted and all(id in self._runs_model.entries for id in self._unlisted):
            ids, self._unlisted = self._unlisted, []
            self.imported.emit(ids)

    def _group(self) -> None:
        """Named after their folder, and apart from any group that has that name."""
        first, ours = self._paths[0], {each.run.id for each in self._runs}
        folder = (first if len(self._paths) == 1 else first.parent).name or first.name
        taken = {entry.record.name for id, entry in self._runs_model.entries.items() if id not in ours}
        names = chain([folder], (f"{folder} {number}" for number in count(2)))
        self.import_paths(self._paths, next(name for name in names if name not in taken))

    def _dismiss(self) -> None:
        self._waiting.clear()
        self._service.stop()
        self.is_busy = False
        self._runs_model.refresh()
        self.say("")
