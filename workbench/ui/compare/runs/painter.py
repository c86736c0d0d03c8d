"""A row's name in two lines: what sets it apart, over what it shares."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget

from workbench.ui.compare.runs.rows import Row
from workbench.ui.widgets.painting import LEFT, sized, write
from workbench.ui.widgets.status import status_text, status_tone
from workbench.ui.widgets.theme import theme

_HEIGHT = 42
_Index = QModelIndex | QPersistentModelIndex


class NamePainter(QStyledItemDelegate):
    def __init__(self, view: QTreeWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(0, _HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        row, style, colours = self._view.itemFromIndex(index), self._view.style(), theme().colours
        if not isinstance(row, Row):
            return
        option = QStyleOptionViewItem(option)
        self.initStyleOption(option, index)
        box = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, option, self._view)
        option.text = ""
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, option, painter, self._view)
        first, second = row.lines()
        painter.save()
        font = QFont(option.font)
        font.setWeight(QFont.Weight.Medium)
        painter.setFont(font)
        line = QRect(box.left() + 2, option.rect.top() + 4, box.width() - 2, 18)
        fitting = painter.fontMetrics().elidedText(first, Qt.TextElideMode.ElideMiddle, line.width())
        write(painter, line, fitting, colours.text, LEFT)
        painter.setFont(sized(QFont(option.font), 11))
        line.translate(0, 16)
        if row.group.status != "finished":
            status = f"{status_text(row.group)}  "
            write(painter, line, status, colours.of_tone(status_tone(row.group.status))[0], LEFT)
            line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(status))
        write(painter, line, second, colours.muted, LEFT)
        painter.restore()
