"""The small parts that every page is built from. A `role` or `tone` picks a rule in the style sheet."""

import html
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QIcon,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QShortcut,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListView,
    QMenu,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QToolTip,
    QWidget,
)

from workbench.ui.widgets.icons import icon
from workbench.ui.widgets.layouts import column, row
from workbench.ui.widgets.painting import LEFT, RIGHT, painting
from workbench.ui.widgets.theme import theme

Tone = Literal["", "accent", "success", "warning", "danger"]
W = TypeVar("W", bound=QWidget)


def set_tone(widget: QWidget, tone: Tone) -> None:
    if (widget.property("tone") or "") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def named(widget: W, name: str, key: str = "") -> W:
    """`name` is what a screen reader calls it; `key` is the setting that it edits."""
    widget.setAccessibleName(name)
    widget.setObjectName(key)
    return widget


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like HTML. This keeps it text, and lets it wrap."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: hero, title, heading, figure, strong, section, muted, caption and error. It is never HTML."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        # Or else one long word, such as a path, would widen the page.
        widget.setMinimumWidth(1)
    if role == "error":
        widget.hide()
    return widget


def show_text(widget: QLabel, text: str) -> None:
    """Set a label's text, and hide the label while it has none."""
    widget.setText(text)
    widget.setVisible(bool(text))


def titled(title: str, field: QWidget, spacing: int = 2) -> QLayout:
    """A field under its title."""
    return column(label(title, "muted"), field, spacing=spacing)


def shortcut(keys: str | QKeySequence.StandardKey, widget: QWidget, action: Callable[[], object]) -> None:
    """It works only while `widget` has the focus."""
    QShortcut(QKeySequence(keys), widget, action, context=Qt.ShortcutContext.WidgetShortcut)


def popup_menu(parent: QWidget, fill: Callable[[QMenu], None]) -> QMenu:
    """A menu that is filled again each time that it opens."""
    menu = QMenu(parent)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return menu


class Pill(QLabel):
    """A status in a word or two, on its tone's colour."""

    def __init__(self, text: str = "", tone: Tone = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", "pill")
        self.setProperty("tone", tone)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def say(self, text: str, tone: Tone = "") -> None:
        show_text(self, text)
        set_tone(self, tone)


class ElidedLabel(QLabel):
    """One line that gives way with an ellipsis, and then shows the whole on hover."""

    def __init__(
        self, text: str = "", role: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight
    ) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self._cut = cut
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self._fitting())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and not self.toolTip() and self._fitting() != self.text():
            QToolTip.showText(event.globalPos(), tooltip(self.text()[:900]), self)
            return True
        return super().event(event)

    def _fitting(self) -> str:
        text = self.fontMetrics().elidedText(self.text(), self._cut, self.contentsRect().width() + 1)
        # A letter or two beside an ellipsis tell nothing.
        return text if len(text) > 3 or text == self.text() else ""


class Button(QPushButton):
    """Roles: primary, quiet, tiny, pill, fold, segment and tab. One without text is named by its `tip`."""

    def __init__(
        self,
        text: str = "",
        clicked: Callable[[], object] | None = None,
        *,
        icon: str = "",
        role: str = "",
        tip: str = "",
        menu: QMenu | None = None,
    ) -> None:
        super().__init__(text.replace("&", "&&"))
        self.setProperty("role", role)
        self.setToolTip(tooltip(tip))
        self.setAccessibleName("" if text else tip)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # A focus ring is for the keyboard; a click should not leave one behind.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._gap = 0.25 if text else 0.0
        side = 13 if role == "tiny" else 16
        self.setIconSize(QSize(round(side * (1 + self._gap)), side))
        self._icon = icon
        self._tint()
        theme().changed.connect(self._tint)
        if clicked:
            self.clicked.connect(lambda: clicked())
        if menu:
            self.setMenu(menu)

    def set_role(self, role: str) -> None:
        if self.property("role") != role:
            self.setProperty("role", role)
            self.style().unpolish(self)
            self.style().polish(self)
            self._tint()

    def set_icon(self, name: str) -> None:
        if self._icon and not name:
            self.setIcon(QIcon())
        self._icon = name
        self._tint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Outside a dialog, Qt would take only Space."""
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if is_plain and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Qt moves the focus to the next control when a button goes, and a held key must not press that.
            if not event.isAutoRepeat():
                self.click()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.EnabledChange:
            self._tint()
        super().changeEvent(event)

    def _tint(self) -> None:
        if self._icon:
            primary = self.property("role") == "primary" and self.isEnabled()
            self.setIcon(icon(self._icon, "#ffffff" if primary else theme().colours.muted, self._gap))


class ComboBox(QComboBox):
    """Fits the room that it is given, and leaves the wheel to the page unless it has the focus."""

    def __init__(self, name: str) -> None:
        super().__init__(maxVisibleItems=16, minimumContentsLength=6)
        self.setAccessibleName(name)
        self.setView(QListView())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A choice that is too long ends in an ellipsis, where Qt would cut a letter in half."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        field = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        room = field.width() - (0 if option.currentIcon.isNull() else option.iconSize.width() + 8)
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(box, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(640, self.view().sizeHintForColumn(0) + 24))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Card(QFrame):
    """A raised panel; with the role `inset`, an outline within one."""

    def __init__(self, role: str = "card") -> None:
        super().__init__()
        self.setProperty("role", role)


def card(layout: QLayout, role: str = "card") -> Card:
    frame = Card(role)
    frame.setLayout(layout)
    return frame


def rule(upright: bool = False) -> Card:
    """A hairline between two parts."""
    line = Card("rule")
    (line.setFixedWidth if upright else line.setFixedHeight)(1)
    return line


class Badge(QWidget):
    """An icon on a disc of its tone's colour."""

    def __init__(self, icon: str, tone: Tone = "accent", size: int = 36) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.show_icon(icon, tone)

    def show_icon(self, icon: str, tone: Tone = "accent") -> None:
        self._icon, self._tone = icon, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, wash = theme().colours.of_tone(self._tone)
        inset = round(0.22 * self.width())
        with painting(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(wash))
            painter.drawEllipse(self.rect())
            icon(self._icon, ink).paint(painter, self.rect().adjusted(inset, inset, -inset, -inset))


