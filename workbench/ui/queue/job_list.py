"""What is in the queue, as a list whose waiting rows can be dragged."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDropEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from workbench.jobs.queue.status import Item
from workbench.system.translation import tr
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import tooltip
from workbench.ui.widgets.icons import icon
from workbench.ui.widgets.status import status_name
from workbench.ui.widgets.theme import theme

_WIDTHS = {0: 70, 2: 84, 3: 170}
_STATUS = 3
_DONE = Qt.ItemDataRole.UserRole


class _StatusCell(QStyledItemDelegate):
    """The status of a job that has begun stands over a bar of its progress."""

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(super().sizeHint(option, index).width(), 44)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        if (done := index.data(_DONE)) is None:
            return
        colours, cell = theme().colours, QRectF(option.rect)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for share, colour in ((1, colours.border), (done, colours.accent)):
            painter.setBrush(QColor(colour))
            bar = QRectF(cell.left() + 5, cell.bottom() - 11, share * (cell.width() - 30), 4)
            painter.drawRoundedRect(bar, 2, 2)
        painter.restore()


class JobList(QTreeWidget):
    moved = Signal(str, int)
    """Carries an id, and the place to which it was dragged."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Queue"))
        self.setRootIsDecorated(False)
        self.setHeaderLabels([tr("Position"), tr("Job"), tr("Runs"), tr("Status"), tr("Resources")])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(4, QHeaderView.ResizeMode.ResizeToContents)
        for column, width in _WIDTHS.items():
            self.setColumnWidth(column, width)
        self.setItemDelegateForColumn(_STATUS, _StatusCell(self))
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.jobs: Sequence[Item] = ()

    def chosen(self) -> Item | None:
        rows = [index.row() for index in self.selectionModel().selectedRows()]
        return self.jobs[rows[0]] if rows else None

    def show_jobs(self, jobs: Sequence[Item]) -> None:
        if self.state() == QTreeWidget.State.DraggingState:
            return
        chosen, colours = self.chosen(), theme().colours
        self.jobs = jobs
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(jobs):
                self.takeTopLevelItem(len(jobs))
            for index, item in enumerate(jobs):
                row = self.topLevelItem(index) or QTreeWidgetItem(self)
                name = tr("Stopping") if item.status == "stopping" else status_name(item.status)
                status = name + (f", {item.done:.0%}" if item.status != "queued" else "")
                runs = formatting.plural(item.run_count, "run")
                texts = [str(item.place or ""), item.title, runs, status, item.note]
                for column, text in enumerate(texts):
                    row.setText(column, text)
                row.setData(_STATUS, _DONE, None if item.status == "queued" else item.done)
                row.setToolTip(1, tooltip(f"{item.title}\n{item.id}"))
                row.setIcon(1, icon("sweeps" if item.is_sweep else "monitor", colours.muted))
                row.setForeground(
                    _STATUS, QColor(colours.accent_text if item.status == "running" else colours.muted)
                )
                row.setForeground(4, QColor(colours.muted))
                flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
                row.setFlags(flags | Qt.ItemFlag.ItemIsDragEnabled if item.place else flags)
                if chosen and item.id == chosen.id and not row.isSelected():
                    self.setCurrentItem(row)
            if chosen and all(item.id != chosen.id for item in jobs):
                self.clearSelection()

    def dropEvent(self, event: QDropEvent) -> None:
        """The rows move only once the queue says that they have."""
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.setState(QTreeWidget.State.NoState)
        if chosen := self.chosen():
            middles = (
                self.visualRect(self.model().index(at, 0)).center().y() for at in range(len(self.jobs))
            )
            above = self.jobs[: sum(y < event.position().y() for y in middles)]
            self.moved.emit(chosen.id, 1 + sum(bool(item.place) and item is not chosen for item in above))
