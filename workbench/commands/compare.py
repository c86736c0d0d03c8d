"""Say which runs are better, and export their curves, a figure or a report."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workbench.analysis.accuracy import accuracy_figures
from workbench.analysis.comparison.score_table import score_table
from workbench.analysis.comparison.verdicts import CohortScore, Comparison
from workbench.analysis.exports.plain_text import printable
from workbench.analysis.exports.request import Request
from workbench.analysis.exports.saving import Form, check, save
from workbench.analysis.statistics.estimates import estimate
from workbench.commands.terminal.options import (
    add_json,
    add_runs,
    aligned,
    named_runs,
    or_null,
    print_json,
    say,
)
from workbench.system.errors import InputError

EXAMPLES = """\
workbench compare RUN... --metric eval/return --threshold 475
workbench compare RUN... --group-by algorithm.learning_rate --export report.html
workbench compare RUN... --plot reward/mean --against kl/reference --export figure.pdf"""


def configure(parser: ArgumentParser) -> None:
    add_runs(parser)
    add = parser.add_argument
    add("--metric", default="", help="whose last value is compared (default: the runs' own score)")
    add(
        "--group-by",
        default="seed",
        metavar="KEY",
        help="seed (default), name, tags, none or a setting's key",
    )
    add("--centre", choices=("iqm", "mean", "median"), default="iqm", help="of a group (default: iqm)")
    add("--threshold", type=_finite, metavar="VALUE", help="also give the steps and time to reach this")
    add(
        "--export",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="write a .html report, a .pdf, .svg or .png figure, or all curves as .csv; may be repeated",
    )
    add("--bands", type=Path, metavar="FILE", help="write the groups' curves and bands, as drawn, as CSV")
    add("--tensorboard", type=Path, metavar="DIR", help="write all curves as TensorBoard events")
    add("--plot", action="append", default=[], metavar="METRIC", help="to draw; may be repeated")
    add("--log", action="append", default=[], metavar="METRIC", help="to draw on a log scale")
    add("--against", default="steps", metavar="X", help="steps (default), seconds or a metric")
    add("--smoothing", type=_weight, default=0.0, metavar="WEIGHT", help="of drawn curves, from 0 to below 1")
    add_json(parser)


def execute(arguments: Namespace) -> int:
    request = Request(
        named_runs(arguments),
        metric=arguments.metric,
        group_by=arguments.group_by,
        centre=arguments.centre,
        threshold=arguments.threshold,
        against=arguments.against,
        smoothing=arguments.smoothing,
        plots=arguments.plot,
        logarithmic=arguments.log,
    )
    comparison = request.read()
    exports = _exports(arguments)
    for path, form in exports:
        check(comparison, request, path, form)
    for warning in comparison.warnings:
        say(f"warning: {warning}")
    for path, form in exports:
        for note in save(comparison, request, path, form):
            say(f"warning: {note}")
        say(f"Wrote {path}.")
    if arguments.json:
        print_json(_as_json(comparison))
    else:
        print(_as_text(comparison))
    return 0


def _exports(arguments: Namespace) -> list[tuple[Path, Form]]:
    exports: list[tuple[Path, Form]] = [(path, "by name") for path in arguments.export]
    if arguments.bands:
        if any(path.resolve() == arguments.bands.resolve() for path in arguments.export):
            raise InputError("--bands and --export name the same file. Give each its own.")
        exports.append((arguments.bands, "bands"))
    if arguments.tensorboard:
        exports.append((arguments.tensorboard, "events"))
    return exports


def _as_json(comparison: Comparison) -> dict[str, Any]:
    differences = [
        {
            "first": verdict.first.cohort.label,
            "second": verdict.second.cohort.label,
            "difference": or_null(verdict.difference.value),
            "interval": verdict.difference.interval,
            "probability_of_improvement": verdict.improvement,
            "different": verdict.is_different,
            "verdict": verdict.sentence,
        }
        for verdict in comparison.verdicts
    ]
    return {
        "groups": [_group(each, comparison.metric, comparison.centre) for each in comparison.cohort_scores],
        "differences": differences,
    }


def _group(cohort_score: CohortScore, metric: str, centre: str) -> dict[str, Any]:
    own = cohort_score.estimate
    iqm = estimate(cohort_score.scores) if own.count else own
    group: dict[str, Any] = {
        "label": cohort_score.cohort.label,
        "runs": [entry.run.id for entry in cohort_score.cohort.entries],
        "iqm": or_null(iqm.value),
        "interval": iqm.interval,
    }
    if any(cohort_score.lost):
        group["lost"] = [id for id, lost in zip(group["runs"], cohort_score.lost, strict=True) if lost]
    summaries = [entry.record.summary for entry in cohort_score.cohort.entries]
    if any(figures := [accuracy_figures(summary, metric) for summary in summaries]):
        group["accuracies"] = figures
    if centre != "iqm":
        group |= {centre: or_null(own.value), f"{centre}_interval": own.interval}
    return group | ({"threshold": asdict(cohort_score.reach)} if cohort_score.reach else {})


def _as_text(comparison: Comparison) -> str:
    columns = [[column.title, *column.cells] for column in score_table(comparison)]
    table = "\n".join(aligned(list(zip(*columns, strict=True))))
    return printable("\n\n".join([table, *comparison.sentences]))


def _finite(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(text)):
            return value
    raise ArgumentTypeError(f"'{text}' is not a number")


def _weight(text: str) -> float:
    if not 0 <= (value := _finite(text)) < 1:
        raise ArgumentTypeError(f"'{text}' is not from 0 to below 1")
    return value
