"""Starting, stopping and reopening evaluations of models on a dataset."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.evaluation.chat.records import BEFORE_TRAINING, ChatModel
from workbench.evaluation.dataset.exporting import write_rows
from workbench.evaluation.dataset.records import REWARD_NEEDED, Header, Progress
from workbench.evaluation.dataset.request import Request, model_text, runs_to_trust
from workbench.evaluation.dataset.results import Results
from workbench.evaluation.dataset.store import SavedEvaluation, saved_evaluations
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.translation import joined, tr
from workbench.ui.background.calls import Service, in_thread, no_call
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.parts import Progress as ProgressBar
from workbench.ui.evaluate.form import RequestForm
from workbench.ui.evaluate.results import ResultsView
from workbench.ui.playground.choosers import model_name, trained_runs
from workbench.ui.widgets.basic import Banner, Button, ComboBox, EmptyState, card, confirmed
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.consent import has_consent
from workbench.ui.widgets.formatting import moment
from workbench.ui.widgets.layouts import column, holding, row, scrolling, stacked


class EvaluationPanel(QWidget):
    blind_test_requested = Signal(object)
    """Carries a Run."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model, self._service = runs_model, Service(self)
        self._call = self._reading = self._listing = no_call()
        self._headers: dict[str, Header] = {}
        self._folder = ""
        """Of the evaluation on show, or in progress."""
        self._has_opened = False
        self.form, self.results = RequestForm(runs_model), ResultsView()
        self.start = Button(tr("Evaluate"), self._toggle, icon="play", role="primary", tip="Ctrl+Enter")
        self.saved = ComboBox(tr("Saved evaluations"))
        self.saved.activated.connect(self._reopen)
        self.again = Button(
            tr("Redo"), self._redo, icon="reset", tip=tr("Write and score every response again")
        )
        self.export = Button(tr("Export CSV…"), self._export, icon="export")
        self.delete = Button(clicked=self._delete, icon="trash", tip=tr("Delete this evaluation"))
        tip = tr("Choose between the two models' answers without knowing whose they are")
        self._judge = Button(tr("Judge them yourself"), self._ask_for_blind_test, tip=tip)
        self._judge.hide()
        self.progress, self.banner = ProgressBar(), Banner(self._judge)
        advice = tr(
            "Every model answers the same rows, and one reward scores them all. You then see each score with "
            "its interval, and the rows that one model fixed or broke against another."
        )
        empty = EmptyState(tr("Is the trained model better?"), advice, icon="evaluate")
        self._views = stacked(card(column(empty)), self.results)
        left = card(column((scrolling(self.form), 1), row(self.start, margins=(12, 0, 12, 10)), margins=1))
        left.setFixedWidth(320)
        self._toolbar = holding(row((self.saved, 1), self.again, self.export, self.delete))
        right = column(self._toolbar, self.progress, self.banner, (self._views, 1))
        self.setLayout(row(left, (right, 1), spacing=12))
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self.start.click)
        self._show_state()

    @property
    def is_busy(self) -> bool:
        return self._call.is_active

    def compare_with_start(self, run: Run) -> None:
        """On its held-out rows, at once. An evaluation in progress is stopped, and stays saved."""
        self._stop()
        self._offer(run)
        self._evaluate()

    def showEvent(self, event: QShowEvent) -> None:
        runs = trained_runs(self._runs_model, lambda algorithm: not algorithm.trains_reward_model)
        if runs and not self._has_opened:
            self._offer(runs[0].run)
        self._has_opened = True
        self._list_saved()

    def _offer(self, run: Run) -> None:
        self._has_opened, name = True, model_name(self._runs_model, run)
        self.form.show_request(Request(models=(model_text(ChatModel(name, BEFORE_TRAINING)), name)))

    def _toggle(self) -> None:
        if not self.is_busy:
            self._evaluate()
            return
        self._stop()
        self.banner.say(tr("Stopped. What was scored is saved, and Evaluate continues from there."))

    def _evaluate(self, fresh: bool = False) -> None:
        store = self._runs_model.store
        try:
            request = self.form.request()
            if not has_consent(self, runs_to_trust(store, request)):
                return
        except InputError as error:
            self._complain(error)
            return
        self._show("")
        self._call = self._service.call(
            "workbench.evaluation.dataset.running:evaluate", store.folder, request, fresh
        )
        self._call.item.connect(self._advance)
        self._call.done.connect(self._finish)
        self._call.failed.connect(self._fail)
        self.progress.say(tr("Starting…"))
        self._show_state()

    def _redo(self) -> None:
        self.form.show_request(self._headers[self._folder].request)
        self._evaluate(fresh=True)

    def _advance(self, progress: Progress) -> None:
        self.progress.say(progress.activity, progress.done)
        if progress.notices:
            self.banner.say(joined("\n", reversed(progress.notices)))
        if progress.folder and str(progress.folder) != self._folder:
            self._folder = str(progress.folder)
            self._list_saved()

    def _stop(self) -> None:
        """Ending the process frees its memory, and has a function that was edited read again next time."""
        self._service.stop()
        self.progress.say("")
        self._list_saved()
        self._show_state()

    def _finish(self) -> None:
        self._stop()
        self._show(self._folder)

    def _fail(self, error: InputError) -> None:
        self._stop()
        if error.problems[0].setting == REWARD_NEEDED:
            self._ask_for_reward()
        else:
            self._complain(error)

    def _ask_for_reward(self) -> None:
        self.banner.say(
            tr(
                "These rows have no answers to check. Add a reward to score the responses by: for free text, "
                "llm-judge, a reward-model run or your own function, and for programs, code."
            )
        )
        self._judge.setVisible(self._last_run() is not None)
        self.form.reward.focus_on_adding()

    def _last_run(self) -> Run | None:
        return self._runs_model.store.lookup(self.form.models.boxes[-1].model.chosen)

    def _ask_for_blind_test(self) -> None:
        if run := self._last_run():
            self.blind_test_requested.emit(run)

    def _complain(self, error: InputError) -> None:
        self.form.complain(error)
        self._judge.hide()
        self.banner.say(joined(" ", (problem.message for problem in error.problems)), "danger")

    def _list_saved(self) -> None:
        def read() -> list[tuple[str, Header, bool]]:
            return [(str(saved.folder), header, saved.is_finished) for saved, header in saved_evaluations()]

        self._listing.cancel()
        self._listing = in_thread(read)
        self._listing.done.connect(self._take_saved)

    def _take_saved(self, found: list[tuple[str, Header, bool]]) -> None:
        self._headers = {folder: header for folder, header, _ in found}
        titles = {"": tr("Saved evaluations ({count:,})", count=len(found))}
        for folder, header, is_finished in found:
            facts = [moment(header.created), header.titles[-1], header.dataset, header.reward]
            titles[folder] = " · ".join([*([] if is_finished else [tr("Unfinished")]), *facts])
        refill(self.saved, titles, self._folder)
        self._show_state()

    def _reopen(self) -> None:
        if header := self._headers.get(folder := self.saved.currentData()):
            self.form.show_request(header.request)
        self._show(folder)

    def _show(self, folder: str) -> None:
        self._folder = folder
        self._reading.cancel()
        self.banner.say("")
        self._judge.hide()
        self.saved.setCurrentIndex(max(0, self.saved.findData(folder)))
        self._views.setCurrentIndex(0)
        if folder and not SavedEvaluation(Path(folder)).is_finished:
            self.banner.say(tr("This evaluation is unfinished. Evaluate continues from where it stopped."))
        elif folder:
            self._reading = in_thread(SavedEvaluation(Path(folder)).results)
            self._reading.done.connect(self._take_results)
            self._reading.failed.connect(self.banner.show_error)
        self._show_state()

    def _take_results(self, results: Results) -> None:
        self.results.show_results(results)
        self._views.setCurrentWidget(self.results)
        self._show_state()

    def _export(self) -> None:
        file = QFileDialog.getSaveFileName(self, tr("Export the rows"), "rows.csv", "CSV (*.csv)")[0]
        if file and (results := self.results.results):
            path = Path(file if Path(file).suffix else f"{file}.csv")
            call = in_thread(partial(write_rows, results, path, self._runs_model.store))
            call.done.connect(lambda: self.banner.say(tr("The rows are in {file}", file=path), "success"))
            call.failed.connect(self.banner.show_error)

    def _delete(self) -> None:
        question, consequence = (
            tr("Delete this evaluation?"),
            tr("Its responses and scores cannot be restored."),
        )
        if confirmed(self, question, consequence, tr("Delete"), tr("Cancel")):
            call = in_thread(SavedEvaluation(Path(self._folder)).delete)
            call.done.connect(self._list_saved)
            call.failed.connect(self.banner.show_error)
            self._show("")

    def _show_state(self) -> None:
        self.start.setText(tr("Stop") if self.is_busy else tr("Evaluate"))
        self.start.set_icon("stop" if self.is_busy else "play")
        self._toolbar.setVisible(bool(self._headers))
        self._toolbar.setEnabled(not self.is_busy)
        self.export.setEnabled(self._views.currentWidget() is self.results)
        for button in (self.again, self.delete):
            button.setEnabled(self._folder in self._headers)
