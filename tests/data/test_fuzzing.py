"""However a file is damaged, its reader gives rows or settings, or an InputError. Nothing else."""

import csv
import gzip
import io
import json
import os
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from tests.support.mutations import mutants
from workbench.data.checks import check_data
from workbench.data.source import DataSource
from workbench.experiment.files.presets import list_presets
from workbench.experiment.files.toml_files import read_experiment, write_experiment
from workbench.system.errors import InputError

EFFORT = int(os.environ.get("WORKBENCH_FUZZ_EFFORT", "1"))
TURNS = [{"role": "user", "content": "Où?"}, {"role": "assistant", "content": "Là."}]
ROWS = {
    "preference": [
        {"prompt": f"Why {n}?", "chosen": f'As "{n}",\nsay.', "rejected": "没有"} for n in range(3)
    ],
    "text": [{"messages": TURNS}, {"messages": TURNS * 2}],
    "prompt": [{"prompt": TURNS[:1], "data_source": "gsm8k", "level": 2}],
    "qa": [{"question": "2 + 2?", "answer": "2 + 2 = 4\n#### 4"}, {"question": "Who?", "answer": "Me"}],
    "code": [{"text": "Add.", "code": "def f(a): return a", "test_list": ["assert f(1) == 1"]}],
}


def cells(rows):
    yield list(rows[0])
    for row in rows:
        yield [value if isinstance(value, str) else json.dumps(value) for value in row.values()]


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(cells(rows))
    return text.getvalue().encode()


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def as_parquet(rows):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file, compression="none")
    return file.getvalue()


def as_workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in cells(rows):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


WRITERS = {
    "a.jsonl": as_lines,
    "a.json": lambda rows: json.dumps({"data": rows}, indent=1).encode(),
    "columns.json": lambda rows: json.dumps(
        {k: dict(enumerate(r[k] for r in rows)) for k in rows[0]}
    ).encode(),
    "a.csv": as_csv,
    "wide.csv": lambda rows: as_csv(rows).decode().encode("utf-16"),
    "a.jsonl.gz": lambda rows: gzip.compress(as_lines(rows), mtime=0),
    "a.parquet": as_parquet,
}


def outcomes(path, contents, read):
    """Whether each content was read or refused."""
    for content in contents:
        path.write_bytes(content)
        try:
            read(path)
            yield "read"
        except InputError as error:
            str(error).encode()  # the message can be printed
            yield "refused"


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("kind", ROWS)
def test_a_damaged_dataset_is_read_or_refused(tmp_path, kind, name):
    def read(path):
        return check_data(DataSource(str(path), kind))

    whole = WRITERS[name](ROWS[kind])
    first, *others = outcomes(tmp_path / name, [whole, *mutants(whole, 80 * EFFORT)], read)
    assert first == "read" and "refused" in others


def test_a_workbook_with_a_damaged_part_is_read_or_refused(tmp_path):
    whole = zipfile.ZipFile(io.BytesIO(as_workbook(ROWS["preference"])))
    parts = {name: whole.read(name) for name in whole.namelist()}

    def damaged():
        for name in [name for name in parts if not name.startswith(("docProps", "xl/theme"))]:
            for mutant in mutants(parts[name], 15 * EFFORT):
                with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
                    for each, content in (parts | {name: mutant}).items():
                        book.writestr(each, content)
                yield file.getvalue()

    found = outcomes(
        tmp_path / "a.xlsx", damaged(), lambda path: check_data(DataSource(str(path), "preference"))
    )
    assert set(found) == {"read", "refused"}


@pytest.mark.parametrize("preset", list_presets(), ids=lambda preset: preset.name)
def test_a_damaged_experiment_is_refused_or_can_be_saved_again(tmp_path, preset):
    def read(path):
        experiment = read_experiment(path).experiment
        write_experiment(tmp_path / "again.toml", experiment)
        assert read_experiment(tmp_path / "again.toml").experiment.document() == experiment.document()

    write_experiment(path := tmp_path / "a.toml", read_experiment(preset.path).experiment)
    whole = path.read_bytes()
    first, *others = outcomes(path, [whole, *mutants(whole, 50 * EFFORT, preset.order)], read)
    assert first == "read" and "refused" in others
