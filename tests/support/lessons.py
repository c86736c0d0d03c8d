"""Training a lesson, for the tests that check what it says."""

from workbench.experiment.files.lessons import list_lessons
from workbench.jobs.planning import create_runs
from workbench.training.process import train_job

LESSONS = {lesson.name: lesson for lesson in list_lessons()}


def study(store, name, seeds=None):
    """Each variant's finished runs, by its label. The stages that they share are left out."""
    lesson = LESSONS[name]
    runs = create_runs(store, lesson.experiments(), seeds or lesson.seed_list(), name)
    train_job(runs)
    for run in runs:
        assert run.record().status == "finished", run.log_tail()
    return {label: [run for run in runs if run.record().name == label] for label in lesson.variants}
