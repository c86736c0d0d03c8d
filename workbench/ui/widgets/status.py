"""How a run and its status are worded and coloured, the same on every page."""

from workbench.runs.groups import Group
from workbench.runs.record import Status
from workbench.runs.store import Entry
from workbench.system.translation import marked, tr
from workbench.ui.widgets.basic import Tone
from workbench.ui.widgets.formatting import moment

TONES: dict[Status, Tone] = {
    "queued": "",
    "running": "accent",
    "paused": "warning",
    "stopped": "",
    "finished": "success",
    "failed": "danger",
    "interrupted": "danger",
}

_NAMES: dict[Status, str] = {
    "queued": marked("Queued"),
    "running": marked("Running"),
    "paused": marked("Paused"),
    "stopped": marked("Stopped"),
    "finished": marked("Finished"),
    "failed": marked("Failed"),
    "interrupted": marked("Interrupted"),
}


def status_name(status: Status) -> str:
    return tr(_NAMES[status])


def status_text(group: Group) -> str:
    return f"{group.done:.0%}" if group.status == "running" else status_name(group.status)


def run_title(entry: Entry) -> str:
    return tr(
        "{name} · seed {seed} · {created}",
        name=entry.name,
        seed=entry.record.seed,
        created=moment(entry.record.created),
    )
