"""Panels of one experiment: a metric of all its seeds, or several metrics of one run."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtGui import QColor

from workbench.analysis.curves.shapes import SECONDS, STEPS
from workbench.runs.metrics.catalogue import family_of, label_of
from workbench.runs.metrics.log import Curve
from workbench.runs.metrics.selection import why_absent
from workbench.runs.record import ReferenceScores
from workbench.runs.store import Entry
from workbench.system.translation import tr
from workbench.ui.plots.trace import Marker, Panel, Rule, Trace
from workbench.ui.widgets import formatting
from workbench.ui.widgets.theme import theme

Curves = Mapping[str, Curve]

_MOST_LINES = 14


def seeds_panel(
    metric: str, seeds: Sequence[tuple[Entry, Curves]], focus: Entry, markers: Sequence[Marker] = ()
) -> Panel:
    """Every seed, with the one in focus bold. For a family of metrics, each member of that one."""
    absent = why_absent(focus.record, metric)
    if fork := focus.record.fork:
        markers = [*markers, Marker(fork.step, tr("Forked from {run}", run=fork.run), "accent")]
    if metric.endswith("/*"):
        curves = next((own for entry, own in seeds if entry.run == focus.run), {})
        return replace(family_panel(metric, curves), why_empty=absent, markers=markers)
    traces = [
        Trace(
            tr("seed {seed}", seed=entry.record.seed),
            theme().run_colour(entry.record.colour, entry.record.seed),
            (own[metric],),
            bold=entry.run == focus.run,
            branch=entry.record.fork.step if entry.record.fork else None,
        )
        for entry, own in seeds
        if metric in own
    ]
    return Panel(metric, traces, absent, markers=markers)


def reference_rules(scores: ReferenceScores) -> list[Rule]:
    """For a plot of returns."""
    rules = []
    if scores.solved is not None:
        rules.append(
            Rule(scores.solved, tr("Solved {score}", score=formatting.number(scores.solved)), "success")
        )
    if scores.random is not None:
        text = tr("Random policy {score}", score=formatting.number(scores.random))
        rules.append(Rule(scores.random, text, is_goal=False))
    return rules


def traces_behind(metric: str, seeds: Sequence[tuple[Entry, Curves]], seed: int) -> list[Trace]:
    """Another experiment in grey. The run with this seed is bold, or else its first."""
    seeds = sorted(
        (each for each in seeds if metric in each[1]), key=lambda each: each[0].record.seed != seed
    )
    grey = QColor(theme().colours.faint)
    return [
        Trace(
            tr("earlier, seed {seed}", seed=entry.record.seed) if len(seeds) > 1 else tr("earlier"),
            grey,
            (own[metric],),
            bold=place == 0,
            role="behind",
        )
        for place, (entry, own) in enumerate(seeds)
    ]


def metrics_panel(
    title: str, metrics: Sequence[str], curves: Curves, against: str = STEPS, markers: Sequence[Marker] = ()
) -> Panel:
    """Several metrics of one run, with a legend."""
    is_path = against not in (STEPS, SECONDS)
    traces = [
        Trace(
            label_of(metric),
            theme().run_colour(index),
            (curves[metric],),
            dashed=index >= len(theme().colours.runs),
            across=(curves[against],) if is_path else (),
            metric=metric,
        )
        for index, metric in enumerate(metrics)
        if metric in curves and (not is_path or against in curves)
    ]
    missing = against if is_path and against not in curves else metrics[0]
    absent = tr("This run logged no {metric}.", metric=label_of(missing))
    return Panel(metrics[0], traces, absent, markers=markers, against=against, title=title, legend=True)


def family_members(family: str, names: Iterable[str]) -> list[str]:
    """In natural order, so that 10 follows 9."""
    members = [name for name in names if family_of(name) == family]
    return sorted(members, key=lambda name: re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name))


def family_panel(family: str, curves: Curves) -> Panel:
    panel = metrics_panel("", family_members(family, curves)[:_MOST_LINES] or [family], curves)
    traces = [replace(trace, label=trace.metric.removeprefix(family[:-1])) for trace in panel.traces]
    return replace(panel, metric=family, traces=traces)
