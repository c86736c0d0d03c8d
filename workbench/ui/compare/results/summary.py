"""Tables of scores, and the card under the plots that lists each group's score and differing settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from workbench.analysis.comparison.score_table import Column
from workbench.analysis.comparison.verdicts import Comparison
from workbench.system.translation import tr
from workbench.ui.compare.copying import copy_rows
from workbench.ui.compare.exporting import Exporter
from workbench.ui.compare.styles import colour_at, is_dashed
from workbench.ui.data.tables import plain_table
from workbench.ui.widgets.basic import Card, ElidedLabel, tooltip
from workbench.ui.widgets.icons import swatch
from workbench.ui.widgets.layouts import column, row
from workbench.ui.widgets.painting import LEFT, write
from workbench.ui.widgets.theme import theme

_WIDEST_COLUMN = 320
_PADDING = 9
_MOST_ROWS = 300
_MOST_COLUMNS = 40
_SCORE = Qt.ItemDataRole.UserRole
_Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class Score:
    """A cell whose value stands out from its interval."""

    value: str
    interval: str
    is_best: bool = False


class Summary(Card):
    def __init__(self, exporter: Exporter) -> None:
        super().__init__()
        self.table = ScoreTable(tr("Final scores and differing settings"), row_height=26, most_in_view=4)
        self._title = ElidedLabel(role="strong")
        heading = row((self._title, 1), *exporter.table_buttons(), spacing=2, margins=(8, 0, 4, 0))
        self.setLayout(column(heading, self.table, spacing=0, margins=(6, 8, 6, 4)))

    def show_comparison(self, comparison: Comparison, columns: Sequence[Column]) -> None:
        count = len(comparison.cohorts)
        cut = tr("Final scores of the first {shown} groups of {count}", shown=_MOST_ROWS, count=count)
        self._title.setText(cut if count > _MOST_ROWS else tr("Final scores"))
        scores = {
            (place, 1): Score(*text.partition("  ")[::2]) for place, text in enumerate(columns[1].cells)
        }
        self.table.show_columns(columns, [cohort.colour for cohort in comparison.cohorts], scores)


class ScoreTable(QTableWidget):
    """It is as high as its rows, up to `most_in_view` of them."""

    def __init__(self, name: str, row_height: int, most_in_view: int) -> None:
        super().__init__()
        plain_table(self, name, row_height)
        self._row_height, self._most_in_view = row_height, most_in_view
        self._shown: object = None
        self._widths: list[int] = []
        self.setItemDelegate(_Scores(self))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setResizeContentsPrecision(12)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)
        self._fit_height()

    def show_columns(
        self, columns: Sequence[Column], colours: Sequence[int], scores: dict[tuple[int, int], Score]
    ) -> None:
        """`scores` are by row and column, and `colours` are places in the palette."""
        if (shown := (columns, colours, scores, theme().colours)) == self._shown:
            return
        self._shown, colours = shown, colours[:_MOST_ROWS]
        # The last says how long they took.
        columns = columns if len(columns) <= _MOST_COLUMNS else [*columns[: _MOST_COLUMNS - 1], columns[-1]]
        self.setRowCount(len(colours))
        self.setColumnCount(len(columns))
        for index, each in enumerate(columns):
            self.setHorizontalHeaderItem(index, heading := QTableWidgetItem(each.title))
            heading.setToolTip(tooltip(each.meaning or each.title))
            for place, text in enumerate(each.cells[:_MOST_ROWS]):
                self.setItem(place, index, cell := QTableWidgetItem(text))
                if index == 0:
                    cell.setText(text + tr(" (dashed)") * is_dashed(colours[place]))
                    cell.setIcon(swatch(colour_at(colours[place]).name()))
                if len(text) > 24:
                    cell.setToolTip(tooltip(text))
                if score := scores.get((place, index)):
                    cell.setData(_SCORE, score)
        self.resizeColumnsToContents()
        self._widths = [min(_WIDEST_COLUMN, self.columnWidth(at) + _PADDING) for at in range(len(columns))]
        self._spread()
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._spread()
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        cells = {(cell.row(), cell.column()): cell.text() for cell in self.selectedItems()}
        rows, columns = (sorted({place[side] for place in cells}) for side in (0, 1))
        lines = [[cells.get((row, column), "") for column in columns] for row in rows]
        is_whole = len(cells) == self.rowCount() * self.columnCount()
        titles = [self.model().headerData(column, Qt.Orientation.Horizontal) for column in columns]
        copy_rows([titles, *lines] if is_whole else lines)

    def _spread(self) -> None:
        """The columns share any spare room."""
        spare = max(0, self.viewport().width() - sum(self._widths))
        for index, width in enumerate(self._widths):
            self.setColumnWidth(index, width + spare // len(self._widths))

    def _fit_height(self) -> None:
        bar, rows = self.horizontalScrollBar(), min(self._most_in_view, max(1, self.rowCount()))
        scrolling = bar.sizeHint().height() * bool(bar.maximum())
        self.setFixedHeight(
            self.horizontalHeader().sizeHint().height() + rows * self._row_height + scrolling + 4
        )


class _Scores(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        if (score := index.data(_SCORE)) is None:
            super().paint(painter, option, index)
            return
        colours, box = theme().colours, QRect(option.rect).adjusted(_PADDING, 0, 0, 0)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours.accent_wash))
        strong, small = _fonts(option.font, score)
        painter.save()
        painter.setFont(strong)
        write(painter, box, score.value, colours.accent_text if score.is_best else colours.text, LEFT)
        box.setLeft(box.left() + QFontMetrics(strong).horizontalAdvance(score.value) + 7)
        painter.setFont(small)
        write(painter, box, score.interval, colours.muted, LEFT)
        painter.restore()

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        if (score := index.data(_SCORE)) is None:
            return super().sizeHint(option, index)
        parts = zip(_fonts(option.font, score), (score.value, score.interval), strict=True)
        return QSize(_PADDING + 12 + sum(QFontMetrics(font).horizontalAdvance(it) for font, it in parts), 20)


def _fonts(usual: QFont, score: Score) -> tuple[QFont, QFont]:
    strong, small = QFont(usual), QFont(usual)
    strong.setWeight(QFont.Weight.DemiBold if score.is_best else QFont.Weight.Medium)
    small.setPixelSize(12)
    return strong, small
