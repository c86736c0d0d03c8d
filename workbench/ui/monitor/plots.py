"""Monitor's plots: the usual curves or another view of the run, with its findings marked on them."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.analysis.diagnosis.finding import Finding
from workbench.analysis.inspection.views import (
    Figure,
    device_figures,
    evidence_figures,
    method_figures,
    reward_figures,
)
from workbench.runs.metrics.catalogue import family_of
from workbench.runs.metrics.selection import default_metrics
from workbench.runs.store import Entry
from workbench.system.translation import marked, tr
from workbench.ui.monitor.faults import TONES
from workbench.ui.plots.controls import PlotControls
from workbench.ui.plots.grid import PlotGrid
from workbench.ui.plots.panels import Curves, metrics_panel, seeds_panel
from workbench.ui.plots.trace import Marker, Panel
from workbench.ui.widgets.basic import ComboBox, Segments
from workbench.ui.widgets.icons import swatch
from workbench.ui.widgets.layouts import Folding, column, holding, row
from workbench.ui.widgets.theme import theme

_VIEWS = (marked("Curves"), marked("Method"), marked("Reward"), marked("Evidence"), marked("Device"))


class Plots(QWidget):
    run_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.grid = PlotGrid()
        self.controls = PlotControls(self.grid)
        self.controls.metrics_changed.connect(lambda: self.open("Curves"))
        self.seeds = ComboBox(tr("Highlighted seed"))
        self.seeds.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self.seeds.setMinimumContentsLength(9)
        self.seeds.activated.connect(lambda index: self.run_chosen.emit(self.seeds.itemData(index)))
        self.views = Segments([tr(name) for name in _VIEWS])
        self.views.chosen.connect(lambda index: self.open(_VIEWS[index]))
        self._wanted = ""
        self._seeds_shown: object = None
        self._shown: tuple[Sequence[tuple[Entry, Curves]], Entry, Sequence[Finding]] | None = None
        bar = Folding((holding(row(self.seeds, self.views, None)), 1), (self.controls, 0), spacing=4)
        self.setLayout(column(bar, (self.grid, 1), spacing=6))

    def open(self, view: str) -> None:
        """With no view, the run's method if it has one, and otherwise the usual curves."""
        self._wanted = view
        if self._shown:
            self.show_seeds(*self._shown)

    def show_seeds(
        self, seeds: Sequence[tuple[Entry, Curves]], focus: Entry, findings: Sequence[Finding]
    ) -> None:
        self._shown = seeds, focus, findings
        self._offer_seeds([entry for entry, _ in seeds], focus)
        logged = {name for _, curves in seeds for name in curves}
        usual = default_metrics([focus.record], (name for name in logged if not family_of(name)))[:4]
        views = {
            "Curves": [Figure((name,)) for name in self.controls.metrics(usual, logged)],
            "Method": method_figures(logged),
            "Reward": reward_figures(logged),
            "Evidence": evidence_figures((name for each in findings for name in each.metrics), logged),
            "Device": device_figures(logged),
        }
        view = next(name for name in (self._wanted, "Method", "Curves") if views.get(name))
        for name, button in zip(_VIEWS, self.views.buttons, strict=True):
            button.setVisible(bool(views[name]))
        self.views.setVisible(sum(map(bool, views.values())) > 1)
        self.views.select(_VIEWS.index(view))
        figures = views[view]
        panels = [_panel(figure, seeds, focus, _markers(findings, figure, figures)) for figure in figures]
        is_live = any(entry.record.status in ("running", "paused") for entry, _ in seeds)
        self.grid.show_panels(panels, min(2, len(panels)), focus.record.total_steps if is_live else 0)

    def _offer_seeds(self, entries: Sequence[Entry], focus: Entry) -> None:
        self.seeds.setVisible(len(entries) > 1)
        seeds = [
            (theme().run_colour(each.record.colour, each.record.seed).name(), each.record.seed, each.run.id)
            for each in entries
        ]
        if seeds != self._seeds_shown:
            self._seeds_shown = seeds
            self.seeds.clear()
            for colour, seed, id in seeds:
                self.seeds.addItem(swatch(colour), tr("Seed {seed}", seed=seed), id)
        self.seeds.setCurrentIndex(self.seeds.findData(focus.run.id))


def _panel(
    figure: Figure, seeds: Sequence[tuple[Entry, Curves]], focus: Entry, markers: list[Marker]
) -> Panel:
    if not figure.title:
        return seeds_panel(figure.metrics[0], seeds, focus, markers)
    curves = next(own for entry, own in seeds if entry.run == focus.run)
    return metrics_panel(figure.title, figure.metrics, curves, figure.against, markers)


def _markers(findings: Sequence[Finding], figure: Figure, figures: Sequence[Figure]) -> list[Marker]:
    """A finding goes on the first of its curves that is on show, or else on the first plot."""
    shown = [name for each in figures for name in each.metrics]
    return [
        Marker(finding.step, finding.title, TONES[finding.severity])
        for finding in findings
        if next((name for name in finding.metrics if name in shown), shown[0]) in figure.metrics
    ]
