"""Names for a sweep and its trials that say what varies. Like those of runs, they are in English."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.experiment.base import Experiment
from workbench.experiment.documents import value_at
from workbench.experiment.files.presets import list_presets
from workbench.experiment.registry import algorithms_for
from workbench.experiment.search.axes import Axis, value_text
from workbench.experiment.search.starts import NAMING

_MOST_LISTED = 3
_OF_A_MODEL = {"task.model", "task.dataset"}


def sweep_title(base: Experiment, axes: Sequence[Axis]) -> str:
    """Such as "CartPole-v1 with PPO and DQN", or "CartPole with PPO: Learning rate"."""
    if _has_own_name(base):
        return base.name
    subject = _subject(base, axes, {axis.key: axis.values for axis in axes})
    others = [axis.label for axis in axes if axis.key not in NAMING]
    return ": ".join(filter(None, [subject, _listed(others, "settings")]))


def trial_title(base: Experiment, axes: Sequence[Axis], values: Mapping[str, Any]) -> str:
    """Such as "Acrobot-v1 with DQN", or "gamma 0.9 · CartPole with PPO"."""
    names = [key.rpartition(".")[2] for key in values]
    settings = [
        f"{name if names.count(name) == 1 else key} {value_text(value)[-40:]}"
        for name, (key, value) in zip(names, values.items(), strict=True)
        if key not in NAMING
    ]
    subject = _subject(base, axes, {key: [value] for key, value in values.items()})
    own = base.name if _has_own_name(base) and subject != base.name else ""
    return " · ".join(filter(None, [", ".join(settings), subject, own]))


def _has_own_name(base: Experiment) -> bool:
    return bool(base.name) and all(base.name != preset.title for preset in list_presets())


def _subject(base: Experiment, axes: Sequence[Axis], values: Mapping[str, Sequence[Any]]) -> str:
    """The tasks and the algorithms. A name such as "CartPole with PPO" is true only while neither varies."""
    keys = {axis.key for axis in axes}
    if base.name and keys.isdisjoint(NAMING) and (_has_own_name(base) or keys.isdisjoint(_OF_A_MODEL)):
        return base.name
    known = algorithms_for(base.task.kind)
    algorithms = [known[name].title for name in values.get("algorithm.name", [base.algorithm.name])]
    tasks = [] if keys & _OF_A_MODEL else [base.task.title()]
    for key in keys.intersection(NAMING) - {"algorithm.name"}:
        named = values.get(key, [value_at(base.document(), key)])
        tasks = [base.task.model_copy(update={key.partition(".")[2]: each}).title() for each in named]
    return " with ".join(filter(None, [_listed(tasks, "tasks"), _listed(algorithms, "algorithms")]))


def _listed(names: Sequence[str], plural: str) -> str:
    if len(names) > _MOST_LISTED:
        return f"{len(names)} {plural}"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
