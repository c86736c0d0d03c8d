"""Making an environment, to recommend settings from its spaces."""

from pathlib import Path

from workbench.control.envs.compatibility import unfit_algorithms
from workbench.control.envs.factory import probe
from workbench.control.envs.lookup import find_spec
from workbench.control.envs.spaces import Spaces
from workbench.control.envs.suites import ATARI
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.recommended.choosing import recommend
from workbench.experiment.recommended.facts import EnvironmentFacts, Facts
from workbench.experiment.recommended.recommendation import Recommendation
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing, validate
from workbench.system.errors import InputError, Problem


def recommend_for(given: Document, runs: Path, may_download: bool) -> Recommendation:
    task = _task(given)
    spaces = probe(task)
    if reason := unfit_algorithms(task, spaces).get(pairing(given)[1]):
        raise InputError.of([Problem(reason, "algorithm.name")])
    return recommend(given, _facts(task, spaces))


def facts_of(given: Document, runs: Path) -> Facts:
    task = _task(given)
    return _facts(task, probe(task))


def _task(given: Document) -> ControlTask:
    task = validate({"task": given["task"]}).task
    assert isinstance(task, ControlTask)
    return task


def _facts(task: ControlTask, spaces: Spaces) -> Facts:
    parts = spaces.observations.parts
    images = [part.image for part in parts if part.looks_like_image]
    numbers = sum(part.size for part in parts if not (part.ranges or part.looks_like_image))
    found = EnvironmentFacts(
        observation=("grids" if all(image.is_grid for image in images) else "frames")
        if images
        else ("numbers" if numbers else "states"),
        numbers=numbers,
        continuous_actions=0 if spaces.actions.discrete else spaces.actions.size,
        is_atari=str(find_spec(task.env).entry_point).startswith(ATARI.home),
        unfit=tuple(unfit_algorithms(task, spaces)),
    )
    return Facts(environments={task.env: found})
