"""Training a case once: its runs stay in a folder named for its settings, and are used again."""

import hashlib
import shutil
import sys
import time

from workbench.experiment.files.toml_files import read_experiment
from workbench.jobs.curing import prepare_cures
from workbench.jobs.planning import create_runs
from workbench.runs.run import Run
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
        done.with_name("runs.txt").write_text(" ".join(run.id for run in runs))
        done.write_text(f"{time.process_time() - began:.1f}")
        print(f"{done.read_text():>6} s  {preset} {changes}", file=sys.stderr, flush=True)
    runs = sorted(map(store.find, done.with_name("runs.txt").read_text().split()), key=_seed)
    stages = {parent for run in runs for parent in run.record().parents.values()}
    return sorted(runs, key=lambda run: run.id in stages)


def cured(run, rule, most):
    """The runs of the fault's first cures, as Try the cure lays them out. Each is trained once."""
    from workbench.training.process import train_job

    found = []
    for attempt in prepare_cures([run], rule, most, trust_code=True).attempts:
        (new,), key = attempt.runs, repr((sorted(attempt.cure.changes.items()), attempt.step))
        note = run.path / f"cure-{hashlib.sha256(key.encode()).hexdigest()[:10]}.txt"
        if note.exists():
            shutil.rmtree(new.path)
        else:
            train_job([new])
            note.write_text(new.id)
        found.append((attempt, Run(run.path.parent / note.read_text())))
    return found


def _seed(run):
    return run.record().seed
