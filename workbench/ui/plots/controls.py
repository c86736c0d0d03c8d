"""The controls over a grid of plots: which metrics, how smooth, and back out of a zoom."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QSlider, QWidget

from workbench.runs.metrics.catalogue import label_of, look_up, with_families
from workbench.system.translation import tr
from workbench.ui.plots.grid import PlotGrid
from workbench.ui.widgets.basic import Button, label, named, tooltip
from workbench.ui.widgets.layouts import row

_WEIGHTS = (0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999)


class PlotControls(QWidget):
    metrics_changed = Signal()

    def __init__(self, grid: PlotGrid) -> None:
        super().__init__()
        self._grid = grid
        self._usual: Sequence[str] = ()
        self._available: list[str] = []
        self._toggled: dict[str, bool] = {}
        self.menu = QMenu(self)
        self.menu.setToolTipsVisible(True)
        self.menu.aboutToShow.connect(self.fill_menu)
        tip = tr("Choose which curves to draw")
        metrics = self.metrics_button = Button(
            tr("Metrics"), icon="plus", role="quiet", tip=tip, menu=self.menu
        )
        self.smoothing = named(QSlider(Qt.Orientation.Horizontal), tr("Smoothing"))
        self.smoothing.setMaximum(len(_WEIGHTS) - 1)
        self.smoothing.setPageStep(2)
        self.smoothing.setFixedWidth(84)
        self._weight = label(role="caption")
        self._weight.setFixedWidth(36)
        self.smoothing.valueChanged.connect(self._smooth)
        self.smoothing.setValue(_WEIGHTS.index(0.7))
        whole = Button(
            tr("Show all"), partial(grid.choose_span, None), role="quiet", tip=tr("Or double-click a plot")
        )
        whole.hide()
        grid.zoomed.connect(whole.setVisible)
        name = label(tr("Smoothing"), "muted")
        self.setLayout(row(None, whole, name, self.smoothing, self._weight, metrics, spacing=6))

    def metrics(self, usual: Sequence[str], available: Iterable[str]) -> list[str]:
        """The metrics to draw: the usual ones, as the user has added to them and taken away."""
        self._usual = usual
        self._available = list(dict.fromkeys([*usual, *sorted(with_families(available))]))
        return [name for name in self._available if self._toggled.get(name, name in usual)] or list(usual[:1])

    def fill_menu(self) -> None:
        self.menu.clear()
        for name in self._available:
            metric = look_up(name)
            action = self.menu.addAction(label_of(name).replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(self._toggled.get(name, name in self._usual))
            action.setToolTip(tooltip(f"{tr(metric.meaning)}\n\n{name}".strip()))
            action.toggled.connect(partial(self._toggle, name))

    def _toggle(self, name: str, is_wanted: bool) -> None:
        self._toggled[name] = is_wanted
        self.metrics_changed.emit()

    def _smooth(self, index: int) -> None:
        self._weight.setText(f"{_WEIGHTS[index]:g}" if index else tr("off"))
        self._grid.set_smoothing(_WEIGHTS[index])
