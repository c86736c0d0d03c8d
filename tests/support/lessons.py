"""Training a lesson, for the tests that check what it says."""

from dataclasses import replace

import numpy as np

from workbench.experiment.documents import flatten
from workbench.experiment.files.lessons import list_lessons
from workbench.jobs.planning import create_runs
from workbench.training.process import train_job

LESSONS = {lesson.name: lesson for lesson in list_lessons()}


def study(store, name, seeds=None, changes=None):
    """Each variant's finished runs, by its label. The stages that they share are left out."""
    lesson = replace(LESSONS[name], shared=flatten(LESSONS[name].shared) | (changes or {}))
    runs = create_runs(store, lesson.experiments(), seeds or lesson.seed_list(), name)
    train_job(runs)
    for run in runs:
        assert run.record().status == "finished", run.log_tail()
    return {label: [run for run in runs if run.record().name == label] for label in lesson.variants}


def means(variants, metric, start=0.0, end=1.0):
    """For each variant of a `study`, each seed's mean of a metric between two shares of its run."""
    found = {label: [] for label in variants}
    for label, runs in variants.items():
        for run in runs:
            curve = run.curves()[metric]
            shares = curve.steps / run.record().step
            found[label].append(curve.values[(start <= shares) & (shares <= end)].mean())
        seeds = ", ".join(f"{each:.3g}" for each in found[label])
        print(f"{metric}, {start:g} to {end:g}, {label}: median {np.median(found[label]):.3g} of {seeds}")
    return [np.array(row) for row in found.values()]
