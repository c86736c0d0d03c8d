"""The dialog that lists models with their sizes, and downloads one from the hub."""

import os
import threading
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from workbench.models.downloads import DownloadCancelled, DownloadProgress, fetch_model
from workbench.models.listing import Ability, ModelChoice, list_models, remember_folder
from workbench.models.memory.fitting import Fit, how_it_fits
from workbench.system.errors import InputError
from workbench.system.translation import marked, tr
from workbench.ui.background.calls import Service, in_thread
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.parts import Progress
from workbench.ui.widgets.basic import Banner, Button, ComboBox, Tone, card, label, named, tooltip
from workbench.ui.widgets.formatting import size
from workbench.ui.widgets.layouts import column, row
from workbench.ui.widgets.painting import RIGHT, sized
from workbench.ui.widgets.theme import theme

_PLACES = {
    "starter": marked("Built in"),
    "run": marked("Earlier runs"),
    "hub": marked("Downloaded from the hub"),
    "folder": marked("Folders"),
    "download": marked("Small models to download"),
}
_ABILITIES = {
    "writes": marked("Generates text"),
    "scores": marked("Scores text"),
    "encodes": marked("Base for a reward model"),
}
_FITS: dict[Fit, tuple[str, Tone]] = {
    "whole": (marked("Fits"), "success"),
    "lora": (marked("With LoRA"), "warning"),
    "four-bit": (marked("With QLoRA"), "warning"),
    "no": (marked("Too large"), "danger"),
}
_LICENCE_NAMES = {"apache-2.0": "Apache 2.0", "mit": "MIT"}
_NAME = Qt.ItemDataRole.UserRole


def pick_model(
    parent: QWidget, runs_model: RunsModel, current: str, ability: Ability | None = None
) -> str | None:
    """The name of a model that is on this machine by then, or None if the user chose none."""
    picker = ModelPicker(parent, runs_model, current, ability)
    picker.exec()
    picker.deleteLater()
    return picker.chosen


def parameter_count(count: int) -> str:
    return f"{count / 1e9:.1f} B" if count >= 1e9 else f"{count / 1e6:.3g} M" if count else "–"


