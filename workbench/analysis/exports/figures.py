"""Figures of a comparison's curves and final scores."""

import math
import warnings
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from workbench.analysis.comparison.cohorts import Cohort
from workbench.analysis.comparison.scales import references_of
from workbench.analysis.comparison.verdicts import CENTRES, Comparison
from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.analysis.exports.drawn import drawn
from workbench.analysis.exports.paper import (
    GUIDE,
    INCHES,
    MOST_IN_LEGEND,
    Format,
    Pen,
    add_legend,
    metric_title,
    render,
    wrapped,
)
from workbench.analysis.exports.request import Request
from workbench.system.errors import InputError

_MOST_PLOTS = 36


def curves_figure(comparison: Comparison, request: Request, format: Format) -> bytes:
    """A plot for each metric, and for each task, since two tasks' scores have no scale in common."""
    cohorts, tasks = comparison.cohorts, comparison.tasks
    metrics = request.metrics_for_each_task(comparison) if tasks[1:] else request.metrics_to_draw(comparison)
    plots = [
        (metric, own)
        for metric in metrics
        for own in ([cohort for cohort in cohorts if cohort.task == task] for task in tasks)
        if any(cohort.curves(metric, request.against)[0] for cohort in own)
    ]
    if not plots:
        raise InputError(f"These runs have no curve to draw against {request.against}. Choose another axis.")
    if len(plots) > _MOST_PLOTS:
        warnings.warn(f"The figure has only the first {_MOST_PLOTS} of {len(plots)} plots.", stacklevel=1)
        plots = plots[:_MOST_PLOTS]
    width = request.width or ("page" if plots[1:] else "column")
    columns = min(len(plots), 2 if width == "column" or len(plots) == 4 else 3)
    rows, inches = math.ceil(len(plots) / columns), INCHES[width]

    def draw(figure: Figure) -> None:
        for place, (metric, own) in enumerate(plots):
            axes = figure.add_subplot(rows, columns, place + 1)
            _draw_metric(axes, own, metric, request)
            if metric == comparison.metric and comparison.threshold is not None:
                axes.axhline(comparison.threshold, **GUIDE)
            elif (solved := references_of(own, metric).solved) is not None and axes.get_yscale() != "log":
                _draw_solved(axes, solved)
            if tasks[1:]:
                axes.set_title(wrapped(own[0].task, int(14 * inches / columns)))
                if len(metrics) == 1 and place % columns:
                    axes.set_ylabel("")
            if inches / columns < 2:
                axes.locator_params("x", nbins=3)
        height = rows * min(2.2, 0.35 + 0.7 * inches / columns)
        figure.set_size_inches(inches, height + add_legend(figure, _pens(comparison), inches))

    return render(draw, [*metrics, request.against, *tasks, *(cohort.name for cohort in cohorts)], format)


def scores_figure(comparison: Comparison, format: Format) -> bytes:
    """Each run's score as a dot, or a cross if it was lost, under its cohort's centre and interval."""
    cohort_scores = comparison.cohort_scores[: 4 * MOST_IN_LEGEND]
    cohorts = [cohort_score.cohort for cohort_score in cohort_scores]

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        for row, cohort_score in enumerate(cohort_scores):
            colour = Pen(cohort_score.cohort.colour).colour
            scores, lost = np.array(cohort_score.scores), np.array(cohort_score.lost)
            heights = row + np.linspace(-0.16, 0.16, len(scores)) * (len(scores) > 1)
            axes.scatter(scores[~lost], heights[~lost], s=9, color=colour, linewidths=0, zorder=3)
            axes.scatter(
                scores[lost], heights[lost], s=12, color=colour, marker="x", linewidths=0.8, zorder=3
            )
            if interval := cohort_score.estimate.interval:
                axes.fill_betweenx([row - 0.28, row + 0.28], *interval, color=colour, alpha=0.2, linewidth=0)
                axes.vlines(cohort_score.estimate.value, row - 0.32, row + 0.32, color=colour, linewidth=1.4)
        axes.set_yticks(range(len(cohorts)), [wrapped(cohort.name, 44) for cohort in cohorts])
        axes.set_ylim(len(cohorts) - 0.5, -0.5)
        centre = CENTRES[comparison.centre]
        axes.set_xlabel(f"Final {metric_title(comparison.metric)}: runs, {centre} and bootstrap interval")
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        figure.set_size_inches(INCHES["page"], 0.55 + 0.4 * len(cohorts))

    return render(draw, [comparison.metric, *(cohort.name for cohort in cohorts)], format)


