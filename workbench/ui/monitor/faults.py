"""The card that tells what went wrong: one fault at a time, with its evidence, cause and fix."""

from collections.abc import Mapping, Sequence
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu

from workbench.analysis.diagnosis.applying import label_of_setting
from workbench.analysis.diagnosis.diagnoser import last_good_checkpoint
from workbench.analysis.diagnosis.finding import Cure, Severity
from workbench.analysis.diagnosis.seeds import Fault
from workbench.experiment.documents import flatten
from workbench.experiment.seeds import format_seeds
from workbench.experiment.settings import Document
from workbench.runs.following import Contents
from workbench.system.translation import tr
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Button, Card, ElidedLabel, label, set_tone, tooltip
from workbench.ui.widgets.layouts import column, row

TONES: dict[Severity, Literal["accent", "warning", "danger"]] = {
    "info": "accent",
    "warning": "warning",
    "error": "danger",
}
_MOST_CHANGES = 4


class FaultCard(Card):
    evidence_requested = Signal(object)
    fix_requested = Signal(object)
    cures_requested = Signal(object)
    """Each carries a Fault."""
    checkpoint_requested = Signal(object, int)
    fork_requested = Signal(object, int)
    """Both carry a Fault and the step of its last good checkpoint."""

    def __init__(self) -> None:
        super().__init__("banner")
        self._faults: Sequence[Fault] = ()
        self._contents: Mapping[int, Contents] = {}
        self._rule = ""
        """Of the fault that the user turned to."""
        self._is_wanted = False
        self._dismissed: set[str] = set()
        self._good: int | None = None
        self.verdict = Button("", self._toggle, role="pill", tip=tr("Show or hide the diagnosis"))
        """Stands elsewhere on the page, and brings the card back."""
        self.title, self._where = label(role="strong"), ElidedLabel(role="muted")
        self.next = Button("", self._show_next, icon="right", role="tiny", tip=tr("Show the next finding"))
        self.next.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        close = Button("", self._toggle, icon="close", role="tiny", tip=tr("Hide the diagnosis"))
        self.explanation, self.advice = label(wrap=True), label(wrap=True)
        for text in (self.explanation, self.advice):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        menu = QMenu(self)
        menu.addAction(
            tr("Show its behaviour"), lambda: self.checkpoint_requested.emit(self.fault, self._good)
        )
        menu.addAction(tr("Fork from it…"), lambda: self.fork_requested.emit(self.fault, self._good))
        self.checkpoint = Button(tr("Last good checkpoint"), role="quiet", menu=menu)
        evidence = Button(
            tr("Show the evidence"), lambda: self.evidence_requested.emit(self.fault), role="quiet"
        )
        self.fix = Button(
            tr("Clone with this fix"),
            lambda: self.fix_requested.emit(self.fault),
            role="quiet",
            tip=tr("Open this run in Set up, with the suggested change made"),
        )
        self.try_cures = Button(
            tr("Try the cure"), lambda: self.cures_requested.emit(self.fault), icon="play", role="primary"
        )
        top = row(self.title, (self._where, 1), self.next, close, spacing=6)
        buttons = self.try_cures, self.fix, evidence, self.checkpoint
        actions = row(*buttons, None, spacing=4, margins=(0, 5, 0, 0))
        self.setLayout(column(top, self.explanation, self.advice, actions, spacing=2, margins=(12, 7, 8, 8)))
        self.show_faults(None, {})

    @property
    def fault(self) -> Fault | None:
        chosen = [each for each in self._faults if each.finding.rule == self._rule]
        return next(iter(chosen or self._faults), None) or next(iter(self._faults), None)

    def forget(self) -> None:
        """Another experiment is on show."""
        self._rule, self._is_wanted, self._dismissed = "", False, set()

    def show_busy(self, is_busy: bool) -> None:
        self.try_cures.setEnabled(not is_busy)
        self.try_cures.setText(tr("Starting…") if is_busy else tr("Try the cure"))

    def show_faults(self, faults: Sequence[Fault] | None, contents: Mapping[int, Contents]) -> None:
        """`faults` is None until there are curves to diagnose. `contents` is by seed."""
        self._faults, self._contents = faults or (), contents
        serious = [fault.finding for fault in self._faults if fault.finding.severity != "info"]
        if serious:
            self.verdict.setText(formatting.plural(len(serious), "fault"))
        else:
            self.verdict.setText(formatting.plural(len(faults), "note") if faults else tr("No known fault"))
        self.verdict.setAccessibleName(self.verdict.text())
        tones = {TONES[each.severity] for each in serious}
        set_tone(self.verdict, "danger" if "danger" in tones else "warning" if tones else "")
        self.verdict.setEnabled(bool(faults))
        self.verdict.setVisible(faults is not None)
        # A card that was closed opens again for a fault that it has not shown.
        news = [finding.rule for finding in serious if finding.rule not in self._dismissed]
        if news and self._dismissed and self.isHidden():
            self._rule = news[0]
        self.setVisible(bool(faults) and bool(news or self._is_wanted))
        if fault := self.fault:
            self._show(fault)

    def _show(self, fault: Fault) -> None:
        finding, contents = fault.finding, self._contents[fault.seed]
        set_tone(self, TONES[finding.severity])
        self.title.setText(finding.title)
        where = [tr("step {step:,}", step=finding.step)]
        if len(self._contents) > 1:
            where.insert(0, tr("seed {seed}", seed=fault.seed))
            if others := [seed for seed in fault.seeds if seed != fault.seed]:
                seeds = format_seeds(others).replace(",", ", ")
                where.append(
                    tr("also in seeds {seeds}", seeds=seeds)
                    if len(others) > 1
                    else tr("also in seed {seeds}", seeds=seeds)
                )
        if finding.step_range.end is not None:
            where.append(tr("recovered by step {step:,}", step=finding.step_range.end))
        self._where.setText(" · ".join(where))
        place = tr("Finding {place} of {count}", place=self._faults.index(fault) + 1, count=len(self._faults))
        self.next.setText(place)
        self.next.setVisible(len(self._faults) > 1)
        self.explanation.setText(f"{finding.evidence} {finding.cause}")
        advice, more = _in_words(finding.cure, contents.document), len(finding.cures) - 1
        if more == 1:
            advice += " " + tr("Try the cure also trains one other cure.")
        elif more:
            advice += " " + tr("Try the cure also trains {count} other cures.", count=more)
        self.advice.setText(advice)
        for button in (self.try_cures, self.fix):
            button.setVisible(bool(finding.cure.changes))
        tip = tr("Train again from before the fault with each of these, and draw them beside this run:")
        listed = (f"{at}. {_in_words(cure, contents.document)}" for at, cure in enumerate(finding.cures, 1))
        self.try_cures.setToolTip(tooltip("\n".join([tip, *listed])))
        self._good = last_good_checkpoint(finding.good_until, (each.step for each in contents.checkpoints))
        self.checkpoint.setVisible(finding.good_until is not None and bool(contents.checkpoints))
        self.checkpoint.setEnabled(self._good is not None)
        self.checkpoint.setText(
            tr("No checkpoint before this fault")
            if self._good is None
            else tr("Last good checkpoint: step {step:,}", step=self._good)
        )

    def _show_next(self) -> None:
        if fault := self.fault:
            self._rule = self._faults[(self._faults.index(fault) + 1) % len(self._faults)].finding.rule
            self.show_faults(self._faults, self._contents)

    def _toggle(self) -> None:
        self._is_wanted = self.isHidden()
        self._dismissed = {fault.finding.rule for fault in self._faults}
        self.show_faults(self._faults, self._contents)
        if not self._is_wanted:
            self.verdict.setFocus()


def _in_words(cure: Cure, document: Document) -> str:
    if not (cure.changes and document):
        return cure.advice
    old, value = flatten(document), formatting.setting_value
    changes = [
        f"{label_of_setting(document, key)} {value(old.get(key))} → {value(new)}"
        for key, new in list(cure.changes.items())[:_MOST_CHANGES]
    ]
    if rest := len(cure.changes) - len(changes):
        changes.append(tr("{count} more", count=rest))
    return tr("{advice} {changes}.", advice=cure.advice, changes=", ".join(changes))
