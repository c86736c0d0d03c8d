"""The result of one check. The window reads it, so this imports no torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    check: str
    """What was checked, in a few words."""
    passed: bool
    detail: str
    """What was found. After a failure, it names the cure."""

    def line(self) -> str:
        return f"{'ok' if self.passed else 'FAILED':8}{self.check}: {self.detail}"
