"""The dialog that shows every installed environment, to choose one or to tick several."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
    QTimer,
)
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QDialog,
    QListView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from workbench.control.playback.records import Picture
from workbench.experiment.catalogue import FAMILIES, TaskSummary, known_tasks
from workbench.system.translation import tr
from workbench.ui.background.calls import Service, no_call
from workbench.ui.setup.searching import SearchBox, matches
from workbench.ui.setup.tiles import pictures
from workbench.ui.setup.tiles.framing import framed
from workbench.ui.widgets.basic import Button, ComboBox, ElidedLabel, label, named, tooltip
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.layouts import column, row
from workbench.ui.widgets.painting import LEFT, sized, write
from workbench.ui.widgets.theme import theme

Index = QModelIndex | QPersistentModelIndex
_TILE = QSize(224, 168)
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class EnvironmentPicker(QDialog):
    def __init__(self, parent: QWidget, current: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Choose an environment"))
        self.resize(952, 600)
        self.ticked = list(current) if len(current) > 1 else []
        self.summaries = {name: each for name, each in known_tasks().items() if each.family != "board"}
        self.drawn: dict[str, QImage | None] = {}
        """The pictures of the suites' environments, which are made as they come into view."""
        self._families = {name: each.family for name, each in self.summaries.items()}
        self._current, self._service, self._call = current[0], Service(self), no_call()
        self.search = SearchBox(tr("Search environments"), self)
        self.search.textChanged.connect(self._fill)
        self.search.installEventFilter(self)
        self.family = ComboBox(tr("Family"))
        self.family.setFixedWidth(190)
        self.family.activated.connect(self._fill)
        self.list = named(QListWidget(), tr("Environments"))
        self.list.setProperty("role", "tiles")
        self.list.setViewMode(QListView.ViewMode.IconMode)
        self.list.setMovement(QListView.Movement.Static)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setUniformItemSizes(True)
        self.list.setItemDelegate(_Tiles(self))
        self.list.itemChanged.connect(self._note_tick)
        self.list.currentItemChanged.connect(self._offer)
        self.list.itemDoubleClicked.connect(self._choose_alone)
        self._settled = QTimer(self, singleShot=True, interval=150)
        self._settled.timeout.connect(self._draw_next)
        self.list.verticalScrollBar().valueChanged.connect(lambda: self._settled.start())
        self._note = ElidedLabel(role="muted")
        self.choose, cancel = Button("", self.accept, role="primary"), Button(tr("Cancel"), self.reject)
        heading = row(label(tr("Choose an environment"), "title"), None, self.family, self.search)
        self.search.setFixedWidth(260)
        self.setLayout(
            column(heading, self.list, row((self._note, 1), cancel, self.choose), spacing=12, margins=18)
        )
        self.choose.setDefault(True)
        self.search.setFocus()
        self._take_families({})
        self._service.call("workbench.control.envs.gallery:installed_families").done.connect(
            self._take_families
        )
        self.finished.connect(self._settled.stop)
        self.finished.connect(self._service.stop)

    @property
    def chosen(self) -> list[str]:
        item = self.list.currentItem()
        return self.ticked or ([item.text()] if item else [])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Down goes from the search box to the pictures."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() == Qt.Key.Key_Down
        ):
            self.list.setFocus()
            return True
        return False

    def _take_families(self, families: dict[str, str]) -> None:
        own = {name: "other" for name in self.ticked if name not in self._families}
        self._families = own | self._families | families
        present = {
            family: tr(title) for family, title in FAMILIES.items() if family in self._families.values()
        }
        refill(self.family, {"": tr("All families")} | present)
        self._fill()

    def _fill(self) -> None:
        if item := self.list.currentItem():
            self._current = item.text()
        self.list.clear()
        order = list(FAMILIES)
        for name, family in sorted(self._families.items(), key=lambda each: (order.index(each[1]), each[0])):
            spaces = self.summaries[name].spaces() if name in self.summaries else ""
            is_found = matches(self.search.text(), name, tr(FAMILIES[family]), spaces)
            if is_found and self.family.currentData() in ("", family):
                item = QListWidgetItem(name)
                item.setCheckState(_TICKED if name in self.ticked else _UNTICKED)
                item.setToolTip(tooltip(f"{name}\n{tr(FAMILIES[family])}"))
                item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, spaces)
                self.list.addItem(item)
        same = self.list.findItems(self._current, Qt.MatchFlag.MatchExactly)
        self.list.setCurrentRow(self.list.row(same[0]) if same else 0)
        self._offer()
        self._settled.start()

    def _note_tick(self, item: QListWidgetItem) -> None:
        others = [name for name in self.ticked if name != item.text()]
        self.ticked = [*others, item.text()] if item.checkState() == _TICKED else others
        self._offer()

    def _choose_alone(self) -> None:
        if not self.ticked:
            self.accept()

    def _offer(self) -> None:
        count = len(self.ticked)
        self.choose.setText(tr("Compare {count:,} environments", count=count) if count > 1 else tr("Choose"))
        self.choose.setEnabled(bool(self.chosen))
        if not self.list.count():
            self._note.setText(tr("None matches. For your own, type file.py:name into the form."))
        else:
            self._note.setText(
                ", ".join(self.ticked) or tr("Tick several, or press Space, to make a benchmark.")
            )

    def _draw_next(self) -> None:
        """Never another package's environment, since its code may run only when the user chooses it."""
        view = self.list.viewport().rect()
        items = (self.list.item(index) for index in range(self.list.count()))
        names = (item.text() for item in items if self.list.visualItemRect(item).intersects(view))
        done = self.summaries.keys() | self.drawn.keys()
        name = next((name for name in names if name not in done and self._families[name] != "other"), None)
        if name and not self._call.is_active:
            self.drawn[name] = None
            self._call = self._service.call("workbench.control.envs.gallery:summary_and_picture", name)
            self._call.done.connect(partial(self._take_picture, name))
            self._call.failed.connect(self._draw_next)

    def _take_picture(self, name: str, found: tuple[TaskSummary, Picture | None]) -> None:
        self.summaries[name], pixels = found
        self.drawn[name] = None if pixels is None else framed(pixels, name, close_up=True)
        self.list.viewport().update()
        self._draw_next()


