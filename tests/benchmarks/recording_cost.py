"""What recording costs, as a share of the training time of each language preset, and its use of disk.

    python -m tests.benchmarks.recording_cost [PRESET]...

Two runs of one preset differ by more than recording costs. So one run is timed from within: the CPU time
in the recorder and its witness, against that of the updates alone, without start-up, evaluation or saving.
"""

import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from functools import wraps
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import transformers

from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.registry import algorithm_of
from workbench.jobs.planning import create_runs
from workbench.language.recording.offline import ImplicitRewardRecorder, OfflineRecorder
from workbench.language.recording.online import GrpoRecorder, PpoRecorder
from workbench.runs.behaviour.batch_log import batches_file
from workbench.runs.store import RunStore
from workbench.training.process import train_job
from workbench.training.recorder import Recorder

PRESETS = ("starter-sft", "starter-reward-model", "starter-dpo", "starter-ppo", "starter-grpo")
RECORDING = (
    (Recorder, "record"),
    (PpoRecorder, "see"),
    (GrpoRecorder, "see"),
    (GrpoRecorder, "see_advantages"),
    (OfflineRecorder, "expect"),
    (OfflineRecorder, "_see"),
    (ImplicitRewardRecorder, "see_reference"),
)


def measure(preset, store):
    experiment = read_experiment(locate_experiment(preset), {"training.device": "cpu"}).experiment
    trainer, seconds = resolve_name(algorithm_of(experiment).trainer), Counter()
    train = trainer.train

    def timed(function, name):
        @wraps(function)
        def call(*arguments, **options):
            began = time.process_time()
            try:
                return function(*arguments, **options)
            finally:
                seconds[name] += time.process_time() - began

        return call

    def train_timed(self, report):
        timed(train, "all")(self, timed(report, "reporting"))

    with ExitStack() as patches:
        patches.enter_context(patch.object(trainer, "train", train_timed))
        for owner, name in RECORDING:
            kind = "recorder" if owner is Recorder else "batch recorder"
            patches.enter_context(patch.object(owner, name, timed(getattr(owner, name), kind)))
        train_job(runs := create_runs(store, [experiment], [0]))
    assert runs[-1].record().status == "finished", runs[-1].log_tail()
    updates = seconds["all"] - seconds["reporting"] - seconds["batch recorder"]
    return updates, seconds["recorder"] + seconds["batch recorder"], batches_file(runs[-1]).stat().st_size


def main():
    transformers.logging.disable_progress_bar()
    print(f"{'preset':22} {'updates':>9} {'recording':>10} {'share':>6} {'disk':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for preset in sys.argv[1:] or PRESETS:
            updates, recording, size = measure(preset, RunStore(Path(folder)))
            share = recording / updates
            print(
                f"{preset:22} {updates:7.1f} s {recording:8.2f} s {share:6.1%} {size / 1e6:5.2f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
