"""Compare's view of sweeps: one sweep's results, live or finished, and what to do next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from workbench.analysis.comparison.tasks import changes_the_task
from workbench.analysis.statistics.difference import FEWEST_SEEDS
from workbench.experiment.editing.draft import Draft
from workbench.experiment.search.files import read_stored_sweep
from workbench.experiment.search.sweep import Values
from workbench.jobs.queue.queue import Queue
from workbench.jobs.sweeps.evidence import findings_in
from workbench.jobs.sweeps.folder import SweepFolder, SweepLog
from workbench.jobs.sweeps.index import SweepIndex, SweepListing
from workbench.jobs.sweeps.results import (
    CUT_SHORT,
    Outcome,
    best_of,
    bests_of,
    can_resume,
    outcomes_of,
    sweep_status,
)
from workbench.jobs.sweeps.resuming import code_to_trust, resume_sweep
from workbench.jobs.sweeps.wording import describe_bests
from workbench.runs.record import ACTIVE, Record
from workbench.system.translation import tr
from workbench.ui.background.calls import in_thread
from workbench.ui.background.polling import Poll
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.sweeps.results import Results
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import (
    Banner,
    Button,
    ElidedLabel,
    EmptyState,
    Pill,
    Tone,
    confirmed,
    popup_menu,
)
from workbench.ui.widgets.layouts import column, holding, row, stacked
from workbench.ui.widgets.status import status_name, status_tone
from workbench.ui.widgets.theme import theme

_MOST_LINES = 5


class SweepsPage(QWidget):
    setup_requested = Signal()
    edit_requested = Signal(object)
    """Carries a Draft."""
    compare_requested = Signal(list)
    monitor_requested = Signal(str)

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model = runs_model
        self._indexed = SweepListing({}, frozenset(), [])
        self._wanted = self.shown = ""
        self.outcomes: list[Outcome] = []
        self._drawn: object = None
        self._findings: dict[tuple[str, ...], list[str]] = {}
        """Of each trial that has been a best one, by its runs."""
        self._poll = Poll(self, SweepIndex(runs_model.store).read)
        self._poll.arrived.connect(self._take)
        runs_model.listed.connect(self._refresh)
        theme().changed.connect(self._refresh)

        self.title, self.status = ElidedLabel(role="heading"), Pill()
        self._details = ElidedLabel(role="muted")
        menu = popup_menu(self, self._fill_menu)
        others = Button(icon="down", role="quiet", tip=tr("Show another sweep"), menu=menu)
        self._cancel = Button(
            tr("Stop…"),
            self._stop,
            icon="stop",
            tip=tr("Start no more trials, and save and stop those in training"),
        )
        self._resume = Button(
            tr("Resume"),
            self._go_on,
            icon="play",
            role="primary",
            tip=tr("Go on with the trials that were cut short, and train the rest"),
        )
        tip = tr("Open this sweep in Set up")
        again = Button(tr("Edit a copy"), self._edit_sweep, icon="clone", role="quiet", tip=tip)
        self._table = Button(
            tr("Results table"),
            lambda: self.compare_requested.emit([id for each in self.outcomes for id in each.runs]),
            icon="compare",
            tip=tr("Compare all its runs, task by task"),
        )
        self._best = Button(
            tr("Use the best"),
            lambda: self._use(self.outcomes[0]),
            icon="setup",
            tip=tr("Open the best trial's settings in Set up"),
        )
        first = row(self.title, others, self.status, None, spacing=4)
        header = row(
            (column(first, self._details, spacing=0), 1),
            again,
            self._cancel,
            self._table,
            self._best,
            self._resume,
        )
        self.verdict, self._errors = Banner(), Banner()
        self.results = Results()
        self.results.use_requested.connect(self._use)
        self.results.compare_requested.connect(self.compare_requested)
        self.results.monitor_requested.connect(self.monitor_requested)
        advice = tr("In Set up, give any setting a list such as 0.9, 0.99 or a range such as 1e-4..1e-2 log.")
        to_setup = Button(tr("Pick a preset"), self.setup_requested.emit, role="primary")
        body = holding(column(header, self.verdict, (self.results, 1), spacing=10))
        self._views = stacked(EmptyState(tr("No sweeps yet"), advice, to_setup, icon="sweeps"), body)
        self.setLayout(column(self._errors, (self._views, 1)))

    def show_sweep(self, id: str) -> None:
        self._wanted = id
        self._errors.say("")
        self._poll.now()

    def _take(self, indexed: SweepListing) -> None:
        if indexed.unreadable != self._indexed.unreadable:
            self._errors.say("\n".join(indexed.unreadable[:3]), "warning")
        self._indexed = indexed
        self._refresh()

    def _record(self, id: str) -> Record | None:
        return entry.record if (entry := self._runs_model.entries.get(id)) else None

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        logs = self._indexed.logs
        id = self._wanted if self._wanted in logs else next(iter(logs), "")
        self._views.setCurrentIndex(int(bool(id)))
        if not id:
            return
        log, is_in_queue = logs[id], id in self._indexed.in_queue
        # The newest trial's runs may not have been listed yet.
        outcomes = [
            each for each in outcomes_of(log, self._record) if each.status != "deleted" or not is_in_queue
        ]
        if self._drawn == (state := (id, log, outcomes, is_in_queue, theme().colours)):
            return
        self._drawn, self.outcomes = state, outcomes
        if id != self.shown:
            self.shown = id
            self.results.begin(log)
        self.results.show_trials(log, outcomes)
        self._show_header(log, is_in_queue)

    def _show_header(self, log: SweepLog, is_in_queue: bool) -> None:
        status, best = sweep_status(log, self.outcomes, is_in_queue), best_of(self.outcomes)
        self.title.setText(log.title)
        is_stopping = status in ACTIVE and not (is_in_queue or log.is_complete)
        self.status.say(tr("Stopping") if is_stopping else status_name(status), status_tone(status))
        ended = sum(each.status not in (*ACTIVE, *CUT_SHORT) for each in self.outcomes)
        details = [
            tr("Grid") if log.method == "grid" else tr("Optuna search"),
            tr("{ended:,} of {planned:,} trials", ended=ended, planned=log.planned),
            formatting.plural(len(log.seeds), "seed"),
            formatting.moment(log.created),
        ]
        self._details.setText(" · ".join(details))
        self._cancel.setVisible(is_in_queue)
        may_resume = status not in ACTIVE and can_resume(log, self.outcomes)
        self._resume.setVisible(may_resume)
        spans_tasks = any(changes_the_task(each.key, log.metric) for each in log.dimensions)
        self._table.setVisible(spans_tasks)
        self._table.setEnabled(bool(self.outcomes))
        self._best.setVisible(not spans_tasks)
        self._best.setEnabled(best is not None)
        for button in (self._table, self._best):
            button.set_role("" if may_resume else "primary")
        bests = bests_of(self.outcomes)
        for unexamined in [each for each in bests if each.runs not in self._findings]:
            self._findings[unexamined.runs] = []
            call = in_thread(partial(findings_in, self._runs_model.store, unexamined))
            call.done.connect(partial(self._take_findings, unexamined))
        findings = {each.number: self._findings[each.runs] for each in bests}
        lines = describe_bests(log, self.outcomes, findings, status == "finished")
        failure = next((each.error for each in self.outcomes if each.error), "")
        if log.error or (failure and not bests):
            self.verdict.say(tr(log.error or failure), "danger")
        elif lines:
            is_in_doubt = len(log.seeds) < FEWEST_SEEDS or any(findings.values())
            tone: Tone = (
                "warning" if is_in_doubt else "accent" if status != "finished" or not best else "success"
            )
            self.verdict.say("\n".join(lines[:_MOST_LINES]), tone)
        else:
            may_finish = is_in_queue or may_resume
            self.verdict.say(tr("No trial has finished yet.") if may_finish else tr("No trial finished."))

    def _take_findings(self, outcome: Outcome, findings: list[str]) -> None:
        self._findings[outcome.runs], self._drawn = findings, None
        self._refresh()

    def _fill_menu(self, menu: QMenu) -> None:
        for id, log in self._indexed.logs.items():
            varied = ", ".join(tr(dimension.label) for dimension in log.dimensions)
            text = f"{log.title[:50]}: {varied[:50]}".replace("&", "&&")
            menu.addAction(f"{text}\t{formatting.moment(log.created)}", partial(self.show_sweep, id))

    def _stop(self) -> None:
        id, question = self.shown, tr("Stop “{name}”?", name=self.title.text())
        consequence = tr("The trials in training are saved, and no more start. You can resume it later.")
        if confirmed(self, question, consequence, tr("Stop the sweep"), tr("Cancel")):
            call = in_thread(partial(Queue(self._runs_model.store.folder).cancel, id))
            for ending in (call.done, call.failed):  # It fails if the sweep has ended meanwhile.
                ending.connect(self._look_again)

    def _go_on(self) -> None:
        folder = SweepFolder(self._runs_model.store, self.shown)
        self._resume.setEnabled(False)
        self._errors.say("")
        call = in_thread(partial(code_to_trust, folder))
        call.done.connect(partial(self._resume_if_trusted, folder))
        call.failed.connect(self._refuse)

    def _resume_if_trusted(self, folder: SweepFolder, code: list[str]) -> None:
        question = tr("This sweep was not started here. It names code that would run with your permissions:")
        names = "\n".join(name[-300:] for name in code)
        if code and not confirmed(self, question, names, tr("Trust it"), tr("Cancel")):
            self._look_again()
            return
        call = in_thread(partial(resume_sweep, folder, trust_code=bool(code)))
        call.done.connect(self._look_again)
        call.failed.connect(self._refuse)

    def _refuse(self, error: Exception) -> None:
        self._errors.show_error(error)
        self._look_again()

    def _look_again(self) -> None:
        self._resume.setEnabled(True)
        self._runs_model.refresh()
        self._poll.now()

    def _use(self, outcome: Outcome) -> None:
        self._open(partial(_trial_draft, SweepFolder(self._runs_model.store, self.shown), outcome.values))

    def _edit_sweep(self) -> None:
        file = SweepFolder(self._runs_model.store, self.shown).experiment_file
        self._open(lambda: Draft.of(read_stored_sweep(file)))

    def _open(self, make: Callable[[], Draft]) -> None:
        call = in_thread(make)
        call.done.connect(self.edit_requested)
        call.failed.connect(self._errors.show_error)


def _trial_draft(folder: SweepFolder, values: Values) -> Draft:
    sweep = read_stored_sweep(folder.experiment_file)
    return Draft(sweep.experiment_at(values), sweep.seeds)
