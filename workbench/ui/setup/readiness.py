"""The dialog behind "Will it learn?": the check's progress, figures, findings and cures."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QLayout, QProgressBar, QWidget

from workbench.analysis.diagnosis.finding import figure
from workbench.evaluation.readiness.report import Figure, Finding, Report, Sample
from workbench.experiment.settings import Document
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import Service
from workbench.ui.widgets.basic import Banner, Button, Pill, Tone, card, label, show_text
from workbench.ui.widgets.layouts import clear, column, holding, lattice, row, scrolling
from workbench.ui.widgets.tab_order import move_focus

_LONGEST_EXCERPT = 240


class ReadinessDialog(QDialog):
    changes_requested = Signal(object)
    """Carries a cure's dotted settings."""
    setting_requested = Signal(str)
    again_requested = Signal()

    def __init__(self, page: QWidget, runs: Path) -> None:
        super().__init__(page)
        self._runs, self._service = runs, Service(self)
        self.report: Report | None = None
        self._cures: list[tuple[Finding, Button]] = []
        self.setWindowTitle(tr("Will it learn?"))
        self._activity, self._bar = label(role="muted", wrap=True), QProgressBar(textVisible=False)
        self.verdict = Banner()
        self._findings, self._figures = column(spacing=8), column(spacing=8)
        self._again = Button(tr("Check again"), self.again_requested.emit, icon="reset")
        self._close = Button(tr("Close"), self.reject)
        for button in (self._again, self._close):
            button.setAutoDefault(False)
        body = holding(row((self._findings, 3), (self._figures, 2), spacing=16, margins=(0, 0, 8, 0)))
        parts = (label(tr("Will it learn?"), "title"), self._activity, self._bar, self.verdict)
        buttons = row(None, self._again, self._close)
        self.setLayout(column(*parts, (scrolling(body), 1), buttons, spacing=10, margins=16))
        self.resize(880, 600)
        self.finished.connect(self._service.stop)

    def check(self, document: Document) -> None:
        self.report, self._cures = None, []
        for part in (self._findings, self._figures):
            clear(part)
        self.verdict.say("")
        self._show_progress((tr("Starting"), None))
        self._show_busy(True)
        target = "workbench.evaluation.readiness.check:check_for_the_window"
        call = self._service.call(target, document, self._runs, paced=True)
        call.item.connect(self._show_progress)
        call.done.connect(self._show_report)
        call.failed.connect(self._show_refusal)
        self.open()

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next)

    def _show_busy(self, is_busy: bool) -> None:
        if not is_busy:
            self._service.stop()  # It holds the model, and training may want that memory.
        self._activity.setVisible(is_busy)
        self._bar.setVisible(is_busy)
        self._again.setVisible(not is_busy)
        self._close.setText(tr("Cancel") if is_busy else tr("Close"))

    def _show_progress(self, progress: tuple[str, float | None]) -> None:
        activity, done = progress
        if activity:
            show_text(self._activity, tr(activity) + "…")
            self._bar.setRange(0, 0 if done is None else 100)
            self._bar.setValue(round(100 * (done or 0)))

    def _show_refusal(self, error: InputError) -> None:
        self._show_busy(False)
        self.verdict.show_error(error)

    def _show_report(self, report: Report) -> None:
        self.report = report
        self._show_busy(False)
        self.verdict.say(report.verdict(), _tone(report.findings[0]) if report.findings else "success")
        for finding in report.findings:
            self._findings.addWidget(self._finding(finding))
        for title, sample in zip((tr("Best response"), tr("Worst response")), report.samples, strict=False):
            self._findings.addLayout(_sample(title, sample))
        for note in report.notes:
            self._findings.addWidget(label(tr("{note}", note=note), "caption", wrap=True))
        self._figures.addWidget(_table(tr("Measured"), report.figures))
        if report.tricks:
            self._figures.addWidget(_table(tr("Mean score of cheap tricks"), report.tricks))
        for part in (self._findings, self._figures):
            part.addStretch(1)
        (self._cures[0][1] if self._cures else self._close).setFocus()

    def _finding(self, finding: Finding) -> QWidget:
        if finding.cure.changes:
            button = Button(tr("Fix it"), partial(self._cure, finding), role="primary")
        else:
            button = Button(tr("Go to the setting"), partial(self._go_to, finding.setting))
        button.setAutoDefault(False)
        button.setObjectName(finding.rule)
        button.setAccessibleDescription(finding.cure.advice)
        self._cures.append((finding, button))
        level = Pill(tr("Severe") if finding.severity == "error" else tr("Warning"), _tone(finding))
        heading = row(level, (label(finding.title, "strong", wrap=True), 1))
        cure = row((label(finding.cure.advice, wrap=True), 1), button, spacing=12)
        return card(column(heading, label(finding.evidence, "muted", wrap=True), cure, spacing=6, margins=12))

    def _cure(self, cured: Finding) -> None:
        self.changes_requested.emit(dict(cured.cure.changes))
        self._again.setFocus()
        for finding, button in self._cures:
            # Another value for the same setting was worked out from the old one, and would undo this cure.
            if finding.cure.changes.keys() & cured.cure.changes.keys():
                button.setEnabled(False)
            if finding.cure.changes == cured.cure.changes:
                button.setText(tr("Changed"))
        self.verdict.say(tr("The form has changed. Check again to see what that does."))

    def _go_to(self, setting: str) -> None:
        self.accept()
        self.setting_requested.emit(setting)


def _tone(finding: Finding) -> Tone:
    return "danger" if finding.severity == "error" else "warning"


def _table(title: str, figures: Sequence[Figure]) -> QWidget:
    grid = lattice(5)
    for index, each in enumerate(figures):
        grid.addWidget(label(each.label, "muted"), index, 0)
        grid.addWidget(label(each.text, "strong"), index, 1)
    grid.setColumnStretch(0, 1)
    return card(column(label(title, "heading"), grid, margins=12))


def _sample(title: str, sample: Sample) -> QLayout:
    heading = tr("{title}, which scored {score}", title=title, score=figure(sample.score))
    text = tr(
        "Prompt: {prompt}\nResponse: {response}",
        prompt=_excerpt(sample.prompt),
        response=_excerpt(sample.response),
    )
    note = [label(_excerpt(sample.note), "caption", wrap=True)] if sample.note else []
    return column(label(heading, "muted"), label(text, "excerpt", wrap=True), *note, spacing=3)


def _excerpt(text: str) -> str:
    """The answer is at the end, so a long text loses its middle."""
    line, half = " ".join(text.split()), _LONGEST_EXCERPT // 2
    return line if len(line) <= _LONGEST_EXCERPT else f"{line[:half]} … {line[-half:]}"
