"""Which runs had the same task, since raw scores can be compared or averaged only within one."""

from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath

from workbench.experiment.control.wrappers import return_changing
from workbench.experiment.documents import flatten
from workbench.experiment.settings import Document
from workbench.runs.record import Record

Task = Mapping[str, object]
"""What is known of a task, by aspect. An imported run may say nothing, and then fits any task."""

SOURCES = ("task.env", "task.dataset", "task.game")
GAME_RULES = ("task.game_args", "task.board_size", "task.in_a_row", "task.max_moves")
_CONDITIONS = ("task.env_args", "task.max_episode_steps", *GAME_RULES)
_REWARD = "task.reward"
# A verifier's verdict and a judge's opinion do not change with the reward that is trained on.
_NOT_THE_REWARD = ("reward/correct", "reward/judge", "eval/reward/judge")


def changes_the_task(key: str, metric: str) -> bool:
    """Whether runs that differ in this setting measure `metric` on different scales."""
    is_reward = metric.removeprefix("eval/").startswith("reward") and metric not in _NOT_THE_REWARD
    return _is_under(key, (*SOURCES, *_CONDITIONS)) or (is_reward and _is_under(key, (_REWARD,)))


def task_of(record: Record, document: Document, metric: str = "reward/mean") -> Task:
    task: dict[str, object] = {}
    if document or record.task:
        task["kind"] = record.kind
    # A language run's title also names its model, which is no part of its task.
    if record.task and (record.imported_from or record.kind != "language"):
        task["title"] = record.task
    if record.algorithm and metric in ("reward/mean", "eval/accuracy"):
        task["pairs"] = record.capabilities.learns_from_pairs
    if not document:
        return task
    # Each seed of a pipeline names its own earlier runs.
    settings = {
        key: value
        for key, value in flatten({"task": document.get("task", {})}).items()
        if changes_the_task(key, metric) and key not in record.parents and value not in (None, [], {})
    }
    for key in settings.keys() & SOURCES:
        # A file is known by its hash, so it may have moved. Other sources are known by their names.
        if (digest := record.inputs.get(key, "")).startswith("sha256:"):
            task["content"] = digest
        else:
            task["source"] = settings[key]
        task["name"] = PureWindowsPath(str(settings[key])).name
    task["conditions"] = {key: value for key, value in settings.items() if _is_under(key, _CONDITIONS)}
    task["wrappers"] = return_changing(document)
    if reward := {key: value for key, value in settings.items() if _is_under(key, (_REWARD,))}:
        task["reward"] = reward
    return task


def task_title(record: Record, document: Document) -> str:
    dataset = document.get("task", {}).get("dataset")
    return PureWindowsPath(dataset).name if isinstance(dataset, str) else record.task


def same_tasks(tasks: Sequence[Task]) -> list[list[int]]:
    """Their places, sorted into lists of one task each. One that fits several tasks joins none of them."""
    found: list[tuple[Task, list[int]]] = []
    for place in sorted(range(len(tasks)), key=lambda place: -len(tasks[place])):
        task = tasks[place]
        fitting = [
            (known, places)
            for known, places in found
            if all(known.get(aspect, value) == value for aspect, value in task.items())
        ]
        fitting = [each for each in fitting if each[0] == task] or fitting
        if len(fitting) == 1:
            fitting[0][1].append(place)
        else:
            found.append((task, [place]))
    return sorted(sorted(places) for _, places in found)


def _is_under(key: str, tables: Sequence[str]) -> bool:
    return any(key == table or key.startswith(f"{table}.") for table in tables)
