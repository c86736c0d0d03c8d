"""A sweep's size and its best trials in words, for the terminal and the window alike."""

import math
from collections.abc import Iterable, Mapping, Sequence

from workbench.analysis.comparison.labels import setting_labels
from workbench.analysis.comparison.tasks import changes_the_task
from workbench.analysis.wording import number
from workbench.experiment.search.starts import NAMING
from workbench.experiment.search.sweep import Sweep
from workbench.jobs.sweeps.evidence import describe_lead
from workbench.jobs.sweeps.folder import Dimension, SweepLog
from workbench.jobs.sweeps.results import Outcome, bests_of, by_task
from workbench.runs.metrics.catalogue import label_of
from workbench.system.translation import joined, tr


def describe_size(sweep: Sweep) -> list[str]:
    """The number of runs, then anything that makes it other than expected."""
    trials, seeds, runs = sweep.trial_count, len(sweep.seeds), sweep.run_count
    sentences = [
        tr(
            "{trials} × {seeds} = {runs}.",
            trials=_describe_trials(sweep),
            seeds=tr("1 seed") if seeds == 1 else tr("{count:,} seeds", count=seeds),
            runs=tr("1 run") if trials * seeds == 1 else tr("{count:,} runs", count=trials * seeds),
        )
    ]
    if runs > trials * seeds:
        sentences.append(tr("With their earlier stages, that is {count:,} runs.", count=runs))
    if sweep.left_out:
        count, cause = len(sweep.left_out), sweep.left_out[0].message
        sentences.append(tr("Combinations left out: {count:,}. {cause}", count=count, cause=cause))
    if sweep.uses_recommendations:
        sentences.append(tr("Each starts from its recommended settings."))
        if kept := sweep.kept_settings():
            labels = setting_labels([sweep.base.document()])
            named = ", ".join(tr(labels.get(key, key)) for key in kept)
            sentences.append(tr("Yours stay wherever they apply: {settings}.", settings=named))
    return sentences


def _describe_trials(sweep: Sweep) -> str:
    """Those of a benchmark are its tasks by its algorithms."""
    if sweep.trial_count == 1:
        return tr("1 trial")
    counts = {axis.key: len(axis.values) for axis in sweep.axes if len(axis.values) > 1}
    if not counts.keys() <= set(NAMING) or sweep.trial_count != math.prod(counts.values()):
        return tr("{count:,} trials", count=sweep.trial_count)
    factors = (
        tr("{count:,} algorithms", count=count)
        if key == "algorithm.name"
        else tr("{count:,} tasks", count=count)
        for key, count in counts.items()
    )
    return joined(" × ", factors)


def settings_of(dimensions: Iterable[Dimension], outcome: Outcome) -> list[str]:
    """The name of an algorithm or a task needs no label."""
    texts = [(each, each.text(outcome.values[each.key])) for each in dimensions if each.key in outcome.values]
    return [text if each.key in NAMING else f"{tr(each.label)} {text}" for each, text in texts]


def describe_bests(
    log: SweepLog, outcomes: Sequence[Outcome], findings: Mapping[int, Sequence[str]], is_final: bool
) -> list[str]:
    """A line for each task's best trial. `findings` are by trial number."""
    lines = []
    if spans_tasks := len(by_task(outcomes)) > 1:
        lines.append(tr("These trials are on different tasks, so they are ranked only within each task."))
    naming_tasks = [each for each in log.dimensions if spans_tasks and changes_the_task(each.key, log.metric)]
    others = [each for each in log.dimensions if each not in naming_tasks]
    for best in bests_of(outcomes):
        words = {
            "number": best.number,
            "settings": ", ".join(settings_of(others, best)),
            "metric": label_of(log.metric),
            "score": number(best.score) + (f" ({best.context})" if best.context else ""),
        }
        sentence = (
            tr("Best is trial {number}, with {settings}. {metric}: {score}.", **words)
            if is_final
            else tr("Best so far is trial {number}, with {settings}. {metric}: {score}.", **words)
        )
        if spans_tasks:
            task = ", ".join(settings_of(naming_tasks, best))
            sentence = tr("{task}: {sentence}", task=task, sentence=sentence)
        lines.append(" ".join([sentence, describe_lead(best, outcomes), *findings.get(best.number, ())]))
    return lines
