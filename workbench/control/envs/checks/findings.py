"""What the check of an environment found. It imports no Gymnasium, so that the window can read it."""

from dataclasses import dataclass
from typing import Literal

from workbench.experiment.documents import value_at
from workbench.experiment.settings import Document


@dataclass(frozen=True)
class Finding:
    text: str
    kind: Literal["fault", "hint", "scales", "slow"] = "fault"
    """A fault is a mistake in the environment. The others may be just how the task is."""

    def concerns(self, document: Document) -> bool:
        """False where the experiment's settings already deal with it, or cannot."""
        if self.kind == "scales":
            return value_at(document, "algorithm.normalise_observations") is False
        if self.kind == "slow":
            copies = value_at(document, "algorithm.envs") or value_at(document, "algorithm.episodes")
            return isinstance(copies, int) and copies > 1 and not value_at(document, "training.parallel_envs")
        return True


@dataclass(frozen=True)
class Report:
    episodes: int
    """How many were played. It is 0 for a library's unchanged environment, which needs no check."""
    findings: tuple[Finding, ...]

    def concerning(self, document: Document) -> list[Finding]:
        return [finding for finding in self.findings if finding.concerns(document)]
