"""What the Resume and Fork dialogs share: settings to change, the question of trust, and the start."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QWidget

from workbench.experiment.editing.changes import SettingsChange
from workbench.experiment.settings import describe
from workbench.jobs.supervisor import Job
from workbench.runs.agreements import ConsentNeeded
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system.errors import InputError, Problem
from workbench.system.translation import tr
from workbench.ui.background.calls import Service, in_thread
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.background.workers import JobWorker
from workbench.ui.setup.form import Binding, Form
from workbench.ui.setup.sources import Sources
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Banner, Button, ElidedLabel, label
from workbench.ui.widgets.layouts import column, holding, row, scrolling
from workbench.ui.widgets.tab_order import move_focus

Prepare = Callable[[], list[Run]]


class RestartDialog(QDialog):
    """It stays until training has started or waits in the queue, so that a refusal shows beside its cause."""

    started = Signal(object)
    first_field = "training.steps"

    def __init__(self, page: QWidget, runs_model: RunsModel, entries: Sequence[Entry], verb: str) -> None:
        super().__init__(page)
        self.runs_model, self.entries, self._verb = runs_model, list(entries), verb
        self.draft: SettingsChange | None = None
        self._forms: list[Form] = []
        self._tables: Sequence[str] = ()
        self._job: Job | None = None
        self._worker: JobWorker | None = None
        self.setWindowTitle(verb)
        seeds = formatting.plural(len(entries), "seed") if len(entries) > 1 else ""
        title = row((ElidedLabel(entries[0].name, "title"), 1), label(seeds, "muted"))
        self.explanation = label(role="muted", wrap=True)
        self.top, self._columns = column(), row(spacing=16, margins=(0, 0, 8, 0))
        self.trust = QCheckBox(tr("I have read this code, and trust it"))
        self.question, self.banner = Banner(), Banner()
        self.trust.hide()
        self.start = Button(verb, self._start, icon="play", role="primary")
        self.start.setEnabled(False)
        self._cancel = Button(tr("Cancel"), self.reject)
        body = (scrolling(holding(self._columns)), 1)
        buttons = row(None, self._cancel, self.start)
        parts = (title, self.explanation, self.top, body, self.question, self.trust, self.banner, buttons)
        self.setLayout(column(*parts, spacing=10, margins=16))
        QShortcut(QKeySequence("Ctrl+Return"), self, self.start.click)
        self.trust.toggled.connect(lambda: self.refresh())
        self.finished.connect(self._clean_up)
        runs_model.listed.connect(self._close_if_started)

    def load(self, can_change: Callable[[str], bool], tables: Sequence[str]) -> None:
        """Read the experiment off the event loop, then show a column for each of its `tables`."""
        run = self.entries[0].run
        call = in_thread(lambda: SettingsChange(run.experiment(), can_change))
        self._tables = tables
        call.done.connect(self._show_forms)
        call.failed.connect(self._take_refusal)

    def prepare(self, changes: dict[str, Any], trusted: bool) -> Prepare:
        """What lays the runs out. It is called in another thread."""
        raise NotImplementedError

    def suggest(self) -> None:
        """Change the settings that have to change, before the user sees them."""

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """As in Set up, Enter takes a field's value and starts nothing."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _show_forms(self, draft: SettingsChange) -> None:
        self.draft, sources = draft, Sources(self, self.runs_model)
        binding = Binding(self, draft, sources)
        binding.edited.connect(self._edit)
        titles = {"task": tr("Task"), "algorithm": tr("Algorithm"), "training": tr("Training")}
        for table in self._tables:
            self._forms.append(form := Form(binding, [(table, describe(draft.model)[table].type)]))
            heading = [label(titles[table], "heading")] if len(self._tables) > 1 else []
            self._columns.addLayout(column(*heading, form, None), 1)
        sources.discover()
        self.suggest()
        self.refresh()
        key = draft.length_key if self.first_field == "training.steps" else self.first_field
        if first := self.findChild(QWidget, key):
            first.setFocus()

    def _edit(self, key: str, value: Any) -> None:
        if self.draft:
            self.draft.set(key, value)
            self.refresh()

    def refresh(self, refusal: Sequence[Problem] = ()) -> None:
        mistakes = self.draft.problems() if self.draft else []
        unplaced = [*mistakes, *refusal]
        for form in self._forms:
            form.refresh(unplaced)
        self.banner.say("\n".join(map(str, unplaced)), "danger")
        may_start = self.question.isHidden() or self.trust.isChecked()
        self.start.setEnabled(bool(self.draft) and may_start and not mistakes and not self._worker)
        self.start.setText(tr("Starting…") if self._worker else self._verb)
        self._cancel.setText(tr("Close") if self._worker else tr("Cancel"))

    def _start(self) -> None:
        if focused := QApplication.focusWidget():
            focused.clearFocus()  # A field hands over what was typed when it is left.
        if not self.draft or self.draft.problems() or self._worker:
            return
        prepare = self.prepare(self.draft.changes(), self.trust.isChecked())
        self._worker = worker = JobWorker(self.runs_model, lambda: Job.enqueue(prepare()))
        worker.launched.connect(self._take_job)
        worker.refused.connect(self._take_refusal)
        worker.finished.connect(self.runs_model.refresh)
        worker.finished.connect(self._lose_worker)
        worker.start()
        self.refresh()

    def _take_job(self, job: Job) -> None:
        self._job = job
        self.runs_model.refresh()

    def _close_if_started(self) -> None:
        job, listed = self._job, self.runs_model.entries
        if not job or any(run.id not in listed for run in job.runs):
            return
        now, before = listed[job.runs[0].id].record, {entry.run: entry.record for entry in self.entries}
        has_begun = now != before.get(job.runs[0]) and not (
            now.resumption and now.status in ("queued", "running")
        )
        is_on_host = now.host and now.status in ACTIVE  # It may install or wait there for long.
        if (has_begun or is_on_host or job.is_left_to_the_queue) and not now.refusal:
            self._job = None
            self.started.emit(job.runs)
            self.accept()

    def _take_refusal(self, error: InputError) -> None:
        self._job = self._worker = None
        if isinstance(error, ConsentNeeded):
            code = "\n".join(error.code)
            question = tr(
                "This run was not started here. It names code that would run with your permissions:"
            )
            self.question.say(f"{question}\n{code}", "warning")
            self.refresh()
            self.trust.show()
            self.trust.setFocus(Qt.FocusReason.OtherFocusReason)
        else:
            self.refresh(error.problems)
        if self.isHidden():
            self.open()

    def _lose_worker(self) -> None:
        if self._worker is self.sender():
            self._worker = None
            self._clean_up()

    def _clean_up(self) -> None:
        """A hidden dialog lives as long as its job, whose refusal brings it back."""
        for service in self.findChildren(Service):
            service.stop()
        if self.isHidden() and not self._worker:
            self.deleteLater()
