"""About how long a job or a sweep will take on this machine, before it starts."""

from collections.abc import Sequence
from pkgutil import resolve_name

from workbench.experiment.base import Experiment
from workbench.experiment.files.presets import list_presets, task_of
from workbench.experiment.files.toml_files import read_experiment
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.jobs.queue.machine import count_cores
from workbench.jobs.queue.resources import resources_of
from workbench.system.errors import InputError
from workbench.system.processes import describe_error
from workbench.system.translation import tr

_MOST_TRIALS_TIMED = 30


def sample_trials(sweep: Sweep) -> list[Document]:
    """The trials whose times stand for all: the whole of a small grid, or every so many of a large one."""
    if not sweep.grid:
        return [sweep.experiment_at({axis.key: axis.values[end] for axis in sweep.axes}).document()
                for end in (0, -1)]  # fmt: skip
    gap = max(1, len(sweep.grid) / _MOST_TRIALS_TIMED)
    places = (int(index * gap) for index in range(min(len(sweep.grid), _MOST_TRIALS_TIMED)))
    return [sweep.experiment_at(sweep.grid[place]).document() for place in places]


def seconds_to_train(documents: Sequence[Document], trials: int, seeds: int) -> float | None:
    """For so many trials, of which `documents` are a sample. None where it cannot be told.

    It makes their environments, so it runs a user's own module.
    """
    experiments = [validate(document) for document in documents]
    times = [time for experiment in experiments if (time := _stages_and_seed(experiment))]
    if len(times) < len(experiments):
        return None
    total = trials * sum(stages + seeds * seed for stages, seed in times) / len(times)
    side_by_side = 1 if resources_of(experiments, seeds).large else count_cores()
    return max(total / side_by_side, *map(sum, times))


def describe_time(sweep: Sweep) -> list[str]:
    """A sentence on a benchmark's time, or on what timing it showed to be wrong."""
    if not sweep.uses_recommendations:
        return []
    try:
        seconds = seconds_to_train(sample_trials(sweep), sweep.trial_count, len(sweep.seeds))
    except Exception as error:  # The user's environment may raise anything, and the other trials can train.
        cause = error.problems[0].message if isinstance(error, InputError) else describe_error(error)
        return [tr("A trial may fail: {cause}", cause=cause)]
    return [tr("It will take {time} on this machine's CPU.", time=rough_time(seconds))] if seconds else []


def rough_time(seconds: float) -> str:
    if seconds < 50:
        return tr("about {seconds} s", seconds=max(5, 5 * round(seconds / 5)))
    if seconds < 3300:
        minutes = seconds / 60
        return tr("about {minutes} min", minutes=round(minutes) if minutes < 15 else 5 * round(minutes / 5))
    if seconds < 48 * 3600:
        return tr("about {hours:.2g} h", hours=seconds / 3600)
    return tr("about {days:,.0f} days", days=seconds / 86400)


def _stages_and_seed(experiment: Experiment) -> tuple[float, float] | None:
    """The seconds of the earlier stages, and those of one seed."""
    if experiment.training.host:
        return None
    if experiment.task.kind != "control":
        return _like_its_preset(experiment)
    seconds_for = resolve_name("workbench.control.duration:seconds_for")
    stages = [validate(stage.document(experiment.document())) for _, stage in experiment.stages if stage]
    return sum(map(seconds_for, stages)), seconds_for(experiment)


def _like_its_preset(experiment: Experiment) -> tuple[float, float] | None:
    """Where only the length differs, the time is in proportion."""
    for preset in list_presets():
        if preset.task and preset.task == task_of(experiment.document()):
            own = read_experiment(preset.path).experiment
            if own.algorithm == experiment.algorithm:
                return 0.0, preset.seconds * experiment.training.steps / own.training.steps
    return None
