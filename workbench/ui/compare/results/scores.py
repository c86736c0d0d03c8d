"""The panel of the Scores view: a threshold, each run's score and every verdict."""

import math
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit

from workbench.analysis.comparison.verdicts import Comparison
from workbench.system.translation import tr
from workbench.ui.compare.results.strips import Strip, Strips
from workbench.ui.widgets.basic import Card, label, named, rule, set_tone, show_text
from workbench.ui.widgets.layouts import clear, column, holding, lattice, row, scrolling

_MOST_TASKS = 24
_MOST_STRIPS = 100
_MOST_VERDICTS = 15


class Scores(Card):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.threshold_text = named(QLineEdit(placeholderText=tr("A value to reach")), tr("Threshold"))
        self.threshold_text.textEdited.connect(self._read_threshold)
        self.threshold: float | None = None
        self.strips: dict[str, Strips] = {}
        """By task, since each has its own axis."""
        self._comparison: Comparison | None = None
        self._error, self._verdicts = label(role="error", wrap=True), label(role="muted", wrap=True)
        self._tasks = lattice(12)
        self._tasks.setHorizontalSpacing(28)
        title = label(tr("Final score of each run"), "strong")
        findings = scrolling(
            holding(column(self._tasks, self._verdicts, None, spacing=12, margins=(0, 0, 4, 0)))
        )
        threshold = row(label(tr("Threshold"), "muted"), (self.threshold_text, 1))
        self.setLayout(column(title, (findings, 1), rule(), threshold, self._error, margins=(14, 10, 12, 10)))

    def show_comparison(self, comparison: Comparison) -> None:
        self._comparison = comparison
        if self.isVisible():
            self._show(comparison)

    def showEvent(self, event: QShowEvent) -> None:
        if self._comparison:
            self._show(self._comparison)

    def forget_threshold(self) -> None:
        self.threshold_text.clear()
        self._set_threshold("")

    def _show(self, comparison: Comparison) -> None:
        tasks = comparison.tasks[:_MOST_TASKS]
        if tasks != list(self.strips):
            clear(self._tasks)
            self.strips = {task: Strips(tr("Each run's final score")) for task in tasks}
            for place, (task, strips) in enumerate(self.strips.items()):
                title = [label(task, "section", wrap=True)] if tasks[1:] else []
                self._tasks.addLayout(column(*title, strips, None), *divmod(place, 2))
            self._tasks.setColumnStretch(0, 1)
            self._tasks.setColumnStretch(1, int(len(tasks) > 1))
        for task, strips in self.strips.items():
            own = [each for each in comparison.cohort_scores if each.cohort.task == task][:_MOST_STRIPS]
            names = [each.cohort.method if tasks[1:] else each.cohort.name for each in own]
            strips.show_strips(
                [
                    Strip(name, it.cohort.colour, it.estimate, it.scores, it.lost)
                    for name, it in zip(names, own, strict=True)
                ]
            )
        # On one task, the first verdict stands over the page already.
        sentences = comparison.sentences[0 if tasks[1:] else 1 :]
        if (more := len(sentences) - _MOST_VERDICTS) > 0:
            sentences[_MOST_VERDICTS:] = [tr("The report has {count} more verdicts.", count=more)]
        show_text(self._verdicts, "\n\n".join([*sentences, *comparison.remarks]))

    def _read_threshold(self, text: str) -> None:
        self._set_threshold(text.strip())
        self.changed.emit()

    def _set_threshold(self, text: str) -> None:
        self.threshold = None
        with suppress(ValueError):
            if math.isfinite(value := float(text.replace("−", "-"))):
                self.threshold = value
        is_wrong = self.threshold is None and bool(text.strip("-−."))
        show_text(self._error, tr("Type a number, such as 475 or 0.9.") if is_wrong else "")
        set_tone(self.threshold_text, "danger" if is_wrong else "")
