"""Where the shipped files, the runs and the caches are."""

import os
from pathlib import Path

import platformdirs

APPLICATION = "rl-workbench"
_PACKAGE = Path(__file__).parents[1]
# A wheel has these folders inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

RESOURCES = _SHIPPED / "resources"
EXPERIMENTS = _SHIPPED / "experiments"
START_SCRIPT = _SHIPPED / "start.py"


def data_folder() -> Path:
    return Path(os.environ.get("WORKBENCH_HOME") or platformdirs.user_data_dir(APPLICATION, False))


def runs_folder() -> Path:
    return data_folder() / "runs"


def cache_folder() -> Path:
    return Path(os.environ.get("WORKBENCH_CACHE") or platformdirs.user_cache_dir(APPLICATION, False))
