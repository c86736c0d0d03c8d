"""The settings with which a run was trained, by the names that Set up gives them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from workbench.analysis.inspection.settings import listed_settings
from workbench.experiment.settings import Document
from workbench.system.translation import marked, tr
from workbench.ui.widgets.basic import named, tooltip

_TABLES = {
    "task": marked("Task"),
    "algorithm": marked("Algorithm"),
    "training": marked("Training"),
}


class SettingsList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setIndentation(0)
        named(self, tr("Settings"))
        self.setItemsExpandable(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._document: Document | None = None

    def show_document(self, document: Document) -> None:
        if document is self._document:
            return
        self._document = document
        self.clear()
        settings, bold = listed_settings(document), QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        for table, title in _TABLES.items():
            heading = QTreeWidgetItem(self, [tr(title)])
            heading.setFont(0, bold)
            for each in (each for each in settings if each.key.startswith(f"{table}.")):
                item = QTreeWidgetItem(heading, [each.label, each.value])
                item.setToolTip(0, tooltip(f"{each.help}\n\n{each.key}".strip()))
                item.setToolTip(1, tooltip(each.value[:900]))
        self.expandAll()
