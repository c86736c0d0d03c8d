"""Say which runs are better, and export a table, a figure, their curves or a report."""

import math
import shutil
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workbench.analysis.accuracy import accuracy_figures
from workbench.analysis.comparison.benchmark import Benchmark, benchmark_of
from workbench.analysis.comparison.results import aggregate_rows, scale_rows
from workbench.analysis.comparison.verdicts import CohortScore
from workbench.analysis.exports.plain_text import printable
from workbench.analysis.exports.request import Request
from workbench.analysis.exports.saving import Form, check, save
from workbench.analysis.exports.terminal import comparison_text
from workbench.analysis.statistics.estimates import estimate
from workbench.commands.terminal.consent import add_trust, with_consent
from workbench.commands.terminal.following import follow_job
from workbench.commands.terminal.options import (
    add_json,
    add_runs,
    named_runs,
    or_null,
    positive,
    print_json,
    say,
)
from workbench.jobs.deciding import USUAL_BUDGET, SeedAdder
from workbench.jobs.supervisor import Job
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

EXAMPLES = """\
workbench compare RUN... --metric eval/return --threshold 475
workbench compare RUN... --table results.tex --export curves.pdf --profiles profiles.pdf
workbench compare RUN... --add-seeds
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
    add("--table", type=Path, metavar="FILE", help="write algorithms by tasks as .csv, .md or .tex")
    add("--aggregates", type=Path, metavar="FILE", help="draw the normalised scores over several tasks")
    add("--profiles", type=Path, metavar="FILE", help="draw the performance profiles over several tasks")
    add("--width", choices=("column", "page"), default="", help="of figures: 3.4 or 7 inches")
    add("--bands", type=Path, metavar="FILE", help="write the groups' curves and bands, as drawn, as CSV")
    add("--tensorboard", type=Path, metavar="DIR", help="write all curves as TensorBoard events")
    add("--plot", action="append", default=[], metavar="METRIC", help="to draw; may be repeated")
    add("--log", action="append", default=[], metavar="METRIC", help="to draw on a log scale")
    add("--against", default="steps", metavar="X", help="steps (default), seconds or a metric")
    add("--smoothing", type=_weight, default=0.0, metavar="WEIGHT", help="of drawn curves, from 0 to below 1")
    add("--add-seeds", action="store_true", help="train more seeds until a sequential test decides")
    add("--budget", type=positive, metavar="SEEDS", help=f"the most for each group (default: {USUAL_BUDGET})")
    add_trust(parser)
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
        width=arguments.width,
    )
    comparison = request.read()
    exports = _exports(arguments)
    for path, form in exports:
        check(comparison, request, path, form)
    if arguments.add_seeds:
        request, status = _add_seeds(request, arguments)
        if status:
            return status
        comparison = request.read()
    elif arguments.budget:
        raise InputError("--budget limits --add-seeds. Give both, or neither.")
    for warning in (*comparison.warnings, *comparison.remarks):
        say(f"warning: {printable(warning)}")
    for path, form in exports:
        for note in save(comparison, request, path, form):
            say(f"warning: {note}")
        say(f"Wrote {path}.")
    if arguments.json:
        print_json(_as_json(benchmark_of(comparison)))
    else:
        print(comparison_text(benchmark_of(comparison), max(40, shutil.get_terminal_size().columns)))
    return 0


def _exports(arguments: Namespace) -> list[tuple[Path, Form]]:
    exports: list[tuple[Path, Form]] = [(path, "by name") for path in arguments.export]
    forms: tuple[Form, ...] = ("table", "aggregates", "profiles", "bands")
    for form in forms:
        if path := getattr(arguments, form):
            if any(path.resolve() == other.resolve() for other, _ in exports):
                raise InputError(f"--{form} names the same file as another option. Give each its own.")
            exports.append((path, form))
    if arguments.tensorboard:
        exports.append((arguments.tensorboard, "events"))
    return exports


def _add_seeds(request: Request, arguments: Namespace) -> tuple[Request, int]:
    """The request with the added runs, and 130 after Ctrl-C. A seed that fails counts against its group."""
    store, budget = RunStore(arguments.runs_dir), arguments.budget or USUAL_BUDGET
    adder = with_consent(lambda trusted: SeedAdder(store, request, budget, trusted), arguments.trust_code)
    if not (jobs := adder.next_round()):
        say("No seeds were added: every verdict is decided, or has reached the budget.")
    while jobs:
        for job in jobs:
            if (status := _follow(job)) == 130:
                for other in jobs:
                    other.steer("stop")
                say("The same command goes on from here.")
                return adder.request, status
        jobs = adder.next_round()
    return adder.request, 0


def _follow(job: Job) -> int:
    """Its results are progress here, so stdout is left to the comparison."""
    with redirect_stdout(sys.stderr):
        return follow_job(lambda: job, as_json=False)


def _as_json(benchmark: Benchmark) -> dict[str, Any]:
    comparison = benchmark.comparison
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
    groups = [_group(each, comparison.metric, comparison.centre) for each in comparison.cohort_scores]
    if len(benchmark.tasks) == 1:
        return {"groups": groups, "differences": differences}
    for group, cohort in zip(groups, comparison.cohorts, strict=True):
        group |= {"algorithm": cohort.method, "task": cohort.task}
    over_tasks = {"aggregates": aggregate_rows(benchmark), "scales": scale_rows(benchmark)}
    return {"groups": groups, "differences": differences} | over_tasks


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


def _finite(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(text)):
            return value
    raise ArgumentTypeError(f"'{text}' is not a number")


def _weight(text: str) -> float:
    if not 0 <= (value := _finite(text)) < 1:
        raise ArgumentTypeError(f"'{text}' is not from 0 to below 1")
    return value
