"""Finding what a source names, telling its format from its contents, and reading its records."""

import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from workbench.data.formats.columnar import load_hub_dataset, read_columnar, split_records
from workbench.data.formats.dialects import find_dialect
from workbench.data.formats.file import DataFile, format_suffix
from workbench.data.formats.json_text import has_one_row_a_line, read_json, read_json_lines
from workbench.data.formats.tables import find_header, read_delimited, read_workbook
from workbench.data.rows import SplitName
from workbench.data.source import DataSource, Record
from workbench.data.splits import is_training, split_named
from workbench.data.starter.sets import STARTER_SETS
from workbench.system.errors import InputError, suggest
from workbench.system.translation import joined, tr

SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".parquet", ".arrow", ".txt")
_NOT_DATA = re.compile(
    r"readme|licen[cs]e|dataset_infos?\.|dataset_dict\.|state\.json|cache-|~\$", re.IGNORECASE
)
_MOST_NAMED = 12
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class Reading:
    """One pass over a source. While it runs, `format` and `fraction()` say what is read and how far.

    Unless it is `whole`, the files and hub splits that are held out are not read.
    """

    def __init__(self, source: DataSource, whole: bool = True) -> None:
        self.source, self._whole = source, whole
        self.fraction: Callable[[], float] = lambda: 0.0
        self.columns: dict[str, str] = {}  # role -> column, once `scan` has settled it
        self.sheets: list[str] = []  # known even if the workbook is then refused
        self.has_held_out_parts = False
        self.part_by_column = ""  # a single file's `#part`, for `scan` to find in its split column
        # `scan` counts the rows in which each column, and each field inside one, goes unused.
        self.unused_columns: Counter[str] = Counter()
        self.unused_fields: Counter[str] = Counter()
        self._notes: list[str] = []
        self._notices: dict[str, None] = {}

    @property
    def format(self) -> str:
        return ", ".join(self._notes)

    def note(self, notice: str) -> None:
        self._notices[notice] = None

    def notices(self) -> list[str]:
        """What of the source goes unused or is in doubt. It is complete after a `scan`."""
        found = list(self._notices)
        if self.unused_columns and self.source.name not in STARTER_SETS:
            columns = _some([f"'{name[:60]}' ({n:,})" for name, n in self.unused_columns.items()], str)
            found.append(
                tr("Columns that the model does not see, with their rows: {columns}.", columns=columns)
            )
        if self.unused_fields:
            fields = _some([f"'{name[:60]}' ({n:,})" for name, n in self.unused_fields.items()], str)
            found.append(tr("Fields that are not used, with their rows: {fields}.", fields=fields))
        return found

    def records(self) -> Generator[Record, None, None]:
        name, part = split_part(self.source.name)
        if name in STARTER_SETS:
            self._notes = [tr("starter set")]
            yield from (Record(name, number, row) for number, row in enumerate(STARTER_SETS[name].rows(), 1))
        elif not _exists(name):
            if is_here(name):
                raise self._missing(name)
            yield from self._hub_records(name, part)
        elif not (path := Path(name).expanduser()).is_dir():
            yield from self._file_records(path.parent, {path.name: ""}, part)
        elif _declares_configs(path):
            yield from self._hub_records(str(path), part)
        else:
            yield from self._file_records(path, self._files_in(path, part), "")

    def _missing(self, name: str) -> InputError:
        if not name.strip():
            return InputError(
                "Choose a dataset: a starter set, a file, a folder or a hub id.", self.source.setting
            )
        if "/" in name or "\\" in name or "." in name:
            return InputError(
                "There is no file or folder '{name}'. Check the path.", self.source.setting, name=name
            )
        message = tr("'{name}' is not a starter set, a file or a hub id such as owner/name.", name=name)
        return InputError(f"{message} {suggest(name, STARTER_SETS)}".strip(), self.source.setting)

    def _hub_records(self, name: str, part: str) -> Iterator[Record]:
        splits, asked = load_hub_dataset(self.source, name, part)
        parts: dict[str, SplitName] = {asked: ""} if asked else self._parts(list(splits), one=True)
        self._notes = [tr("Hugging Face dataset"), f"split '{next(iter(parts))}'"]
        done, total = 0, sum(len(splits[each]) for each in parts)
        self.fraction = lambda: done / max(1, total)
        for each, split in parts.items():
            for record in split_records(f"{name}#{each}", splits[each]):
                done += 1
                yield record._replace(split=split)

    def _parts(self, names: list[str], one: bool = False) -> dict[str, SplitName]:
        """The files or hub splits to read: the training ones, or `one` of them, then the held-out ones."""
        held_out = {name: split for name in names if (split := split_named(name))}
        others = [name for name in names if name not in held_out]
        training = [name for name in others if is_training(name)] or others
        if one:
            training = ["train"] if "train" in training else training[:1]
        if unread := [name for name in others if name not in training]:
            self.note(tr("Not read: {names}.", names=_some(unread)))
        if held_out and training and not self._whole:
            self.note(tr("Not read, as they are held out: {names}.", names=_some(list(held_out))))
            held_out = {}
        self.has_held_out_parts = bool(held_out)
        return {name: held_out.get(name, "") for name in (*training, *held_out)}

    def _files_in(self, folder: Path, part: str) -> dict[str, SplitName]:
        """A folder's data files: those named after `part`, or else its training and held-out files."""
        names = [
            path.relative_to(folder).as_posix()
            for path in sorted(folder.rglob("*"))
            if format_suffix(path) in SUFFIXES
            and not _NOT_DATA.match(path.name)
            and not any(step.startswith(".") for step in path.relative_to(folder).parts)
            and path.is_file()
        ]
        wanted = set(re.split(r"[\W_]+", part.lower()))
        named = [name for name in names if wanted <= set(re.split(r"[\W_]+", name.lower()))]
        files: dict[str, SplitName] = dict.fromkeys(named, "") if part else self._parts(names)
        if not files:
            what = tr("named after '{part}'", part=part) if part else f"({', '.join(SUFFIXES)})"
            raise InputError(
                "The folder {folder} has no data files {what}.", self.source.setting, folder=folder, what=what
            )
        return files

    def _file_records(self, folder: Path, paths: dict[str, SplitName], sheet: str) -> Iterator[Record]:
        for done, (name, split) in enumerate(paths.items()):
            path = folder / name
            try:
                with path.open("rb") as raw:
                    self._follow(raw, path.stat().st_size, done, len(paths))
                    file = DataFile(raw, name, self.source)
                    self._notes, self.sheets = file.notes, file.sheets if len(paths) == 1 else []
                    if len(paths) > 1:
                        file.notes.append(f"{len(paths)} files")
                    for record in _read(file, format_suffix(path), sheet):
                        self.part_by_column = "" if file.magic.startswith(b"PK") else sheet
                        yield record._replace(split=split) if split else record
                    unread = [title for title in file.sheets if f"sheet '{title}'" not in file.notes]
                    if unread and not sheet:
                        self.note(tr("Sheets that are not read: {names}.", names=_some(unread)))
            except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, UnicodeError, SyntaxError):
                raise InputError(
                    "{name} is damaged or cut short. Save or download it again.",
                    self.source.setting,
                    name=name,
                ) from None
            except OSError as error:
                reason = error.strerror or error
                raise InputError(
                    "{name} cannot be read: {reason}.", self.source.setting, name=name, reason=reason
                ) from None

    def _follow(self, raw: IO[bytes], size: int, done: int, files: int) -> None:
        self.fraction = lambda: (done + (1 if raw.closed else raw.tell() / max(1, size))) / files


