"""The two cards that sum a dataset up: what the checks found, and how long its rows are in tokens."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from workbench.data.checks import DataReport
from workbench.data.tokens import TokenCounts
from workbench.system.translation import tr
from workbench.ui.data.chart import Chart
from workbench.ui.data.parts import Figure
from workbench.ui.widgets.basic import Banner, Card, Pill, label
from workbench.ui.widgets.formatting import plural
from workbench.ui.widgets.layouts import column, row
from workbench.ui.widgets.theme import theme

_MARGINS = (14, 12, 14, 10)
_BARS = 40


class _Card(Card):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.status = Pill()
        self._header = row(label(title, "heading"), None, self.status)


class ChecksCard(_Card):
    def __init__(self) -> None:
        super().__init__(tr("Checks"))
        self.rows, self.usable = Figure(tr("Rows")), Figure(tr("Usable"))
        self.left_out = Figure(tr("Left out"))
        self.longer = Figure(
            tr("Chosen is longer"), tr("The share of pairs in which the chosen answer has more characters.")
        )
        self.good = Figure(tr("Labelled good"), tr("The share of answers whose label is good."))
        self.findings = label("", "muted", wrap=True)
        self.warning = Banner()
        self.good.hide()
        figures = row(self.rows, self.usable, self.left_out, self.longer, self.good, None, spacing=26)
        self.setLayout(
            column(self._header, figures, self.findings, None, self.warning, spacing=6, margins=_MARGINS)
        )

    def present(
        self, report: DataReport | None, causes: Counter[str], lost: int = 0, quirks: Sequence[str] = ()
    ) -> None:
        """`causes` counts every row that is left out, and `lost` those of them that tokenising cost.

        `quirks` are the notices about the chat template.
        """
        self.longer.setVisible(bool(report and report.length_bias))
        self.good.setVisible(bool(report and report.good + report.bad))
        self.warning.say(" ".join(report.warnings) if report else "", "warning")
        if report is None:
            for text in (self.rows.value, self.usable.value, self.left_out.value):
                text.setText("–")
            self.findings.clear()
            return
        usable = report.usable - lost
        self.rows.value.setText(f"{usable + causes.total():,}")
        self.usable.value.setText(f"{usable:,}")
        self.left_out.value.setText(f"{causes.total():,}")
        if report.length_bias:
            self.longer.value.setText(f"{report.length_bias.share:.0%}")
        if labelled := report.good + report.bad:
            self.good.value.setText(f"{report.good / labelled:.0%}")
        found = " · ".join(f"{category.capitalize()}: {count:,}" for category, count in causes.most_common())
        found = found or tr("No broken, empty or repeated rows.")
        self.findings.setText("\n".join(map(str, [found, *report.notices, *quirks])))


class LengthsCard(_Card):
    def __init__(self) -> None:
        super().__init__(tr("Token lengths"))
        self.chart = Chart(tr("Rows by length in tokens"))
        self.chart.hideAxis("left")
        self.findings = label("", "caption", wrap=True)
        self.setLayout(column(self._header, (self.chart, 1), self.findings, spacing=4, margins=_MARGINS))

    def present(self, counts: TokenCounts | None) -> None:
        self.chart.showAxis("bottom", bool(counts and counts.lengths))
        if not counts or not counts.lengths:
            self.chart.draw()
            self.findings.clear()
            return
        median, most, longest = (counts.quantile(share) for share in (0.5, 0.95, 1))
        text = tr(
            "Median {median:,} · 95% within {most:,} · longest {longest:,}.",
            median=median,
            most=most,
            longest=longest,
        )
        if counts.rows_cut:
            text += tr(
                " The cut at {limit:,} takes the middle of {prompts} and the end of {responses}: {tokens}.",
                limit=counts.limit,
                prompts=plural(counts.prompts_cut, "prompt"),
                responses=plural(counts.responses_cut, "response"),
                tokens=plural(counts.tokens_cut, "token"),
            )
        self.findings.setText(text)
        # The last bar takes the long tail. One bar ends exactly at the limit, so none is partly cut.
        width = max(1, round(counts.quantile(0.995) / _BARS))
        edges = np.arange(counts.limit % width - width, counts.quantile(0.995) + width, width) + 0.5
        lengths = np.minimum(list(counts.lengths), edges[-1] - 0.5)
        heights = np.histogram(lengths, edges, weights=list(counts.lengths.values()))[0]

        def draw() -> None:
            fits = edges[:-1] < counts.limit
            self.chart.bars(edges, heights * fits, theme().colours.accent)
            self.chart.bars(edges, heights * ~fits, theme().colours.runs[1])
            self.chart.guide((counts.limit + 0.5, 0), 90)
            self.chart.setRange(xRange=(0, edges[-1]), yRange=(0, heights.max()), padding=0.02)

        self.chart.draw(draw)
