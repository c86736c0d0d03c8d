"""Runs' curves as TensorBoard event files, a folder to each run."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

from workbench.analysis.comparison.cohorts import Cohort
from workbench.analysis.comparison.seeds import Seed
from workbench.analysis.exports.plain_text import as_file_name, printable
from workbench.runs.metrics.log import Curve

_FILE = "events.out.tfevents.workbench"


def event_files(cohorts: Sequence[Cohort], folder: Path) -> dict[Path, Seed]:
    return {
        folder
        / as_file_name(cohort.label)
        / f"seed {entry.record.seed} {as_file_name(entry.run.id)}"
        / _FILE: seed
        for cohort in cohorts
        for entry, seed in zip(cohort.entries, cohort.seeds, strict=True)
    }


def write_events(cohorts: Sequence[Cohort], folder: Path) -> None:
    for path, seed in event_files(cohorts, folder).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_run(seed.contents.curves, seed.record.created, path)


def write_run(curves: Mapping[str, Curve], began: float, path: Path) -> None:
    with path.open("wb") as file:
        writer = RecordWriter(file)
        # Under this version, a step lower than the one before does not discard the other metrics' points.
        writer.write(Event(wall_time=began, file_version="brain.Event:2").SerializeToString())
        for name, curve in curves.items():
            event = Event()
            scalar = event.summary.value.add(tag=printable(name))
            with np.errstate(over="ignore"):
                values = curve.values.astype(np.float32)
            for step, seconds, value in zip(curve.steps, curve.seconds, values, strict=True):
                event.step, event.wall_time, scalar.simple_value = int(step), began + seconds, value
                writer.write(event.SerializeToString())
