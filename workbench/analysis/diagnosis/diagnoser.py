"""Applying every rule to a run, again and again as it grows."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.analysis.diagnosis.finding import Cure, Finding
from workbench.analysis.diagnosis.history import History
from workbench.analysis.diagnosis.rules import hacking, policy, preference, responses, reward, value
from workbench.analysis.diagnosis.series import Condenser
from workbench.experiment.documents import flatten, with_values
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.runs.metrics.log import Curve
from workbench.runs.record import ACTIVE, Record
from workbench.runs.run import Run
from workbench.system.errors import InputError

MOST_CURES = 3
RULES = (
    responses.empty_responses,
    responses.same_answer,
    policy.large_updates,
    policy.entropy_collapse,
    policy.negative_kl,
    hacking.reward_hacking,
    policy.runaway_kl,
    reward.no_reward_signal,
    reward.collapse_after_peak,
    reward.tied_groups,
    reward.not_learning,
    responses.endless_responses,
    value.useless_critic,
    value.diverging_q_values,
    value.loss_not_finite,
    value.reward_not_finite,
    preference.stuck_at_ln_2,
    preference.both_responses_falling,
    preference.overfitting,
)
# Faults that only follow from another, and that go unsaid while that one stands.
_FOLLOWS_FROM = {
    "useless-critic": ("no-reward-signal", "entropy-collapse"),
    "tied-groups": ("empty-responses", "same-answer"),
    "no-reward-signal": ("empty-responses", "same-answer"),
    "not-learning": (
        "no-reward-signal",
        "entropy-collapse",
        "diverging-q-values",
        "empty-responses",
        "same-answer",
        "tied-groups",
    ),
}


class Diagnoser:
    """Follows one run. A call costs much the same however long the run is."""

    def __init__(self, record: Record, document: Document) -> None:
        self.document = document
        self.history = History(
            record.kind, record.algorithm, {}, flatten(document), steps=last_step_of(record), task=record.task
        )
        self._condensers: dict[str, Condenser] = {}
        self._findings: list[Finding] = []
        self._valid_changes: dict[str, bool] = {}

    def examine(self, curves: Mapping[str, Curve]) -> list[Finding]:
        """In order of step, so a cause tends to come before its effects."""
        known = self._condensers
        self._condensers = {name: known.get(name) or Condenser() for name in curves}
        changed = [condenser.take(curves[name]) for name, condenser in self._condensers.items()]
        if any(changed) or len(known) != len(curves):
            each = self._condensers.items()
            self.history = replace(
                self.history,
                series={name: condenser.series for name, condenser in each},
                gaps={name: step for name, condenser in each if (step := condenser.first_gap) is not None},
            )
            self._findings = [self._with_usable_cures(finding) for finding in _apply_rules(self.history)]
        return self._findings

    def steps_worth_keeping(self, checkpoints: Iterable[int]) -> set[int]:
        """Of these checkpoints, those that a finding points to, or that an alarm yet to come would."""
        with np.errstate(all="ignore"):
            limits = hacking.steps_still_good(self.history)
        limits |= {finding.good_until for finding in self._findings if finding.good_until is not None}
        if curable := [each for each in self._findings if each.severity != "info" and each.cure.changes]:
            limits.add(min(each.clear_until for each in curable))  # Cures are forked from there.
        saved = list(checkpoints)
        return {step for limit in limits if (step := last_good_checkpoint(limit, saved)) is not None}

    def _with_usable_cures(self, finding: Finding) -> Finding:
        """Different cures that can be tried. Where there is none, the first one's advice stays."""
        usable: list[Cure] = []
        for cure in finding.cures:
            changes = self._usable(cure.changes)
            if changes and all(changes != each.changes for each in usable):
                usable.append(Cure(cure.advice, changes))
        return replace(finding, cures=usable[:MOST_CURES] or [Cure(finding.cure.advice)])

    def _usable(self, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """Only changes that change something, and only if the experiment accepts them."""
        settings = self.history.settings
        changes = {key: value for key, value in changes.items() if settings.get(key) != value}
        if (key := repr(changes)) not in self._valid_changes:
            self._valid_changes[key] = bool(settings) and _accepts(self.document, changes)
        return changes if self._valid_changes[key] else {}


def diagnose(run: Run) -> list[Finding]:
    return Diagnoser(run.stored_record(), run.document()).examine(run.curves())


def last_step_of(record: Record) -> int:
    return record.total_steps if record.status in ACTIVE else record.step


def last_good_checkpoint(good_until: int | None, checkpoints: Iterable[int]) -> int | None:
    if good_until is None:
        return None
    return max((step for step in checkpoints if step <= good_until), default=None)


def _apply_rules(history: History) -> list[Finding]:
    # Until there are enough points, and for a flat curve, the rules' ratios are NaN by design.
    with np.errstate(all="ignore"):
        found = [finding for rule in RULES if (finding := rule(history))]
    active = {finding.rule for finding in found if finding.severity != "info"}
    said = [finding for finding in found if active.isdisjoint(_FOLLOWS_FROM.get(finding.rule, ()))]
    return sorted(said, key=lambda finding: finding.step)


def _accepts(document: Document, changes: Mapping[str, object]) -> bool:
    try:
        validate(with_values(document, changes))
    except InputError:
        return False
    return True
