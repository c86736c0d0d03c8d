"""Bringing the files of a checkpoint that stayed on its host."""

import logging
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from filelock import FileLock
from tqdm import tqdm

from workbench.jobs.remote.host import RUNS, Host, within_runs
from workbench.jobs.remote.renaming import Renaming
from workbench.jobs.remote.ssh.addresses import find_host
from workbench.jobs.remote.ssh.connection import connect
from workbench.jobs.remote.transfer import download, inside, may_come_back
from workbench.runs.checkpoints.on_host import OnHost
from workbench.system.atomic import sync, when_free
from workbench.system.errors import InputError, writing

_DRAFTS = ".fetching"


def fetch(checkpoint: Path, note: OnHost, with_training_state: bool) -> None:
    """Each file appears only once it is whole. Raises InputError, so that no other checkpoint stands in."""
    try:
        address = find_host(note.host)
        with writing(checkpoint), FileLock(inside(checkpoint.parent, f"{_DRAFTS}.lock")):
            if names := note.missing(checkpoint, with_training_state):  # Another process may have been first.
                logging.getLogger(__name__).warning(f"Fetching {note.folder} from {note.host}.")
                with connect(address) as host:
                    _bring(host, checkpoint, note, names)
    except InputError as error:
        raise InputError(
            "The checkpoint {path} was left on the host {host}, and cannot be fetched. {cause}",
            path=checkpoint,
            host=note.host,
            cause=error.problems[0].message,
        ) from None


def _bring(host: Host, checkpoint: Path, note: OnHost, names: Sequence[str]) -> None:
    parent, there = checkpoint.parent, within_runs(host.stamps([f"{RUNS}/{note.folder}"]))
    if not there:
        raise InputError("It is no longer there. Delete that folder here to use an earlier checkpoint.")
    # A file that has been deleted there is missing here too, which the checkpoint's own checks then report.
    own = {f"{note.folder}/{name}": name for name in names if may_come_back(name)}
    files = {name: there[name] for name in own if name in there}

    def staged(name: str) -> Path:
        return inside(parent, f"{_DRAFTS}/{own[name]}")

    total = sum(stamp.size for stamp in files.values())
    try:
        with tqdm(
            total=total, unit="B", unit_scale=True, delay=2, leave=False, disable=not sys.stderr
        ) as bar:
            arrived = download(host, files, staged, Renaming(note.paths), after_batch=bar.update)
        if len(arrived) < len(files) or not checkpoint.is_dir():
            raise InputError("It was removed there while it came. Choose another one.")
        for name in arrived:
            target = inside(parent, f"{checkpoint.name}/{own[name]}")
            target.parent.mkdir(parents=True, exist_ok=True)
            sync(staged(name))
            when_free(partial(staged(name).replace, target))
    finally:
        shutil.rmtree(parent / _DRAFTS, ignore_errors=True)
