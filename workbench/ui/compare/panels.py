"""What each plot of a comparison shows: groups overlaid, side by side, or a plot for each task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.analysis.comparison.cohorts import Cohort, by_task, worst_values
from workbench.analysis.comparison.scales import references_of
from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.analysis.exports.request import Request
from workbench.runs.metrics.catalogue import label_of
from workbench.runs.metrics.selection import why_absent
from workbench.system.translation import tr
from workbench.ui.compare.styles import colour_at, is_dashed
from workbench.ui.plots.panels import reference_rules
from workbench.ui.plots.trace import Panel, Trace

_MOST_COLUMNS = 8
_MOST_TRACES = 100
_MOST_TRACES_OF_A_TASK = 28
_MOST_PLOTS = 24
_MOST_IN_A_LEGEND = 12


@dataclass(frozen=True)
class Plots:
    panels: Sequence[Panel] = ()
    columns: int = 1
    note: str = ""
    """What there is no room to draw."""


def overlaid(cohorts: Sequence[Cohort], metrics: Sequence[str], request: Request) -> Plots:
    panels = [_panel(cohorts, metric, request) for metric in metrics]
    return Plots(panels, min(2, len(panels)), _first_groups(len(cohorts), _MOST_TRACES))


def side_by_side(cohorts: Sequence[Cohort], metrics: Sequence[str], request: Request) -> Plots:
    panels = []
    for metric in metrics:
        whole = _panel(cohorts, metric, request)
        panels += [
            replace(
                whole,
                traces=[trace],
                legend=True,
                why_empty=f"{own.name}\n{_why_empty(own, metric, request)}",
            )
            for trace, own in zip(whole.traces[:_MOST_COLUMNS], cohorts, strict=False)
        ]
    return Plots(panels, min(_MOST_COLUMNS, len(cohorts)), _first_groups(len(cohorts), _MOST_COLUMNS))


def for_each_task(cohorts: Sequence[Cohort], metrics: Sequence[str], request: Request) -> Plots:
    tasks = [[cohorts[place] for place in places] for places in by_task(cohorts)]
    wanted = [(own, metric) for own in tasks for metric in metrics]
    panels = []
    for own, metric in wanted[:_MOST_PLOTS]:
        panel = _panel(own, metric, request, _MOST_TRACES_OF_A_TASK)
        traces = [replace(trace, label=it.method) for trace, it in zip(panel.traces, own, strict=False)]
        has_legend = len(traces) <= _MOST_IN_A_LEGEND
        panels.append(
            replace(
                panel,
                traces=traces,
                title=own[0].task,
                task=own[0].task,
                caption=tr("Training reward") if metric == "reward/mean" else label_of(metric),
                legend=has_legend,
            )
        )
    note = _first_groups(max(map(len, tasks)), _MOST_TRACES_OF_A_TASK)
    if len(wanted) > _MOST_PLOTS:
        note = tr("Only the first {count} plots are drawn.", count=_MOST_PLOTS)
    return Plots(panels, 3 if len(metrics) == 3 else 2, note)


def _panel(cohorts: Sequence[Cohort], metric: str, request: Request, most: int = _MOST_TRACES) -> Panel:
    traces = []
    for cohort, worst in zip(cohorts[:most], worst_values(cohorts, metric), strict=False):
        curves, across = cohort.curves(metric, request.against)
        trace = Trace(
            cohort.name,
            colour_at(cohort.colour),
            curves,
            dashed=is_dashed(cohort.colour),
            across=across,
            branch=cohort.branch,
            membership=cohort.membership(metric, request.against, worst),
        )
        traces.append(trace)
    return Panel(
        metric,
        traces,
        _why_empty(cohorts[0], metric, request),
        against=request.against,
        centre=request.centre,
        threshold=request.threshold if metric == request.metric else None,
        rules=reference_rules(references_of(cohorts[:_MOST_COLUMNS], metric)),
    )


def _first_groups(count: int, most: int) -> str:
    return tr("Only the first {count} groups are drawn.", count=most) if count > most else ""


def _why_empty(cohort: Cohort, metric: str, request: Request) -> str:
    if request.against == STEPS or not cohort.curves(metric)[0]:
        return why_absent(cohort.group.record, metric)
    if request.against == SECONDS:
        return tr("This run's log has no times.")
    return tr("This run logged no {metric}.", metric=label_of(request.against))
