"""Editing one experiment: its name and panels, saving it, and asking for it to start."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from workbench.experiment.editing.draft import Draft
from workbench.experiment.files.toml_files import ExperimentFile, write_experiment
from workbench.experiment.search.files import write_sweep
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.secrets import refuse_tokens
from workbench.runs.inputs import refuse_overwriting
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.models.estimate import EstimateStrip
from workbench.ui.setup.beside.forecast import Forecast
from workbench.ui.setup.beside.plan import PlanCard
from workbench.ui.setup.panels import Panels
from workbench.ui.setup.queued import QueuedBanner
from workbench.ui.setup.readiness import ReadinessDialog
from workbench.ui.setup.recommender import Recommender
from workbench.ui.setup.searching import SearchBox
from workbench.ui.widgets.basic import Banner, Button, named
from workbench.ui.widgets.layouts import column, row


class ExperimentEditor(QWidget):
    back_requested = Signal()
    open_requested = Signal()
    start_requested = Signal(object)
    """Carries an ExperimentFile or a Sweep."""

    def __init__(self, runs_model: RunsModel, draft: Draft) -> None:
        super().__init__()
        self._store = runs_model.store
        self.panels = Panels(runs_model, draft)
        self.panels.changed.connect(self._refresh)
        self.name = named(QLineEdit(), tr("The run's name"), "name")
        self.name.setProperty("role", "title")
        self.name.textEdited.connect(lambda text: self.panels.edit("name", text))
        self.banner, self.queued = Banner(), QueuedBanner()
        self._estimate = EstimateStrip(runs_model)
        self._estimate.changes_requested.connect(self._apply)
        self._estimate.answered.connect(self._show_plan)
        self._forecast = Forecast(self.panels.preview, runs_model.store.folder)
        self._forecast.answered.connect(self.panels.refresh)
        self.plan = PlanCard(self.panels.preview.needs, self._estimate)
        self.panels.side.addWidget(self.plan)
        self.start = self.plan.start
        self.start.clicked.connect(self._start)
        self.plan.check.clicked.connect(self._check)
        self.search = SearchBox(tr("Search settings"), self)
        self.search.setFixedWidth(180)
        self.search.textChanged.connect(self.panels.search)
        self._recommender = Recommender(self, runs_model.store.folder, self._estimate.service)
        self._recommender.answered.connect(self.panels.refresh)
        self.readiness = ReadinessDialog(self, runs_model.store.folder)
        self.readiness.changes_requested.connect(self._apply)
        self.readiness.setting_requested.connect(self.search.clear)
        self.readiness.setting_requested.connect(self.panels.focus_on)
        self.readiness.again_requested.connect(self._check)
        self._is_starting = False
        self._set_aside: Draft | None = None
        self._kept: object = None
        self._restore = Button(tr("Back to my edits"), self._bring_back, icon="undo", role="quiet")
        self._restore.hide()
        header = row(
            Button(tr("Presets"), self.back_requested.emit, icon="back", role="quiet"),
            (self.name, 1),
            self._restore,
            self.search,
            Button(tr("Open…"), self.open_requested.emit, icon="open"),
            Button(tr("Save…"), self._save, icon="save"),
        )
        self.setLayout(column(header, self.banner, self.queued, (self.panels, 1), spacing=10))
        QShortcut(QKeySequence("Ctrl+Return"), self, self.start.click)
        QShortcut(QKeySequence.StandardKey.Save, self, self._save)

    def show_draft(self, draft: Draft) -> None:
        """Edits that were neither started nor saved stay one click away."""
        self.panels.commit()
        earlier = self.panels.draft
        if earlier is not draft and earlier.is_edited and earlier.snapshot() != self._kept:
            self._set_aside = earlier
        elif draft is self._set_aside:
            self._set_aside = None
        self._restore.setVisible(self._set_aside is not None)
        self.queued.hide()
        self.search.clear()
        self.panels.show_draft(draft)

    def _bring_back(self) -> None:
        if self._set_aside:
            self.show_draft(self._set_aside)

    def show_starting(self, is_starting: bool) -> None:
        self._is_starting = is_starting
        sweep = self.panels.resolved
        if is_starting:
            self.start.setText(tr("Checking…"))
        elif isinstance(sweep, Sweep) and sweep.run_count > 1:
            self.start.setText(tr("Start {count:,} runs", count=sweep.run_count))
        else:
            self.start.setText(tr("Start"))
        self.start.setEnabled(not is_starting and not self.panels.problems)
        if is_starting:
            self._estimate.show_for(None)

    def _refresh(self) -> None:
        panels, draft = self.panels, self.panels.draft
        if self.name.text() != draft.value("name"):
            self.name.setText(draft.value("name"))
            self.name.setCursorPosition(0)
        self.banner.say("\n".join(map(str, panels.unplaced)), "danger")
        if not panels.problems:
            task, title = draft.resolve().experiment.task.title(), tr(draft.algorithm.title)
            usual = tr("{task} with {title}", task=task, title=title)
            self.name.setPlaceholderText(
                panels.resolved.title if isinstance(panels.resolved, Sweep) else usual
            )
        estimable = draft.algorithm.kind == "language" and not panels.problems
        self._estimate.show_for(draft.document if estimable else None)
        self.plan.check.setVisible(draft.algorithm.kind == "language")
        self.plan.check.setEnabled(estimable)
        may_measure = not (panels.problems or self._is_starting) and panels.preview.may_make(draft.document)
        self._recommender.follow(draft if may_measure else None)
        panels.offer.refresh(draft, self._recommender.is_busy)
        panels.notes.show_advice(draft, self._recommender.is_busy)
        self._forecast.follow(draft, panels.resolved)
        self._show_plan()
        self.show_starting(self._is_starting)

    def _show_plan(self) -> None:
        resolved, seconds = self.panels.resolved, self._forecast.seconds
        if resolved and self._estimate.seconds is not None:
            trials = resolved.trial_count if isinstance(resolved, Sweep) else 1
            seconds = self._estimate.seconds * trials * len(resolved.seeds)
        self.plan.refresh(resolved, seconds, self._forecast.trouble)

    def _apply(self, settings: dict[str, object]) -> None:
        for key, value in settings.items():
            self.panels.edit(key, value)

    def _resolved(self) -> ExperimentFile | Sweep | None:
        self.panels.commit()
        try:
            return self.panels.draft.resolve_whole()
        except InputError:
            self.banner.say(tr("Fix the settings marked in red first."), "danger")
            return None

    def _check(self) -> None:
        if resolved := self._resolved():
            self.readiness.check(
                (resolved.base if isinstance(resolved, Sweep) else resolved.experiment).document()
            )
        else:
            self.readiness.reject()

    def _start(self) -> None:
        if resolved := self._resolved():
            self._kept = self.panels.draft.snapshot()
            self.start_requested.emit(resolved)

    def _save(self) -> None:
        if not (resolved := self._resolved()):
            return
        title, kinds = tr("Save the experiment"), tr("Experiments (*.toml)")
        name = QFileDialog.getSaveFileName(self, title, "experiment.toml", kinds)[0]
        if not name:
            return
        try:
            refuse_tokens((resolved.base if isinstance(resolved, Sweep) else resolved.experiment).document())
            refuse_overwriting([Path(name)], self._store.runs())
            if isinstance(resolved, Sweep):
                write_sweep(Path(name), resolved, to_share=True)
            else:
                write_experiment(Path(name), resolved.experiment, resolved.seeds, to_share=True)
            self._kept = self.panels.draft.snapshot()
            self.banner.say(tr("Saved as {name}", name=name), "success")
        except InputError as error:
            self.banner.show_error(error)
        except OSError as error:
            message = tr(
                "{name} cannot be written: {cause}. Choose another place.", name=name, cause=error.strerror
            )
            self.banner.say(message, "danger")
