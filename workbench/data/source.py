"""What the user asked to read, and the raw records that reading it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.data.rows import Kind, SplitName


@dataclass(frozen=True)
class DataSource:
    """`name` is a starter set, a file, a folder or a hub id.

    It may end in `#part` to pick a workbook's sheet, or a dataset's `split` or `config/split`.
    """

    name: str
    kind: Kind
    columns: Mapping[str, str] = field(default_factory=dict)  # role -> column; "" leaves a role unused
    skip_broken_rows: bool = False
    encoding: str = ""  # detected when empty
    setting: str = "task.dataset"  # the key that an error about this source is shown beside
    find_labels: bool = True  # in every column and word that feedback may have them in


class Record(NamedTuple):
    """One row as the file has it. When it could not be parsed, `error` says why and `raw` shows it."""

    file: str
    number: int
    fields: dict[str, Any]
    error: str = ""
    raw: str = ""
    # Every cell of a table is text, so a list in one is still to be parsed.
    tabular: bool = False
    split: SplitName = ""  # by the name of its file or hub split
