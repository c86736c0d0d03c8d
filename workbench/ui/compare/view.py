"""The comparison itself: the verdict, over the ticked runs as results, curves, scores or behaviour."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from workbench.analysis.comparison.benchmark import Benchmark, benchmark_of
from workbench.analysis.comparison.cohorts import Cohort, by_task, curve_of_score, form_cohorts, usual_metric
from workbench.analysis.comparison.score_table import Column, score_table
from workbench.analysis.comparison.verdicts import compare
from workbench.analysis.curves.shapes import SECONDS
from workbench.analysis.exports.request import Request
from workbench.experiment.files.lessons import Lesson, list_lessons
from workbench.jobs.deciding import Offer, offer_for
from workbench.runs.following import Contents
from workbench.runs.groups import Group, group_entries
from workbench.runs.metrics.selection import default_metrics
from workbench.runs.store import Entry
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.compare.choices import Choices, groupings
from workbench.ui.compare.exporting import Exporter
from workbench.ui.compare.latest import Latest
from workbench.ui.compare.panels import Plots, for_each_task, overlaid, side_by_side
from workbench.ui.compare.results.adding import SeedControl
from workbench.ui.compare.results.behaviours import Behaviours
from workbench.ui.compare.results.scores import Scores
from workbench.ui.compare.results.summary import Summary
from workbench.ui.compare.results.tasks import TaskResults
from workbench.ui.compare.results.verdict import VerdictCard
from workbench.ui.plots.controls import PlotControls
from workbench.ui.plots.grid import PlotGrid
from workbench.ui.plots.panels import family_members
from workbench.ui.widgets.basic import Banner, Button, Segments, label, show_text
from workbench.ui.widgets.layouts import Folding, column, holding, row, stacked

_RESULTS, _OVERLAID, _SIDE_BY_SIDE, _SCORES, _BEHAVIOUR = range(5)
_PATIENCE_MILLISECONDS = 2000
_MANY_RUNS = 60


@dataclass(frozen=True)
class _Grouped:
    request: Request
    cohorts: Sequence[Cohort]
    groupings: dict[str, str]
    logged: Collection[str]
    lesson: Lesson | None


@dataclass(frozen=True)
class _Findings:
    request: Request
    benchmark: Benchmark
    columns: Sequence[Column]
    offer: Offer


class ComparisonView(QWidget):
    """Grouping, plots and verdicts are each prepared off the event loop, so none holds up another."""

    coloured = Signal(object)
    """Carries each compared run's place in the palette, by id."""
    runs_added = Signal(list)

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model = runs_model
        self._run_ids: Collection[str] = ()
        self.request = Request(())
        """What is on show, as an export or a command would ask for it."""
        self._grouped: _Grouped | None = None
        self._lesson: Lesson | None = None
        self._active: list[Group] = []
        self._has_tasks, self._unread = False, 0
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._grouping, self._plotting, self._judging = Latest(self), Latest(self), Latest(self)
        self.modes = Segments(
            [tr("Results"), tr("Overlaid"), tr("Side by side"), tr("Scores"), tr("Behaviour")]
        )
        self.modes.buttons[_RESULTS].hide()
        self.modes.select(_OVERLAID)
        self._stop = Button(
            tr("Stop"), lambda: runs_model.stop(self._active), icon="stop", tip=tr("Stop the whole lesson")
        )
        self.lesson = Banner(self._stop)
        self.exporter, self.seeds = Exporter(self._request_to_export), SeedControl(runs_model)
        self.verdict, self.summary = VerdictCard(self.seeds), Summary(self.exporter)
        self.grid, self.choices, self.scores = PlotGrid(), Choices(), Scores()
        self.controls, self._note = PlotControls(self.grid), label(role="caption")
        tip = tr("The metric, the grouping, the centre and the horizontal axis")
        self.options = Button(tr("Options"), icon="setup", role="quiet", tip=tip)
        self.options.setCheckable(True)
        self.options.toggled.connect(self.choices.setVisible)
        self._curves = holding(row((self.grid, 4), (self.scores, 3), spacing=10))
        self._body = stacked(self._curves)
        self._connect()
        tools = holding(row(None, self.controls, self.options, spacing=2))
        bar = Folding((holding(row(self.modes, None)), 1), (tools, 0), spacing=6)
        notices = (self.exporter, self.lesson, self.verdict, self.verdict.warning)
        self.setLayout(
            column(*notices, bar, self.choices, self._note, (self._body, 1), self.summary, spacing=10)
        )
        for widget in (self.choices, self._note, self.scores):
            widget.hide()

    @cached_property
    def results(self) -> TaskResults:
        self._body.addWidget(results := TaskResults(self.exporter))
        return results

    @cached_property
    def behaviours(self) -> Behaviours:
        self._body.addWidget(behaviours := Behaviours())
        return behaviours

    @property
    def is_judging(self) -> bool:
        works = (self._grouping, self._plotting, self._judging)
        return self._patience.isActive() or any(work.is_busy for work in works)

    def show_runs(self, run_ids: Collection[str]) -> None:
        self._run_ids = run_ids
        self._regroup()

    def _connect(self) -> None:
        self.choices.judged_by.activated.connect(self.scores.forget_threshold)
        for signal in (self.choices.changed, self.scores.changed, self._patience.timeout):
            signal.connect(self._regroup)
        for signal in (self.modes.chosen, self.controls.metrics_changed):
            signal.connect(self._show_mode)
        self._grouping.done.connect(self._take_groups)
        self._plotting.done.connect(self._take_plots)
        self._judging.done.connect(self._take_findings)
        for signal in (self._grouping.failed, self._plotting.failed, self._judging.failed):
            signal.connect(self.verdict.warning.show_error)
        self.seeds.failed.connect(self.exporter.complain)
        self.seeds.runs_added.connect(self.runs_added)

    def _regroup(self) -> None:
        runs_model, choices = self._runs_model, self.choices
        entries = [runs_model.entries[id] for id in self._run_ids if id in runs_model.entries]
        if not entries:
            self._grouped, self._unread = None, 0
            self.grid.show_panels([], 1)
            self.coloured.emit({})
            return
        entries.sort(key=lambda it: (it.record.created, it.record.colour, it.record.seed, it.run.id))
        contents = {entry.run.id: runs_model.contents(entry.run) for entry in entries}
        if self._waits_for_reading(contents.values()):
            return
        logged, before = set().union(*(each.curves for each in contents.values())), choices.judged_by.value
        choices.offer_metrics(usual_metric(entries), logged)
        if choices.judged_by.value != before:
            self.scores.forget_threshold()
        request = Request(
            [entry.run for entry in entries],
            metric=choices.judged_by.value,
            group_by=choices.group_by.value,
            centre=choices.centre.currentData(),
            threshold=self.scores.threshold,
            against=choices.against.value,
        )
        self._grouping.ask(partial(_group, entries, contents, request, logged))

    def _waits_for_reading(self, contents: Collection[Contents]) -> bool:
        """A verdict on some of the runs would mislead. One with no files at all is soon given up on."""
        unread, before = (
            sum(not (each.document or each.curves or each.problems) for each in contents),
            self._unread,
        )
        self._unread = unread
        if not unread:
            self._patience.stop()
        elif unread != before:
            self._patience.start()
            if len(contents) > _MANY_RUNS or self._grouped is None:
                self.verdict.show_reading(len(contents) - unread, len(contents))
        return self._patience.isActive()

    def _take_groups(self, grouped: _Grouped) -> None:
        if not self._run_ids:
            return
        self.choices.group_by.offer(grouped.groupings)
        if self.choices.group_by.value != grouped.request.group_by:
            self._regroup()
            return
        self._grouped, cohorts = grouped, grouped.cohorts
        self.coloured.emit({entry.run.id: cohort.colour for cohort in cohorts for entry in cohort.entries})
        self.lesson.say(grouped.lesson.text() if grouped.lesson else "")
        entries = [entry for cohort in cohorts for entry in cohort.entries] if grouped.lesson else []
        self._active = [group for group in group_entries(entries) if group.is_active]
        self._stop.setVisible(bool(self._active))
        self._offer_modes(len(by_task(cohorts)) > 1)
        self._show_mode()
        self._judging.ask(partial(_judge, cohorts, grouped.request))

    def _offer_modes(self, has_tasks: bool) -> None:
        """Several tasks open on their results, unless a lesson says which curves to look at."""
        if has_tasks != self._has_tasks:
            self._has_tasks, buttons = has_tasks, self.modes.buttons
            buttons[_RESULTS].setVisible(has_tasks)
            buttons[_SIDE_BY_SIDE].setVisible(not has_tasks)
            buttons[_OVERLAID].setText(tr("Curves") if has_tasks else tr("Overlaid"))
            if self.modes.current() < _SCORES:
                self.modes.select(_RESULTS if has_tasks and not self.lesson.text() else _OVERLAID)

    def _show_mode(self) -> None:
        if (grouped := self._grouped) is None:
            return
        mode = self.modes.current()
        metrics = [grouped.request.metric] if mode == _SCORES else self._metrics(grouped)
        self.request = replace(grouped.request, plots=metrics)
        # Several tasks' scores need the whole width, and their curves have a view of their own.
        has_curves = mode in (_OVERLAID, _SIDE_BY_SIDE) or (mode == _SCORES and not self._has_tasks)
        self.grid.setVisible(has_curves)
        self.controls.setVisible(has_curves)
        self.controls.metrics_button.setVisible(mode != _SCORES)
        self.scores.setVisible(mode == _SCORES)
        self.summary.setVisible(not self._has_tasks or mode == _SCORES)
        self._body.setCurrentWidget(
            self.results if mode == _RESULTS else self.behaviours if mode == _BEHAVIOUR else self._curves
        )
        if has_curves:
            layout = for_each_task if self._has_tasks else side_by_side if mode == _SIDE_BY_SIDE else overlaid
            self._plotting.ask(partial(layout, grouped.cohorts, metrics, self.request))
        else:
            self._note.hide()
        if mode == _BEHAVIOUR:
            self.behaviours.show_cohorts(grouped.cohorts)

    def _metrics(self, grouped: _Grouped) -> list[str]:
        request, lesson, logged = grouped.request, grouped.lesson, grouped.logged
        if lesson:
            usual = list(lesson.metrics)
        elif self._has_tasks:
            usual = [curve_of_score(grouped.cohorts, request.metric)]
        else:
            usual = default_metrics([cohort.group.record for cohort in grouped.cohorts], logged)
        # The score takes the place of a metric that would be drawn against itself.
        usual = [
            request.metric if it == request.against else it for it in usual if lesson or not it.endswith("/*")
        ]
        chosen = self.controls.metrics(usual, logged)
        return list(dict.fromkeys(each for name in chosen for each in family_members(name, logged) or [name]))

    def _take_plots(self, plots: Plots) -> None:
        if (grouped := self._grouped) is None:
            return
        active = [cohort.group for cohort in grouped.cohorts if cohort.group.is_active]
        planned = max((group.record.total_steps for group in active if not self._has_tasks), default=0)
        self.grid.show_panels(plots.panels, 1 if self.modes.current() == _SCORES else plots.columns, planned)
        show_text(self._note, plots.note if self._curves.isVisibleTo(self) else "")
        if grouped.lesson is not self._lesson:
            self._lesson = grouped.lesson
            self.grid.set_logarithmic(grouped.lesson.logarithmic if grouped.lesson else ())

    def _take_findings(self, findings: _Findings) -> None:
        benchmark = findings.benchmark
        self.verdict.show_benchmark(benchmark, findings.offer.refusal)
        self.seeds.show_offer(findings.offer, findings.request)
        self.summary.show_comparison(benchmark.comparison, findings.columns)
        self.scores.show_comparison(benchmark.comparison)
        if len(benchmark.tasks) > 1:
            self.results.show_benchmark(benchmark)

    def _request_to_export(self) -> Request:
        """Of what is chosen, only what some run has."""
        logged = set(self._grouped.logged if self._grouped else ())
        return replace(
            self.request,
            metric=self.request.metric if self.request.metric in logged else "",
            smoothing=self.grid.smoothing,
            plots=[name for name in self.request.plots if name in logged],
            logarithmic=sorted(
                logged & {it.panel.metric for it in self.grid.plots if it.log_scale.isChecked()}
            ),
        )


def _group(
    entries: Sequence[Entry], contents: Mapping[str, Contents], request: Request, logged: Collection[str]
) -> _Grouped:
    cohorts = form_cohorts(entries, lambda run: contents[run.id], request.group_by, request.metric)
    documents = {it.config_hash: own for it in entries if (own := contents[it.run.id].document)}
    names = {entry.record.lesson for entry in entries}
    lesson = _lessons().get(name) if len(names) == 1 and (name := names.pop()) else None
    return _Grouped(request, cohorts, groupings(list(documents.values())), logged, lesson)


def _judge(cohorts: Sequence[Cohort], request: Request) -> _Findings:
    comparison = compare(
        cohorts, request.metric, request.centre, request.threshold, request.against == SECONDS
    )
    offer = offer_for(comparison, request.group_by)
    return _Findings(request, benchmark_of(comparison), score_table(comparison), offer)


@cache
def _lessons() -> dict[str, Lesson]:
    return {lesson.name: lesson for lesson in list_lessons()}