def _pens(comparison: Comparison) -> dict[str, Pen]:
    """By the name in the legend, which gives the number of runs if that is the same on every task."""
    pens, has_tasks = {}, len(comparison.tasks) > 1
    for cohort in comparison.cohorts:
        counts = {len(other.entries) for other in comparison.cohorts if other.method == cohort.method}
        count = f", n = {len(cohort.entries)}" if len(counts) == 1 and cohort.entries[1:] else ""
        pens[(cohort.method if has_tasks else cohort.name) + count] = Pen(cohort.colour)
    return pens


def _draw_solved(axes: Axes, solved: float) -> None:
    axes.axhline(solved, **GUIDE)
    note = axes.annotate("solved", (0, solved), (3, -2), axes.get_yaxis_transform(), "offset points")
    note.set(va="top", size=6, color=GUIDE["color"])


def _draw_metric(axes: Axes, cohorts: Sequence[Cohort], metric: str, request: Request) -> None:
    lines = drawn(cohorts, metric, request)
    x_title, unit = _x_axis(request.against, max((each.outline.x[-1] for each in lines), default=1))
    for each in lines:
        cohort, shape, outline = cohorts[each.place], each.shape, each.outline
        colour = Pen(cohort.colour).colour
        x, start = outline.x / unit, 0
        if cohort.branch is not None and not shape.style.is_path:
            start = max(0, int(outline.x.searchsorted(shape.place_of(cohort.branch), "right")) - 1)
            axes.plot(x[: start + 1], outline.line[: start + 1], color=colour, linewidth=0.5, alpha=0.5)
            fork = x[start], outline.line[start]
            axes.plot(*fork, "o", color=colour, markerfacecolor="white", markersize=3.5, zorder=4)
        if outline.band is not None:
            least, most = (edge[start:] for edge in outline.band)
            axes.fill_between(x[start:], least, most, color=colour, alpha=0.16, linewidth=0)
        faint = [] if outline.raw is None else [(x[start:], outline.raw[start:])]
        for strand in (*faint, *((own / unit, values) for own, values in outline.strands)):
            axes.plot(*strand, color=colour, alpha=0.25, linewidth=0.5)
        (line,) = axes.plot(x[start:], outline.line[start:], **Pen(cohort.colour).line)
        if np.isfinite(outline.line[start:]).sum() <= 12:
            line.set_markevery(None)
    axes.set_xlabel(x_title)
    axes.set_ylabel(wrapped(metric_title(metric), 26))
    axes.grid(axis="y")
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10], integer=request.against == STEPS))
    if request.against == STEPS:
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    if metric in request.logarithmic and any(each.shape.has_positive() for each in lines):
        # The usual labels of a log scale are mathtext, which is off.
        axes.set_yscale("log")
        bottom, top = axes.get_ylim()
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter(
            lambda y, _: f"{y:g}" if top < 300 * bottom and f"{y:e}"[0] in "25" else ""
        )


def _x_axis(against: str, greatest: float) -> tuple[str, float]:
    if against != SECONDS:
        return "Steps" if against == STEPS else metric_title(against), 1
    name, unit = ("h", 3600) if greatest > 7200 else ("min", 60) if greatest > 180 else ("s", 1)
    return f"Training time ({name})", unit
