"""How a run and its status are worded and coloured, the same on every page."""

from workbench.runs.groups import Group
from workbench.runs.record import Status
from workbench.runs.store import Entry
from workbench.system.translation import marked, tr
from workbench.ui.widgets.basic import Tone
from workbench.ui.widgets.formatting import moment

_STATUSES: dict[Status, tuple[str, Tone]] = {
    "queued": (marked("Queued"), ""),
    "running": (marked("Running"), "accent"),
    "paused": (marked("Paused"), "warning"),
    "stopped": (marked("Stopped"), ""),
    "finished": (marked("Finished"), "success"),
    "failed": (marked("Failed"), "danger"),
    "interrupted": (marked("Interrupted"), "danger"),
}


def status_name(status: Status) -> str:
    return tr(_STATUSES[status][0])


def status_tone(status: Status) -> Tone:
    return _STATUSES[status][1]


def is_preparing(group: Group) -> bool:
    """A run counts as queued until its first step, even while its process downloads or builds a model."""
    return group.status == "queued" and any(entry.record.activity for entry in group.entries)


def group_status(group: Group) -> tuple[str, Tone]:
    if is_preparing(group):
        return tr("Preparing"), "accent"
    return status_name(group.status), status_tone(group.status)


def status_text(group: Group) -> str:
    if group.out_of_touch:
        return tr("No connection")
    return f"{group.done:.0%}" if group.status == "running" else group_status(group)[0]


def run_title(entry: Entry) -> str:
    seed, created = entry.record.seed, moment(entry.record.created)
    return tr("{name} · seed {seed} · {created}", name=entry.name, seed=seed, created=created)
