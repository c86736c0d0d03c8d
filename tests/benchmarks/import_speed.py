"""Importing an event file, beside TensorBoard's own Python reader loading it."""

import sys
import tempfile
import time
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from tests.support.made_up_logs import event, records
from workbench.runs.importers.paths import import_paths


def timed(work):
    began = time.process_time()
    return work(), time.process_time() - began


def main(points=100_000):
    with tempfile.TemporaryDirectory() as name:
        file = Path(name, "events.out.tfevents.1")
        file.write_bytes(records(event(index // 4, **{f"m{index % 4}": index}) for index in range(points)))
        (imported,), ours = timed(lambda: list(import_paths(Path(name, "runs"), [file])))
        reader, theirs = timed(EventAccumulator(str(file), size_guidance={"scalars": 0}).Reload)
        assert imported.run.curves()["m3"].values.tolist() == [each.value for each in reader.Scalars("m3")]
    print(f"{points:,} points: import {ours:.2f} s, TensorBoard {theirs:.2f} s, ratio {theirs / ours:.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
