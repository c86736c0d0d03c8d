"""The panel of the Scores view: the metric to judge by, a threshold, each run's score and every verdict."""

import math
from collections.abc import Collection
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit

from workbench.analysis.comparison.verdicts import Comparison
from workbench.runs.metrics.catalogue import label_of
from workbench.system.translation import tr
from workbench.ui.compare.strips import Strips
from workbench.ui.widgets.basic import Banner, Card, label, named, set_tone, show_text
from workbench.ui.widgets.choices import Chooser
from workbench.ui.widgets.layouts import column, holding, scrolling


class Scores(Card):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.judged_by = Chooser(tr("Metric to compare"))
        self.judged_by.activated.connect(self._change_metric)
        self.threshold_text = named(QLineEdit(placeholderText=tr("A value to reach")), tr("Threshold"))
        self.threshold_text.textEdited.connect(self._read_threshold)
        self.threshold: float | None = None
        self._error = label(role="error", wrap=True)
        self.warnings, self.strips = Banner(), Strips()
        self._more = label(role="muted", wrap=True)
        form = QFormLayout(verticalSpacing=6)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(label(tr("Metric"), "muted"), self.judged_by)
        form.addRow(label(tr("Threshold"), "muted"), self.threshold_text)
        title = label(tr("Final score of each run"), "strong")
        findings = scrolling(holding(column(self.warnings, title, self.strips, self._more, None)))
        self.setLayout(column(form, self._error, (findings, 1), spacing=10, margins=12))

    def offer(self, usual: str, logged: Collection[str]) -> None:
        before = self.judged_by.value
        self.judged_by.offer({name: label_of(name) for name in (usual, *sorted(logged))})
        if self.judged_by.value != before:
            self._forget_threshold()

    def show_comparison(self, comparison: Comparison) -> None:
        """The first verdict and warning stand over the table already."""
        self.strips.show_comparison(comparison)
        self.warnings.say("\n".join(comparison.warnings[1:]), "warning")
        show_text(self._more, "\n\n".join(comparison.sentences[1:40]))

    def _change_metric(self) -> None:
        self._forget_threshold()
        self.changed.emit()

    def _forget_threshold(self) -> None:
        self.threshold_text.clear()
        self._set_threshold("")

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
