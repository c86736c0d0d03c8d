"""The Monitor page: one group of seeds, live or saved, with its curves, its faults and its behaviour."""

from collections.abc import Iterable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from workbench.analysis.diagnosis.applying import cured_draft
from workbench.analysis.diagnosis.rules import hacking
from workbench.analysis.diagnosis.seeds import Fault, faults_of
from workbench.analysis.outcome import outcome_of
from workbench.experiment.editing.draft import Draft
from workbench.experiment.seeds import format_seeds
from workbench.jobs.supervisor import Job, jobs_of
from workbench.runs.groups import Group
from workbench.runs.run import Command, Run
from workbench.runs.store import Entry
from workbench.system.errors import InputError
from workbench.system.translation import marked, tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.monitor.curing import CureStarter
from workbench.ui.monitor.diagnosis_worker import DiagnosisWorker
from workbench.ui.monitor.faults import FaultCard
from workbench.ui.monitor.header import Header
from workbench.ui.monitor.inspector import Inspector
from workbench.ui.monitor.next_steps import NextSteps
from workbench.ui.monitor.plots import Plots
from workbench.ui.monitor.progress import ProgressCard
from workbench.ui.resuming.actions import ResumeActions
from workbench.ui.widgets.basic import Banner, Button, EmptyState, message_box
from workbench.ui.widgets.consent import has_consent
from workbench.ui.widgets.layouts import PAGE_MARGINS, column, holding, split
from workbench.ui.widgets.theme import theme

_INTERRUPTED = marked(
    "Its training process was killed, or the machine lost power. Its curves and checkpoints are kept."
)


