"""Finding what a source names, and reading its records."""

import gzip
from collections.abc import Generator
from pathlib import Path

import orjson

from workbench.data.source import DataSource, Record
from workbench.data.starter import STARTER_SETS
from workbench.errors import InputError


class Reading:
    def __init__(self, source: DataSource) -> None:
        self.source, self.format = source, "JSON Lines"

    def records(self) -> Generator[Record, None, None]:
        name = self.source.name
        if name in STARTER_SETS:
            for number, fields in enumerate(STARTER_SETS[name].rows(), 1):
                yield Record(name, number, fields)
            return
        if not Path(name).is_file():
            raise InputError(f"There is no file {name}.", self.source.setting)
        with (gzip.open if name.endswith(".gz") else open)(name, "rb") as lines:
            for number, line in enumerate(lines, 1):
                yield Record(Path(name).name, number, orjson.loads(line))
