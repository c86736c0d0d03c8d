"""Giving a field a list or a range, in place of one value."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from workbench.experiment.search.axes import list_text, value_text
from workbench.experiment.settings import Description
from workbench.system.translation import tr
from workbench.ui.setup.editors import Editor, SwitchEditor, TextEditor
from workbench.ui.widgets.basic import Button, label, named, popup_menu, set_tone, show_text
from workbench.ui.widgets.layouts import column, holding, row

if TYPE_CHECKING:
    from workbench.ui.setup.form import Binding

_MOST_VALUES_SHOWN = 8


class Variation(QWidget):
    """Numbers are typed into the field's own line. Any other field gets a line here, and a menu to tick."""

    def __init__(
        self,
        binding: "Binding",
        key: str,
        description: Description,
        editor: Editor,
        choices: Callable[[], Mapping[Any, str]],
        is_bare: bool = False,
    ) -> None:
        super().__init__()
        self._is_bare = is_bare
        self._binding, self._key, self._description = binding, key, description
        self._editor, self._choices = editor, choices
        self._own_line = editor if isinstance(editor, TextEditor) and editor.takes_several else None
        self._line: QLineEdit | None = None
        self._hint = label(role="caption", wrap=True)
        self._layout = column(self._hint, spacing=2)
        self.setLayout(self._layout)
        self.toggle = Button(tr("Vary"), self._flip, icon="vary", role="tiny", tip=tr("Try several values"))
        self.toggle.setAccessibleName(tr("Vary {label}", label=tr(description.label)))
        self.toggle.setCheckable(True)
        if self._own_line:
            self._own_line.varied.connect(self._vary)
        self.hide()

    def refresh(self) -> bool:
        """Returns whether the setting is varied."""
        text = self._binding.draft.varied.get(self._key)
        self.toggle.setChecked(text is not None)
        self.setVisible(text is not None)
        if isinstance(self._editor, SwitchEditor):
            self._editor.setEnabled(text is None)
        elif not self._own_line:
            self._editor.setVisible(text is None)
        if text is None:
            return False
        if self._own_line:
            self._own_line.show_several(text)
        elif text != (line := self._line or self._build_line()).text():
            line.setText(text)
        show_text(self._hint, "" if self._is_bare else self._describe_values())
        return True

    def show_fault(self, is_wrong: bool) -> None:
        if self._line:
            set_tone(self._line, "danger" if is_wrong else "")

    def _describe_values(self) -> str:
        draft, description = self._binding.draft, self._description
        if not (axis := draft.axis(self._key)):
            return ""
        if len(axis.values) == 1:
            if self._own_line and not description.many:
                return tr("Add more values, or type a range such as 1e-4..1e-2 log x5.")
            if description.picker or self._choices():
                return tr("Tick more values in the menu.")
            return tr("Add more, with ; between them.")
        if not axis.range:
            return tr("{count:,} values", count=len(axis.values))
        if axis.range.is_continuous and draft.value("sweep.method") == "search":
            return tr("Any number in this range")
        shown = [value_text(value) for value in axis.values]
        if len(shown) > _MOST_VALUES_SHOWN:
            shown = [*shown[:3], "…", shown[-1]]
        return tr("{count:,} values: {values}", count=len(axis.values), values=", ".join(shown))

    def _build_line(self) -> QLineEdit:
        name = tr(self._description.label)
        line = self._line = named(QLineEdit(), tr("Values of {label}", label=name), f"{self._key}:values")
        line.textEdited.connect(self._vary)
        menu = popup_menu(self, self._fill_menu)
        pick = Button(icon="down", tip=tr("Choose values of {label}", label=name), menu=menu)
        pick.setFixedWidth(32)
        self._layout.insertWidget(0, holding(row((line, 1), pick, spacing=4)))
        pick.setVisible(bool(self._description.picker or self._choices()))
        return line

    def _values(self) -> list[Any]:
        return list(axis.values) if (axis := self._binding.draft.axis(self._key)) else []

    def _fill_menu(self, menu: QMenu) -> None:
        chosen = self._values()
        for value, text in self._choices().items():
            action = menu.addAction(text.replace("&", "&&"), partial(self._tick, value))
            action.setCheckable(True)
            action.setChecked(value in chosen)

    def _tick(self, value: Any) -> None:
        values = self._values()
        values = [each for each in values if each != value] if value in values else [*values, value]
        self._vary(list_text(self._description, values))

    def _vary(self, text: str) -> None:
        self._binding.varied.emit(self._key, text)

    def _flip(self) -> None:
        draft, description = self._binding.draft, self._description
        value = draft.value(self._key)
        if self._key in draft.varied:
            self._binding.edited.emit(self._key, value)
            return
        values = [value, not value] if description.type is bool and value is not None else [value]
        self._vary(list_text(description, values))
        line = self._own_line.input if self._own_line else self._line
        if isinstance(line, QLineEdit):
            line.setFocus()
            line.end(False)
