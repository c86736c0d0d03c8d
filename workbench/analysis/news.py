"""What someone who is not watching should be told: that training has ended, or has shown a fault."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.analysis.diagnosis.diagnoser import Diagnoser
from workbench.analysis.diagnosis.finding import Finding
from workbench.analysis.outcome import outcome_of
from workbench.runs.following import Contents, Follower
from workbench.runs.groups import Group
from workbench.runs.store import Entry
from workbench.system.translation import tr


@dataclass(frozen=True)
class News:
    run_id: str
    title: str
    text: str
    """It holds none of the user's words, since some desktops read a notification's text as HTML."""


class _Watch:
    """Reads and diagnoses only the new points of one run."""

    def __init__(self, entry: Entry) -> None:
        self._follower = Follower(entry.run)
        self.contents = self._follower.poll() or Contents()
        self._diagnoser = Diagnoser(entry.record, self.contents.document)

    def faults(self) -> list[Finding]:
        self.contents = self._follower.poll() or self.contents
        return [each for each in self._diagnoser.examine(self.contents.curves) if each.severity != "info"]


class NewsWatcher:
    def __init__(self) -> None:
        self._watches: dict[str, _Watch] = {}
        self._told: set[tuple[str, str]] = set()

    def poll(self, training: Sequence[Group], ended: Sequence[Group]) -> list[News]:
        """Each kind of fault is told once for a group, however many of its seeds have it."""
        news, known, self._watches = [_ending(group) for group in ended], self._watches, {}
        for group in training:
            for entry in (each for each in group.entries if each.record.status == "running"):
                watch = self._watches[entry.run.id] = known.get(entry.run.id) or _Watch(entry)
                for fault in watch.faults():
                    if (group.id, fault.rule) not in self._told:
                        self._told.add((group.id, fault.rule))
                        text = tr("Diagnosis found a fault: {title}.", title=fault.title)
                        news.append(News(entry.run.id, group.name, text))
        return news


def as_one(news: Sequence[News]) -> News:
    """The latest, with a count of the rest, so that a sweep does not fill the screen."""
    latest = news[-1]
    if others := len({each.run_id for each in news}) - 1:
        more = tr("Other runs with news: {count}.", count=others)
        return News(latest.run_id, latest.title, f"{latest.text}\n{more}")
    return latest


def _ending(group: Group) -> News:
    watches = {entry.run: _Watch(entry) for entry in group.entries}
    faults = [fault for watch in watches.values() for fault in watch.faults()]
    outcome = outcome_of(group, {run: watch.contents for run, watch in watches.items()}, faults)
    return News(group.entries[0].run.id, group.name, f"{outcome.headline}\n{outcome.text}")
