"""The search box of the gallery, the picker and the form."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.ui.widgets.icons import icon
from workbench.ui.widgets.theme import theme


class SearchBox(QLineEdit):
    """Ctrl+F reaches it while `page` is on show, and Escape empties it."""

    def __init__(self, purpose: str, page: QWidget) -> None:
        super().__init__(placeholderText=purpose, clearButtonEnabled=True)
        self.setAccessibleName(purpose)
        self.addAction(icon("search", theme().colours.faint), QLineEdit.ActionPosition.LeadingPosition)
        QShortcut(QKeySequence.StandardKey.Find, page, self.setFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text():
            self.clear()
        else:
            super().keyPressEvent(event)


def matches(search: str, *texts: str) -> bool:
    """Whether each word of the search is in one of the texts."""
    whole = " ".join(texts).casefold()
    return all(word in whole for word in search.casefold().split())
