"""What checking and tokenising find in a dataset, shown as it comes in from two service processes."""

from collections import Counter
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.data.browsing import CheckProgress, Outline, Sheets
from workbench.data.checks import DataReport
from workbench.data.rows import RowProblem
from workbench.data.tokens import TokenCounts, TokenProgress
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Service, no_call
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.row_view import RowPanel
from workbench.ui.data.settings import ReadingSettings
from workbench.ui.data.summary import ChecksCard, LengthsCard
from workbench.ui.data.tables import PROBLEM_COLUMNS, RowBrowser, row_columns
from workbench.ui.widgets.formatting import plural
from workbench.ui.widgets.layouts import column, holding, row, split

_REDRAW_MS = 150


class Findings(QWidget):
    settled = Signal()
    """What is known of whether the rows can be trained on has changed."""
    refused = Signal(str)

    def __init__(self, runs_model: RunsModel, settings: ReadingSettings) -> None:
        super().__init__()
        self._settings = settings
        self._runs = runs_model.store.folder
        # Checking needs no tokenizer, so it does not wait for one to load.
        self._reader, self._tokenizer = Service(self), Service(self, threads=1)
        self._checking, self._counting, self._viewing = no_call(), no_call(), no_call()
        self.name, self._is_waiting = "", False
        self.response_room = 0
        self.report: DataReport | None = None
        self._counts: TokenCounts | None = None
        self.problems: list[RowProblem] = []  # found without tokenising
        self._causes: Counter[str] = Counter()
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self._show_totals)

        settings.reading_changed.connect(self.check)
        settings.model_changed.connect(self._count_tokens)
        self.checks, self.lengths, self.row = ChecksCard(), LengthsCard(), RowPanel()
        self.browser = RowBrowser()
        self.browser.picked.connect(self._show_row)
        splitter = split("data-rows", self.browser, self.row, (490, 370))
        totals = holding(row((self.checks, 1), (self.lengths, 1), spacing=12))
        totals.setMinimumHeight(190)
        totals.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setLayout(column(totals, (splitter, 1), spacing=12))

    def begin(self, name: str) -> None:
        """Turn to another dataset, which `check` then reads."""
        if self._checking.is_active:
            self._reader.stop()  # it may be deep in a download
        self.name, self.report = name, None

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_waiting:
            self._is_waiting = False
            self._counting.request_next()

    @property
    def is_checking(self) -> bool:
        return self._checking.is_active

    @property
    def lost(self) -> int:
        """The rows that passed the checks, but that tokenising leaves out."""
        return self._causes.total() - len(self.problems)

    def _model(self) -> tuple[Any, ...]:
        settings = self._settings
        return self._runs, settings.model.chosen, settings.prompting(), settings.max_length.value()

    def _room(self) -> int:
        """A prompt alone has to leave room for the response that PPO or GRPO will sample."""
        return self.response_room if self._settings.chosen_kind() == "prompt" else 0

    def check(self, guess: bool = False) -> None:
        self._checking.cancel()
        self.report, self.problems = None, []
        self.browser.usable.restart(row_columns(self._settings.chosen_kind()))
        self._forget_tokens()
        self.checks.status.say(tr("Reading…"), "accent")
        call = self._checking = self._reader.call(
            "workbench.data.browsing:browse", *self._settings.source(self.name), guess
        )
        call.item.connect(self._take_rows)
        call.done.connect(self._finish_check)
        call.failed.connect(self._refuse)
        self.settled.emit()
        self.browser.show_tab(0)

    def _take_rows(self, item: Sheets | Outline | CheckProgress) -> None:
        if isinstance(item, Sheets):
            self._settings.offer_sheets(item)
            return
        if isinstance(item, Outline):
            self._settings.present(item)
            self.browser.usable.restart(row_columns(item.kind))
            return
        self.report = item.report
        self.problems += item.report.problems
        self._leave_out(item.report.problems)
        self.browser.usable.extend(item.rows)
        self.checks.status.say(tr("Checking… {done:.0%}", done=item.done), "accent")

    def _leave_out(self, problems: list[RowProblem]) -> None:
        self.browser.left_out.extend(problems)
        self._causes.update(problem.category for problem in problems)
        if not self._redraw.isActive():
            self._redraw.start()

    def _finish_check(self) -> None:
        self._count_tokens()
        if not self.browser.usable.items:
            self.browser.show_tab(1)

    def _refuse(self, error: InputError) -> None:
        self.report = None
        self._show_totals()
        self.checks.status.say(tr("Not read"), "danger")
        self.refused.emit(error.problems[0].message)

    def _forget_tokens(self) -> None:
        self._counting.cancel()
        self._counts, self._causes, self._is_waiting = None, Counter(), False
        self.browser.cut.restart(row_columns(self._settings.chosen_kind()))
        self.browser.left_out.restart(PROBLEM_COLUMNS, (64, 150))
        self._leave_out(self.problems)
        self.lengths.status.say("")
        self._show_totals()

    def _count_tokens(self) -> None:
        if not self.report or self._checking.is_active:
            return
        self._forget_tokens()
        self.settled.emit()
        if self.report.usable:
            self.lengths.status.say(tr("Loading the tokenizer…"), "accent")
            self._show_row()
            target = "workbench.models.token_view:count_tokens"
            call = self._counting = self._tokenizer.call(
                target, *self._model(), *self._settings.source(self.name), self._room(), paced=True
            )
            call.item.connect(self._take_tokens)
            call.done.connect(self._finish_counting)
            call.failed.connect(self._refuse_model)

    def _take_tokens(self, item: TokenProgress) -> None:
        self._counts = item.counts
        self.browser.cut.extend(item.cut)
        self._leave_out(item.problems)
        self.lengths.status.say(tr("Tokenising… {done:.0%}", done=item.done), "accent")
        # A large set takes minutes, so it waits while the user is elsewhere, perhaps training.
        self._is_waiting = not self.isVisible()
        if not self._is_waiting:
            self._counting.request_next()

    def _finish_counting(self) -> None:
        self._show_totals()
        self.settled.emit()
        lost, cut = self.lost, self._counts.rows_cut if self._counts else 0
        found = [tr("{rows} truncated", rows=plural(cut, "row"))] if cut else []
        found += [tr("{lost:,} left out", lost=lost)] if lost else []
        self.lengths.status.say(", ".join(found) or tr("Every row fits"), "warning" if found else "success")

    def _refuse_model(self, error: InputError) -> None:
        self._redraw.stop()
        self.lengths.status.say(tr("No tokenizer"), "danger")
        self.lengths.findings.setText(error.problems[0].message)

    def _show_totals(self) -> None:
        quirks = self._counts.template_notices() if self._counts else []
        self.checks.present(self.report, self._causes, self.lost, quirks)
        self.lengths.present(self._counts)
        cut = [self._counts.rows_cut] if self._counts else []
        left_out = self._causes.total()
        self.browser.show_totals((self.report.usable - self.lost, left_out, *cut) if self.report else ())

    def _show_row(self) -> None:
        self._viewing.cancel()
        item = self.browser.current()
        self.row.show_row(item)
        if item is not None and not isinstance(item, RowProblem):
            self._viewing = self._tokenizer.call(
                "workbench.models.token_view:view_row", *self._model(), item, self._room()
            )
            self._viewing.done.connect(self.row.present)
