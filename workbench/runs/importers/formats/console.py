"""Reading what verl prints, `step:3 - actor/pg_loss:-0.01 - …`, from among all else that was printed."""

import re
from collections.abc import Sequence
from pathlib import Path

from workbench.runs.importers.log import Log
from workbench.runs.importers.tables.series import split_into_runs
from workbench.runs.importers.tables.sheet import Sheet
from workbench.runs.importers.tables.text import open_text

STEP_LINE = re.compile(r"step:(\d{1,15}) - (?=[^:\n]{1,300}:\S)")
# Whatever follows a value, such as a progress bar or Ray's count of repeats, is no part of it.
_PAIR = re.compile(
    r"(.{1,300}?):(?:\w[\w.]*\()?([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf))(?![\d.:])",
    re.IGNORECASE,
)


def read_console(files: Sequence[Path]) -> list[Log]:
    (file,), notes, unread = files, Log(), 0
    sheet = Sheet(file)
    with open_text(file) as text:
        text.count_cells([" - "])
        for line in text.lines():
            if not (start := STEP_LINE.search(line)):
                continue
            pairs = [_PAIR.match(pair) for pair in line[start.end() :].split(" - ")]
            if text.is_unended:
                notes.note(
                    "{name} ends without a line break, so its last value may be cut off.", name=file.name
                )
            unread += pairs.count(None)
            sheet.begin_row()
            values = {pair[1].strip(): pair[2] for pair in pairs if pair} | {"step": start[1]}
            for name, value in values.items():
                sheet.add_number(name or "value", float(value))
    if unread:
        notes.note(
            "Values in {file} that are not numbers were left out: {count:,}.", file=file.name, count=unread
        )
    return split_into_runs(sheet, notes)
