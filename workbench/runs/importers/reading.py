"""Reading a training's files into curves under our names, with what can be told of where they came from."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from workbench.runs.importers import limits, names
from workbench.runs.importers.derived import add_derived
from workbench.runs.importers.finding import Format, Training
from workbench.runs.importers.formats.console import read_console
from workbench.runs.importers.formats.csv_table import read_table
from workbench.runs.importers.formats.evaluations import read_evaluations
from workbench.runs.importers.formats.events import read_events
from workbench.runs.importers.formats.json_lines import read_json_lines
from workbench.runs.importers.formats.monitors import read_monitors
from workbench.runs.importers.formats.trainer_state import read_trainer_state
from workbench.runs.importers.formats.wandb_run import read_wandb_run
from workbench.runs.importers.log import Log
from workbench.runs.importers.settings import add_settings
from workbench.runs.metrics.log import Curve
from workbench.system.errors import InputError, reading
from workbench.system.translation import tr


def _read_charts(files: Sequence[Path]) -> list[Log]:
    by_run = defaultdict(list)
    for log in (log for file in files for log in read_table([file])):
        by_run[log.part, log.attempt].append(log)
    return [replace(_merged(logs), part=part) for (part, _), logs in by_run.items()]


_READERS: Mapping[Format, Callable[[Sequence[Path]], list[Log]]] = {
    "state": read_trainer_state,
    "progress": read_table,
    "entries": read_json_lines,
    "events": read_events,
    "evaluations": read_evaluations,
    "monitor": read_monitors,
    "wandb": read_wandb_run,
    "charts": _read_charts,
    "console": read_console,
    "table": read_table,
    "stray table": partial(read_table, needs_steps=True),
}
_LONGEST_TIME = 1e10
_MOST_NOTES = 20


def read_training(training: Training) -> list[Log]:
    """One, unless it is a table of several runs. A file that cannot be read is a note if another can."""
    by_format: list[list[Log]] = []
    failures = []
    with np.errstate(all="ignore"):
        for format, reader in _READERS.items():
            if files := training.files.get(format):
                try:
                    by_format.append(_read(reader, files))
                except InputError as error:
                    failures.append(str(error))
        if not (logs := [log for own in by_format for log in own]):
            raise InputError(" ".join(failures))
        if len(training.files) > 1 and not any(log.part or log.seed is not None for log in logs):
            # Where one file holds earlier attempts too, the others are of its last.
            logs = [*(log for own in by_format for log in own[:-1]), _merged([own[-1] for own in by_format])]
        return [_finished(log, training, failures) for log in logs]


def _read(reader: Callable[[Sequence[Path]], list[Log]], files: Sequence[Path]) -> list[Log]:
    with reading(files[0]):
        logs = reader(files)
    if not any(log.curves for log in logs):
        raise InputError(" ".join([tr("{file} holds no points yet.", file=files[0]), *logs[0].notes]))
    return [log for log in logs if log.curves]


def _merged(logs: Sequence[Log]) -> Log:
    """Of the curves that two files both hold, the longer is kept, and the first of equals."""
    whole = Log(seconds=max(log.seconds for log in logs), task=max(log.task for log in logs))
    for log in logs:
        whole.notes += log.notes
        whole.lasts += log.lasts
        whole.settings |= log.settings
        whole.attempt = max(whole.attempt, log.attempt)
        earlier = {names.key(name): name for name in whole.curves}
        for name, curve in log.curves.items():
            name = earlier.get(names.key(name), name)
            kept = whole.curves.get(name)
            if kept is None or len(curve.steps) > len(kept.steps):
                whole.curves[name] = curve
            elif np.isnan(kept.seconds).all():
                whole.curves[name] = replace(kept, seconds=np.interp(kept.steps, curve.steps, curve.seconds))
    return whole


def _finished(log: Log, training: Training, failures: list[str]) -> Log:
    """With our names for its curves, and times that are all 0 where it has none."""
    add_settings(log, training)
    log.kind, log.algorithm = names.guess_training(log.curves)
    log.curves = _timed(log.curves)
    log.notes += failures
    names.translate(log)
    add_derived(log)
    limits.check(training.home, len(log.curves), limits.MOST_METRICS, tr("different metrics"))
    seconds = max(float(curve.seconds.max()) for curve in log.curves.values())
    log.seconds = log.seconds if seconds < log.seconds < _LONGEST_TIME else seconds
    log.notes = [note[:1000] for note in log.notes][:_MOST_NOTES]
    return log


def _timed(curves: Mapping[str, Curve]) -> dict[str, Curve]:
    """A point without a time takes it from its neighbours, or else from the curve that has the most."""
    known = {name: (curve.seconds >= 0) & (curve.seconds < _LONGEST_TIME) for name, curve in curves.items()}
    fullest = max(known, key=lambda name: known[name].sum())
    timed = {}
    for name, curve in curves.items():
        source = name if known[name].any() else fullest
        clock, at = curves[source], known[source]
        seconds = np.interp(curve.steps, clock.steps[at], clock.seconds[at]) if at.any() else 0 * curve.steps
        timed[name] = replace(curve, seconds=seconds)
    return timed
