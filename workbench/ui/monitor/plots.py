"""Monitor's plots: the usual curves or another view of the run, with its findings marked on them."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.analysis.diagnosis.finding import Finding
from workbench.analysis.inspection.views import (
    Figure,
    device_figures,
    evidence_figures,
    method_figures,
    reward_figures,
    self_play_figures,
)
from workbench.analysis.reference_scores import scores_of
from workbench.experiment.documents import value_at
from workbench.experiment.settings import Document
from workbench.runs.metrics.catalogue import family_of
from workbench.runs.metrics.selection import default_metrics
from workbench.runs.store import Entry
from workbench.system.translation import marked, tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.monitor.earlier_run import EarlierRunButton
from workbench.ui.monitor.faults import TONES
from workbench.ui.plots.controls import PlotControls
from workbench.ui.plots.grid import PlotGrid
from workbench.ui.plots.panels import Curves, metrics_panel, reference_rules, seeds_panel, traces_behind
from workbench.ui.plots.trace import Marker, Panel, Rule, Trace
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import ComboBox, Segments
from workbench.ui.widgets.icons import swatch
from workbench.ui.widgets.layouts import Folding, column, holding, row
from workbench.ui.widgets.theme import theme

_VIEWS = (
    marked("Curves"),
    marked("Method"),
    marked("Reward"),
    marked("Self-play"),
    marked("Evidence"),
    marked("Device"),
)
_WIDTH_TO_LEAD = 680
"""From this width, the reward has a row to itself over three small plots."""
_EVALUATED_AS = {"control": "eval/return", "game": "eval/score_without_search"}
"""The evaluation that is on the scale of each kind's training reward."""


class Plots(QWidget):
    run_chosen = Signal(str)

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self.earlier = EarlierRunButton(runs_model)
        self.grid = PlotGrid()
        self.controls = PlotControls(self.grid)
        self.controls.metrics_changed.connect(lambda: self.open("Curves"))
        self.seeds = ComboBox(tr("Highlighted seed"))
        self.seeds.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self.seeds.setMinimumContentsLength(7)
        self.seeds.activated.connect(lambda index: self.run_chosen.emit(self.seeds.itemData(index)))
        self.views = Segments([tr(name) for name in _VIEWS])
        self.views.chosen.connect(lambda index: self.open(_VIEWS[index]))
        self._wanted = ""
        self._seeds_shown: object = None
        self._shown: tuple[Sequence[tuple[Entry, Curves]], Entry, Sequence[Finding], Document] | None = None
        controls = holding(row((self.controls, 1), self.earlier, spacing=0))
        bar = Folding((holding(row(self.seeds, self.views, None)), 1), (controls, 0), spacing=4)
        self.setLayout(column(bar, (self.grid, 1), spacing=6))

    def open(self, view: str) -> None:
        """With no view, the run's method if it has one, and otherwise the usual curves."""
        self._wanted = view
        if self._shown:
            self.show_seeds(*self._shown)

    def show_seeds(
        self,
        seeds: Sequence[tuple[Entry, Curves]],
        focus: Entry,
        findings: Sequence[Finding],
        document: Document,
    ) -> None:
        self._shown = seeds, focus, findings, document
        self._offer_seeds([entry for entry, _ in seeds], focus)
        logged = {name for _, curves in seeds for name in curves}
        usual = default_metrics([focus.record], (name for name in logged if not family_of(name)))[:4]
        views = {
            "Curves": [Figure((name,)) for name in self.controls.metrics(usual, logged)],
            "Method": method_figures(logged),
            "Reward": reward_figures(logged),
            "Self-play": self_play_figures(logged),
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
        own = next(curves for entry, curves in seeds if entry.run == focus.run)
        panels = [self._with_earlier_run(_with_scores(each, focus, own, document), focus) for each in panels]
        planned = focus.record.total_steps if is_live else 0
        panels[0] = replace(panels[0], filled=view == "Curves")
        lead = view == "Curves" and self.width() >= _WIDTH_TO_LEAD
        columns = min(3, len(panels) - 1) if lead and len(panels) not in (1, 5) else min(2, len(panels))
        self.grid.show_panels(panels, columns, planned, lead)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (event.oldSize().width() >= _WIDTH_TO_LEAD) != (self.width() >= _WIDTH_TO_LEAD):
            self.open(self._wanted)

    def _with_earlier_run(self, panel: Panel, focus: Entry) -> Panel:
        """A plot that this run leaves empty keeps its reason for that."""
        if panel.legend or not panel.traces:
            return panel
        behind = traces_behind(panel.metric, self.earlier.seeds(), focus.record.seed)
        return replace(panel, traces=[*panel.traces, *behind])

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


def _with_scores(panel: Panel, focus: Entry, curves: Curves, document: Document) -> Panel:
    """The reward gets the evaluations as dots, and rules at the scores that they are held against."""
    record, evaluation = focus.record, _EVALUATED_AS.get(focus.record.kind)
    shows_reward = panel.metric == "reward/mean" and evaluation is not None
    if panel.metric == "reward/mean" and record.capabilities.learns_from_pairs and not panel.legend:
        return replace(panel, caption=tr("the margin of chosen over rejected"))
    if panel.legend or not (shows_reward or panel.metric == record.score):
        return panel
    scores, traces = scores_of(record, document), list(panel.traces)
    rules, target = reference_rules(scores), value_at(document, "training.stop_at")
    is_score = record.score == (evaluation if shows_reward else panel.metric)
    if is_score and isinstance(target, int | float) and target != scores.solved:
        rules.append(Rule(target, tr("Stops at {score}", score=formatting.number(target)), "accent"))
    if shows_reward and evaluation and evaluation in curves:
        colour = theme().run_colour(record.colour, record.seed)
        evaluations = Trace(tr("evaluation"), colour, (curves[evaluation],), metric=evaluation)
        if not traces:  # No episode of training has ended.
            panel = replace(panel, caption=tr("Evaluations only. {reason}", reason=panel.why_empty))
        traces.append(replace(evaluations, bold=False, role="dots") if traces else evaluations)
    return replace(panel, traces=traces, rules=rules)


def _markers(findings: Sequence[Finding], figure: Figure, figures: Sequence[Figure]) -> list[Marker]:
    """A finding goes on the first of its curves that is on show, or else on the first plot."""
    shown = [name for each in figures for name in each.metrics]
    return [
        Marker(finding.step, finding.title, TONES[finding.severity])
        for finding in findings
        if next((name for name in finding.metrics if name in shown), shown[0]) in figure.metrics
    ]
