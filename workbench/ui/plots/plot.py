"""One metric's plot, with its title, latest value, log scale and readout."""

import html
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtWidgets import QSizePolicy

from workbench.analysis.curves.shapes import SECONDS, STEPS, Outline, Shape, Style
from workbench.analysis.statistics.estimates import Array
from workbench.runs.metrics.catalogue import label_of, look_up
from workbench.system.translation import tr
from workbench.ui.plots.canvas import Canvas
from workbench.ui.plots.layer import Layer, Stroke
from workbench.ui.plots.readout import Readout, Value
from workbench.ui.plots.trace import Marker, Panel, Rule, Trace
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Button, Card, ElidedLabel, label, tooltip
from workbench.ui.widgets.layouts import column, row, stacked
from workbench.ui.widgets.painting import RIGHT

Span = tuple[float, float]

CROWD = 12
"""More curves than this cannot all be drawn in full detail in one frame."""
_MOST_BINS_IN_A_CROWD = 220
_HEADING_HEIGHT = 30
_PIXELS_TO_A_BIN = 2
_MARKER_REACH = 10
# Taking in this many points holds the event loop for some 15 ms. A longer curve takes several turns.
_POINTS_AT_A_TIME = 200_000


class Plot(Card):
    outdated = Signal()

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.subject = look_up(panel.metric)
        self.panel = replace(panel, traces=())
        self.heights: Span | None = None
        """The least and greatest height that it last drew."""
        self._shapes: dict[object, Shape] = {}
        self._drawn: list[tuple[Trace, Shape]] = []
        name = panel.title or label_of(panel.metric)
        self.canvas = Canvas(panel.against)
        self.canvas.setAccessibleName(tr("Plot of {label}", label=name))
        self.canvas.setAccessibleDescription(tr(self.subject.meaning))
        self.canvas.view.sigResized.connect(self._outdate)
        self.layer = Layer(self.canvas.view)
        self.log_scale = Button(tr("log"), self.outdated.emit, role="tiny", tip=tr("Logarithmic scale"))
        self.log_scale.setAccessibleName(tr("Logarithmic scale"))
        self.log_scale.setCheckable(True)
        title = self._title = ElidedLabel(name, "strong")
        title.setFixedHeight(_HEADING_HEIGHT)
        directions = {"higher": tr("Higher is better."), "lower": tr("Lower is better.")}
        direction = directions.get(self.subject.better or "", "")
        title.setToolTip(tooltip(f"{tr(self.subject.meaning)} {direction}\n\n{panel.metric}".strip()))
        self._caption = ElidedLabel(role="caption", cut=Qt.TextElideMode.ElideMiddle)
        # The title has the first claim on a narrow plot's room.
        self._caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._latest = label(role="strong")
        # A steady width, or each new value would lay the plot out and paint it again.
        self._latest.setFixedWidth(66)
        self._latest.setAlignment(RIGHT)
        self.legend = label(role="caption", wrap=True)
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self.legend.setContentsMargins(8, 0, 4, 0)
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setContentsMargins(16, 0, 16, 10)
        self._body = stacked(self.message, self.canvas)
        header = row(title, (self._caption, 1), self._latest, self.log_scale, spacing=6, margins=(8, 0, 2, 0))
        self.setLayout(column(header, self.legend, (self._body, 1), spacing=0, margins=(4, 4, 4, 6)))
        self.readout = Readout(self)
        self.position = label(role="position")
        """The crosshair's x, which stands over the axis."""
        self.position.setParent(self)
        self.position.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.position.hide()

    @property
    def traces(self) -> Sequence[Trace]:
        return self.panel.traces

    @property
    def curve_count(self) -> int:
        return sum(len(trace.curves) for trace in self.traces)

    @property
    def outlines(self) -> list[Outline]:
        """What it last drew of each trace."""
        return [stroke.outline for stroke in self.layer.strokes]

    def show_panel(self, panel: Panel) -> None:
        traces = [trace for trace in panel.traces if trace.curves]
        before, self.panel = self.panel, replace(panel, traces=traces, markers=tuple(panel.markers))
        self._caption.setText(panel.caption or self._usual_caption())
        self.message.setText(panel.why_empty)
        self._body.setCurrentIndex(1 if traces else 0)
        self.log_scale.setVisible(bool(traces))
        self.legend.setVisible(panel.legend and bool(traces))
        self.legend.setText(" &nbsp; ".join(map(_legend_entry, traces)) if panel.legend else "")
        bold = [trace for trace in traces if trace.bold and trace.role == "line"]
        alone = len(bold) == 1 and len(bold[0].curves) == 1 and not bold[0].membership.absent
        alone = alone and bold[0].metric in ("", panel.metric) and not panel.task and panel.against == STEPS
        self._latest.setText(formatting.number(bold[0].curves[0].values[-1]) if alone else "")
        self._latest.setVisible(alone)
        same_traces = list(map(Trace.fingerprint, traces)) == list(map(Trace.fingerprint, before.traces))
        if not same_traces or replace(before, traces=traces) != self.panel:
            self.outdated.emit()

    def catch_up(self, smoothing: float) -> bool:
        """Take in some of the traces' new points. Returns whether that was all of them."""
        known, self._shapes, self._drawn = self._shapes, {}, []
        panel, left, drawn = self.panel, _POINTS_AT_A_TIME, []
        for trace in self.traces:
            style = Style(trace.metric or panel.metric, panel.against, smoothing, panel.centre)
            key = (style, *(curve.lineage for curve in trace.curves + trace.across))
            shape = self._shapes[key] = known.get(key) or Shape(style)
            shape.count_as(trace.membership)
            left -= shape.follow(trace.curves, trace.across, left)
            drawn.append((trace, shape))
        if left:
            self._drawn = drawn
        return bool(left)

    def extents(self) -> list[Span]:
        return [extent for _, shape in self._drawn if (extent := shape.extent())]

    def draw(self, span: Span) -> None:
        has_positive = any(shape.has_positive() for _, shape in self._drawn)
        if has_positive != self.log_scale.isEnabled():
            self.log_scale.setEnabled(has_positive)
            self.log_scale.setToolTip(
                tr("Logarithmic scale") if has_positive else tr("A log scale needs values above 0")
            )
        logarithmic = self.log_scale.isChecked() and has_positive
        bins = max(25, int(self.canvas.view.width()) // _PIXELS_TO_A_BIN)
        if self.curve_count > CROWD:
            bins = min(bins, _MOST_BINS_IN_A_CROWD)
        strokes = []
        for trace, shape in self._drawn:
            outline = shape.outline(*span, bins)
            outline = _in_powers_of_ten(outline) if logarithmic else outline
            strokes.append(Stroke(trace, outline, _inherited(trace, shape, outline), shape.style.is_path))
        rules = [*self.panel.rules, *([] if self.panel.threshold is None else [Rule(self.panel.threshold)])]
        if logarithmic:
            rules = [replace(rule, height=math.log10(rule.height)) for rule in rules if rule.height > 0]
        self.heights = _heights(strokes, rules)
        flags = [(x, each.tone) for each in self.panel.markers if (x := self.place_of(each.step)) is not None]
        self.layer.show_strokes(strokes, flags, rules, self.panel.filled)
        self.canvas.show_scale(logarithmic)
        self.canvas.show_span(span)

    def frame(self, low: float, high: float) -> None:
        """Set the range of heights, which plots side by side have in common."""
        # Smoothing a constant leaves rounding errors, which are not worth an axis of their own.
        is_flat = high - low <= max(1e-9 * abs(high), 1e-200)
        margin = (0.1 * abs(high) or 1.0) if is_flat else 0.04 * (high - low)
        # Rounded outwards, the range holds still while the curves move a little.
        notch = 2.0 ** math.ceil(math.log2(margin))
        heights = [notch * math.floor((low - margin) / notch), notch * math.ceil((high + margin) / notch)]
        if self.canvas.view.viewRange()[1] != heights:
            self.canvas.view.setYRange(*heights, padding=0)
            self.layer.outdate()

    def place_of(self, step: float) -> float | None:
        """The x of a step, on the first bold trace."""
        if self.panel.against == STEPS:
            return step
        places = (shape.place_of(step) for trace, shape in self._drawn if trace.bold)
        return next((x for x in places if np.isfinite(x)), None)

    def step_at(self, x: float) -> float | None:
        if marker := next(iter(self._markers_near(x)), None):
            return marker.step
        if self.panel.against == STEPS:
            return x
        readings = (shape.read_at(x) for trace, shape in self._drawn if trace.bold)
        return next((reading.step for reading in readings if reading), None)

    def point_at(self, x: float | None) -> None:
        self.canvas.show_crosshair(x)
        self.position.setVisible(x is not None and bool(self.traces))
        if x is None:
            self.readout.hide()
            return
        left = self._title.geometry().right() + 2
        self.readout.setGeometry(left, self._title.y(), self.width() - left - 8, _HEADING_HEIGHT)
        self.readout.show_values(self._values_at(x), " · ".join(each.text for each in self._markers_near(x)))
        self.position.setText(self._position(x))
        self.position.adjustSize()
        view = self.canvas.view
        foot = self.canvas.mapFromScene(view.mapViewToScene(QPointF(x, view.viewRange()[1][0])))
        foot, width = self.canvas.mapTo(self, foot), self.position.width()
        self.position.move(max(4, min(foot.x() - width // 2, self.width() - width - 4)), foot.y() + 3)

    def _values_at(self, x: float) -> list[Value]:
        """Those of faint lines come last, as they may not fit."""
        values = []
        for trace, shape in sorted(self._drawn, key=lambda each: not each[0].bold and each[0].role == "line"):
            reading = shape.read_at(x)
            if reading and (trace.role != "dots" or abs(shape.place_of(reading.step) - x) <= self._reach()):
                name = trace.label if len(trace.label) <= 28 else f"{trace.label[:8]}…{trace.label[-19:]}"
                name = name if len(self._drawn) > 1 else ""
                values.append(Value(formatting.number(reading.value), name, trace.colour))
        return values

    def _reach(self) -> float:
        """How far in x the pointer may be from what it points at."""
        low, high = self.canvas.view.viewRange()[0]
        return float(_MARKER_REACH * (high - low) / max(1, self.canvas.view.width()))

    def _markers_near(self, x: float) -> list[Marker]:
        places = ((marker, self.place_of(marker.step)) for marker in self.panel.markers)
        return [marker for marker, place in places if place is not None and abs(place - x) <= self._reach()]

    def _position(self, x: float) -> str:
        if self.panel.against == STEPS:
            return tr("step {step:,.0f}", step=x)
        if self.panel.against == SECONDS:
            return formatting.duration(x) if x >= 10 else tr("{seconds} s", seconds=f"{x:.2g}")
        return f"{label_of(self.panel.against)} {formatting.number(x)}"

    def _usual_caption(self) -> str:
        if any(trace.role == "dots" for trace in self.traces):
            return tr("the line is training, and the dots are evaluations")
        if self.panel.against in (STEPS, SECONDS):
            return tr(self.subject.unit)
        return tr("against {metric}", metric=label_of(self.panel.against))

    def _outdate(self) -> None:
        self.outdated.emit()


def _heights(strokes: Sequence[Stroke], rules: Sequence[Rule]) -> Span | None:
    """A random policy's score may be so far off that the curves would be flattened to show it."""
    goals = np.array([rule.height for rule in rules if rule.is_goal])
    heights = np.concatenate([goals, *(stroke.heights() for stroke in strokes)])
    if not len(heights := heights[np.isfinite(heights)]):
        return None
    low, high = float(heights.min()), float(heights.max())
    near = [rule.height for rule in rules if low - 2 * (high - low) <= rule.height <= high + 2 * (high - low)]
    return min([low, *near]), max([high, *near])


def _inherited(trace: Trace, shape: Shape, outline: Outline) -> int:
    if trace.branch is None or shape.style.is_path:
        return 0
    return int(outline.x.searchsorted(shape.place_of(trace.branch), "right"))


def _log10(values: Array) -> Array:
    return np.log10(np.where(values > 0, values, np.nan))


def _in_powers_of_ten(outline: Outline) -> Outline:
    """What a log scale cannot show is marked as a gap."""
    left_out = outline.x[(outline.line if outline.raw is None else outline.raw) <= 0]
    return Outline(
        outline.x,
        _log10(outline.line),
        None if outline.raw is None else _log10(outline.raw),
        None if outline.band is None else (_log10(outline.band[0]), _log10(outline.band[1])),
        [(x, _log10(y)) for x, y in outline.strands],
        np.concatenate([outline.gaps, left_out[:: 1 + len(left_out) // 60]]),
        (outline.spikes[0], _log10(outline.spikes[1])),
    )


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _dot(trace: Trace) -> str:
    return f"<span style='color: {trace.colour.name()}'>●</span>"


def _legend_entry(trace: Trace) -> str:
    """A short name stays on one line. A long one wraps, since its end may be what sets it apart."""
    name = html.escape(_shortened(trace.label, 120))
    return f"{_dot(trace)}&nbsp;{name.replace(' ', '&nbsp;') if len(trace.label) <= 28 else name}"
