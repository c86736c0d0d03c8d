"""How far a sweep's best trial can be trusted: its seeds, its lead, and what diagnosis finds in it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from workbench.analysis.diagnosis.diagnoser import diagnose
from workbench.analysis.statistics.difference import FEWEST_SEEDS, difference
from workbench.jobs.sweeps.results import Outcome
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr


def describe_lead(best: Outcome, outcomes: Sequence[Outcome]) -> str:
    """`outcomes` are ranked."""
    count = len(best.runs)
    if count == 1:
        return tr(
            "It rests on 1 seed, so it may be best by chance. Train it on at least {fewest}.",
            fewest=FEWEST_SEEDS,
        )
    if count < FEWEST_SEEDS:
        return tr(
            "It rests on {count} seeds, so it may be best by chance. Train it on at least {fewest}.",
            count=count,
            fewest=FEWEST_SEEDS,
        )
    rivals = (each for each in outcomes if each.task == best.task and each.counts and each is not best)
    if (second := next(rivals, None)) and not difference(best.scores, second.scores).sign:
        return tr(
            "It rests on {count} seeds, and is not clearly better than trial {number}.",
            count=count,
            number=second.number,
        )
    return tr("It rests on {count} seeds.", count=count)


def findings_in(store: RunStore, outcome: Outcome) -> list[str]:
    """The faults that its runs have not recovered from. This reads their metric logs."""
    seeds: Counter[str] = Counter()
    for id in outcome.runs:
        with suppress(InputError):
            seeds.update(each.title for each in diagnose(Run(store.folder / id)) if each.severity != "info")
    return [
        tr("{finding}, in {count} of {total} seeds.", finding=title, count=count, total=len(outcome.runs))
        if len(outcome.runs) > 1
        else tr("{finding}.", finding=title)
        for title, count in seeds.most_common()
    ]