class ModelPicker(QDialog):
    _progressed = Signal(object)

    def __init__(
        self, parent: QWidget | None, runs_model: RunsModel, current: str, ability: Ability | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Choose a model"))
        self.resize(980, 540)
        self.chosen: str | None = None
        self._store, self._current, self._ability = runs_model.store, current, ability
        self._choices: dict[str, ModelChoice] = {}
        self._cancelled = threading.Event()
        self._busy_with = ""
        self._memory, self._service = 0, Service(self)

        self.search = named(
            QLineEdit(placeholderText=tr("Search, or type a hub id such as owner/name")),
            tr("Search or hub id"),
        )
        self.search.textChanged.connect(self._fill)
        self.search.installEventFilter(self)
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setAccessibleName(tr("Models"))
        self.list.setHeaderLabels(
            [tr("Model"), tr("About"), tr("Parameters"), tr("Size"), tr("Licence"), tr("Training here")]
        )
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for index, width in ((1, 250), (2, 90), (3, 70), (4, 124), (5, 104)):
            header.resizeSection(index, width)
        for index in (2, 3):
            self.list.headerItem().setTextAlignment(index, RIGHT)
        self.list.currentItemChanged.connect(self._offer)
        self.list.itemDoubleClicked.connect(self._choose)
        self.banner, self._about_memory = Banner(), label(role="caption", wrap=True)
        self.progress = Progress()
        self._progressed.connect(self._show_progress)
        self.choose = Button(tr("Choose"), self._choose, role="primary")
        self.cancel = Button(tr("Cancel"), self._cancel)
        self._browse = Button(tr("Folder…"), self._choose_folder, icon="open")
        self.setLayout(
            column(
                label(tr("Choose a model"), "title"),
                row((self.search, 1), self._browse),
                (card(column(self.list, margins=6)), 1),
                self._about_memory,
                self.banner,
                row((self.progress, 4), None, self.cancel, self.choose),
                spacing=10,
                margins=18,
            )
        )
        self.choose.setDefault(True)
        self._offer()
        entries = list(runs_model.entries.values())
        in_thread(lambda: list_models(runs_model.store, entries)).done.connect(self._take_choices)
        self._service.call("workbench.models.memory.available:training_memory").done.connect(
            self._take_memory
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrow keys move through the list while the user types."""
        arrows = (Qt.Key.Key_Up, Qt.Key.Key_Down)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in arrows:
            return QApplication.sendEvent(self.list, event)
        return False

    def done(self, result: int) -> None:
        self._cancelled.set()
        self._service.stop()
        super().done(result)

    def _take_memory(self, memory: int) -> None:
        self._service.stop()
        self._memory, self._current = memory, self._selected() or self._current
        note = tr(
            "Whether a model fits is judged from its weights and {memory} of memory. Set up also "
            "counts your data.",
            memory=size(memory),
        )
        self._about_memory.setText(note)
        self._fill()

    def _take_choices(self, choices: list[ModelChoice]) -> None:
        self._choices = {choice.name: choice for choice in choices if self._ability in (None, choice.ability)}
        self._fill()

    def _fill(self) -> None:
        typed = self.search.text().strip()
        self.list.clear()
        items = {}
        for place, heading in _PLACES.items():
            found = [
                choice
                for choice in self._choices.values()
                if choice.place == place
                and typed.lower() in f"{choice.title} {choice.name} {choice.note} {choice.licence}".lower()
            ]
            if found:
                self._add_heading(tr(heading))
            for choice in found:
                about = " · ".join(filter(None, (tr(_ABILITIES[choice.ability]), tr(choice.note))))
                cells = [choice.title, about, parameter_count(choice.parameters), _size(choice.size)]
                item = items[choice.name] = self._add(choice.name, [*cells, _licence(choice)])
                if self._memory and (choice.parameters or choice.place == "starter"):
                    verdict, tone = _FITS[how_it_fits(choice.parameters, self._memory)]
                    item.setText(5, tr(verdict))
                    item.setForeground(5, QColor(theme().colours.of_tone(tone)[0]))
        if typed and typed not in items and ("/" in typed or not items):
            self._add_heading(tr("As typed"))
            items[typed] = self._add(
                typed, [typed, tr("Folder") if _is_folder(typed) else tr("Look on the hub"), "", ""]
            )
        if items:
            self.list.setCurrentItem(items.get(typed or self._current) or next(iter(items.values())))
        self._offer()

    def _add_heading(self, heading: str) -> None:
        item = QTreeWidgetItem(self.list, [heading.upper()])
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        font = sized(self.font(), 10)
        font.setBold(True)
        item.setFont(0, font)
        item.setForeground(0, QColor(theme().colours.muted))
        item.setTextAlignment(0, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)

    def _add(self, name: str, cells: list[str]) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.list, cells)
        item.setData(0, _NAME, name)
        item.setToolTip(0, tooltip(name))
        item.setToolTip(1, tooltip(cells[1]))
        for index in (1, 2, 3, 4):
            item.setForeground(index, QColor(theme().colours.muted))
        for index in (2, 3):
            item.setTextAlignment(index, RIGHT)
        return item

    def _selected(self) -> str:
        item = self.list.currentItem()
        return (item.data(0, _NAME) or "") if item else ""

    def _needs_download(self, name: str) -> bool:
        choice = self._choices.get(name)
        return choice.place == "download" if choice else bool(name) and not _is_folder(name)

    def _offer(self) -> None:
        name, idle = self._selected(), not self._busy_with
        self.choose.setText(tr("Download") if self._needs_download(name) else tr("Choose"))
        self.choose.setEnabled(idle and bool(name))
        self.cancel.setText(tr("Cancel") if idle else tr("Cancel download"))
        for widget in (self.search, self.list, self._browse):
            widget.setEnabled(idle)

    def _choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose a model's folder")):
            self._obtain(folder)

    def _choose(self) -> None:
        name = self._selected()
        if name in self._choices and not self._needs_download(name):
            self._finish(name)
        elif name:
            self._obtain(name)

    def _obtain(self, name: str) -> None:
        """Check a folder, or download a hub model."""
        cancelled = self._cancelled = threading.Event()
        store = self._store

        def report(progress: DownloadProgress) -> None:
            if not cancelled.is_set():  # the dialog may be gone
                self._progressed.emit(progress)

        def obtain() -> str | None:
            if _is_folder(name):
                return remember_folder(store, Path(name))
            try:
                fetch_model(name, report, cancelled.is_set)
            except DownloadCancelled:
                return None
            except InputError:
                if not cancelled.is_set():
                    raise
            return None if cancelled.is_set() else name

        self._busy_with = name
        self.banner.say("")
        self.progress.say(tr("Looking for {name}", name=name))
        self._offer()
        call = in_thread(obtain)
        call.done.connect(self._finish)
        call.failed.connect(self._refuse)

    def _show_progress(self, progress: DownloadProgress) -> None:
        if self._busy_with:
            done, total = size(progress.done), size(progress.total)
            text = tr("Downloading {name}: {done} of {total}", name=self._busy_with, done=done, total=total)
            self.progress.say(text, progress.done / max(1, progress.total))

    def _finish(self, name: str | None) -> None:
        if name:
            self.chosen = name
            self.accept()

    def _refuse(self, error: InputError) -> None:
        self._become_idle()
        self.banner.say(error.problems[0].message, "danger")

    def _cancel(self) -> None:
        if not self._busy_with:
            self.reject()
            return
        self._cancelled.set()
        self._become_idle()
        self.banner.say(tr("The download was cancelled."))

    def _become_idle(self) -> None:
        self._busy_with = ""
        self.progress.say("")
        self._offer()
        self.search.setFocus()


def _is_folder(name: str) -> bool:
    return os.path.isdir(os.path.expanduser(name))  # noqa: PTH111, PTH112 - pathlib raises on odd text


def _licence(choice: ModelChoice) -> str:
    if choice.licence:
        return _LICENCE_NAMES.get(choice.licence, choice.licence)
    return {"starter": tr("Your own"), "run": tr("Its base model's")}.get(choice.place, tr("Unknown"))


def _size(count: int) -> str:
    return "–" if not count else size(count) if count >= 2**20 else "< 1 MB"


class ModelBox(ComboBox):
    """Looks like a list, and opens the picker in place of one."""

    changed = Signal(str)

    def __init__(self, runs_model: RunsModel, name: str, ability: Ability | None = None) -> None:
        super().__init__(name)
        self._runs_model, self._ability = runs_model, ability
        self.addItem("")
        self.set_model("starter")

    def set_model(self, name: str) -> None:
        self.chosen = name
        self.setToolTip(tooltip(name))
        title = tr("Starter model") if name == "starter" else Path(name).name
        entry = self._runs_model.entries.get(name)
        self.setItemText(0, entry.name if entry else title)

    def showPopup(self) -> None:
        if name := pick_model(self.window(), self._runs_model, self.chosen, self._ability):
            self.set_model(name)
            self.changed.emit(name)