class Banner(Card):
    """A message in place. It is hidden while it has none."""

    def __init__(self, *actions: QWidget) -> None:
        super().__init__("banner")
        self._message = label(wrap=True)
        self._message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(row((self._message, 1), *actions, margins=(12, 7, 8, 7)))
        self.hide()

    def text(self) -> str:
        return self._message.text()

    def say(self, message: str, tone: Tone = "accent") -> None:
        self._message.setText(message if len(message) <= 900 else message[:900] + "…")
        set_tone(self, tone)
        self.setVisible(bool(message))

    def show_error(self, error: Exception) -> None:
        self.say(str(error), "danger")


def message_box(parent: QWidget, question: str, consequence: str) -> QMessageBox:
    box = QMessageBox(parent, text=question, informativeText=consequence, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("RL Workbench")
    return box


def confirmed(parent: QWidget, question: str, consequence: str, yes: str, no: str) -> bool:
    """Ask before doing what cannot be undone."""
    box = message_box(parent, question, consequence)
    agree = box.addButton(yes, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(no, QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


class Segments(Card):
    """A row of choices of which one is on. As `tabs` they are underlined, and choose a page's view."""

    chosen = Signal(int)

    def __init__(self, choices: Sequence[str], tabs: bool = False) -> None:
        super().__init__("tabs" if tabs else "segments")
        self.buttons = [Button(choice, role="tab" if tabs else "segment") for choice in choices]
        self._group = QButtonGroup(self)
        for index, button in enumerate(self.buttons):
            button.setCheckable(True)
            self._group.addButton(button, index)
        self._group.idToggled.connect(self._offer_to_tab)
        self.select(0)
        self._group.idClicked.connect(self.chosen)
        self.setLayout(
            row(*self.buttons, None, spacing=2) if tabs else row(*self.buttons, spacing=0, margins=2)
        )

    def current(self) -> int:
        return self._group.checkedId()

    def select(self, index: int) -> None:
        self.buttons[index].setChecked(True)

    def _offer_to_tab(self) -> None:
        """Tab stops at the choice that is on, and the arrow keys go to the others."""
        for button in self.buttons:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus if button.isChecked() else Qt.FocusPolicy.NoFocus)


class EmptyState(QWidget):
    """What a page shows when it has nothing to show: what to do next."""

    def __init__(self, title: str, advice: str, action: QWidget | None = None, icon: str = "") -> None:
        super().__init__()
        picture = row(None, Badge(icon, size=56), None, margins=(0, 0, 0, 4)) if icon else row()
        self.title, self.advice = label(title, "heading"), label(advice, "muted", wrap=True)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        actions = row(None, action, None, margins=(0, 4, 0, 0)) if action else row()
        # A line much longer than this is hard to read.
        self.advice.setMaximumWidth(620)
        advice_row = row(None, (self.advice, 100), None, spacing=0)
        self.setLayout(column(None, picture, self.title, advice_row, actions, None, spacing=10, margins=20))


def page_header(
    title: str, purpose: str | ElidedLabel, *actions: QWidget, tabs: QWidget | None = None
) -> QHBoxLayout:
    """`purpose` is a line on what the page is for, and for which kinds of run if not for all."""
    line = ElidedLabel(purpose, "muted") if isinstance(purpose, str) else purpose
    line.setAlignment(RIGHT if tabs else LEFT)
    line.setContentsMargins(0, 3, 0, 0)
    names = row(label(title, "title"), *([tabs] if tabs else []), (line, 1), spacing=16)
    return row((names, 1), *actions)
