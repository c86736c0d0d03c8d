"""A grid of plots with one span of steps, one crosshair and one smoothing."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QSizePolicy

from workbench.ui.layouts import holding, lattice, order_tabs
from workbench.ui.plots.plot import Panel, Plot

Span = tuple[float, float]


class PlotGrid(QScrollArea):
    zoomed = Signal(bool)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plots: list[Plot] = []
        self._columns = 0
        self._smoothing = 0.0
        self._whole: Span = (0, 1)
        self._chosen: Span | None = None
        self._outdated: dict[Plot, None] = {}
        self._layout = lattice(10)
        self.setWidget(holding(self._layout))
        # One plot a tick, so that the event loop is never held for the whole grid.
        self._ticker = QTimer(self, interval=8)
        self._ticker.timeout.connect(self._draw_next)

    @property
    def is_drawn(self) -> bool:
        return not self._outdated

    def show_panels(self, panels: Sequence[Panel], columns: int, planned_steps: float = 0) -> None:
        """`planned_steps` keeps room for a live run, so that its curves grow across a steady axis."""
        if [plot.subject.name for plot in self.plots] != [
            panel.metric for panel in panels
        ] or columns != self._columns:
            self._arrange([panel.metric for panel in panels], columns)
        for plot, panel in zip(self.plots, panels, strict=True):
            plot.show_panel(panel)
        ends = [curve.steps[-1] for plot in self.plots for trace in plot.traces for curve in trace.curves]
        whole = (0.0, 1.01 * float(max([1, planned_steps, *ends])))
        if whole != self._whole:
            self._whole = whole
            self._outdate_all()

    def set_smoothing(self, weight: float) -> None:
        self._smoothing = weight
        self._outdate_all()

    def set_logarithmic(self, metrics: Collection[str]) -> None:
        for plot in self.plots:
            plot.log_scale.setChecked(plot.subject.name in metrics)
        self._outdate_all()

    def choose_span(self, span: Span | None) -> None:
        if span is not None:
            span = (max(span[0], self._whole[0]), min(span[1], self._whole[1]))
            if span[1] - span[0] < 1:
                span = self._chosen
        self._chosen = None if span == self._whole else span
        self.zoomed.emit(self._chosen is not None)
        self._outdate_all()

    def _arrange(self, metrics: Sequence[str], columns: int) -> None:
        spare, self.plots, self._columns = self.plots, [], columns
        for index, metric in enumerate(metrics):
            plot = next((plot for plot in spare if plot.subject.name == metric), None) or self._make_plot(
                metric
            )
            spare = [other for other in spare if other is not plot]
            self.plots.append(plot)
            self._layout.removeWidget(plot)
            self._layout.addWidget(plot, *divmod(index, columns))
        for plot in spare:
            self._outdated.pop(plot, None)
            self._layout.removeWidget(plot)
            plot.hide()
            plot.deleteLater()
        for index in range(self._layout.columnCount()):
            self._layout.setColumnStretch(index, int(index < columns))
        for index in range(self._layout.rowCount()):
            self._layout.setRowStretch(index, int(index * columns < len(metrics)))
        order_tabs(self)
        self._outdate_all()

    def _make_plot(self, metric: str) -> Plot:
        plot = Plot(metric)
        plot.setMinimumSize(230, 168)
        plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        plot.outdated.connect(partial(self._outdate, plot))
        plot.log_scale.clicked.connect(partial(self._share_scale, plot))
        plot.canvas.span_chosen.connect(self.choose_span)
        plot.canvas.pointed.connect(self._point_at)
        return plot

    def _alike(self, plot: Plot) -> list[Plot]:
        return [other for other in self.plots if other.subject == plot.subject]

    def _share_scale(self, plot: Plot) -> None:
        for other in self._alike(plot):
            other.log_scale.setChecked(plot.log_scale.isChecked())
            self._outdate(other)

    def _outdate(self, plot: Plot) -> None:
        if plot in self.plots:
            self._outdated[plot] = None
            if not self._ticker.isActive():
                self._ticker.start()

    def _outdate_all(self) -> None:
        for plot in self.plots:
            self._outdate(plot)

    def _draw_next(self) -> None:
        if not self._outdated:
            self._ticker.stop()
            return
        del self._outdated[plot := next(iter(self._outdated))]
        plot.draw(self._chosen or self._whole, self._smoothing)
        ranges = [other.heights for other in self._alike(plot) if other.heights] or [(0.0, 1.0)]
        for other in self._alike(plot):
            other.frame(min(low for low, _ in ranges), max(high for _, high in ranges))

    def _point_at(self, step: float | None) -> None:
        for plot in self.plots:
            plot.point_at(step)
