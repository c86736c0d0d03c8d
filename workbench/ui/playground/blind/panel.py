"""The blind test's three views, and the work that passes between them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.evaluation.blind_test.candidates import set_up
from workbench.evaluation.blind_test.records import Pair, Setup
from workbench.evaluation.blind_test.session import FIRST_BATCH, Answer, Session
from workbench.evaluation.blind_test.store import BlindTestStore, saved_blind_tests
from workbench.evaluation.blind_test.training import Learner, experiment_on, save_pairs
from workbench.evaluation.chat.records import BEFORE_TRAINING, ChatModel
from workbench.experiment.base import Experiment
from workbench.experiment.editing.draft import Draft
from workbench.jobs.supervisor import Job
from workbench.runs.inputs import refuse_overwriting
from workbench.runs.run import Run
from workbench.system.atomic import sync
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Call, Service, in_thread, no_call
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.playground.blind.choosing import Choosing
from workbench.ui.playground.blind.result import ResultView
from workbench.ui.playground.blind.start import StartForm
from workbench.ui.playground.choosers import model_name
from workbench.ui.playground.consent import CodeConsent
from workbench.ui.widgets.basic import Banner, Tone
from workbench.ui.widgets.layouts import column, stacked


class BlindPanel(QWidget):
    started = Signal(object)
    """Carries the Job that trains on the choices."""
    edit_requested = Signal(object)
    """Carries a Draft of that job, for Set up."""

    def __init__(self, runs_model: RunsModel, service: Service) -> None:
        super().__init__()
        self._runs_model, self._service, self._writing = runs_model, service, no_call()
        self.session: Session | None = None
        self.opening, self.choosing, self.outcome = StartForm(runs_model), Choosing(), ResultView()
        self._views = stacked(self.opening, self.choosing, self.outcome)
        self.allow_code = CodeConsent()
        self.allow_code.clicked.connect(self._retry)
        self.banner = Banner(self.allow_code)
        self.setLayout(column(self.banner, (self._views, 1), spacing=12))
        self.opening.start_requested.connect(self._start)
        for box in (self.opening.a, self.opening.b):
            # Consent to run code applies only to the models that it was given to.
            box.changed.connect(lambda: self.allow_code.setChecked(False))
        self.opening.test_chosen.connect(self._reopen)
        self.opening.deletion_requested.connect(self._delete)
        self.choosing.answered.connect(self._answer)
        self.choosing.undo_requested.connect(lambda: self._change(Session.undo))
        self.choosing.result_requested.connect(self._show_outcome)
        self.outcome.more_requested.connect(self._choose)
        self.outcome.back_requested.connect(self._close_test)
        self.outcome.save_requested.connect(self._save)
        self.outcome.training_requested.connect(self._train)

    @property
    def is_busy(self) -> bool:
        return self._writing.is_active

    def open_run(self, run: Run) -> None:
        """The next test sets the model before training against the model after it."""
        name = model_name(self._runs_model, run)
        self.opening.a.choose(ChatModel(name, BEFORE_TRAINING))
        self.opening.b.choose(ChatModel(name))

    def showEvent(self, event: QShowEvent) -> None:
        if self.session is None:
            in_thread(saved_blind_tests).done.connect(self._offer)

    def _offer(self, found: tuple[list[BlindTestStore], list[str]]) -> None:
        tests, unreadable = found
        self.opening.offer(tests)
        if unreadable and not self.banner.text():
            self._say(unreadable[0], "warning")

    def _start(self) -> None:
        form = self.opening
        if form.start.isEnabled():
            self._say("")
            form.show_starting(True)
            a, b, prompts = form.a.chat_model(), form.b.chat_model(), form.prompts.text().strip().strip('"')
            options = (prompts, form.temperature.value(), form.length.value())
            self._writing = in_thread(partial(set_up, self._runs_model.store, a, b, *options))
            self._writing.done.connect(self._write_first_pairs)
            self._writing.failed.connect(self._refuse)

    def _write_first_pairs(self, setup: Setup) -> None:
        """A test is saved only once its models have answered, so a refused one leaves nothing behind."""
        self._write(setup, range(FIRST_BATCH)).done.connect(partial(self._begin, setup))

    def _begin(self, setup: Setup, pairs: list[Pair]) -> None:
        self.opening.show_starting(False)
        with self._showing_errors():
            self.session = Session(BlindTestStore.create(setup))
            self.session.take(pairs)
            self._choose()

    def _reopen(self, listed: BlindTestStore) -> None:
        self._stop_writing()
        self.allow_code.setChecked(False)
        with self._showing_errors():
            self.session = Session(BlindTestStore(listed.file))
            self._show_outcome()
            if lost := self.session.test_store.damaged_lines:
                self._say(tr("Damaged lines that were skipped: {count:,}.", count=lost), "warning")

    def _delete(self, test: BlindTestStore) -> None:
        with self._showing_errors():
            test.delete()
            self._close_test()

    def _close_test(self) -> None:
        self._stop_writing()
        self._say("")
        self.allow_code.setChecked(False)
        self.session = None
        self._views.setCurrentWidget(self.opening)
        self.opening.earlier.setFocus()
        in_thread(saved_blind_tests).done.connect(self._offer)

    def _choose(self) -> None:
        self._views.setCurrentWidget(self.choosing)
        self.choosing.setFocus()
        self._say("")
        self._show_next_pair()

    def _answer(self, answer: Answer) -> None:
        self._say("")
        self._change(lambda session: session.answer(answer))

    def _take(self, pairs: list[Pair]) -> None:
        self._change(lambda session: session.take(pairs))

    def _change(self, change: Callable[[Session], None]) -> None:
        if session := self.session:
            with self._showing_errors():
                change(session)
                in_thread(partial(sync, session.test_store.file))
                self._show_next_pair()

    def _show_next_pair(self) -> None:
        if (session := self.session) is None or self._views.currentWidget() is not self.choosing:
            return
        if not self.is_busy and (numbers := session.wanted()):
            self._write(session.test_store.setup, numbers).done.connect(self._take)
        self.choosing.show_session(session, self.is_busy)
        if session.is_over:
            self._say(session.why_over())

    def _write(self, setup: Setup, numbers: Sequence[int]) -> Call:
        target, runs = "workbench.evaluation.blind_test.answers:write_pairs", self._runs_model.store.folder
        self._writing = self._service.call(target, runs, setup, numbers, self.allow_code.isChecked())
        self._writing.failed.connect(self._refuse)
        return self._writing

    def _stop_writing(self) -> None:
        self._writing.cancel()
        self.opening.show_starting(False)

    def _show_outcome(self) -> None:
        if self.session:
            self._stop_writing()
            self._say("")
            self.outcome.show_test(self.session.test_store)
            self._views.setCurrentWidget(self.outcome)
            self.outcome.more.setFocus()

    def _save(self) -> None:
        title, kinds = tr("Save the pairs"), tr("JSON Lines (*.jsonl)")
        if self.session and (name := QFileDialog.getSaveFileName(self, title, "pairs.jsonl", kinds)[0]):
            with self._showing_errors():
                refuse_overwriting([Path(name)], self._runs_model.store.runs())
                save_pairs(self.session.test_store.choices.values(), Path(name))
                self._say(tr("Saved as {path}", path=name), "success")

    def _train(self, learner: Learner) -> None:
        if self.session:
            self.outcome.setEnabled(False)
            self._say(tr("Starting the run…"))
            store, test_store = self._runs_model.store, self.session.test_store
            call = in_thread(partial(experiment_on, store, test_store, learner, self.outcome.candidate))
            call.done.connect(self._launch)
            call.failed.connect(self._refuse)

    def _launch(self, experiment: Experiment) -> None:
        if self.outcome.edit_first.isChecked():
            self._hand_over(self.edit_requested, Draft(experiment))
            return
        worker = self._runs_model.prepare_job([experiment], [experiment.seed])
        worker.accepted.connect(self._accept)
        worker.launched.connect(self._note_launch)
        worker.refused.connect(self._refuse)
        worker.start()

    def _note_launch(self, job: Job) -> None:
        if job.is_left_to_the_queue:
            self.outcome.setEnabled(True)
            self._say(tr("The run is waiting in the queue. The Queue page shows its position."), "success")

    def _accept(self, job: Job) -> None:
        # A job that starts hours later must not pull the user away from other work.
        if not job.is_left_to_the_queue:
            self._hand_over(self.started, job)

    def _hand_over(self, signal: SignalInstance, payload: object) -> None:
        self.outcome.setEnabled(True)
        self._say("")
        signal.emit(payload)

    def _refuse(self, error: InputError) -> None:
        self.outcome.setEnabled(True)
        self.opening.show_starting(False)
        self.choosing.progress.say("")
        asks_consent = CodeConsent.would_lift(str(error)) and self._views.currentWidget() is not self.outcome
        self._say(error.problems[0].message, "warning" if asks_consent else "danger")
        self.allow_code.setVisible(asks_consent)

    def _retry(self) -> None:
        if self.session:
            self._choose()
        else:
            self._start()

    def _say(self, message: str, tone: Tone = "accent") -> None:
        self.allow_code.hide()
        self.banner.say(message, tone)

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._refuse(error)
