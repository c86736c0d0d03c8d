"""The field for the arguments that stand beside a wrapper's name."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.experiment.editing.typed_text import table_from_text, to_text
from workbench.experiment.settings import Document
from workbench.system.translation import tr
from workbench.ui.widgets.basic import label, named
from workbench.ui.widgets.layouts import column


class Arguments(QWidget):
    edited = Signal(object)
    """Carries the whole table, with its name."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self._table: Document = {}
        self._line = named(QLineEdit(), tr("Arguments"), f"{key}.args")
        self._line.setPlaceholderText(tr("name = value, …"))
        self._line.textEdited.connect(lambda text: self.edited.emit(self._with(text)))
        self.setLayout(column(label(tr("Arguments"), "muted"), self._line, spacing=2))

    def show_table(self, table: Document) -> None:
        self._table = table
        if self._with(self._line.text()) != table:  # Rewriting text that means the same would fight typing.
            self._line.setText(to_text({name: value for name, value in table.items() if name != "name"}))
            self._line.setCursorPosition(0)

    def _with(self, text: str) -> Document:
        """Text that is no table yet goes under `args`, for validation to explain."""
        arguments = table_from_text(text.strip())
        return (arguments if isinstance(arguments, dict) else {"args": text}) | {"name": self._table["name"]}
