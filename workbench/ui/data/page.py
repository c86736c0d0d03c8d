"""The Data page: open a dataset, correct its columns, read its checks and browse its rows."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QMenu, QWidget

from workbench.data.reading import split_part
from workbench.data.starter.sets import STARTER_SETS, starter_set_for
from workbench.experiment.language.experiment import LanguageAlgorithm
from workbench.experiment.language.from_data import drafted_prompting, drafted_source, problem_settings
from workbench.experiment.registry import algorithms_for
from workbench.experiment.settings import Document
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.findings import Findings
from workbench.ui.data.settings import ReadingSettings, ask_for_file
from workbench.ui.widgets.basic import Banner, Button, EmptyState, card, named, page_header
from workbench.ui.widgets.formatting import plural
from workbench.ui.widgets.layouts import PAGE_MARGINS, column, holding, row, scrolling, stacked


class DataPage(QWidget):
    use_requested = Signal(dict)
    """Dotted settings for Set up, and the rows' `kind`."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.source = named(
            QLineEdit(placeholderText=tr("A file, a folder, a starter set or a hub id")), tr("Dataset")
        )
        self.source.returnPressed.connect(lambda: self.open(self.source.text()))
        self.use = Button(tr("Use in Set up"), self._use, role="primary")
        self.use.setEnabled(False)
        self.skip_broken = QCheckBox(tr("Skip broken rows"))
        self.skip_broken.toggled.connect(self._offer_use)
        self.banner = Banner(self.skip_broken)
        self.settings = ReadingSettings(runs_model)
        self._given_length = self.settings.max_length.value()  # Set up keeps its own unless this is changed.
        self._given_system_prompt: str | None = None
        self.settings.sheet_chosen.connect(self._open_sheet)
        self.findings = Findings(runs_model, self.settings)
        self.findings.settled.connect(self._offer_use)
        self.findings.refused.connect(self._refuse)
        side = scrolling(self.settings)
        side.setFixedWidth(276)
        self._pages = stacked(self._empty_state(), holding(row(side, (self.findings, 1), spacing=12)))
        header = page_header(
            tr("Data"), tr("For language models."), self.source, self._open_button(), self.use
        )
        header.setStretchFactor(self.source, 2)
        self.setLayout(column(header, self.banner, (self._pages, 1), spacing=12, margins=PAGE_MARGINS))

    def _open_button(self) -> Button:
        menu = QMenu(self)
        menu.addAction(tr("File…"), self._open_file)
        menu.addAction(
            tr("Folder…"), lambda: self.open(QFileDialog.getExistingDirectory(self, tr("Open a dataset")))
        )
        menu.addSeparator()
        for name in STARTER_SETS:
            menu.addAction(name, partial(self.open, name))
        return Button(tr("Open"), icon="open", menu=menu)

    def _empty_state(self) -> QWidget:
        self.try_starter = Button(tr("Try a starter set"), lambda: self.open(starter_set_for("preference")))
        empty = EmptyState(
            tr("Check a dataset before you train on it"),
            tr(
                "Drop a file here: JSON Lines, JSON, CSV, TSV, Excel, Parquet or plain text.\n"
                "You will see which rows are usable, what truncation cuts, and each row as the model sees it."
            ),
            holding(row(Button(tr("Open a file…"), self._open_file, role="primary"), self.try_starter)),
            icon="data",
        )
        return card(column(empty), "drop")

    def open(self, name: str) -> None:
        """Open a dataset, and guess what it holds."""
        if name := name.strip().strip('"'):  # Windows copies a path in quotes
            self._begin(name, skip_broken=False)
            self.settings.reset("text", {}, "", "")
            self.findings.check(guess=True)

    def open_source(self, document: Document) -> None:
        """Open a language experiment's dataset, as that experiment would read it."""
        task, settings = document.get("task", {}), self.settings
        algorithm = algorithms_for("language")[document["algorithm"]["name"]].settings
        assert issubclass(algorithm, LanguageAlgorithm)
        source = drafted_source(task, algorithm.data_kind)
        self._begin(source.name, task.get("skip_broken_rows", False))
        settings.reset(
            source.kind, task.get("columns", {}), task.get("encoding", ""), task.get("held_out", "")
        )
        settings.model.set_model(task.get("model") or "starter")
        with suppress(InputError):  # Set up shows what is wrong.
            settings.show_prompting(drafted_prompting(task))
        if isinstance(max_length := document["algorithm"].get("max_length"), int):
            settings.max_length.setValue(max_length)
        self._given_length = settings.max_length.value()
        self._given_system_prompt = settings.prompting().system_prompt
        if isinstance(room := document["algorithm"].get("max_new_tokens"), int):
            self.findings.response_room = room
        if isinstance(starts := document["algorithm"].get("curriculum_starts"), int):
            self.findings.row.starts.setValue(starts)
        if document["algorithm"].get("curriculum", "none") != "none":
            self.findings.row.show_cuts()
        self.findings.check()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()[:1]))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(event.mimeData().urls()[0].toLocalFile())

    def _open_sheet(self, sheet: str) -> None:
        self.open(f"{split_part(self.findings.name)[0]}#{sheet}")

    def _open_file(self) -> None:
        self.open(ask_for_file(self))

    def _begin(self, name: str, skip_broken: bool) -> None:
        self.findings.begin(name)
        self.source.setText(name)
        self.skip_broken.setChecked(skip_broken)
        self._pages.setCurrentIndex(1)

    def _offer_use(self) -> None:
        """Say whether training would accept these rows."""
        found = self.findings
        self.use.setEnabled(False)
        self.banner.say("")
        if not found.report or found.is_checking:
            return
        broken = [problem for problem in found.problems if problem.broken]
        refused = bool(broken) and not self.skip_broken.isChecked()
        self.skip_broken.setVisible(bool(broken and found.report.usable))
        if found.report.usable == found.lost:
            advice = tr("Raise the maximum length") if found.report.usable else tr("Check the columns")
            found.checks.status.say(tr("Nothing usable"), "danger")
            self.banner.say(
                tr("No row is usable. {cure}, and see why rows are left out.", cure=advice), "danger"
            )
            return
        if broken:
            rows = plural(len(broken), "row")
            message = tr("{rows} cannot be read. The first is {broken}.", rows=rows, broken=broken[0])
            self.banner.say(message, "danger" if refused else "warning")
        if refused:
            found.checks.status.say(tr("Broken rows"), "danger")
        elif found.report.warnings:
            found.checks.status.say(tr("Usable, with a warning"), "warning")
        else:
            found.checks.status.say(tr("Ready to train"), "success")
        self.use.setEnabled(not refused)

    def _refuse(self, message: str) -> None:
        self.skip_broken.hide()
        self.banner.say(message, "danger")

    def _use(self) -> None:
        (source, held_out), settings = self.settings.source(self.findings.name), self.settings
        length, system_prompt = settings.max_length.value(), settings.prompting().system_prompt
        self.use_requested.emit(
            problem_settings(self.findings.browser.usable.items, self.findings.row.starts.value())
            | {
                "kind": source.kind,
                "task.dataset": source.name,
                "task.columns": dict(source.columns),
                "task.encoding": source.encoding,
                "task.held_out": held_out,
                "task.skip_broken_rows": self.skip_broken.isChecked(),
                "task.model": settings.model.chosen,
                "task.chat_template": settings.chat_template.isChecked(),
            }
            | ({} if system_prompt == self._given_system_prompt else {"task.system_prompt": system_prompt})
            | ({} if length == self._given_length else {"algorithm.max_length": length})
        )