class _Tiles(QStyledItemDelegate):
    def __init__(self, picker: EnvironmentPicker) -> None:
        super().__init__(picker)
        self._picker = picker

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _TILE

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        name, colours, picker = index.data(), theme().colours, self._picker
        tile, picture = option.rect.adjusted(4, 4, -4, -4), _picture_in(option.rect)
        is_marked = name in picker.ticked or bool(option.state & QStyle.StateFlag.State_Selected)
        has_focus = bool(option.state & QStyle.StateFlag.State_HasFocus)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.accent_text if is_marked else colours.border), 1 + has_focus))
        painter.setBrush(QColor(colours.accent_wash if is_marked else colours.surface))
        painter.drawRoundedRect(QRectF(tile).adjusted(0.5, 0.5, -0.5, -0.5), 11, 11)
        pictures.draw_picture(painter, picture, picker.drawn.get(name, pictures.stored_picture(name)), name)
        pictures.draw_badge(painter, picture, pictures.solved_text(name))
        pictures.draw_tick(painter, picture, name in picker.ticked)
        line = QRect(picture.left() + 4, picture.bottom() + 7, picture.width() - 8, 20)
        if name in picker.summaries:
            painter.setFont(sized(painter.font(), 12))
            write(painter, line.translated(0, 19), picker.summaries[name].spaces(), colours.muted, LEFT)
        font = sized(painter.font(), 13)
        font.setWeight(font.Weight.DemiBold)
        painter.setFont(font)
        write(painter, line, name.removeprefix("MiniGrid-"), colours.text, LEFT)
        painter.restore()

    def editorEvent(self, event: QEvent, model: object, option: QStyleOptionViewItem, index: Index) -> bool:
        if isinstance(event, QMouseEvent):
            box = pictures.tick_box(_picture_in(option.rect)).adjusted(-8, -8, 8, 8)
            is_on_box = box.contains(event.position().toPoint())
            if not is_on_box or event.type() != QEvent.Type.MouseButtonRelease:
                return is_on_box and event.type() == QEvent.Type.MouseButtonDblClick
        elif not (isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space):
            return False
        item = self._picker.list.item(index.row())
        item.setCheckState(_UNTICKED if item.checkState() == _TICKED else _TICKED)
        return True


def _picture_in(cell: QRect) -> QRect:
    return QRect(cell.left() + 10, cell.top() + 10, cell.width() - 20, 102)
