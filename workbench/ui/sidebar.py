"""The rail of pages down the window's left side."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QToolButton

from workbench.system.translation import marked, tr
from workbench.ui.locales import LANGUAGES
from workbench.ui.widgets.basic import rule
from workbench.ui.widgets.icons import icon
from workbench.ui.widgets.layouts import Item, column, row
from workbench.ui.widgets.theme import ON_RAIL, ON_RAIL_MUTED, theme

_SCHEMES = {"system": marked("System"), "light": marked("Light"), "dark": marked("Dark")}
_AFTER_A_RULE = ("evaluate", "learn")


class Sidebar(QFrame):
    chosen = Signal(str)
    language_chosen = Signal(str)

    def __init__(self, titles: Mapping[str, str], language: str) -> None:
        """`titles` has each page's title by its name, which is also its icon's."""
        super().__init__()
        self.setProperty("role", "sidebar")
        self.setFixedWidth(80)
        self.buttons = {name: _rail_button(title) for name, title in titles.items()}
        for number, (name, button) in enumerate(self.buttons.items(), 1):
            button.setCheckable(True)
            button.setShortcut(keys := QKeySequence(f"Ctrl+{number}"))
            button.setToolTip(keys.toString(QKeySequence.SequenceFormat.NativeText))
            button.clicked.connect(lambda _=False, name=name: self.chosen.emit(name))
        self._scheme = _rail_button(tr("View"))
        self._scheme.setToolTip(tr("Theme, notifications and language"))
        self._scheme.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = self.menu = QMenu(self)
        self._scheme.setMenu(menu)
        _add_choices(
            menu, {name: tr(title) for name, title in _SCHEMES.items()}, theme().scheme, theme().choose
        )
        menu.addSeparator()
        self.notify = menu.addAction(tr("Notify me of an end or a fault"))
        self.notify.setCheckable(True)
        menu.addSeparator()
        _add_choices(menu, LANGUAGES, language, self.language_chosen.emit)
        note = menu.addAction(tr("The Chinese translation is model-written"))
        note.setEnabled(False)
        self._training = QFrame(self.buttons["monitor"])
        self._training.setProperty("role", "live")
        self._training.setGeometry(48, 5, 8, 8)
        self._training.hide()
        logo = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        logo.setPixmap(icon("workbench").pixmap(34, 34))
        logo.setContentsMargins(0, 4, 0, 10)
        items: list[Item] = [logo]
        for name, button in self.buttons.items():
            items += [row(rule(), margins=(16, 3, 16, 3)), button] if name in _AFTER_A_RULE else [button]
        self.setLayout(column(*items, None, self._scheme, spacing=2, margins=(5, 10, 5, 8)))
        self._restyle()

    def show_current(self, current: str) -> None:
        for name, button in self.buttons.items():
            button.setChecked(name == current)
        self._restyle()

    def show_training(self, is_training: bool) -> None:
        """A dot beside Monitor."""
        self._training.setVisible(is_training)

    def _restyle(self) -> None:
        for name, button in (*self.buttons.items(), ("theme", self._scheme)):
            button.setIcon(icon(name, ON_RAIL if button.isChecked() else ON_RAIL_MUTED))


def _add_choices(menu: QMenu, titles: Mapping[str, str], current: str, choose: Callable[[Any], None]) -> None:
    group = QActionGroup(menu)
    for value, title in titles.items():
        action = group.addAction(menu.addAction(title, partial(choose, value)))
        action.setCheckable(True)
        action.setChecked(value == current)


def _rail_button(title: str) -> QToolButton:
    button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setText(title)
    button.setProperty("role", "page")
    button.setIconSize(QSize(20, 20))
    button.setFixedWidth(70)
    button.setCursor(Qt.CursorShape.PointingHandCursor)
    return button
