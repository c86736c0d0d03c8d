"""The note in a checkpoint whose large files stayed on the host that trained it."""

import os
from pathlib import Path

from pydantic import BaseModel

from workbench.runs.checkpoints.manifest import TRAINING_STATE
from workbench.runs.files.small_files import read_small

NOTE = ".on-host.json"


class OnHost(BaseModel):
    host: str
    """A name among the user's own hosts. A run never holds an address."""
    folder: str
    """Within the host's folder of runs."""
    files: dict[str, tuple[int, int]]
    """The size of each file there, and when it was changed."""
    paths: dict[str, str] = {}
    """The paths there that its settings may name, with the same files' paths here."""

    @classmethod
    def read(cls, checkpoint: Path) -> "OnHost | None":
        try:
            return cls.model_validate_json(read_small(checkpoint / NOTE))
        except (OSError, ValueError):
            return None

    def missing(self, checkpoint: Path, with_training_state: bool) -> list[str]:
        """The files that have not come yet."""
        wanted = (name for name in self.files if with_training_state or name not in TRAINING_STATE)
        return [name for name in wanted if not os.path.lexists(checkpoint / name)]
