"""Figures for a paper: one column wide for one plot and a page wide for more, in 8-point type."""

import io
import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator

from workbench.analysis.comparison.cohorts import Cohort
from workbench.analysis.comparison.verdicts import CENTRES, Comparison
from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.analysis.exports.drawn import drawn
from workbench.analysis.exports.fonts import fonts_for
from workbench.analysis.exports.plain_text import printable
from workbench.analysis.exports.request import Request
from workbench.runs.metrics.catalogue import look_up
from workbench.system.errors import InputError

Format = Literal["png", "svg", "pdf"]
Dash = Literal["-", "--", ":", "-."]

_OKABE_ITO = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
_DASHES: tuple[Dash, ...] = ("-", "--", ":", "-.")
_COLUMN_INCHES, _PAGE_INCHES, _ROW_INCHES = 3.4, 7.0, 2.2
_MOST_IN_LEGEND = 28
_MOST_PLOTS = 36
_STYLE: dict[str, Any] = {
    "font.size": 8,
    "text.parse_math": False,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "savefig.dpi": 300,
    # Text stays text, and in a PDF is not of Type 3, which publishers refuse.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "workbench",
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def line_styles(cohorts: Sequence[Cohort]) -> list[tuple[str, Dash]]:
    """Each one's colour and dash: the colour that it has in the window, unless an earlier one took that."""
    free = [(colour, dash) for dash in _DASHES for colour in _OKABE_ITO]
    chosen = []
    for cohort in cohorts:
        own = _OKABE_ITO[cohort.colour % len(_OKABE_ITO)], _DASHES[0]
        chosen.append(free.pop(free.index(own) if own in free else 0) if free else own)
    return chosen


def curves_figure(comparison: Comparison, request: Request, format: Format) -> bytes:
    if not (metrics := request.metrics_to_draw(comparison)[:_MOST_PLOTS]):
        raise InputError(f"These runs have no curve to draw against {request.against}. Choose another axis.")
    cohorts = comparison.cohorts

    def draw(figure: Figure) -> None:
        columns = 2 if len(metrics) == 4 else min(3, len(metrics))
        rows = math.ceil(len(metrics) / columns)
        for place, metric in enumerate(metrics, start=1):
            axes = figure.add_subplot(rows, columns, place)
            _draw_metric(axes, cohorts, metric, request)
            if metric == comparison.metric and comparison.threshold is not None:
                axes.axhline(comparison.threshold, color="#777777", linewidth=0.6, linestyle="--")
        width = _COLUMN_INCHES if columns == 1 else _PAGE_INCHES
        figure.set_size_inches(width, rows * _ROW_INCHES + _add_legend(figure, cohorts, width))

    return _render(draw, [*metrics, request.against, *(cohort.label for cohort in cohorts)], format)


def scores_figure(comparison: Comparison, format: Format) -> bytes:
    """Each run's score as a dot, or a cross if it was lost, under its cohort's centre and interval."""
    cohort_scores = comparison.cohort_scores[: 4 * _MOST_IN_LEGEND]
    cohorts = [cohort_score.cohort for cohort_score in cohort_scores]

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        for row, (cohort_score, (colour, _)) in enumerate(
            zip(cohort_scores, line_styles(cohorts), strict=True)
        ):
            scores, lost = np.array(cohort_score.scores), np.array(cohort_score.lost)
            heights = row + np.linspace(-0.16, 0.16, len(scores)) * (len(scores) > 1)
            axes.scatter(scores[~lost], heights[~lost], s=9, color=colour, linewidths=0, zorder=3)
            axes.scatter(
                scores[lost], heights[lost], s=12, color=colour, marker="x", linewidths=0.8, zorder=3
            )
            if interval := cohort_score.estimate.interval:
                axes.fill_betweenx([row - 0.28, row + 0.28], *interval, color=colour, alpha=0.2, linewidth=0)
                axes.vlines(cohort_score.estimate.value, row - 0.32, row + 0.32, color=colour, linewidth=1.4)
        axes.set_yticks(range(len(cohorts)), [_wrapped(cohort.label, 44) for cohort in cohorts])
        axes.set_ylim(len(cohorts) - 0.5, -0.5)
        axes.set_xlabel(
            f"Final {_title(comparison.metric)}: runs, {CENTRES[comparison.centre]} and bootstrap interval"
        )
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        figure.set_size_inches(_PAGE_INCHES, 0.55 + 0.4 * len(cohorts))

    return _render(draw, [comparison.metric, *(cohort.label for cohort in cohorts)], format)


def _render(draw: Callable[[Figure], None], texts: Sequence[str], format: Format) -> bytes:
    # The default style comes first, so that a user's own settings, such as TeX, change nothing.
    with style.context(["default", _STYLE | {"font.family": fonts_for(printable("".join(texts)))}]):
        draw(figure := Figure(layout=ConstrainedLayoutEngine(wspace=0.05, hspace=0.05)))
        figure.savefig(content := io.BytesIO(), format=format, metadata=_UNDATED.get(format))
    return content.getvalue()


def _draw_metric(axes: Axes, cohorts: Sequence[Cohort], metric: str, request: Request) -> None:
    lines, styles = drawn(cohorts, metric, request), line_styles(cohorts)
    x_title, unit = _x_axis(request.against, max((each.outline.x[-1] for each in lines), default=1))
    for each in lines:
        cohort, (colour, dash), shape, outline = (
            cohorts[each.place],
            styles[each.place],
            each.shape,
            each.outline,
        )
        x, start = outline.x / unit, 0
        if cohort.branch is not None and not shape.style.is_path:
            start = max(0, int(outline.x.searchsorted(shape.place_of(cohort.branch), "right")) - 1)
            axes.plot(x[: start + 1], outline.line[: start + 1], color=colour, linewidth=0.5, alpha=0.5)
            fork = x[start], outline.line[start]
            axes.plot(*fork, "o", color=colour, markerfacecolor="white", markersize=3.5, zorder=4)
        if outline.band is not None:
            least, most = (edge[start:] for edge in outline.band)
            axes.fill_between(x[start:], least, most, color=colour, alpha=0.2, linewidth=0)
        faint = [] if outline.raw is None else [(x[start:], outline.raw[start:])]
        for strand in (*faint, *((own / unit, values) for own, values in outline.strands)):
            axes.plot(*strand, color=colour, alpha=0.25, linewidth=0.5)
        marker = "o" if np.isfinite(outline.line).sum() <= 25 else ""
        line = x[start:], outline.line[start:]
        axes.plot(*line, color=colour, linestyle=dash, linewidth=1.2, marker=marker, markersize=2, zorder=3)
    axes.set_xlabel(x_title)
    axes.set_ylabel(_wrapped(_title(metric), 32))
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
        return "Steps" if against == STEPS else _title(against), 1
    name, unit = ("h", 3600) if greatest > 7200 else ("min", 60) if greatest > 180 else ("s", 1)
    return f"Training time ({name})", unit


def _add_legend(figure: Figure, cohorts: Sequence[Cohort], width: float) -> float:
    """Returns the inches of height that it needs."""
    letters = int(15 * width)
    names = [
        _wrapped(cohort.label + (f", n = {len(cohort.entries)}" if cohort.entries[1:] else ""), letters)
        for cohort in cohorts[:_MOST_IN_LEGEND]
    ]
    lines = [
        Line2D([], [], color=colour, linestyle=dash)
        for colour, dash in line_styles(cohorts[:_MOST_IN_LEGEND])
    ]
    if len(cohorts) > _MOST_IN_LEGEND:
        names.append(f"and {len(cohorts) - _MOST_IN_LEGEND} more")
        lines.append(Line2D([], [], linestyle=""))
    for columns in range(min(4, len(names)), 0, -1):
        legend = figure.legend(lines, names, loc="outside upper center", ncols=columns, frameon=False)
        box = legend.get_window_extent()
        if box.width / figure.dpi <= width or columns == 1:
            break
        legend.remove()
    return box.height / figure.dpi


def _title(name: str) -> str:
    metric = look_up(name)
    return printable(f"{metric.label} ({metric.unit})" if metric.unit else metric.label)


def _wrapped(text: str, letters: int) -> str:
    # Chinese letters are twice as wide.
    width = letters // 2 if sum(ord(letter) > 0x2E80 for letter in text) > letters // 4 else letters
    return textwrap.fill(printable(text), width, max_lines=3, placeholder="…")
