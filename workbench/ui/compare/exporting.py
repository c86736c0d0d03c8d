"""Saving a comparison. Files are written by a service process, which reads the runs for itself."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QActionGroup, QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from workbench.analysis.exports.request import Request
from workbench.analysis.exports.saving import Form
from workbench.system.translation import marked, tr
from workbench.ui.background.calls import Call, Service
from workbench.ui.widgets.basic import Banner, Button

_TABLES = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}
_FIGURES = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG"}
_WIDTHS = {
    "": marked("A column for one plot, a page for more"),
    "column": marked("One column (3.4 in)"),
    "page": marked("A page (7 in)"),
}


class Exporter(Banner):
    """Hidden until it has something to say."""

    def __init__(self, request: Callable[[], Request]) -> None:
        show = Button(
            tr("Open"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._saved)), role="quiet"
        )
        super().__init__(
            show, Button("", lambda: self.say(""), icon="close", role="quiet", tip=tr("Dismiss"))
        )
        self._show, self._shown, self._service = show, request, Service(self, threads=1)
        self._saved, self._width = Path(), ""
        self._calls: dict[Path, Call] = {}
        documents = QStandardPaths.StandardLocation.DocumentsLocation
        self._folder = Path(QStandardPaths.writableLocation(documents))

    def menu(self, parent: QWidget) -> QMenu:
        menu = QMenu(parent)
        menu.addAction(tr("Report (HTML)…"), partial(self._ask, "report.html"))
        menu.addSeparator()
        for suffix, kind in _TABLES.items():
            menu.addAction(tr("Table ({kind})…", kind=kind), partial(self._ask, f"results{suffix}", "table"))
        menu.addSeparator()
        for suffix, kind in _FIGURES.items():
            menu.addAction(
                tr("Figure of the curves ({kind})…", kind=kind), partial(self._ask, f"figure{suffix}")
            )
        widths, choice = menu.addMenu(tr("Width of figures")), QActionGroup(menu)
        for width, title in _WIDTHS.items():
            action = choice.addAction(widths.addAction(tr(title), partial(setattr, self, "_width", width)))
            action.setCheckable(True)
            action.setChecked(width == self._width)
        menu.addSeparator()
        menu.addAction(tr("Curves (CSV)…"), partial(self._ask, "curves.csv"))
        menu.addAction(tr("Bands as drawn (CSV)…"), partial(self._ask, "bands.csv", "bands"))
        menu.addAction(tr("Curves (TensorBoard)…"), self._ask_for_folder)
        menu.addSeparator()
        menu.addAction(
            tr("Copy as a command"), lambda: QApplication.clipboard().setText(self._request().command())
        )
        return menu

    def table_buttons(self) -> list[QWidget]:
        return [
            self._button(kind, tr("Save the table as {kind}", kind=kind), f"results{suffix}", "table")
            for suffix, kind in _TABLES.items()
        ]

    def figure_buttons(self, form: Form) -> list[QWidget]:
        return [
            self._button(kind, tr("Save a figure for a paper as {kind}", kind=kind), f"{form}{suffix}", form)
            for suffix, kind in list(_FIGURES.items())[:2]
        ]

    def complain(self, message: str) -> None:
        self._show.hide()
        self.say(message, "danger")

    def _request(self) -> Request:
        return replace(self._shown(), width=self._width)

    def _button(self, kind: str, tip: str, name: str, form: Form) -> Button:
        return Button(kind, partial(self._ask, name, form), icon="save", role="tiny", tip=tip)

    def _ask(self, name: str, form: Form = "by name") -> None:
        suffix = Path(name).suffix
        suggested = str(self._folder / name)
        chosen = QFileDialog.getSaveFileName(self.window(), tr("Export"), suggested, f"*{suffix}")[0]
        if not chosen:
            return
        path = Path(chosen if chosen.lower().endswith(suffix) else chosen + suffix)
        if path != Path(chosen) and path.exists():
            # The dialog has not asked about this name.
            self.complain(tr("{name} already exists. To replace it, type its full name.", name=path.name))
        else:
            self._save(path, form)

    def _ask_for_folder(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self.window(), tr("Export"), str(self._folder)):
            self._save(Path(chosen), "events")

    def _save(self, path: Path, form: Form) -> None:
        self._folder = path.parent
        self._show.hide()
        self.say(tr("Writing {name}…", name=path.name))
        call = self._service.call("workbench.analysis.exports.saving:export", self._request(), path, form)
        self._calls[path] = call
        call.done.connect(partial(self._finish, path))
        call.failed.connect(lambda error: self.complain(str(error)))

    def _finish(self, path: Path, notes: list[str]) -> None:
        self._saved = path
        self._show.show()
        self._calls = {other: call for other, call in self._calls.items() if other != path and call.is_active}
        writing = [tr("Writing {name}…", name=other.name) for other in self._calls]
        self.say(
            " ".join([tr("Saved as {path}.", path=path), *notes, *writing]), "warning" if notes else "success"
        )
