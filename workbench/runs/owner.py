"""Who trains a run, so that a copy of its folder, which holds no lock, can tell whether that goes on."""

import hashlib
import socket
import time
from pathlib import Path

import psutil
from pydantic import BaseModel

from workbench.runs.waiting import ProcessId

HEARTBEAT_SECONDS = 20
_LONGEST_SILENCE = 600


class Owner(BaseModel):
    """The machine's name and the folder's path are hashed, because runs are shared."""

    machine: str
    folder: str
    process: int
    started: float

    @classmethod
    def of_this_process(cls, folder: Path) -> "Owner":
        process = psutil.Process()
        machine, place = _hashes(folder)
        return cls(machine=machine, folder=place, process=process.pid, started=process.create_time())

    def writes_to(self, folder: Path) -> bool:
        return (self.machine, self.folder) == _hashes(folder)

    def has_path(self, folder: Path) -> bool:
        """On whichever machine. A laptop's name can change with its network."""
        return self.folder == _hashes(folder)[1]

    def seems_alive(self, heartbeat: float) -> bool:
        if self.machine != _hash(socket.gethostname()):
            return abs(time.time() - heartbeat) < _LONGEST_SILENCE
        return ProcessId(number=self.process, started=self.started).is_alive()


def _hashes(folder: Path) -> tuple[str, str]:
    return _hash(socket.gethostname()), _hash(str(folder.resolve()))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
