"""Parquet and Arrow files, and datasets that the Hugging Face `datasets` library loads."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from workbench.data.formats.file import DataFile
from workbench.data.source import DataSource, Record
from workbench.system.errors import InputError, suggest
from workbench.system.processes import LIBRARY_ENVIRONMENT
from workbench.system.translation import tr

_BATCH = 1000


def read_columnar(file: DataFile) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    try:
        if file.magic.startswith(b"PAR1"):
            batches = pyarrow.parquet.ParquetFile(file.binary, pre_buffer=False).iter_batches(_BATCH)
        elif file.magic.startswith(b"ARROW1"):
            table = pyarrow.ipc.open_file(file.binary)
            batches = map(table.get_batch, range(table.num_record_batches))
        else:
            batches = pyarrow.ipc.open_stream(file.binary)
        yield from batch_records(file.name, batches)
    except pyarrow.ArrowException as error:
        raise file.refuse("it is damaged or cut short ({error})", error=str(error).rstrip(".")) from None


def batch_records(name: str, batches: Iterable[Any]) -> Iterator[Record]:
    rows = (row for batch in batches for row in batch.to_pylist())
    return (Record(name, number, row) for number, row in enumerate(rows, 1))


def load_hub_dataset(source: DataSource, name: str, part: str) -> tuple[dict[str, Any], str]:
    """The splits of a hub dataset or of a clone of one, and the one that `part` names, if it does.

    `part` is "", "split", "config" or "config/split". The library keeps the rows on disk, and runs no script.
    """
    os.environ.update(LIBRARY_ENVIRONMENT)
    import datasets

    datasets.config.HF_UPDATE_DOWNLOAD_COUNTS = False
    config, _, split = part.rpartition("/")
    try:
        if split and not config and split in datasets.get_dataset_config_names(name):
            config, split = split, ""
        splits = datasets.load_dataset(name, config or None)
    except (OSError, datasets.exceptions.DatasetsError) as error:
        raise InputError(
            "There is no file or folder '{name}', and no such dataset could be fetched from the hub. Check "
            "the spelling and the connection. ({reason})",
            source.setting,
            name=name,
            reason=_reason(error),
        ) from None
    except Exception as error:  # the library and its HTTP client have no common base for their errors
        hint = (
            tr(" Name a config as in {name}#config/split.", name=name)
            if "config" in str(error).lower()
            else ""
        )
        raise InputError(
            "The dataset '{name}' could not be loaded: {reason}{hint}",
            source.setting,
            name=name,
            reason=_reason(error),
            hint=hint,
        ) from None
    if split and split not in splits:
        raise InputError(
            "'{name}' has no split '{split}'. {hint}",
            source.setting,
            name=name,
            split=split,
            hint=suggest(split, splits),
        )
    return dict(splits), split


def split_records(name: str, rows: Any) -> Iterator[Record]:
    return batch_records(name, rows.with_format("arrow").iter(_BATCH))


def _reason(error: Exception) -> str:
    return " ".join(str(error).split("\n")[:2]).strip()[:300]
