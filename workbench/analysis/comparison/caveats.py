"""Reasons why a comparison may not mean what it seems to."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.analysis.comparison.cohorts import Cohort, by_task
from workbench.analysis.comparison.seeds import UNEQUAL_LENGTHS
from workbench.analysis.comparison.tasks import GAME_RULES, task_title
from workbench.experiment.control.wrappers import return_changing
from workbench.experiment.documents import flatten
from workbench.runs.metrics.catalogue import label_of
from workbench.runs.record import ACTIVE, Record
from workbench.system.translation import tr

_TASK = ("task.kind", "task.env", "task.dataset", "task.game")
_CONDITIONS = ("task.env_args.", "task.max_episode_steps", "task.held_out", "task.columns.", *GAME_RULES)
_REWARD = ("task.reward.", "algorithm.unfinished_penalty")
_MOST_NAMED = 3


def caveats(cohorts: Sequence[Cohort], metric: str, is_timed: bool = False) -> list[str]:
    """The gravest first. `is_timed` says that wall time is being compared."""
    records = [entry.record for cohort in cohorts for entry in cohort.entries]
    problems = [why for cohort in cohorts for each in cohort.contents for why in each.problems.values()]
    damaged = [
        tr(
            "Lines of the log of “{name}” are damaged, and were skipped: {count:,}.",
            name=cohort.name,
            count=count,
        )
        for cohort in cohorts
        if (count := sum(each.damaged_lines for each in cohort.contents))
    ]
    if len(records) < 2:
        return problems + damaged
    found = problems[:_MOST_NAMED]
    for own in _by_title(cohorts):
        found += _of_task(own, metric)
    found += _of_progress(records)
    for places in by_task(cohorts):
        found += _of_lengths([entry.record for place in places for entry in cohorts[place].entries])
    for cohort in cohorts:
        found += _of_cohort(cohort)
    if is_timed and len(devices := {record.device for record in records if record.device}) > 1:
        found.append(
            tr("Their times come from different devices: {devices}.", devices=_some(sorted(devices)))
        )
    if len(cohorts) > 1 and any(record.imported_from for record in records):
        found.append(
            tr("An imported run's settings are unknown. Check that its task and reward are the same.")
        )
    return list(dict.fromkeys(found + damaged))


def of_several_tasks(cohorts: Sequence[Cohort]) -> list[str]:
    if len(_by_title(cohorts)) < 2:
        return []
    tasks = _some(dict.fromkeys(cohort.task for cohort in cohorts))
    return [
        tr(
            "Runs on different tasks ({tasks}) are not comparable, so each task has its own verdicts.",
            tasks=tasks,
        )
    ]


def _by_title(cohorts: Sequence[Cohort]) -> list[list[Cohort]]:
    """Tasks of one title are together, since a reader would take them for the same."""
    found: dict[str, list[Cohort]] = {}
    for places in by_task(cohorts):
        own = [cohorts[place] for place in places]
        found.setdefault(max(task_title(it.group.record, it.documents[0]) for it in own), []).extend(own)
    return list(found.values())


def _of_task(cohorts: Sequence[Cohort], metric: str) -> Iterator[str]:
    records = [entry.record for cohort in cohorts for entry in cohort.entries]
    documents = [
        document
        for it in cohorts
        for document in (it.documents if it.is_mixed else it.documents[:1])
        if document
    ]
    settings = [flatten(each) for each in documents]
    if keys := _disagreed(settings, _CONDITIONS) + _differing_wrappers(documents):
        yield tr("These runs are not comparable: their tasks differ in {settings}.", settings=_some(keys))
    # A part that one reward lacks counts. A setting that an older run's file lacks does not.
    parts = [{key: it for key, it in each.items() if key.endswith(".kind")} for each in settings]
    rewarded = [each for each in parts if any(key.startswith(_REWARD) for key in each)]
    if keys := _disagreed(rewarded, _REWARD) or _disagreed(settings, _REWARD, ignore_unset=True):
        yield tr(
            "These runs are not comparable: they have different rewards ({settings}).", settings=_some(keys)
        )
    elif not _disagreed(settings, _CONDITIONS) and _disagreed([each.inputs for each in records], _TASK, True):
        yield tr("These runs are not comparable: their task's data or code changed between them.")
    kinds = {record.capabilities.learns_from_pairs for record in records if record.algorithm}
    algorithms = {record.algorithm for record in records if record.algorithm}
    if (metric in ("reward/mean", "eval/accuracy") and len(kinds) > 1) or (
        metric.startswith("loss/") and len(algorithms) > 1
    ):
        yield tr(
            "{metric} means something different for each of {algorithms}.",
            metric=label_of(metric),
            algorithms=_some(sorted(algorithms)),
        )


def _of_progress(records: Sequence[Record]) -> Iterator[str]:
    if active := sum(record.status in ACTIVE for record in records):
        yield tr(
            "{count} of {total} runs have not finished, so this will change.",
            count=active,
            total=len(records),
        )
    if cut := sum(record.status in ("interrupted", "stopped") for record in records):
        yield tr(
            "{count} of {total} runs ended early, and count with their last value.",
            count=cut,
            total=len(records),
        )
    if reached := sum(record.reached_target for record in records):
        yield tr(
            "{count} of {total} runs finished on reaching training.stop_at, and count with their last value "
            "from then on. Their final scores say little: compare the steps that they needed.",
            count=reached,
            total=len(records),
        )


def _of_lengths(records: Sequence[Record]) -> Iterator[str]:
    finished = [record for record in records if record.status == "finished"]
    steps = [record.total_steps if record.reached_target else record.step for record in finished]
    if steps and max(steps) > UNEQUAL_LENGTHS * min(steps):
        yield tr(
            "They trained for different lengths, from {least:,} to {most:,} steps.",
            least=min(steps),
            most=max(steps),
        )


def _of_cohort(cohort: Cohort) -> Iterator[str]:
    entries = [entry for entry in cohort.entries if entry.config_hash]
    if len({(entry.config_hash, entry.record.seed) for entry in entries}) < len(entries):
        yield tr("“{name}” holds the same seed twice, so its interval is too narrow.", name=cohort.name)
    elif cohort.is_mixed:
        yield tr("The runs of “{name}” differ in more than their seed.", name=cohort.name)


def _differing_wrappers(documents: Sequence[dict[str, Any]]) -> list[str]:
    return ["wrappers"] if len({repr(return_changing(each)) for each in documents}) > 1 else []


def _disagreed(
    settings: Sequence[dict[str, Any]], prefixes: tuple[str, ...], ignore_unset: bool = False
) -> list[str]:
    keys = dict.fromkeys(key for each in settings for key in each if key.startswith(prefixes))
    return [
        key.partition(".")[2]
        for key in keys
        if len({repr(each.get(key)) for each in settings if key in each or not ignore_unset}) > 1
    ]


def _some(names: Iterable[str]) -> str:
    names = list(names)
    return ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)
