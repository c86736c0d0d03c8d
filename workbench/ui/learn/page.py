"""The Learn page: the course's contents, beside the lesson that is open."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from workbench.experiment.files.lessons import TOPICS, list_lessons
from workbench.jobs.lessons import LessonRuns
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.learn import stepping
from workbench.ui.learn.contents import Contents, Heading
from workbench.ui.learn.lesson import LessonView
from workbench.ui.widgets.basic import Button, card, page_header
from workbench.ui.widgets.layouts import PAGE_MARGINS, column, row, stacked

STEP_BY_STEP = "step-by-step"


class LearnPage(QWidget):
    """A lesson's view is built when it is first opened."""

    compare_requested = Signal(list)
    """Carries the ids of runs."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model = runs_model
        self._lessons = {lesson.name: lesson for lesson in list_lessons()}
        headings = [Heading(STEP_BY_STEP, next(iter(TOPICS)), stepping.TITLE)]
        headings += [Heading(each.name, each.topic, each.title) for each in self._lessons.values()]
        self._headings = {heading.name: heading for heading in headings}
        self.contents = Contents(headings)
        self.views: dict[str, QWidget] = {}
        self._stack = stacked()
        self.contents.chosen.connect(self._show_view)
        runs_model.listed.connect(self._tick_trained)

        side = card(column(self.contents, margins=6))
        side.setFixedWidth(232)
        purpose = tr("A course from Q-tables to RLHF. Each lesson trains a comparison that shows its idea.")
        body = row(side, (self._stack, 1), spacing=14)
        self.setLayout(column(page_header(tr("Learn"), purpose), (body, 1), spacing=12, margins=PAGE_MARGINS))
        self.open(STEP_BY_STEP)

    def open(self, name: str) -> None:
        self.contents.setCurrentItem(self.contents.lessons[name])

    def showEvent(self, event: QShowEvent) -> None:
        self._tick_trained()

    def _show_view(self, name: str) -> None:
        if name not in self.views:
            self.views[name] = self._build(name)
            self._stack.addWidget(self.views[name])
        self._stack.setCurrentWidget(self.views[name])

    def _build(self, name: str) -> QWidget:
        names = list(self._headings)
        following = names[(names.index(name) + 1) % len(names)]
        words = tr("Back to the start") if following == STEP_BY_STEP else tr("Next lesson")
        onward = Button(words, lambda: self.open(following), tip=tr(self._headings[following].title))
        if name == STEP_BY_STEP:
            return stepping.StepByStep(onward)
        view = LessonView(self._lessons[name], self._runs_model, onward)
        view.compare_requested.connect(self.compare_requested)
        return view

    def _tick_trained(self) -> None:
        if self.isVisible():
            groups = [group for group in self._runs_model.groups.values() if group.record.lesson]
            latest = {name: LessonRuns.latest(lesson, groups) for name, lesson in self._lessons.items()}
            self.contents.show_trained({name for name, runs in latest.items() if runs.is_complete})
