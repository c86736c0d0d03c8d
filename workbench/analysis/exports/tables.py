"""Every point of some runs as CSV, one row to a point."""

import csv
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

from workbench.analysis.comparison.cohorts import Cohort
from workbench.analysis.exports.plain_text import as_cell, printable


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
