"""CSV files of every point of some runs, and of their groups' curves as they are drawn."""

import csv
import math
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

from workbench.analysis.comparison.cohorts import Cohort
from workbench.analysis.comparison.verdicts import Comparison
from workbench.analysis.exports.drawn import drawn
from workbench.analysis.exports.plain_text import as_cell, printable
from workbench.analysis.exports.request import Request


def write_curves(cohorts: Sequence[Cohort], path: Path) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the machine's own code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # Quoted, a name stays one cell even for a spreadsheet that splits at semicolons.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        file.write("run,group,seed,step,seconds,name,value\r\n")
        for cohort in cohorts:
            for entry, contents in zip(cohort.entries, cohort.contents, strict=True):
                for name, curve in contents.curves.items():
                    run, group, metric = (
                        repeat(as_cell(printable(text))) for text in (entry.run.id, cohort.label, name)
                    )
                    seed, steps = repeat(entry.record.seed), map(int, curve.steps)
                    seconds, values = map(float, curve.seconds), map(float, curve.values)
                    writer.writerows(zip(run, group, seed, steps, seconds, metric, values, strict=False))


def write_bands(comparison: Comparison, request: Request, path: Path) -> None:
    """A single run has no band, so its `low` and `high` are its value."""
    cohorts = comparison.cohorts
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        file.write("group,name,step,centre,low,high,runs\r\n")
        for metric in request.metrics_to_draw(comparison):
            for each in drawn(cohorts, metric, request):
                cohort, outline = cohorts[each.place], each.outline
                names = [as_cell(printable(text)) for text in (cohort.label, metric)]
                columns = (outline.x, outline.line, *(outline.band or (outline.line, outline.line)))
                writer.writerows(
                    [*names, int(step) if step.is_integer() else step, centre, low, high, len(cohort.entries)]
                    for step, centre, low, high in zip(*(column.tolist() for column in columns), strict=True)
                    if math.isfinite(centre)
                )
