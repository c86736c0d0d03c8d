"""A grid of plots with one smoothing, and one span and crosshair for all that are against the same thing."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QSizePolicy

from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.ui.plots.plot import CROWD, Plot, Span
from workbench.ui.plots.trace import Panel
from workbench.ui.widgets.layouts import holding, lattice
from workbench.ui.widgets.theme import theme

_TICK_MILLISECONDS = 8
_RESTING_MILLISECONDS = 80


class PlotGrid(QScrollArea):
    zoomed = Signal(bool)
    step_clicked = Signal(float, str)
    """Carries the step, and the plot's metric."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plots: list[Plot] = []
        self._shape = (0, False)
        self.smoothing = 0.0
        self._whole: dict[str, Span] = {}
        self._chosen: dict[str, Span] = {}
        """Both by the plots' axis."""
        self._pinned: float | None = None
        self._outdated: dict[Plot, None] = {}
        self._dragged: Plot | None = None
        self._layout = lattice(12)
        self.setWidget(holding(self._layout))
        self._ticker = QTimer(self, interval=_TICK_MILLISECONDS)
        self._ticker.timeout.connect(self._tick)
        theme().changed.connect(self._outdate_all)

    @property
    def is_drawn(self) -> bool:
        return not self._outdated

    def show_panels(
        self, panels: Sequence[Panel], columns: int, planned_steps: float = 0, lead: bool = False
    ) -> None:
        """`planned_steps` keeps room for a live run, so that its curves grow across a steady axis.

        With `lead`, the first plot has a taller row to itself.
        """
        keys = [panel.key for panel in panels]
        if keys != [plot.panel.key for plot in self.plots] or (columns, lead) != self._shape:
            self._arrange(panels, columns, lead)
        for plot, panel in zip(self.plots, panels, strict=True):
            plot.show_panel(panel)
        for axis in {panel.axis for panel in panels if panel.against == STEPS}:
            curves = [curve for plot in self._along(axis) for trace in plot.traces for curve in trace.curves]
            steps = max([1, planned_steps, *(curve.steps[-1] for curve in curves)])
            self._set_whole(axis, (float(min([0, *(it.steps[0] for it in curves)])), 1.01 * float(steps)))

    def set_smoothing(self, weight: float) -> None:
        self.smoothing = weight
        self._outdate_all()

    def set_logarithmic(self, metrics: Collection[str]) -> None:
        for plot in self.plots:
            plot.log_scale.setChecked(plot.subject.name in metrics)
        self._outdate_all()

    def pin_step(self, step: float | None) -> None:
        """Keep a line at this step on every plot."""
        self._pinned = step
        for plot in self.plots:
            self._pin(plot)

    def choose_span(self, span: Span | None, axis: str = STEPS) -> None:
        """Zoom the plots that have this axis, or with None show the whole of every plot."""
        if span is None:
            self._chosen.clear()
        elif whole := self._whole.get(axis):
            # A span that is dragged past an end keeps its width.
            width = min(span[1] - span[0], whole[1] - whole[0])
            low = max(whole[0], min(span[0], whole[1] - width))
            if width == whole[1] - whole[0]:
                self._chosen.pop(axis, None)
            elif width >= (1 if axis.partition(" ")[0] == STEPS else 1e-9 * (whole[1] - whole[0])):
                self._chosen[axis] = (low, low + width)
        self.zoomed.emit(bool(self._chosen))
        self._outdate_all()

    def _set_whole(self, axis: str, whole: Span) -> None:
        if whole != self._whole.get(axis):
            self._whole[axis] = whole
            low, high = self._chosen.get(axis, whole)
            if high <= whole[0] or low >= whole[1]:
                del self._chosen[axis]
                self.zoomed.emit(bool(self._chosen))
            for plot in self._along(axis):
                self._outdate(plot)

    def _arrange(self, panels: Sequence[Panel], columns: int, lead: bool) -> None:
        spare, self.plots, self._shape = self.plots, [], (columns, lead)
        skipped = columns - 1 if lead else 0
        for index, panel in enumerate(panels):
            kept = next((plot for plot in spare if plot.panel.key == panel.key), None)
            plot = kept or self._make_plot(panel)
            spare = [other for other in spare if other is not plot]
            self.plots.append(plot)
            self._layout.removeWidget(plot)
            plot.setMinimumSize(*((180, 130) if lead and index else (230, 168)))
            if index == 0:
                self._layout.addWidget(plot, 0, 0, 1, 1 + skipped)
            else:
                self._layout.addWidget(plot, *divmod(index + skipped, columns))
        for plot in spare:
            self._outdated.pop(plot, None)
            self._layout.removeWidget(plot)
            plot.hide()
            plot.deleteLater()
        for index in range(self._layout.columnCount()):
            self._layout.setColumnStretch(index, int(index < columns))
        for index in range(self._layout.rowCount()):
            self._layout.setRowStretch(index, 2 * (index * columns < len(panels) + skipped))
        if lead:
            self._layout.setRowStretch(0, 3)
        self._chosen = {axis: span for axis, span in self._chosen.items() if self._along(axis)}
        self.zoomed.emit(bool(self._chosen))
        self._outdate_all()

    def _make_plot(self, panel: Panel) -> Plot:
        plot = Plot(panel)
        # Or a legend, which wraps, would make the plot as tall as its canvas would like to be.
        plot.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        plot.outdated.connect(partial(self._outdate, plot))
        plot.log_scale.clicked.connect(partial(self._share_scale, plot))
        plot.canvas.span_chosen.connect(partial(self._move, plot))
        plot.canvas.pointed.connect(partial(self._point_at, panel.axis))
        plot.canvas.picked.connect(partial(self._pick, plot))
        return plot

    def _alike(self, plot: Plot) -> list[Plot]:
        return [other for other in self.plots if other.panel.key == plot.panel.key]

    def _along(self, axis: str) -> list[Plot]:
        return [plot for plot in self.plots if plot.panel.axis == axis]

    def _share_scale(self, plot: Plot) -> None:
        for other in self._alike(plot):
            other.log_scale.setChecked(plot.log_scale.isChecked())
            self._outdate(other)

    def _outdate(self, plot: Plot) -> None:
        if plot in self.plots:
            self._outdated[plot] = None
            if not self._ticker.isActive():
                self._ticker.start(_TICK_MILLISECONDS)

    def _outdate_all(self) -> None:
        for plot in self.plots:
            self._outdate(plot)

    def _move(self, dragged: Plot, span: Span | None) -> None:
        """A pan or zoom moves every plot in the same frame, which the next tick draws."""
        self.choose_span(span, dragged.panel.axis)
        self._dragged = dragged
        self._ticker.start(0)

    def _tick(self) -> None:
        """One plot a tick, so that the event loop is never held for the whole grid."""
        dragged, self._dragged = self._dragged, None
        due, rest = list(self._outdated)[:1], _TICK_MILLISECONDS
        if dragged and dragged in self._outdated:
            due = self._along(dragged.panel.axis)
            if sum(plot.curve_count for plot in due) > CROWD:
                # The others stretch the picture that they have, until the dragging stops.
                for plot in due:
                    plot.canvas.show_span(self._span(plot.panel.axis))
                due, rest = [dragged], _RESTING_MILLISECONDS
        for plot in due:
            if plot.catch_up(self.smoothing):
                self._draw(plot)
        if self._outdated:
            self._ticker.start(rest)
        else:
            self._ticker.stop()

    def _span(self, axis: str) -> Span:
        return self._chosen.get(axis) or self._whole.get(axis, (0.0, 1.0))

    def _draw(self, plot: Plot) -> None:
        axis = plot.panel.axis
        if plot.panel.against != STEPS:
            ends = [end for other in self._along(axis) for extent in other.extents() for end in extent]
            low, high = min(ends, default=0.0), max(ends, default=1.0)
            margin = 0.02 * (high - low) or 0.1 * abs(high) or 1.0
            start = min(0.0, low) if plot.panel.against == SECONDS else low - margin
            self._set_whole(axis, (start, high + margin))
        self._outdated.pop(plot, None)
        plot.draw(self._span(axis))
        self._pin(plot)
        ranges = [other.heights for other in self._alike(plot) if other.heights] or [(0.0, 1.0)]
        for other in self._alike(plot):
            other.frame(min(low for low, _ in ranges), max(high for _, high in ranges))

    def _pin(self, plot: Plot) -> None:
        plot.canvas.show_pin(None if self._pinned is None else plot.place_of(self._pinned))

    def _point_at(self, axis: str, x: float | None) -> None:
        for plot in self._along(axis):
            plot.point_at(x)

    def _pick(self, plot: Plot, x: float) -> None:
        if (step := plot.step_at(x)) is not None:
            self.step_clicked.emit(step, plot.subject.name)
