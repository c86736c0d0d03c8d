"""The Set up page: the gallery, the editor, and launching what they ask for."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.experiment.editing.draft import Draft
from workbench.experiment.files.presets import Preset
from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.search.files import read_experiment_or_sweep
from workbench.experiment.search.sweep import Sweep
from workbench.jobs.supervisor import Job
from workbench.jobs.sweeps.folder import SweepFolder
from workbench.jobs.sweeps.starting import start_sweep
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Service, in_thread
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.background.workers import JobWorker
from workbench.ui.setup.tiles.gallery import Gallery
from workbench.ui.widgets.basic import Banner, Button, page_header
from workbench.ui.widgets.layouts import PAGE_MARGINS, column, holding, stacked

if TYPE_CHECKING:
    from workbench.ui.setup.editor import ExperimentEditor


class SetupPage(QWidget):
    launching = Signal()
    started = Signal(object)
    """Carries a Job whose settings were accepted."""
    sweep_started = Signal(str)
    benchmark_started = Signal(str)
    """Both carry a sweep's id. A benchmark is a sweep over nothing but tasks and algorithms."""
    queue_requested = Signal()
    attention_needed = Signal()
    reward_requested = Signal(object)
    """Carries the document whose reward the user wants to try."""
    data_requested = Signal(object)
    """Carries the document whose dataset the user wants to check."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model, self._service = runs_model, Service(self)
        self._editor: ExperimentEditor | None = None
        self._launched: dict[QObject, Draft] = {}
        self._banner = Banner()
        self.gallery = Gallery()
        self.gallery.preset_opened.connect(lambda preset: self.open_file(preset.path))
        self.gallery.preset_started.connect(self._start_preset)
        self._return = Button(
            tr("Back to your experiment"), lambda: self._views.setCurrentIndex(1), role="quiet"
        )
        self._return.hide()
        header = page_header(
            tr("Set up"),
            tr("Start a preset as it is, or click its card to change it first."),
            self._return,
            Button(tr("Open…"), self._ask_for_file, icon="open"),
            Button(tr("New experiment"), self._edit_blank, icon="plus", role="primary"),
        )
        self._views = stacked(holding(column(header, self._banner, self.gallery, spacing=10)))
        self.setLayout(column(self._views, margins=PAGE_MARGINS))
        QShortcut(QKeySequence.StandardKey.Open, self, self._ask_for_file)

    @property
    def editor(self) -> "ExperimentEditor":
        if self._editor is None:
            # Built on first use, so that the window opens sooner.
            from workbench.ui.setup.editor import ExperimentEditor

            editor = self._editor = ExperimentEditor(self._runs_model, Draft.blank("control"))
            editor.back_requested.connect(self._show_gallery)
            editor.open_requested.connect(self._ask_for_file)
            editor.start_requested.connect(self._start)
            editor.queued.queue_requested.connect(self.queue_requested)
            editor.queued.watch_requested.connect(self.started)
            editor.panels.reward_requested.connect(self.reward_requested)
            editor.panels.preview.data_requested.connect(
                lambda: self.data_requested.emit(editor.panels.draft.document)
            )
            self._views.addWidget(editor)
        return self._editor

    @property
    def draft(self) -> Draft | None:
        return self._editor.panels.draft if self._editor else None

    def edit(self, draft: Draft) -> None:
        self.editor.show_draft(draft)
        self._views.setCurrentWidget(self.editor)
        self.editor.setFocus()

    def open_file(self, path: Path) -> bool:
        try:
            file = read_experiment_or_sweep(path)
        except InputError as error:
            self.complain(tr("{name} was not opened.\n{error}", name=path.name, error=error))
            return False
        self.edit(Draft.of(file))
        return True

    def complain(self, message: str) -> None:
        (self.editor.banner if self._views.currentIndex() else self._banner).say(message, "danger")
        self.attention_needed.emit()

    def _edit_blank(self) -> None:
        self.edit(Draft.blank(self.gallery.kind))

    def _show_gallery(self) -> None:
        self._banner.say("")
        self._return.show()
        self._views.setCurrentIndex(0)

    def _ask_for_file(self) -> None:
        if name := QFileDialog.getOpenFileName(
            self, tr("Open an experiment"), "", tr("Experiments (*.toml)")
        )[0]:
            self.open_file(Path(name))

    def _start_preset(self, preset: Preset) -> None:
        if self.open_file(preset.path):
            self._start(self.editor.panels.draft.resolve_whole())

    def _start(self, file: ExperimentFile | Sweep) -> None:
        self.editor.queued.hide()
        self.editor.show_starting(True)
        if isinstance(file, Sweep):
            self._measure_and_start(file)
            return
        worker = self._runs_model.prepare_job([file.experiment], file.seeds)
        worker.accepted.connect(self._accept)
        worker.refused.connect(self._refuse)
        worker.launched.connect(self._note_launch)
        self._launched[worker] = self.editor.panels.draft
        worker.start()

    def _measure_and_start(self, sweep: Sweep) -> None:
        """Its trials' settings may depend on environments that only Start gives consent to make."""
        draft = self.editor.panels.draft
        if not (tasks := sweep.unmeasured()):
            self._start_sweep(sweep, draft, Facts())
            return
        target = "workbench.experiment.recommended.choosing:measure_facts"
        call = self._service.call(target, tasks, self._runs_model.store.folder)
        self._launched[call] = draft
        call.done.connect(partial(self._start_sweep, sweep, draft))
        call.failed.connect(self._refuse)

    def _start_sweep(self, sweep: Sweep, draft: Draft, facts: Facts) -> None:
        self._service.stop()
        draft.facts |= facts

        def start() -> SweepFolder:
            sweep.add_facts(facts)
            return start_sweep(self._runs_model.store, sweep)

        call = in_thread(start)
        self._launched[call] = draft
        call.done.connect(self._accept_sweep)
        call.failed.connect(self._refuse)

    def _note_launch(self, job: Job) -> None:
        if not job.is_left_to_the_queue:
            self.launching.emit()
            return
        # It may start hours later, and must not then pull the user away from other work.
        if isinstance(worker := self.sender(), JobWorker):
            worker.requestInterruption()
            self._launched.pop(worker, None)
        self.editor.show_starting(False)
        self.editor.queued.show_job(job)

    def _accept(self, job: Job) -> None:
        if self._launched.get(self.sender()):
            self.editor.show_starting(False)
            self.started.emit(job)

    def _accept_sweep(self, folder: SweepFolder) -> None:
        draft = self._launched.pop(self.sender())
        self.editor.show_starting(False)
        (self.benchmark_started if draft.is_benchmark else self.sweep_started).emit(folder.id)

    def _refuse(self, error: InputError) -> None:
        draft = self._launched.pop(self.sender(), self.editor.panels.draft)
        self.editor.show_starting(False)
        if draft is not self.draft:
            self.editor.show_draft(draft)
        self._views.setCurrentWidget(self.editor)
        self.editor.panels.show_refusal(error.problems)
        self.attention_needed.emit()
