"""Training a case once: its runs stay in a folder named for its settings, and are used again."""

import hashlib
import shutil
import sys
import time

from workbench.experiment.files.toml_files import read_experiment
from workbench.jobs.planning import create_runs
from workbench.runs.store import RunStore
from workbench.system.locations import EXPERIMENTS


def store_for(folder, preset, changes, seeds):
    key = repr((preset, sorted(changes.items()), list(seeds)))
    return RunStore(folder / f"{preset}-{hashlib.sha256(key.encode()).hexdigest()[:10]}")


def trained(folder, preset, changes, seeds):
    """One run for each seed, followed by those of any earlier stages."""
    store = store_for(folder, preset, changes, seeds)
    done = store.folder / "cpu-seconds.txt"
    if not done.exists():
        from workbench.training.process import train_job

        shutil.rmtree(store.folder, ignore_errors=True)
        began = time.process_time()
        experiment = read_experiment(EXPERIMENTS / f"{preset}.toml", changes).experiment
        runs = create_runs(store, [experiment], seeds)
        train_job(runs)
        for run in runs:
            if not run.checkpoints().all():
                raise RuntimeError(f"{preset} with {changes} did not train: {run.record().error}")
        done.write_text(f"{time.process_time() - began:.1f}")
        print(f"{done.read_text():>6} s  {preset} {changes}", file=sys.stderr, flush=True)
    runs = sorted(store.runs(), key=lambda run: run.record().seed)
    stages = {parent for run in runs for parent in run.record().parents.values()}
    return sorted(runs, key=lambda run: run.id in stages)
