"""Print a run's curves as CSV, with the columns step, name and value."""

import csv
import sys
from argparse import ArgumentParser, Namespace

from workbench.analysis.exports.plain_text import as_cell
from workbench.commands.terminal.options import add_run, named_run, say
from workbench.runs.metrics.completeness import cut_short
from workbench.runs.metrics.log import MetricReader
from workbench.system.errors import InputError, suggest

EXAMPLES = "workbench metrics RUN --name reward/mean > reward.csv"


def configure(parser: ArgumentParser) -> None:
    add_run(parser)
    parser.add_argument("--name", metavar="METRIC", help="only this metric, such as reward/mean")
    parser.add_argument("--device", action="store_true", help="the device's memory and use, and the speed")


def execute(arguments: Namespace) -> int:
    run = named_run(arguments)
    record = run.stored_record()  # Refuses a newer format.
    file = run.device_file if arguments.device else run.metrics_file
    reader = MetricReader(file)
    curves = reader.read()
    if not arguments.device and (warning := cut_short(run.id, record, curves)):
        say(f"warning: {warning}")
    if reader.damaged:
        say(f"warning: lines of {file} are damaged, and were skipped: {reader.damaged:,}.")
    if arguments.name is not None:
        if arguments.name not in curves:
            raise InputError(
                f"Run {run.id} has no metric '{arguments.name}'. {suggest(arguments.name, curves)}"
            )
        curves = {arguments.name: curves[arguments.name]}
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(("step", "name", "value"))
    writer.writerows(
        sorted(
            (int(step), as_cell(name), value)
            for name, curve in curves.items()
            for step, value in zip(curve.steps.tolist(), curve.values.tolist(), strict=True)
        )
    )
    return 0
