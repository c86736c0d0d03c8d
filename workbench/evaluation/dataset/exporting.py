"""An evaluation's results for other programs: its figures as JSON, and its rows as a CSV file."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.analysis.exports.plain_text import as_cell, printable
from workbench.data.reading import split_part
from workbench.evaluation.dataset.records import LETTERS
from workbench.evaluation.dataset.request import Request, runs_of
from workbench.evaluation.dataset.results import Results, RowResult
from workbench.evaluation.dataset.wording import warnings
from workbench.runs.inputs import refuse_overwriting
from workbench.runs.store import RunStore
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, writing

_OF_EACH_MODEL = ("model", "response", "score", "correct", "cut_off", "trained", "note")


def as_json(results: Results) -> dict[str, Any]:
    header = results.header
    used = {
        "max_new_tokens": header.max_new_tokens,
        "temperature": header.request.settings.sampling_temperature,
    }
    return results.summary.model_dump(mode="json") | {
        "left_out": [{"row": row.number, "cause": row.left_out} for row in results.left_out],
        "warnings": [*header.warnings, *warnings(results)],
        "notices": list(header.notices),
        "settings": header.request.settings.model_dump(mode="json") | used,
    }


def check_destination(path: Path, store: RunStore, request: Request) -> None:
    """A new file inside a dataset's folder is refused too, because it would be read as data next time."""
    if path.suffix.lower() != ".csv" or path.is_dir():
        raise InputError(
            "The rows are written as CSV. Give a file whose name ends in .csv, not {path}.", path=path
        )
    places = [each for each in (path, *path.resolve().parents) if each.exists()]
    for name in filter(None, (request.dataset, *(tool.documents for tool in request.settings.tools or ()))):
        source = Path(split_part(name)[0])
        if source.exists() and any(map(source.samefile, places)):
            raise InputError(
                "Writing {path} would change {source}, which the evaluation reads. Choose another place.",
                path=path,
                source=source,
            )
    refuse_overwriting([path], [*runs_of(store, request), *store.runs()])


def row_table(results: Results) -> list[dict[str, Any]]:
    """One for each row and sample. `b_change` says whether B fixed or broke the row, against A."""
    columns = ["row", "sample", "prompt", "expected"]
    for place, letter in enumerate(LETTERS[: len(results.header.names)].lower()):
        columns += [f"{letter}_{name}" for name in (*_OF_EACH_MODEL, *["change"] * bool(place))]
    return [
        dict(zip(columns, _cells(results, row, sample), strict=True))
        for row in results.rows
        for sample in range(results.header.request.settings.samples)
    ]


def write_rows(results: Results, path: Path, store: RunStore) -> None:
    check_destination(path, store, results.header.request)
    table = row_table(results)
    text = io.StringIO(newline="")
    text.write(",".join(table[0]) + "\r\n")
    # Quoted, a text stays one cell even for a spreadsheet that splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in table:
        writer.writerow(
            [as_cell(printable(cell)) if isinstance(cell, str) else cell for cell in row.values()]
        )
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        # Without the byte-order mark, Excel reads UTF-8 as the machine's own code page.
        replace_file(path, text.getvalue().encode("utf-8-sig"))


def _cells(results: Results, result: RowResult, sample: int) -> Iterator[str | float | None]:
    row = result.row
    yield from (row.number, sample + 1, row.prompt, row.expected)
    for model, name in enumerate(results.header.names):
        answer = result.answers[model][sample]
        correct = None if answer.correct is None else int(answer.correct)
        yield from (name, answer.text, answer.score, correct, int(answer.cut_off), int(model in row.trained))
        yield answer.note
        if model:
            yield result.change(0, model)
