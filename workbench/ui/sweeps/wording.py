"""How a trial is worded, the same in the table, the charts and the summary."""

from workbench.jobs.sweeps.folder import SweepLog
from workbench.jobs.sweeps.results import Outcome
from workbench.jobs.sweeps.wording import settings_of
from workbench.runs.metrics.catalogue import label_of
from workbench.system.translation import tr
from workbench.ui.widgets import formatting
from workbench.ui.widgets.status import status_name


def trial_status(outcome: Outcome) -> str:
    if outcome.status == "pruned":
        return tr("Pruned")
    if outcome.status == "deleted":
        return tr("Deleted")
    return f"{outcome.done:.0%}" if outcome.status == "running" else status_name(outcome.status)


def score_range(outcome: Outcome) -> str:
    if len(outcome.scores) < 2:
        return ""
    low, high = (formatting.number(end(outcome.scores)) for end in (min, max))
    return tr("{low} to {high}", low=low, high=high)


def describe_trial(log: SweepLog, outcome: Outcome) -> str:
    heading = tr("Trial {number}: {status}", number=outcome.number, status=trial_status(outcome))
    score = f"{label_of(log.metric)} {formatting.number(outcome.score)}"
    return "\n".join(
        [heading, *settings_of(log.dimensions, outcome), score, tr(outcome.error) or outcome.context]
    ).strip()
