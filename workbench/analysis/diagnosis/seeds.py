"""The findings of several seeds, as one list of faults."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

from workbench.analysis.diagnosis.finding import Finding
from workbench.analysis.diagnosis.rules import hacking


@dataclass(frozen=True)
class Fault:
    finding: Finding
    seed: int
    """The seed whose evidence the finding gives."""
    seeds: tuple[int, ...]
    """All that have it."""


def faults_of(findings: Mapping[int, Sequence[Finding]], focus: int) -> list[Fault]:
    """One for each rule, told by the seed in focus if it can.

    A hacked reward comes first, since its curve looks like success. Otherwise, what showed first in any seed
    is the likeliest cause of the rest. What the run has recovered from comes last.
    """
    by_rule: dict[str, dict[int, Finding]] = {}
    for seed, own in sorted(findings.items()):
        for finding in own:
            by_rule.setdefault(finding.rule, {})[seed] = finding
    ranked = []
    for rule, each in by_rule.items():
        each = {seed: finding for seed, finding in each.items() if finding.severity != "info"} or each
        seed = focus if focus in each else min(each)
        rank = each[seed].severity == "info", rule != hacking.RULE, min(one.step for one in each.values())
        ranked.append((rank, Fault(each[seed], seed, tuple(each))))
    return [fault for _, fault in sorted(ranked, key=itemgetter(0))]
