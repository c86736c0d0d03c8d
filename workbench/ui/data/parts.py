"""Small widgets that the Data page, the Playground and the model picker share."""

from PySide6.QtWidgets import QLayout, QProgressBar, QSpinBox, QTextEdit, QWidget

from workbench.ui.widgets.basic import ElidedLabel, label, tooltip
from workbench.ui.widgets.layouts import column

_FIELD_HEIGHT = 30


class Figure(QWidget):
    """A number under its name."""

    def __init__(self, name: str, meaning: str = "") -> None:
        super().__init__()
        self.name, self.value = label(name, "caption"), label("–", "figure")
        self.setToolTip(tooltip(meaning))
        self.setLayout(column(self.name, self.value, None, spacing=1))


class Progress(QWidget):
    """What is being done and how far it is. It is hidden while nothing is."""

    def __init__(self) -> None:
        super().__init__()
        self.activity, self.bar = ElidedLabel(role="caption"), QProgressBar(textVisible=False)
        self.setLayout(column(self.activity, self.bar, spacing=4))
        self.hide()

    def say(self, activity: str, done: float | None = None) -> None:
        self.activity.setText(activity)
        self.bar.setMaximum(0 if done is None else 1000)
        self.bar.setValue(round(1000 * (done or 0)))
        self.setVisible(bool(activity))


def named(name: str, field: QWidget) -> QLayout:
    """A field under its name."""
    field.setAccessibleName(name)
    field.setFixedHeight(_FIELD_HEIGHT)  # left alone, spin boxes stand taller than lists
    return column(label(name, "caption"), field, spacing=3)


def text_pane(name: str) -> QTextEdit:
    """Text to read and copy, lying directly on its card."""
    pane = QTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
    pane.setProperty("role", "bare")
    pane.setAccessibleName(name)
    pane.document().setDocumentMargin(0)
    return pane


def whole_number(value: int, least: int, most: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most)
    box.setKeyboardTracking(False)
    box.setValue(value)
    return box
