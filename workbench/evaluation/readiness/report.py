"""What the check hands to the window and the command line. It imports no torch."""

from dataclasses import dataclass, field

from workbench.analysis.diagnosis.finding import Cure, Severity
from workbench.system.translation import tr

USUAL_PROMPTS = 24


@dataclass(frozen=True)
class Figure:
    name: str
    """For scripts."""
    value: float
    label: str
    text: str


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    title: str
    evidence: str
    cure: Cure
    setting: str = ""
    """The one to look at, where the cure is no change that can be made for the user."""


@dataclass(frozen=True)
class Sample:
    prompt: str
    response: str
    score: float
    note: str


@dataclass
class Report:
    figures: list[Figure] = field(default_factory=list)
    tricks: list[Figure] = field(default_factory=list)
    """The mean score of the model's own responses, and then of each trick."""
    findings: list[Finding] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    """The best response and the worst."""
    notes: list[str] = field(default_factory=list)

    def verdict(self) -> str:
        if any(finding.severity == "error" for finding in self.findings):
            return tr("It is unlikely to learn what you want, as it stands.")
        if self.findings:
            return tr("It can learn, but something holds it back.")
        return tr("Nothing that was checked stands in its way.")


def share(name: str, value: float, label: str) -> Figure:
    return Figure(name, value, label, f"{value:.0%}")
