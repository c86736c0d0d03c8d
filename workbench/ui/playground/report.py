"""A reward model's report: accuracy, margins, calibration, length bias, and its worst pairs."""

from dataclasses import astuple

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from workbench.evaluation.reward_model.report import RewardReport, ScoredPair
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.translation import marked, tr
from workbench.ui.background.calls import Service, no_call
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.chart import Chart
from workbench.ui.data.parts import Figure, Progress
from workbench.ui.data.settings import ask_for_file
from workbench.ui.data.tables import Columns, ItemTable, last_turn
from workbench.ui.playground.choosers import CheckpointBox, trained_runs
from workbench.ui.playground.consent import CodeConsent
from workbench.ui.playground.exporting import ExportButton
from workbench.ui.widgets.basic import Banner, Button, ComboBox, ElidedLabel, EmptyState, Tone, card, label
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.formatting import number
from workbench.ui.widgets.layouts import column, holding, row, stacked
from workbench.ui.widgets.status import run_title
from workbench.ui.widgets.theme import theme

_MARGINS = (14, 12, 14, 10)
_PAIR_COLUMNS: Columns = {
    marked("Margin"): lambda pair: f"{pair.margin:+.2f}",
    marked("Prompt"): lambda pair: last_turn(pair.row.prompt),
    marked("Chosen"): lambda pair: pair.row.chosen,
    marked("Rejected"): lambda pair: pair.row.rejected,
}


def _chart_card(title: str, meaning: str, chart: Chart) -> tuple[QFrame, int]:
    parts = column(
        label(title, "heading"), ElidedLabel(meaning, "caption"), (chart, 1), spacing=2, margins=_MARGINS
    )
    return card(parts), 1


