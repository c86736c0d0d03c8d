"""Lessons: ready comparisons of a preset's variants, with a paragraph on what to look for."""

from dataclasses import dataclass, field

from workbench.experiment.base import Experiment
from workbench.experiment.documents import flatten
from workbench.experiment.files.toml_files import read_document, read_experiment
from workbench.experiment.seeds import parse_seeds
from workbench.experiment.settings import Document
from workbench.system.locations import EXPERIMENTS
from workbench.system.translation import tr


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    question: str
    """One sentence for the gallery."""
    look_for: str
    takes: str
    order: int
    preset: str
    seeds: str
    metrics: list[str]
    """The curves that show the point, the main one first."""
    variants: dict[str, Document]
    """Each variant's label, and the settings that it changes."""
    shared: Document = field(default_factory=dict)
    """Settings that every variant changes from the preset."""
    logarithmic: list[str] = field(default_factory=list)
    """The curves that open on a log scale."""

    def experiments(self) -> list[Experiment]:
        return [self._experiment(label, changes) for label, changes in self.variants.items()]

    def _experiment(self, label: str, changes: Document) -> Experiment:
        """A variant that names an algorithm starts from its defaults, but keeps the longest text it reads."""
        path, shared = EXPERIMENTS / f"{self.preset}.toml", flatten(self.shared)
        if "name" in changes.get("algorithm", {}):
            preset = read_experiment(path, shared).experiment.document()["algorithm"]
            shared |= {"algorithm": {key: preset[key] for key in preset.keys() & {"max_length"}}}
        return read_experiment(path, shared | flatten(changes) | {"name": label}).experiment

    def text(self) -> str:
        return f"{tr(self.title)}. {tr(' '.join(self.look_for.split()))}"

    def seed_list(self) -> list[int]:
        return parse_seeds(self.seeds)


def list_lessons() -> list[Lesson]:
    paths = (EXPERIMENTS / "lessons").glob("*.toml")
    lessons = [Lesson(path.stem, **read_document(path)) for path in paths]
    return sorted(lessons, key=lambda lesson: lesson.order)