def _some(names: list[str], show: Callable[[str], str] = repr) -> str:
    more = [tr("and {count:,} more", count=len(names) - _MOST_NAMED)] if len(names) > _MOST_NAMED else []
    return joined(", ", [*map(show, names[:_MOST_NAMED]), *more])


def split_part(name: str) -> tuple[str, str]:
    """`book.xlsx#Sheet2` as its two halves, unless a file really has that name."""
    # A sheet's own name can hold the mark too.
    for at in () if _exists(name) else reversed([match.start() for match in re.finditer("#", name[:4096])]):
        if _exists(name[:at]) or _HUB_ID.fullmatch(name[:at]):
            return name[:at], name[at + 1 :]
    return name, ""


def is_here(name: str) -> bool:
    """Whether a source can be read, or refused, without asking the hub."""
    whole = split_part(name)[0]
    return _exists(whole) or not _HUB_ID.fullmatch(whole) or format_suffix(Path(whole)) in SUFFIXES


def _exists(name: str) -> bool:
    try:
        return bool(name.strip()) and Path(name).expanduser().exists()
    except (OSError, RuntimeError):  # a name too long for a path, or an unknown ~user
        return False


def _declares_configs(folder: Path) -> bool:
    """Whether this is a clone of a hub dataset, whose card says which files make up each split."""
    card = folder / "README.md"
    return card.is_file() and bool(re.match(rb"---.*?\nconfigs:", card.read_bytes(), re.DOTALL))


def _read(file: DataFile, suffix: str, sheet: str) -> Iterator[Record]:
    """Contents count for more than the name: people save JSON Lines as .json, and tables as .txt."""

    def as_format(name: str, records: Iterator[Record]) -> Iterator[Record]:
        file.notes.insert(0, name)
        return records

    if file.magic.startswith((b"PAR1", b"ARROW1", b"\xff\xff\xff\xff")):
        return as_format("Parquet" if file.magic.startswith(b"PAR1") else "Arrow", read_columnar(file))
    if file.magic.startswith(b"PK\x03\x04"):
        return as_format("Excel", read_workbook(file, sheet))
    if file.magic.startswith(b"\xd0\xcf\x11\xe0"):
        raise file.refuse(
            "this is an old or password-protected Excel file. Save it as a plain .xlsx or as CSV"
        )
    text = file.decode(exactly=True)
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', file.head):
        if has_one_row_a_line(file, suffix):
            return as_format("JSON Lines", read_json_lines(file, text))
        return as_format("JSON", read_json(file, text))
    dialect = find_dialect(file.head_lines(), partial(find_header, file), "\t" if suffix == ".tsv" else ",")
    header = dialect.header
    if (
        suffix in (".csv", ".tsv")
        or header.known > 1
        or (header.known and len(header.cells) > 1 == header.number)
    ):
        return as_format("Table", read_delimited(file, text, dialect))
    return as_format(tr("Plain text, one row a line"), _read_lines(file, text))


def _read_lines(file: DataFile, text: IO[str]) -> Iterator[Record]:
    for number, line in enumerate(file.lines(text), 1):
        if line := line.strip("\ufeff\x1a").strip():
            yield file.undecodable(number, line) or Record(file.name, number, {"text": line})