class ReportPanel(QWidget):
    setup_requested = Signal()

    def __init__(self, runs_model: RunsModel, service: Service) -> None:
        super().__init__()
        self._runs_model, self._service, self._call = runs_model, service, no_call()
        self._pairs: list[ScoredPair] = []
        self._reported: tuple[object, ...] = ()
        self.report: RewardReport | None = None
        self.run = ComboBox(tr("Reward model"))
        self.checkpoint = CheckpointBox(tr("Checkpoint"), with_start=False)
        self.dataset = QLineEdit(placeholderText=tr("Its held-out pairs, or another dataset"))
        self.dataset.setAccessibleName(tr("Pairs to judge it on"))
        self.allow_code = CodeConsent()
        self.export = ExportButton(self.checkpoint)
        self.banner, self.progress = Banner(self.allow_code), Progress()
        self.export.said.connect(self._say)
        self.run.activated.connect(lambda: self._offer_runs(self.run.currentData()))
        for signal in (self.checkpoint.activated, self.dataset.editingFinished, self.allow_code.clicked):
            signal.connect(self._refresh)
        self.accuracy = Figure(
            tr("Accuracy, with its 95% interval"),
            tr("The share of pairs in which it scores the chosen answer higher."),
        )
        self.baseline = Figure(
            tr("Picking by length"), tr("The accuracy of always picking the longer answer, or the shorter.")
        )
        self.margin = Figure(tr("Mean margin"), tr("The chosen answer's score less the rejected one's."))
        self.error = Figure(
            tr("Calibration error"), tr("The mean gap between how sure it is and how often it is right.")
        )
        self.longer = Figure(tr("Prefers the longer answer"), tr("Beside how often the labels do."))
        self.count = Figure(tr("Pairs"))
        self._figures = (self.accuracy, self.baseline, self.margin, self.error, self.longer, self.count)
        self._margins = Chart(tr("Margins"), tr("chosen − rejected score"), "pairs")
        self._calibration = Chart(tr("Calibration"), tr("its confidence"), tr("share right"))
        self._lengths = Chart(tr("Length bias"), tr("chosen − rejected characters"), "margin")
        self.pairs = ItemTable(tr("Pairs, lowest margin first"))
        browse = Button(clicked=self._browse, icon="open", tip=tr("Choose a file of pairs"))
        charts = row(
            _chart_card(tr("Margins"), tr("Right of the line, it agrees with the label"), self._margins),
            _chart_card(tr("Calibration"), tr("Below the line, it is too sure of itself"), self._calibration),
            _chart_card(tr("Length bias"), tr("A slope means that length sways it"), self._lengths),
            spacing=12,
        )
        results = column(
            row((self.run, 3), self.checkpoint, (self.dataset, 2), browse, self.export),
            self.progress,
            self.banner,
            card(row(*((figure, 1) for figure in self._figures), spacing=22, margins=_MARGINS)),
            (charts, 3),
            (card(column(self.pairs, margins=6)), 2),
            spacing=10,
        )
        advice = tr("Train one in Set up, with the reward-model algorithm. Its report then appears here.")
        to_setup = Button(tr("Pick a preset"), self.setup_requested.emit, role="primary")
        empty = EmptyState(tr("There is no reward model yet"), advice, to_setup)
        self._pages = stacked(empty, holding(results))
        self.setLayout(column(self._pages))
        runs_model.listed.connect(self._offer_runs)
        self._offer_runs()

    @property
    def is_busy(self) -> bool:
        return self._call.is_active

    def open_run(self, run: Run) -> None:
        self._offer_runs(run.id)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _chosen(self) -> Run | None:
        entry = self._runs_model.entries.get(self.run.currentData())
        return entry.run if entry else None

    def _offer_runs(self, wanted: str | None = None) -> None:
        before = self.run.currentData()
        runs = trained_runs(self._runs_model, lambda algorithm: algorithm.trains_reward_model)
        refill(self.run, {entry.run.id: run_title(entry) for entry in runs}, wanted)
        changed = self.run.currentData() != before or wanted is not None
        if changed:
            self.allow_code.setChecked(False)
        self.checkpoint.offer(self._chosen(), "last" if changed else None)
        self.export.offer(self._chosen())
        self._pages.setCurrentIndex(int(self.run.count() > 0))
        self._refresh()

    def _browse(self) -> None:
        if name := ask_for_file(self):
            self.dataset.setText(name)
            self._refresh()

    def _refresh(self) -> None:
        run = self._chosen()
        request = (run, self.checkpoint.chosen(), self.dataset.text().strip(), self.allow_code.isChecked())
        # The text holds the step, which changes as a live run saves again.
        if not run or not self.isVisible() or (*request, self.checkpoint.currentText()) == self._reported:
            return
        self._reported = (*request, self.checkpoint.currentText())
        self._call.cancel()
        self._clear()
        self.progress.say(tr("Loading the reward model"))
        self._call = self._service.call("workbench.evaluation.reward_model.scores:score_pairs", *request)
        self._call.item.connect(self._take)
        self._call.done.connect(self._present)
        self._call.failed.connect(self._refuse)

    def _clear(self) -> None:
        self.report, self._pairs = None, []
        self.banner.say("")
        self.pairs.restart(_PAIR_COLUMNS, (72,))
        for figure in self._figures:
            figure.value.setText("–")
        for chart in (self._margins, self._calibration, self._lengths):
            chart.draw()

    def _take(self, item: tuple[list[ScoredPair], float]) -> None:
        self._pairs += item[0]
        self.progress.say(tr("Scored {count:,} pairs", count=len(self._pairs)), item[1])

    def _say(self, message: str, tone: Tone) -> None:
        self.allow_code.setVisible(CodeConsent.would_lift(message))
        self.progress.say("")
        self.banner.say(message, tone)

    def _refuse(self, error: InputError) -> None:
        self._say(error.problems[0].message, "danger")

    def _present(self) -> None:
        report = self.report = RewardReport.of(self._pairs)
        verdict, is_good = report.verdict()
        self._say(verdict, "success" if is_good else "warning")
        low, high = report.interval
        accuracy = tr("{rate:.1%}  ({low:.0%} to {high:.0%})", rate=report.accuracy, low=low, high=high)
        longer = tr(
            "{model_prefers_longer:.0%}  (labels {labels_prefer_longer:.0%})",
            model_prefers_longer=report.model_prefers_longer,
            labels_prefer_longer=report.labels_prefer_longer,
        )
        self.accuracy.value.setText(accuracy)
        self.baseline.value.setText(f"{report.length_baseline:.1%}")
        self.margin.value.setText(number(float(report.margins.mean())))
        self.error.value.setText(f"{report.calibration_error:.1%}")
        self.longer.value.setText(longer)
        self.count.value.setText(f"{len(self._pairs):,}")
        self.pairs.extend(sorted(self._pairs, key=lambda pair: pair.margin))
        self._margins.draw(lambda: _draw_margins(self._margins, report))
        self._calibration.draw(lambda: _draw_calibration(self._calibration, report))
        self._lengths.draw(lambda: _draw_lengths(self._lengths, report))


def _draw_margins(chart: Chart, report: RewardReport) -> None:
    low, high = report.margins.min(), report.margins.max()
    width = (max(high, 0) - min(low, 0)) / 24 or 1
    edges = width * np.arange(min(low // width, -1), max(high // width, 0) + 2)
    heights, wrong = np.histogram(report.margins, edges)[0], edges[:-1] < 0
    chart.bars(edges, heights * ~wrong, theme().colours.accent)
    chart.bars(edges, heights * wrong, theme().colours.runs[1])
    chart.guide((0, 0), 90)


def _draw_calibration(chart: Chart, report: RewardReport) -> None:
    confidence, accuracy, pairs = np.array([astuple(each) for each in report.calibration]).T
    chart.guide((0.5, 0.5), 45)
    chart.line(confidence, accuracy, theme().colours.accent)
    chart.dots(confidence, accuracy, theme().colours.accent, 5 + 10 * np.sqrt(pairs / pairs.sum()))
    chart.setRange(xRange=(0.5, 1), yRange=(min(0.5, accuracy.min()), 1), padding=0.07)


def _draw_lengths(chart: Chart, report: RewardReport) -> None:
    chart.guide((0, 0), 0)
    chart.guide((0, 0), 90)
    right, colours = report.margins >= 0, theme().colours
    for side, colour in ((right, colours.accent), (~right, colours.runs[1])):
        chart.dots(report.length_gaps[side], report.margins[side], colour, 5, alpha=170)
