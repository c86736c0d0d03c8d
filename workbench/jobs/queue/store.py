"""The queue's file, which any window or terminal changes under one lock, and which of its jobs live."""

import hashlib
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock
from pydantic import ValidationError

from workbench.jobs.queue.entries import QueueEntry, QueueState
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.system.atomic import replace_file, when_free
from workbench.system.errors import InputError
from workbench.system.locations import data_folder
from workbench.system.translation import tr

_SECONDS_FOR_THE_LOCK = 60
_SECONDS_TO_BE_REPLACED = 0.2


class QueueUnusable(InputError):
    """The queue's folder cannot be written, and nothing has been done."""


class QueueStore:
    """It lies in the user's data folder, so that opening a stranger's runs folder starts nothing."""

    def __init__(self, runs_folder: Path) -> None:
        self.runs_folder = runs_folder.resolve()
        # Machines that share a home have a queue each. Only Linux keeps its name from network to network.
        place = f"{platform.node() if sys.platform == 'linux' else ''}\n{self.runs_folder}"
        self.folder = (
            data_folder().absolute() / "queues" / hashlib.sha256(os.fsencode(place)).hexdigest()[:12]
        )
        self.file = self.folder / "queue.json"
        self.log_file = self.folder / "log.txt"

    def read(self) -> QueueState:
        try:
            return self._load()
        except OSError as error:
            return QueueState(trouble=self._describe_failure(error))

    def _load(self) -> QueueState:
        """Raises OSError for a file that may be whole, and so must not be written over."""
        try:
            return QueueState.model_validate_json(when_free(self.file.read_bytes, _SECONDS_TO_BE_REPLACED))
        except (FileNotFoundError, NotADirectoryError):
            return QueueState()
        except ValidationError:
            return QueueState(
                trouble=tr("The queue's file was damaged. Stop and resume any runs that were waiting.")
            )

    @contextmanager
    def editing(self) -> Iterator[QueueState]:
        """The state to change, without the jobs that have ended. Nobody else changes it meanwhile."""
        with ExitStack() as holding:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                holding.enter_context(FileLock(self.folder / "lock", timeout=_SECONDS_FOR_THE_LOCK))
                state = self._load()
            except OSError as error:
                raise QueueUnusable(self._describe_failure(error)) from None
            before = state.model_dump_json(indent=1)
            live = [entry for entry in state.entries if not self.has_ended(entry)]
            if len(live) < len(state.entries) and not state.cluster:
                state.trouble = ""  # A job has been through the queue since its file was damaged.
            state.entries = live
            yield state
            try:
                if (after := state.model_dump_json(indent=1)) != before:
                    replace_file(self.file, after.encode())
            except OSError as error:
                raise InputError(self._describe_failure(error)) from None

    def runs_of(self, entry: QueueEntry) -> list[Run]:
        return [Run(path) for id in entry.runs if (path := self.runs_folder / id).is_dir()]

    def has_process(self, entry: QueueEntry) -> bool:
        if entry.process is None:
            return False
        # Setting the clock can make a process unrecognisable, but not its locks.
        return entry.process.is_alive() or any(run.is_alive() for run in self.runs_of(entry))

    def has_ended(self, entry: QueueEntry) -> bool:
        """A sweep's end is the dispatcher's to say."""
        if entry.is_sweep or not entry.started:
            return False
        return not self.has_process(entry) and not self.is_cut_off(entry)

    def is_cut_off(self, entry: QueueEntry) -> bool:
        """Whether it should resume, having lost its process to a restart or with a cluster's worker.

        A job on a host is followed again whatever its command, which has yet to get there.
        """
        is_unattended = entry.sweep or not entry.is_here or entry.started < psutil.boot_time()
        if not entry.started or not is_unattended or self.has_process(entry):
            return False
        for run in self.runs_of(entry):
            with suppress(InputError):
                if run.stored_record().status in ACTIVE and (entry.host or run.command() == "run"):
                    return True
        return False

    def _describe_failure(self, error: OSError) -> str:
        return tr(
            "The queue in {folder} cannot be changed: {cause}. Check that folder, and try again.",
            folder=self.folder,
            cause=error.strerror or tr("another process holds its lock"),
        )
