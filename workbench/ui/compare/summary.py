"""The card under the plots: the verdict, the most serious warning, and the table of scores and settings."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from workbench.analysis.comparison.score_table import Column
from workbench.analysis.comparison.verdicts import Comparison
from workbench.system.translation import tr
from workbench.ui.compare.styles import curve_styles
from workbench.ui.data.tables import plain_table
from workbench.ui.widgets.basic import Banner, Button, Card, label, show_text, tooltip
from workbench.ui.widgets.icons import swatch
from workbench.ui.widgets.layouts import column

_ROW_HEIGHT = 26
_WIDEST_COLUMN = 300
_MOST_ROWS_IN_VIEW = 4


class Summary(Card):
    more_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.verdict = label(wrap=True)
        self.verdict.setContentsMargins(8, 4, 8, 0)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._more = Button(clicked=self.more_requested.emit, role="tiny", tip=tr("Show every warning"))
        self.warning = Banner(self._more)
        self.table = ScoreTable()
        self.setLayout(column(self.verdict, self.warning, self.table, spacing=6, margins=(6, 6, 6, 2)))

    def show_comparison(self, comparison: Comparison, columns: Sequence[Column]) -> None:
        show_text(self.verdict, next(iter(comparison.sentences), ""))
        self.warning.say(comparison.warnings[0] if comparison.warnings else "", "warning")
        self._more.setText(tr("and {count} more", count=len(comparison.warnings) - 1))
        self._more.setVisible(len(comparison.warnings) > 1)
        styles = curve_styles([each.cohort for each in comparison.cohort_scores])
        names = [
            name + tr(" (dashed)") * style.dashed
            for name, style in zip(columns[0].cells, styles, strict=True)
        ]
        colours = [style.colour.name() for style in styles]
        self.table.show_columns([replace(columns[0], cells=names), *columns[1:]], colours)


class ScoreTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        plain_table(self, tr("Final scores and differing settings"), _ROW_HEIGHT)
        self._shown: object = None
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setFixedHeight(3 * _ROW_HEIGHT)

    def show_columns(self, columns: Sequence[Column], colours: Sequence[str]) -> None:
        if (columns, colours) == self._shown:
            return
        self._shown = (columns, colours)
        self.setRowCount(len(colours))
        self.setColumnCount(len(columns))
        for index, each in enumerate(columns):
            self.setHorizontalHeaderItem(index, heading := QTableWidgetItem(each.title))
            heading.setToolTip(tooltip(each.meaning))
            for row, text in enumerate(each.cells):
                self.setItem(row, index, cell := QTableWidgetItem(text))
                cell.setToolTip(tooltip(text))
                if index == 0:
                    cell.setIcon(swatch(colours[row]))
        self.horizontalHeader().setStretchLastSection(False)
        for index in range(len(columns)):
            self.resizeColumnToContents(index)
            self.setColumnWidth(index, min(_WIDEST_COLUMN, self.columnWidth(index)))
        self.horizontalHeader().setStretchLastSection(True)
        rows = min(_MOST_ROWS_IN_VIEW, len(colours))
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows * _ROW_HEIGHT + 12)
