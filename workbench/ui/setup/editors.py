"""The widget that edits a setting of each type."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from workbench.experiment.editing.typed_text import from_text, to_text
from workbench.experiment.search.axes import holds_several
from workbench.experiment.settings import Description
from workbench.system.translation import tr
from workbench.ui.widgets.basic import Button, ComboBox, label
from workbench.ui.widgets.layouts import row


class UnitLine(QLineEdit):
    """A line for a number, with its unit at the right."""

    def __init__(self, unit: str = "") -> None:
        super().__init__()
        self.unit = label(role="unit")
        self.unit.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(row(None, self.unit, margins=(0, 0, 9, 0)))
        self.show_unit(unit)

    def show_unit(self, unit: str) -> None:
        self.unit.setText(unit)
        self.setTextMargins(0, 0, self.fontMetrics().horizontalAdvance(unit), 0)


class Editor(QWidget):
    """Shows a value and emits the user's new one. `input` is the widget that takes the focus."""

    edited = Signal(object)
    varied = Signal(str)
    """Carries a list or a range, as typed."""

    def __init__(self, input: QWidget, *beside: QWidget) -> None:
        super().__init__()
        self.input = input
        self.setLayout(row((input, 1), *beside, spacing=4))

    def show_value(self, value: Any) -> None:
        raise NotImplementedError


class TextEditor(Editor):
    """Numbers are typed as text too, because a spin box would round 1e-6 to zero."""

    def __init__(self, description: Description, can_vary: bool = False) -> None:
        self._line = UnitLine(tr(description.unit or ""))
        super().__init__(self._line)
        self._description = description
        self.takes_several = can_vary and description.type in (int, float)
        self._line.setPlaceholderText(tr(description.unset) if description.default in (None, "") else "")
        self._line.textEdited.connect(self._read)

    def _read(self, text: str) -> None:
        if self.takes_several and holds_several(self._description, text):
            self.varied.emit(text)
        else:
            self.edited.emit(from_text(self._description, text))

    def show_several(self, text: str) -> None:
        if text != self._line.text():
            self._line.setText(text)

    def show_value(self, value: Any) -> None:
        # Rewriting text that already means the value would fight the user's typing.
        text = self._line.text()
        is_list = self.takes_several and holds_several(self._description, text)
        if is_list or repr(from_text(self._description, text)) != repr(value):
            self._line.setText(to_text(value))
            self._line.setCursorPosition(0)


class ProseEditor(Editor):
    """Text for a model to read, which may have several lines."""

    def __init__(self, description: Description) -> None:
        self._box = QPlainTextEdit(tabChangesFocus=True)
        super().__init__(self._box)
        self._description = description
        self._box.setPlaceholderText("" if description.default else tr(description.unset))
        self._box.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 22)
        self._box.textChanged.connect(lambda: self.edited.emit(self._value()))

    def _value(self) -> Any:
        return from_text(self._description, self._box.toPlainText())

    def show_value(self, value: Any) -> None:
        if value != self._value():
            with QSignalBlocker(self._box):
                self._box.setPlainText(to_text(value))


class SwitchEditor(Editor):
    def __init__(self, text: str) -> None:
        self._box = QCheckBox(text)
        super().__init__(self._box)
        self._box.clicked.connect(lambda: self.edited.emit(self._box.isChecked()))

    def show_value(self, value: Any) -> None:
        self._box.setChecked(bool(value))


class ChoiceEditor(Editor):
    def __init__(self, description: Description) -> None:
        self._box = ComboBox(tr(description.label))
        super().__init__(self._box)
        self._values: list[Any] = []
        unset = {None: tr(description.unset)} if description.optional else {}
        self.offer(unset | {choice: str(choice) for choice in description.choices})
        self._box.activated.connect(lambda index: self.edited.emit(self._values[index]))

    def offer(self, labels: Mapping[Any, str]) -> None:
        shown = self._values[self._box.currentIndex()] if self._values else None
        self._values = list(labels)
        self._box.clear()
        self._box.addItems(list(labels.values()))
        if shown is not None:
            self.show_value(shown)

    def show_value(self, value: Any) -> None:
        if value not in self._values:
            self._values.append(value)
            self._box.addItem(str(value))
        self._box.setCurrentIndex(self._values.index(value))


class NameEditor(Editor):
    """A name to pick from a list, browse for, or type. Half a name means nothing, so it waits for the end."""

    def __init__(self, description: Description, browse: Callable[[str], str | None] | None) -> None:
        box = self._box = ComboBox(tr(description.label))
        box.setEditable(True)
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._browse = browse
        tip = tr("Browse for the {label}", label=tr(description.label).lower())
        if description.picker == "model":
            button = Button(tr("Browse…"), self._ask, icon="search", tip=tip)
        else:
            button = Button(clicked=self._ask, icon="open", tip=tip)
            button.setFixedWidth(32)
        super().__init__(box, *([button] if browse else []))
        self._value = ""
        self._line = box.lineEdit() or QLineEdit()
        if description.picker == "dataset" and not description.default and description.unset != "automatic":
            self._line.setPlaceholderText(tr(description.unset))
        self._line.editingFinished.connect(self.commit)
        box.activated.connect(self._pick)
        if completer := box.completer():
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(completer.CompletionMode.PopupCompletion)

    def offer(self, labels: Mapping[str, str]) -> None:
        with QSignalBlocker(self._box):
            text = self._line.text()
            self._box.clear()
            for value, title in labels.items():
                self._box.addItem(title, value)
            self._box.setCurrentIndex(self._box.findData(text))
            self._show(text)

    def show_value(self, value: Any) -> None:
        if (text := to_text(value)) != self._value:
            self._value = text
            self._show(text)

    def commit(self) -> None:
        text = self._line.text().strip()
        if (index := self._box.findText(text)) >= 0:
            text = self._box.itemData(index)
            self._show(text)
        if text != self._value:
            self._value = text
            self.edited.emit(text)

    def _show(self, name: str) -> None:
        self._line.setText(name)
        if not self._box.hasFocus():
            self._line.setCursorPosition(0)

    def _pick(self, index: int) -> None:
        self._show(self._box.itemData(index))
        self.commit()

    def _ask(self) -> None:
        if self._browse and (chosen := self._browse(self._value)):
            self._show(chosen)
            self.commit()
