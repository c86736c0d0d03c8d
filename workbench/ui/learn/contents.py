"""The course's table of contents: its topics in order, with a tick at each lesson that has been trained."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workbench.experiment.files.lessons import FURTHER, TOPICS
from workbench.system.translation import tr
from workbench.ui.widgets.icons import icon
from workbench.ui.widgets.painting import sized
from workbench.ui.widgets.theme import theme

_NAME = Qt.ItemDataRole.UserRole


class Heading(NamedTuple):
    name: str
    topic: str
    title: str


class Contents(QListWidget):
    chosen = Signal(str)

    def __init__(self, headings: Iterable[Heading]) -> None:
        super().__init__()
        self.setAccessibleName(tr("Lessons"))
        self.setWordWrap(True)
        self.setIconSize(QSize(15, 15))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.lessons: dict[str, QListWidgetItem] = {}
        self._topics: dict[str, QListWidgetItem] = {}
        self._trained: Collection[str] = ()
        for name, topic, title in headings:
            if topic not in self._topics:
                self._add_topic(topic)
            self.lessons[name] = item = QListWidgetItem(tr(title), self)
            item.setData(_NAME, name)
        self.currentItemChanged.connect(lambda item: self.chosen.emit(item.data(_NAME)))
        theme().changed.connect(self._colour)
        self._colour()

    def show_trained(self, names: Collection[str]) -> None:
        if names != self._trained:
            self._trained = names
            self._colour()

    def _add_topic(self, topic: str) -> None:
        number = "" if topic == FURTHER else f"{len(self._topics) + 1}  "
        self._topics[topic] = item = QListWidgetItem(number + tr(TOPICS[topic]), self)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
        item.setSizeHint(QSize(0, 30))
        font = sized(self.font(), 12)
        font.setWeight(QFont.Weight.DemiBold)
        item.setFont(font)

    def _colour(self) -> None:
        colours = theme().colours
        for item in self._topics.values():
            item.setForeground(QColor(colours.muted))
        for name, item in self.lessons.items():
            is_trained = name in self._trained
            item.setIcon(icon("check", colours.success) if is_trained else icon("lesson", colours.faint))
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, tr("Finished") if is_trained else "")
