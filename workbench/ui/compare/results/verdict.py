"""The card over a comparison, which says what it found, and the warnings that go with that."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.analysis.comparison.benchmark import Benchmark
from workbench.analysis.comparison.score_table import score_text
from workbench.analysis.comparison.verdicts import Comparison
from workbench.system.translation import tr
from workbench.ui.widgets.basic import Badge, Banner, Button, Card, Tone, label, show_text
from workbench.ui.widgets.layouts import column, row


class VerdictCard(Card):
    def __init__(self, action: QWidget) -> None:
        super().__init__()
        self._badge = Badge("compare")
        self.headline, self.detail = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self._more = Button(clicked=self._show_warnings, role="tiny", tip=tr("Show every warning"))
        self._more.setCheckable(True)
        self.warning = Banner(self._more)
        """For the owner to place."""
        self._warnings: Sequence[str] = ()
        for text in (self.headline, self.detail):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = column(None, self.headline, self.detail, None, spacing=2)
        self.setLayout(row(self._badge, (words, 1), action, spacing=12, margins=(14, 10, 14, 10)))

    def show_benchmark(self, benchmark: Benchmark, why_no_seeds: str) -> None:
        comparison = benchmark.comparison
        icon, tone = _look(comparison) if len(benchmark.tasks) == 1 else ("layers", "accent")
        self._badge.show_icon(icon, tone)
        headline, detail = _words(comparison) if len(benchmark.tasks) == 1 else benchmark.summary
        is_training = any(cohort.group.is_active for cohort in comparison.cohorts)
        self.headline.setText(headline)
        show_text(
            self.detail, f"{detail[:1].upper()}{detail[1:]} {'' if is_training else why_no_seeds}".strip()
        )
        self._warnings = comparison.warnings
        self._show_warnings()

    def show_reading(self, done: int, count: int) -> None:
        self._badge.show_icon("clock", "")
        self.headline.setText(tr("Reading the runs…"))
        show_text(self.detail, tr("{done:,} of {count:,}", done=done, count=count))

    def _show_warnings(self) -> None:
        is_open, count = self._more.isChecked(), len(self._warnings)
        self.warning.say("\n".join(self._warnings[: None if is_open else 1]), "warning")
        self._more.setText(tr("Fewer") if is_open else tr("and {count} more", count=count - 1))
        self._more.setVisible(count > 1)


def _look(comparison: Comparison) -> tuple[str, Tone]:
    if not comparison.verdicts:
        return "compare", "accent"
    is_different = comparison.verdicts[0].is_different
    return (
        ("clock", "warning")
        if is_different is None
        else ("check", "success")
        if is_different
        else ("info", "")
    )


def _words(comparison: Comparison) -> tuple[str, str]:
    if comparison.verdicts:
        first = comparison.verdicts[0]
        return first.headline, f"{first.detail} {comparison.lead_over_the_rest}".strip()
    if comparison.cohort_scores[1:]:
        return tr("No verdict yet"), tr("A verdict needs two groups with scores.")
    (only,) = comparison.cohort_scores
    score = f"{comparison.score_title}: {score_text(only.estimate)}. " * bool(only.estimate.count)
    return only.cohort.label, score + tr("Tick another group to get a verdict.")
