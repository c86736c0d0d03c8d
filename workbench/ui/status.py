"""How a run's status is worded and coloured, the same on every page."""

from workbench.runs.groups import Group
from workbench.runs.record import Status
from workbench.ui.widgets import Tone

TONES: dict[Status, Tone] = {
    "queued": "",
    "running": "accent",
    "paused": "warning",
    "stopped": "",
    "finished": "success",
    "failed": "danger",
    "interrupted": "danger",
}


def status_text(group: Group) -> str:
    return f"{group.done:.0%}" if group.status == "running" else group.status.capitalize()
