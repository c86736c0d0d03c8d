"""Finding the runs that a lesson trained last."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from workbench.experiment.files.lessons import Lesson
from workbench.runs.groups import Group
from workbench.runs.store import Entry


@dataclass(frozen=True)
class LessonRuns:
    groups: tuple[Group, ...]
    """Those of one job, with any earlier stage. Empty if the lesson was never trained."""
    variants: tuple[Entry, ...]
    """The runs that are compared, in the order of the lesson's variants."""
    missing: bool
    """Whether some of the job's runs have been deleted."""

    @classmethod
    def latest(cls, lesson: Lesson, groups: Iterable[Group]) -> "LessonRuns":
        own = [group for group in groups if group.record.lesson == lesson.name]
        created = max((group.record.created for group in own), default=None)
        newest = tuple(group for group in own if group.record.created == created)
        entries = [entry for group in newest for entry in group.entries]
        variants = (entry for label in lesson.variants for entry in entries if entry.record.name == label)
        planned = max((len(entry.record.first_job or entry.record.job) for entry in entries), default=0)
        return cls(newest, tuple(variants), missing=len(entries) < planned)

    @property
    def entries(self) -> list[Entry]:
        return [entry for group in self.groups for entry in group.entries]

    @property
    def active(self) -> list[Group]:
        return [group for group in self.groups if group.is_active]

    @property
    def is_waiting(self) -> bool:
        return {entry.record.status for entry in self.entries} == {"queued"}

    @property
    def is_complete(self) -> bool:
        return {entry.record.status for entry in self.entries} == {"finished"} and not self.missing

    @property
    def done(self) -> float:
        return fmean(entry.record.done for entry in self.entries) if self.groups else 0.0

    @property
    def error(self) -> str:
        return next((entry.record.error for entry in self.entries if entry.record.error), "")
