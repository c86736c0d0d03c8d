"""One lesson: its text and equation, the button that trains its comparison, and the result."""

import html

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QLayout, QProgressBar, QWidget

from workbench.experiment.files.lessons import TOPICS, Lesson
from workbench.jobs.lessons import LessonRuns
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.learn.equation import Equation
from workbench.ui.learn.results import LessonPlots
from workbench.ui.widgets.basic import Banner, Button, ElidedLabel, card, label, named, rule, show_text
from workbench.ui.widgets.formatting import plural
from workbench.ui.widgets.layouts import column, holding, lattice, row, scrolling

_WIDEST = 780
"""Longer lines are hard to read."""


class LessonView(QWidget):
    compare_requested = Signal(list)
    """Carries the ids of the variants' runs."""

    def __init__(self, lesson: Lesson, runs_model: RunsModel, onward: Button) -> None:
        super().__init__()
        self.lesson, self._runs_model = lesson, runs_model
        self.runs, self._is_launching, self._refusal = LessonRuns.latest(lesson, ()), False, ""
        self.plots, self.banner = LessonPlots(lesson), Banner()
        self._train = Button(tr("Train the comparison"), self._start, icon="play", role="primary")
        self._stop = Button(tr("Stop"), lambda: runs_model.stop(self.runs.active), icon="stop")
        self._compare = Button(tr("Open in Compare"), self._open_in_compare, icon="compare", role="quiet")
        self.status = ElidedLabel(role="muted")
        self._progress = named(QProgressBar(textVisible=False, maximum=1000), tr("Progress"))
        self._progress.setFixedWidth(110)
        self._bands = label(role="caption", wrap=True)
        self._result = label(tr("What to look for"), "heading")

        article = holding(self._article())
        article.setMaximumWidth(_WIDEST)
        self._page = named(scrolling(holding(row(None, (article, 100), None, spacing=0))), tr(lesson.title))
        self._page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._page.setStyleSheet(
            "QScrollArea#page { border-left: 2px solid transparent } "
            "QScrollArea#page:focus { border-color: palette(link) }"
        )
        self._page.setObjectName("page")
        actions = row(self._train, self._stop, self._progress, (self.status, 1), self._compare, onward)
        self.setLayout(column((self._page, 1), rule(), self.banner, actions, spacing=10))
        for widget in (self._stop, self._progress, self._compare, self.plots):
            widget.hide()
        self.plots.plotting.failed.connect(self.banner.show_error)
        runs_model.listed.connect(self._show_runs)
        runs_model.read.connect(self._show_curves)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_runs()

    def hideEvent(self, event: QHideEvent) -> None:
        self._runs_model.follow(self, ())

    def _article(self) -> QLayout:
        lesson = self.lesson
        heading = column(
            label(tr(TOPICS[lesson.topic]), "section"),
            label(tr(lesson.title), "hero", wrap=True),
            _paragraph(lesson.question, "muted"),
            spacing=3,
        )
        return column(
            heading,
            *map(_paragraph, lesson.paragraphs()),
            *([_equation_card(lesson)] if lesson.equations else []),
            column(self._result, _paragraph(lesson.advice()), spacing=6, margins=(0, 6, 0, 0)),
            self.plots,
            self._bands,
            None,
            spacing=10,
            margins=(6, 0, 10, 0),
        )

    def _start(self) -> None:
        lesson = self.lesson
        try:
            worker = self._runs_model.prepare_job(lesson.experiments(), lesson.seed_list(), lesson.name)
        except InputError as error:
            self._refuse(error)
            return
        self._is_launching, self._refusal = True, ""
        worker.launched.connect(self._note_launch)
        worker.refused.connect(self._refuse)
        worker.start()
        self._show_runs()

    def _note_launch(self) -> None:
        self._is_launching = False
        self._show_runs()
        # The page first grows by the height of the plots.
        QTimer.singleShot(50, self, lambda: self._page.verticalScrollBar().setValue(self._result.y() - 6))

    def _refuse(self, error: InputError) -> None:
        self._is_launching = False
        self._refusal = tr("The lesson could not start.\n{error}", error=error)
        self._show_runs()

    def _open_in_compare(self) -> None:
        self.compare_requested.emit([entry.run.id for entry in self.runs.variants])

    def _show_runs(self) -> None:
        if not self.isVisible():
            return
        runs = self.runs = LessonRuns.latest(self.lesson, self._runs_model.groups.values())
        self._runs_model.follow(self, [entry.run for entry in runs.variants])
        self._train.setText(tr("Train again") if runs.groups else tr("Train the comparison"))
        self._train.set_role("" if runs.is_complete else "primary")
        self._train.setEnabled(not self._is_launching)
        self._train.setVisible(not runs.active)
        self._stop.setVisible(bool(runs.active))
        self._progress.setVisible(bool(runs.active))
        self._compare.setVisible(bool(runs.variants))
        self.plots.setVisible(bool(runs.variants))
        self._progress.setValue(round(1000 * runs.done))
        self.status.setText(self._status())
        self.banner.say(self._refusal or tr(runs.error), "danger")
        bands = tr("A line is the interquartile mean of a variant's seeds, in its bootstrap interval.")
        show_text(self._bands, bands if runs.variants else "")
        self._show_curves()

    def _show_curves(self) -> None:
        if self.isVisible() and (entries := self.runs.variants):
            self.plots.show_runs(entries, {it.run.id: self._runs_model.contents(it.run) for it in entries})

    def _status(self) -> str:
        runs, lesson = self.runs, self.lesson
        if runs.is_waiting:
            return tr("Waiting to start")
        if runs.active:
            activities = (it.record.activity for it in runs.entries if it.record.status == "running")
            return f"{runs.done:.0%}  {tr(next(activities, ''))}"
        if runs.groups and not runs.is_complete:
            return tr("This result is incomplete.")
        variants, seeds = plural(len(lesson.variants), "variant"), plural(len(lesson.seed_list()), "seed")
        return tr("{variants} × {seeds}, about {time}", variants=variants, seeds=seeds, time=tr(lesson.takes))


def _paragraph(text: str, role: str = "") -> QLabel:
    """Only rich text can have its lines spaced for reading."""
    spaced = f"<p style='font-size: 14px; line-height: 125%'>{html.escape(tr(text), quote=False)}</p>"
    paragraph = label(spaced, role, wrap=True)
    paragraph.setTextFormat(Qt.TextFormat.RichText)
    paragraph.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return paragraph


def _equation_card(lesson: Lesson) -> QWidget:
    legend = lattice(4)
    legend.setHorizontalSpacing(14)
    legend.setColumnStretch(1, 1)
    for place, (symbol, meaning) in enumerate(lesson.symbols.items()):
        legend.addWidget(Equation([symbol], pixels=16), place, 0, Qt.AlignmentFlag.AlignRight)
        legend.addWidget(label(tr(meaning), "muted", wrap=True), place, 1)
    return card(column(Equation(lesson.equations), rule(), legend, spacing=12, margins=(18, 16, 18, 12)))