class MonitorPage(QWidget):
    setup_requested = Signal()
    compare_requested = Signal(object)
    """Carries the ids of the runs on show."""
    cures_started = Signal(object)
    """Carries the ids of the runs that have a fault, and of those that try its cures."""
    playground_requested = Signal(object)
    evaluation_requested = Signal(object)
    clone_requested = Signal(object)
    """Carries a Draft."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model = runs_model
        self._run_id = ""
        self._follows_job = False
        self._was_asked_for = False
        """Or else Monitor chose the run on show itself."""
        self._group_id = ""
        self.faults, self._diagnosis_worker = FaultCard(), DiagnosisWorker(self)
        self.faults.evidence_requested.connect(self._show_evidence)
        self.faults.checkpoint_requested.connect(self._show_checkpoint)
        self.faults.fix_requested.connect(self._clone)
        self.faults.cures_requested.connect(self._try_cures)
        self._cures = CureStarter(self, runs_model)
        self._cures.busy.connect(self.faults.show_busy)
        self._cures.started.connect(self.cures_started)
        self._cures.refused.connect(self._refuse_cures)
        self._diagnosis_worker.found.connect(self._show_contents)
        self._resume_actions = ResumeActions(self, runs_model)
        self._resume_actions.started.connect(lambda runs: self.show_run(runs[-1].id, follow_job=True))
        self.faults.fork_requested.connect(lambda _, step: self._resume_actions.fork_at(step))
        self.header = Header(runs_model, self.faults.verdict, self._resume_actions)
        self.header.run_chosen.connect(self.show_run)
        self.header.commanded.connect(self._steer_all)
        self.header.seed_commanded.connect(self._steer_seed)
        self.header.compare.clicked.connect(self._compare)
        self.header.play.clicked.connect(self._try)
        self.header.clone.clicked.connect(lambda: self._clone(None))
        self.message = Banner(
            Button("", lambda: self.message.say(""), icon="close", role="tiny", tip=tr("Close"))
        )
        self.next_steps = NextSteps(runs_model, self._resume_actions.resume)
        self.next_steps.compare_requested.connect(self._compare)
        self.next_steps.playground_requested.connect(self.playground_requested)
        self.next_steps.evaluation_requested.connect(self.evaluation_requested)
        self.next_steps.said.connect(self.message.say)
        self.progress = ProgressCard(self.next_steps)
        self.plots, self.inspector = Plots(runs_model), Inspector(runs_model)
        self.plots.earlier.changed.connect(self._show_contents)
        self.grid = self.plots.grid
        self.plots.run_chosen.connect(self.show_run)
        self.grid.step_clicked.connect(self.inspector.show_step)
        self.inspector.step_shown.connect(self._pin)
        self.banner = Banner(Button(tr("Show the log"), lambda: self.inspector.open("Log"), role="quiet"))
        self.unread = Banner()
        left = holding(column(self.unread, self.faults, (self.plots, 1), spacing=8))
        self.splitter = split("monitor", left, self.inspector, (800, 348))
        to_setup = Button(tr("Pick a preset"), self.setup_requested.emit, role="primary")
        self._views = QStackedLayout(self)
        advice = tr("Start an experiment, and its curves appear here.")
        self._views.addWidget(EmptyState(tr("Nothing is training yet"), advice, to_setup, icon="monitor"))
        parts = (self.header, self.banner, self.progress, self.message, (self.splitter, 1))
        body = column(*parts, spacing=10, margins=PAGE_MARGINS)
        self._views.addWidget(holding(body))
        runs_model.listed.connect(self._refresh)
        runs_model.read.connect(self._take_contents)
        theme().changed.connect(self._refresh)

    @property
    def entry(self) -> Entry | None:
        return self._runs_model.entries.get(self._run_id)

    @property
    def group(self) -> Group | None:
        entry = self.entry
        return self._runs_model.groups.get(entry.record.group or entry.run.id) if entry else None

    def show_run(self, run_id: str, follow_job: bool = False) -> None:
        """With `follow_job`, it moves on to each later stage or seed as that starts."""
        self._run_id, self._follows_job, self._was_asked_for = run_id, follow_job, True
        self.grid.choose_span(None)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        has_ended = self.group is not None and not self.group.is_active
        if has_ended and not self._was_asked_for and self._runs_model.active_groups():
            self._run_id = ""  # The sidebar's dot has promised one that is training.
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._runs_model.follow(self, ())

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self._choose_run()
        entry, group = self.entry, self.group
        self._views.setCurrentIndex(1 if group else 0)
        self._runs_model.follow(self, [each.run for each in group.entries] if group else ())
        if entry is None or group is None:
            return
        if group.id != self._group_id:
            self._group_id = group.id
            self.faults.forget()
            self.message.say("")
        self.header.show_group(group, entry)
        self.progress.show_group(group, entry)
        self.plots.earlier.offer(group)
        self._take_contents()

    def _take_contents(self) -> None:
        if self.isVisible() and (group := self.group):
            runs = [(each, self._runs_model.contents(each.run)) for each in group.entries]
            unreadable = (why for _, contents in runs for why in contents.problems.values())
            self.banner.say(_failure(group) or next(unreadable, ""), "danger")
            self._diagnosis_worker.diagnose(runs)
            self._show_contents()

    def _show_contents(self) -> None:
        entry, group = self.entry, self.group
        if not self.isVisible() or entry is None or group is None:
            return
        # A copied folder has the seed of its original, and the chosen run must stand for that seed.
        by_seed = {each.record.seed: each.run for each in (*group.entries, entry)}
        contents = {seed: self._runs_model.contents(run) for seed, run in by_seed.items()}
        own = contents[entry.record.seed]
        self.unread.say("\n".join(map(tr, own.problems.values())), "warning")
        known = self._diagnosis_worker.findings
        findings = {seed: known[run] for seed, run in by_seed.items() if run in known}
        faults = faults_of(findings, entry.record.seed) if findings else None
        self.faults.show_faults(faults, contents)
        read = [(each, self._runs_model.contents(each.run)) for each in group.entries]
        curves = [(each, {**own.curves, **own.device_curves}) for each, own in read]
        self.plots.show_seeds(curves, entry, known.get(entry.run, []), own.document)
        self.inspector.show_run(entry, own)
        self.next_steps.show_run(group, entry, own)
        if not group.is_active:
            is_read = all(each.run in known or not each.record.summary for each in group.entries)
            found = [fault.finding for fault in faults or ()]
            outcome = outcome_of(group, {each.run: own for each, own in read}, found)
            self.progress.show_outcome(outcome if is_read or own.problems else None)

    def _choose_run(self) -> None:
        entries = self._runs_model.entries
        if (entry := self.entry) is None:
            if groups := self._runs_model.active_groups() or list(self._runs_model.groups.values()):
                self._run_id, self._follows_job = groups[0].entries[0].run.id, True
                self._was_asked_for = False
        elif self._follows_job and entry.record.status not in ("running", "paused", "failed"):
            job = [entries[id] for id in entry.record.job if id in entries]
            training = (each for each in job if each.record.status in ("running", "paused"))
            self._run_id = next(training, entry).run.id

    def _pin(self, step: float | None) -> None:
        self._resume_actions.pinned_step = step
        self.grid.pin_step(step)

    def _focus_on(self, fault: Fault) -> None:
        if group := self.group:
            self._run_id = next(each.run.id for each in group.entries if each.record.seed == fault.seed)
            self._follows_job = False
            self._refresh()

    def _show_evidence(self, fault: Fault) -> None:
        self._focus_on(fault)
        self.plots.open("Reward" if fault.finding.rule == hacking.RULE else "Evidence")
        self.inspector.show_step(fault.finding.step, fault.finding.metrics[0])

    def _show_checkpoint(self, fault: Fault, step: int) -> None:
        self._focus_on(fault)
        self.inspector.show_step(step, "eval/")

    def _clone(self, fault: Fault | None) -> None:
        """With that fault's cure, if one is given."""
        if (group := self.group) and has_consent(self, [group.entries[0].run]):
            try:
                experiment = group.entries[0].run.experiment()
            except InputError as error:
                self.banner.show_error(error)
                return
            seeds = [entry.record.seed for entry in group.entries]
            if fault:
                self.clone_requested.emit(
                    cured_draft(experiment, group.name, seeds, fault.finding.cure.changes)
                )
            else:
                self.clone_requested.emit(Draft(experiment, seeds))

    def _try_cures(self, fault: Fault) -> None:
        if group := self.group:
            ill = [each for each in group.entries if each.record.seed in fault.seeds]
            ill.sort(key=lambda each: each.record.seed != fault.seed)
            self._cures.start([each.run for each in ill], fault.finding.rule)

    def _refuse_cures(self, error: InputError) -> None:
        """In a box, because the refusal may come after the window has turned to Compare."""
        message_box(self, tr("The cures could not be tried."), str(error)).open()

    def _steer_all(self, command: Command) -> None:
        if group := self.group:
            self._steer(jobs_of(group), command)

    def _steer_seed(self, run: Run, command: Command) -> None:
        self._follows_job = False
        self._steer([Job([run])], command)

    def _steer(self, jobs: Iterable[Job], command: Command) -> None:
        try:
            for job in jobs:
                job.steer(command)
        except (InputError, OSError) as error:
            self.banner.say(tr("The run could not be reached: {error}", error=error), "danger")
            return
        QTimer.singleShot(200, self._runs_model, self._runs_model.refresh)
        self._refresh()

    def _try(self) -> None:
        if entry := self.entry:
            self.playground_requested.emit(entry.run)

    def _compare(self) -> None:
        if group := self.group:
            self.compare_requested.emit([entry.run.id for entry in group.entries])


def _failure(group: Group) -> str:
    failed = [entry.record for entry in group.entries if entry.record.status in ("failed", "interrupted")]
    if not failed:
        return ""
    cause, seeds = tr(failed[0].error or _INTERRUPTED), format_seeds(record.seed for record in failed)
    return tr("Seed {seeds}: {cause}", seeds=seeds, cause=cause) if len(group.entries) > 1 else cause
