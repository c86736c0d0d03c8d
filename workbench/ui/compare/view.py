"""The comparison itself: the ticked runs as curves, scores or behaviour, over their summary."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial

from PySide6.QtWidgets import QWidget

from workbench.analysis.comparison.cohorts import Cohort, form_cohorts, worst_values
from workbench.analysis.comparison.score_table import Column, score_table
from workbench.analysis.comparison.verdicts import Comparison, compare, usual_metric
from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.analysis.exports.request import Request
from workbench.experiment.files.lessons import Lesson, list_lessons
from workbench.runs.groups import Group, group_entries
from workbench.runs.metrics.catalogue import label_of
from workbench.runs.metrics.selection import default_metrics, why_absent
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import in_thread
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.compare.behaviours import Behaviours
from workbench.ui.compare.choices import Choices
from workbench.ui.compare.exporting import Exporter
from workbench.ui.compare.scores import Scores
from workbench.ui.compare.styles import CurveStyle, curve_styles
from workbench.ui.compare.summary import Summary
from workbench.ui.plots.controls import PlotControls
from workbench.ui.plots.grid import PlotGrid
from workbench.ui.plots.panels import family_members
from workbench.ui.plots.trace import Panel, Trace
from workbench.ui.widgets.basic import Banner, Button, Segments
from workbench.ui.widgets.layouts import Folding, column, holding, row, stacked

_OVERLAID, _SIDE_BY_SIDE, _SCORES, _BEHAVIOUR = range(4)
_MOST_COLUMNS = 8
_MOST_TRACES = 100
Findings = tuple[Comparison, list[Column]]


class ComparisonView(QWidget):
    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model = runs_model
        self._run_ids: Collection[str] = ()
        self.request = Request(())
        """What is on show, as an export or a command would ask for it."""
        self._lesson: Lesson | None = None
        self._active: list[Group] = []
        self._next_judging: Callable[[], Findings] | None = None
        self.is_judging = False
        self.modes = Segments([tr("Overlaid"), tr("Side by side"), tr("Scores"), tr("Behaviour")])
        self._stop = Button(
            tr("Stop"), lambda: runs_model.stop(self._active), icon="stop", tip=tr("Stop the whole lesson")
        )
        self.lesson = Banner(self._stop)
        self.grid, self.behaviours, self.summary = PlotGrid(), Behaviours(), Summary()
        self.choices, self.scores, self.controls = Choices(), Scores(), PlotControls(self.grid)
        self.exporter = Exporter(self._request_to_export)
        tip = tr("Save a report, a figure or the curves")
        export = Button(tr("Export"), icon="save", tip=tip, menu=self.exporter.menu(self))
        self._body = stacked(holding(row((self.grid, 4), (self.scores, 3), spacing=10)), self.behaviours)
        self.modes.chosen.connect(self._refresh)
        for signal in (self.choices.changed, self.scores.changed, self.controls.metrics_changed):
            signal.connect(self._refresh)
        self.summary.more_requested.connect(self.modes.buttons[_SCORES].click)
        self._options = Folding((self.choices, 1), (self.controls, 0), spacing=6)
        top = row(self.modes, None, export)
        self.setLayout(column(top, self.exporter, self.lesson, self._options, (self._body, 1), self.summary))

    def show_runs(self, run_ids: Collection[str]) -> None:
        self._run_ids = run_ids
        self._refresh()

    def _refresh(self) -> None:
        runs_model, choices = self._runs_model, self.choices
        entries = [runs_model.entries[id] for id in self._run_ids if id in runs_model.entries]
        if not entries:
            self.grid.show_panels([], 1)
            return
        entries.sort(key=lambda it: (it.record.created, it.record.colour, it.record.seed, it.run.id))
        contents = [runs_model.contents(entry.run) for entry in entries]
        logged = {name for each in contents for name in each.curves}
        choices.offer([each.document for each in contents], logged)
        cohorts = form_cohorts(entries, runs_model.contents, choices.group_by.value)
        self.scores.offer(usual_metric(cohorts), logged)
        lesson = self._show_lesson(group_entries(entries))
        request = self.request = Request(
            [entry.run for entry in entries],
            metric=self.scores.judged_by.value,
            group_by=choices.group_by.value,
            centre=choices.centre.currentData(),
            threshold=self.scores.threshold,
            against=choices.against.value,
            plots=self._metrics(cohorts, lesson, logged),
        )
        self._judge(partial(_findings, cohorts, request))
        mode = self.modes.current()
        self._body.setCurrentIndex(int(mode == _BEHAVIOUR))
        self._options.setVisible(mode != _BEHAVIOUR)
        self.scores.setVisible(mode == _SCORES)
        self.controls.metrics_button.setVisible(mode != _SCORES)
        if mode == _BEHAVIOUR:
            self.behaviours.show_cohorts(cohorts)
            return
        self._show_curves(list(zip(cohorts, curve_styles(cohorts), strict=True)), mode)
        if lesson is not self._lesson:
            self._lesson = lesson
            self.grid.set_logarithmic(lesson.logarithmic if lesson else ())

    def _show_lesson(self, groups: Sequence[Group]) -> Lesson | None:
        names = {group.record.lesson for group in groups}
        lesson = _lessons().get(name) if len(names) == 1 and (name := names.pop()) else None
        self.lesson.say(lesson.text() if lesson else "")
        self._active = [group for group in groups if group.is_active]
        self._stop.setVisible(bool(self._active))
        return lesson

    def _metrics(
        self, cohorts: Sequence[Cohort], lesson: Lesson | None, logged: Collection[str]
    ) -> list[str]:
        records = [cohort.group.record for cohort in cohorts]
        usual = lesson.metrics if lesson else default_metrics(records, logged)
        # The score takes the place of a metric that would be drawn against itself.
        against, score = self.choices.against.value, self.scores.judged_by.value
        usual = [score if name == against else name for name in usual if lesson or not name.endswith("/*")]
        chosen = self.controls.metrics(usual, logged)
        return list(dict.fromkeys(each for name in chosen for each in family_members(name, logged) or [name]))

    def _show_curves(self, shown: Sequence[tuple[Cohort, CurveStyle]], mode: int) -> None:
        metrics = [self.request.metric] if mode == _SCORES else self.request.plots
        planned = max((each.group.record.total_steps for each, _ in shown if each.group.is_active), default=0)
        traces = {metric: self._traces(metric, shown) for metric in metrics}
        if mode == _SIDE_BY_SIDE:
            panels = [
                self._panel(metric, [trace], cohort, cohort.label)
                for metric in metrics
                for trace, (cohort, _) in zip(traces[metric][:_MOST_COLUMNS], shown, strict=False)
            ]
            self.grid.show_panels(panels, min(_MOST_COLUMNS, len(shown)), planned)
        else:
            caption = tr("the first {count} only", count=_MOST_TRACES) if len(shown) > _MOST_TRACES else ""
            panels = [self._panel(metric, traces[metric], shown[0][0], caption) for metric in metrics]
            self.grid.show_panels(panels, min(2, len(metrics)), planned)

    def _traces(self, metric: str, shown: Sequence[tuple[Cohort, CurveStyle]]) -> list[Trace]:
        against, traces = self.request.against, []
        worsts = worst_values([cohort for cohort, _ in shown], metric)
        for (cohort, style), worst in zip(shown[:_MOST_TRACES], worsts, strict=False):
            curves, across = cohort.curves(metric, against)
            trace = Trace(
                cohort.label,
                style.colour,
                curves,
                dashed=style.dashed,
                across=across,
                branch=cohort.branch,
                membership=cohort.membership(metric, against, worst),
            )
            traces.append(trace)
        return traces

    def _panel(self, metric: str, traces: Sequence[Trace], first: Cohort, caption: str) -> Panel:
        request = self.request
        return Panel(
            metric,
            traces,
            _why_empty(first, metric, request.against),
            caption,
            against=request.against,
            centre=request.centre,
            threshold=request.threshold if metric == request.metric else None,
        )

    def _judge(self, judging: Callable[[], Findings] | None) -> None:
        """Off the event loop, one at a time; of those that are asked for meanwhile, only the last."""
        self._next_judging = judging
        if judging and not self.is_judging:
            self.is_judging, self._next_judging = True, None
            call = in_thread(judging)
            call.done.connect(self._take_findings)
            call.failed.connect(self._take_findings)

    def _take_findings(self, findings: Findings | InputError) -> None:
        self.is_judging = False
        if isinstance(findings, InputError):
            self.summary.warning.show_error(findings)
        else:
            self.summary.show_comparison(*findings)
            self.scores.show_comparison(findings[0])
        self._judge(self._next_judging)

    def _request_to_export(self) -> Request:
        """Of what is chosen, only what some run has."""
        logged = {name for run in self.request.runs for name in self._runs_model.contents(run).curves}
        plots = [self.request.metric] if self.modes.current() == _SCORES else self.request.plots
        return replace(
            self.request,
            metric=self.request.metric if self.request.metric in logged else "",
            smoothing=self.grid.smoothing,
            plots=[name for name in plots if name in logged],
            logarithmic=sorted(
                logged & {it.panel.metric for it in self.grid.plots if it.log_scale.isChecked()}
            ),
        )


def _findings(cohorts: Sequence[Cohort], request: Request) -> Findings:
    comparison = compare(
        cohorts, request.metric, request.centre, request.threshold, request.against == SECONDS
    )
    return comparison, score_table(comparison)


def _why_empty(cohort: Cohort, metric: str, against: str) -> str:
    if against == STEPS or not cohort.curves(metric)[0]:
        return why_absent(cohort.group.record, metric)
    if against == SECONDS:
        return tr("This run's log has no times.")
    return tr("This run logged no {metric}.", metric=label_of(against))


@cache
def _lessons() -> dict[str, Lesson]:
    return {lesson.name: lesson for lesson in list_lessons()}
