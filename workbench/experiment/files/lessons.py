"""Lessons: an idea in words and as an equation, a ready comparison that shows it, and what to look for."""

from dataclasses import dataclass, field

from workbench.experiment.base import Experiment
from workbench.experiment.documents import flatten
from workbench.experiment.files.toml_files import read_document, read_experiment
from workbench.experiment.seeds import parse_seeds
from workbench.experiment.settings import Document
from workbench.system.locations import EXPERIMENTS
from workbench.system.translation import marked, tr

FURTHER = "further"
TOPICS = {
    "values": marked("Values and tables"),
    "exploration": marked("Exploration"),
    "planning": marked("Planning"),
    "policy-gradients": marked("Policy gradients"),
    "baselines": marked("Baselines"),
    "actor-critic": marked("Actor-critic"),
    "ppo": marked("PPO"),
    "imitation": marked("Imitation"),
    "self-play": marked("Self-play"),
    "reward-models": marked("Reward models"),
    "rlhf": marked("RLHF and DPO"),
    FURTHER: marked("Longer studies"),
}
"""In the order of the course. The longer studies follow it, and may take much more than two minutes."""


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    question: str
    """What the comparison answers."""
    look_for: str
    takes: str
    order: int
    """Its place within its topic."""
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
    topic: str = FURTHER
    explanation: str = ""
    """Paragraphs, with an empty line between them."""
    equations: list[str] = field(default_factory=list)
    """Lines in the TeX that matplotlib's mathtext reads. They are aligned at any `&`."""
    symbols: dict[str, str] = field(default_factory=dict)
    """Each symbol in TeX, and what it stands for."""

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
        return f"{tr(self.title)}. {tr(self.advice())}"

    def advice(self) -> str:
        return " ".join(self.look_for.split())

    def paragraphs(self) -> list[str]:
        return [" ".join(each.split()) for each in self.explanation.split("\n\n") if each.strip()]

    def source_texts(self) -> list[str]:
        """All of it that the window translates."""
        words = self.title, self.question, self.takes, self.advice()
        return [*words, *self.paragraphs(), *self.symbols.values(), *self.variants]

    def seed_list(self) -> list[int]:
        return parse_seeds(self.seeds)


def list_lessons() -> list[Lesson]:
    """In the order of the course."""
    paths = (EXPERIMENTS / "lessons").glob("*.toml")
    lessons = [Lesson(path.stem, **read_document(path)) for path in paths]
    return sorted(lessons, key=lambda lesson: (list(TOPICS).index(lesson.topic), lesson.order))
