"""The seed and the environment of a training, from what its tool leaves beside the log."""

import json
import re
from contextlib import suppress
from typing import Any

from workbench.runs.files.small_files import read_small
from workbench.runs.importers.finding import Training
from workbench.runs.importers.log import Log, printable

_CLEANRL_NAME = re.compile(r"(.+?)__.+__\d+__\d{10}")
_SPINNING_UP_NAME = re.compile(r".*_s(\d{1,18})")


def add_settings(log: Log, training: Training) -> None:
    home, settings = training.home, dict[str, Any]()
    if "training_iteration" in log.curves or "ray/tune/done" in log.curves:
        settings = _read(training, "params.json")
    elif any(file.name == "progress.txt" for file in training.files.get("progress", ())):
        settings = _read(training, "config.json")
        if named := _SPINNING_UP_NAME.fullmatch(home.name):
            settings.setdefault("seed", int(named[1]))
    elif named := _CLEANRL_NAME.fullmatch(log.part or home.name):
        settings = {"env": named[1]}
    environment, seed = settings.get("env") or settings.get("env_name"), settings.get("seed")
    if isinstance(environment, str) and not log.task:
        log.task = printable(environment)[:200]
    if isinstance(seed, int) and 0 <= seed < 10**18 and log.seed is None:
        log.seed = seed


def _read(training: Training, name: str) -> dict[str, Any]:
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(settings := json.loads(read_small(training.home / name)), dict):
            return settings
    return {}
