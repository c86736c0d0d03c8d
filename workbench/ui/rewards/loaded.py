"""Trying a reward on a file of responses."""

import html
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from workbench.rewards.scoring.responses import Scored
from workbench.rewards.scoring.running_means import RunningMeans
from workbench.system.translation import marked, tr
from workbench.ui.data.parts import Figure, text_pane
from workbench.ui.data.tables import ItemTable
from workbench.ui.rewards.verdict import Verdict, parts_text, verdict_of
from workbench.ui.widgets.basic import Button, ComboBox, ElidedLabel, EmptyState, Segments, card, label
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.formatting import number
from workbench.ui.widgets.layouts import column, holding, row, split
from workbench.ui.widgets.theme import theme

MOST_LISTED = 5000
_ROOM_FOR_TWO_PANES = 740
_TABS = (marked("All"), marked("Correct"), marked("Wrong"), marked("Not scored"))


def _tabs_of(scored: Scored) -> list[int]:
    """The places in `_TABS` under which it is listed."""
    if scored.score is None:
        return [0, 3]
    return {None: [0], True: [0, 1], False: [0, 2]}[scored.score.correct]


class LoadedTrial(QStackedWidget):
    file_chosen = Signal(str)
    column_chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.file = ""
        self._name = ElidedLabel(role="strong", cut=Qt.TextElideMode.ElideMiddle)
        self.column = ComboBox(tr("Response column"))
        self.column.setFixedWidth(200)
        self.column.activated.connect(lambda _: self.column_chosen.emit())
        self.rows, self.mean = Figure(tr("Rows")), Figure(tr("Mean score"))
        self.correct = Figure(tr("Correct"))
        self._parts, self._extent = label("", "muted", wrap=True), label("", "caption")
        self.tabs, self.table = Segments([tr(tab) for tab in _TABS]), ItemTable(tr("Responses"))
        self.verdict, self.text = Verdict(), text_pane(tr("The chosen response"))
        self.tabs.chosen.connect(self._list)
        self.table.picked.connect(self._show_row)
        theme().changed.connect(self._show_row)
        advice = tr(
            "Drop a file here: JSON Lines, JSON, CSV, Excel or Parquet.\n"
            "Each row needs a response, and a ground_truth or tests to check it against."
        )
        browse = Button(tr("Open a file…"), self._ask)
        self.addWidget(EmptyState(tr("Score a file of responses"), advice, browse))
        self.addWidget(self._results())
        self.restart()

    def _results(self) -> QWidget:
        another = Button(tr("Open…"), self._ask, icon="open")
        source = row((self._name, 1), label(tr("Response column"), "muted"), self.column, another)
        figures = row(self.rows, self.mean, self.correct, (self._parts, 1), spacing=28)
        header = row(self.tabs, None, self._extent, margins=(4, 4, 8, 0))
        listing = card(column(header, (self.table, 1), spacing=4, margins=6))
        listing.setMinimumHeight(220)
        chosen = card(column(self.verdict, (self.text, 1), spacing=10, margins=14))
        summary = card(column(source, figures, spacing=6, margins=(14, 10, 14, 10)))
        self._panes = split("rewards-rows", listing, chosen, (480, 350))
        return holding(column(summary, (self._panes, 1), spacing=12))

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= _ROOM_FOR_TWO_PANES
        self._panes.setOrientation(Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical)

    def open(self, file: str, columns: Sequence[str]) -> None:
        """The first of `columns` is the usual one, or empty where the user has to choose."""
        self.file = file
        self._name.setText(Path(file).name)
        refill(
            self.column, {name: name or tr("Choose a column") for name in columns}, next(iter(columns), "")
        )
        self.setCurrentIndex(1)

    def restart(self) -> None:
        self._means = RunningMeans()
        self._kept: list[list[Scored]] = [[] for _ in _TABS]
        self._counts = [0] * len(_TABS)
        self._list()

    def add(self, batch: Sequence[Scored]) -> None:
        for scored in batch:
            self._means.add(scored.score)
            for tab in _tabs_of(scored):
                self._counts[tab] += 1
                if len(self._kept[tab]) < MOST_LISTED:
                    self._kept[tab].append(scored)
        self.table.extend(self._kept[self.tabs.current()][len(self.table.items) :])
        self._show_totals()

    def _list(self) -> None:
        columns = {
            tr("Row"): lambda each: str(each.response.row),
            tr("Score"): lambda each: number(each.score.total if each.score else None),
            tr("Verdict"): lambda each: verdict_of(each.score),
            tr("Response"): lambda each: each.response.attempt.response,
        }
        self.table.restart(columns, (56, 64, 90))
        self.table.extend(list(self._kept[self.tabs.current()]))
        self._show_totals()
        self._show_row()

    def _show_totals(self) -> None:
        means, tab = self._means, self.tabs.current()
        self.rows.value.setText(f"{means.rows:,}")
        self.mean.value.setText(number(means.total.value))
        self.correct.value.setText("–" if means.correct.value is None else f"{means.correct.value:.1%}")
        self._parts.setText(parts_text({name: mean.value for name, mean in means.parts.items()}))
        for place, (button, count) in enumerate(zip(self.tabs.buttons, self._counts, strict=True)):
            button.setText(f"{tr(_TABS[place])}  {count:,}")
            button.setVisible(bool(count) or place in (0, tab))
        is_partial = self._counts[tab] > MOST_LISTED
        self._extent.setText(tr("The first {shown:,}", shown=MOST_LISTED) if is_partial else "")

    def _show_row(self) -> None:
        if (scored := self.table.current()) is None:
            self.verdict.wait("")
            self.text.clear()
            return
        if scored.score is None:
            self.verdict.refuse(scored.response.problem)
        else:
            self.verdict.show_score(scored.score)
        attempt, muted = scored.response.attempt, theme().colours.muted
        sections = {
            tr("Prompt"): attempt.prompt,
            tr("Response"): attempt.response,
            tr("Expected"): attempt.extra["expected"],
        }
        self.text.setHtml(
            "".join(
                f"<p style='color: {muted}; font-size: 12px; margin: 0 0 2px 0'>{name}</p>"
                f"<p style='white-space: pre-wrap; margin: 0 0 12px 0'>{html.escape(text)}</p>"
                for name, text in sections.items()
                if text
            )
        )

    def _ask(self) -> None:
        if file := QFileDialog.getOpenFileName(self, tr("Open a file of responses"), self.file)[0]:
            self.file_chosen.emit(file)
