"""Input past the stated limits is refused under a cap on memory and processor time."""

import gzip
import json
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from workbench.data.checks import check_data
from workbench.data.formats import json_text
from workbench.data.source import DataSource

CAPPED = """
import resource, sys
from pathlib import Path
from workbench.data.checks import check_data
from workbench.data.source import DataSource
from workbench.system.errors import InputError
from workbench.experiment.files.toml_files import read_experiment

resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in map(Path, sys.argv[1:]):
    try:
        if path.suffix == ".toml":
            read_experiment(path)
        print([problem.cause for problem in check_data(DataSource(str(path), "text")).problems][:1])
    except InputError as error:
        print(repr(str(error))[:400])
"""


def packed(start, filler, megabytes):
    """gzip members join end to end, so a huge file is quick to make."""
    return gzip.compress(start) + gzip.compress(filler * ((1 << 20) // len(filler))) * megabytes


def workbook(path, change):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["A row"])
    book.save(path)
    with zipfile.ZipFile(path) as whole:
        parts = {name: whole.read(name) for name in whole.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as changed:
        for name, content in parts.items():
            with changed.open(name, "w") as part:
                part.writelines(change(content) if name.endswith("sheet1.xml") else [content])
    return path.read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_input_past_a_limit_is_refused_with_the_limit_named(tmp_path):
    book = tmp_path / "book.xlsx"
    cases = {
        "large.toml": (b"# a remark\n" * 500_000, "larger than 4 MB"),
        "brackets.toml": (b"a = " + b"[" * 100_000, "nested more than 32"),
        "dots.toml": (b"a." * 500_000 + b"a = 1", "nested more than 32"),
        "inline.toml": (b"a = {" + b'"a" . ' * 500_000 + b"a = 1}", "nested more than 32"),
        "digits.toml": (b"seed = " + b"9" * 1_000_000, "thousands of digits"),
        "bomb.jsonl.gz": (packed(b"", b'{"text": "a"}\n', 4000), "unpacks to more than 200 times"),
        "line.jsonl.gz": (packed(b'{"text": "a"}\n{"text": "', b"a", 100), "longer than 64 million"),
        "value.json.gz": (packed(b'[\n{"text": "', b"a", 100), "longer than 64 million"),
        "line.txt.gz": (packed(b"", b"a", 100), "longer than 64 million"),
        "deep.jsonl": (b'{"text": "a"}\n{"text": ' + b"[" * 500 + b"]" * 500 + b"}", "nested more than 100"),
        "deeper.json": (b"[" * 1_000_000, "too deeply nested"),
        "wide.csv": (b"text," + b",".join(b"c%d" % n for n in range(20_000)) + b"\n", "16,384 columns"),
        "tall.xlsx": (
            workbook(book, lambda xml: [xml.replace(b'r="2"', b'r="2000000000"')]),
            "1,048,576 rows",
        ),
        "bomb.xlsx": (workbook(book, lambda xml: [xml, *[b" " * (1 << 20)] * 300]), "unpacks to more than"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *(tmp_path / name for name in cases)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for (name, (_, expected)), said in zip(cases.items(), done.stdout.splitlines(), strict=True):
        assert expected in said, name


def test_a_table_saved_by_columns_may_be_longer_than_a_row(tmp_path, monkeypatch):
    monkeypatch.setattr(json_text, "LONGEST_ROW", 2000)
    monkeypatch.setattr(json_text, "_CHUNK", 100)
    texts = [f"Row number {number}." for number in range(1000)]
    for column in (texts, dict(enumerate(texts))):
        (path := tmp_path / "columns.json").write_text(json.dumps({"text": column}))
        assert check_data(DataSource(str(path), "text")).usable == 1000
