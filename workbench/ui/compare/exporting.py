"""The Export menu. Files are written by a service process, which reads the runs for itself."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from workbench.analysis.exports.request import Request
from workbench.analysis.exports.saving import Form
from workbench.system.translation import marked, tr
from workbench.ui.background.calls import Service
from workbench.ui.widgets.basic import Banner, Button

_KINDS = {
    "report.html": marked("Report (HTML)…"),
    "figure.pdf": marked("Figure (PDF)…"),
    "figure.svg": marked("Figure (SVG)…"),
    "figure.png": marked("Figure (PNG)…"),
    "curves.csv": marked("Curves (CSV)…"),
    "bands.csv": marked("Bands as drawn (CSV)…"),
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
        self._show, self._request, self._service = show, request, Service(self, threads=1)
        self._saved = Path()
        documents = QStandardPaths.StandardLocation.DocumentsLocation
        self._folder = Path(QStandardPaths.writableLocation(documents))

    def menu(self, parent: QWidget) -> QMenu:
        menu = QMenu(parent)
        for name, title in _KINDS.items():
            menu.addAction(tr(title), partial(self._ask, name))
        menu.addAction(tr("Curves (TensorBoard)…"), self._ask_for_folder)
        menu.addSeparator()
        menu.addAction(
            tr("Copy as a command"), lambda: QApplication.clipboard().setText(self._request().command())
        )
        return menu

    def _ask(self, name: str) -> None:
        suffix = Path(name).suffix
        suggested = str(self._folder / name)
        chosen = QFileDialog.getSaveFileName(self.window(), tr("Export"), suggested, f"*{suffix}")[0]
        if not chosen:
            return
        path = Path(chosen if chosen.lower().endswith(suffix) else chosen + suffix)
        if path != Path(chosen) and path.exists():
            # The dialog has not asked about this name.
            self._complain(tr("{name} already exists. To replace it, type its full name.", name=path.name))
        else:
            self._save(path, "bands" if name == "bands.csv" else "by name")

    def _ask_for_folder(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self.window(), tr("Export"), str(self._folder)):
            self._save(Path(chosen), "events")

    def _save(self, path: Path, form: Form) -> None:
        self._folder = path.parent
        self._show.hide()
        self.say(tr("Writing {name}…", name=path.name))
        call = self._service.call("workbench.analysis.exports.saving:export", self._request(), path, form)
        call.done.connect(partial(self._finish, path))
        call.failed.connect(lambda error: self._complain(str(error)))

    def _finish(self, path: Path, notes: list[str]) -> None:
        self._saved = path
        self._show.show()
        self.say(" ".join([tr("Saved as {path}.", path=path), *notes]), "warning" if notes else "success")

    def _complain(self, message: str) -> None:
        self._show.hide()
        self.say(message, "danger")
