"""The field for the seeds, with the usual numbers of them one click away."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.experiment.seeds import format_seeds, parse_seeds
from workbench.system.errors import InputError, Problem
from workbench.system.translation import tr
from workbench.ui.setup.editors import UnitLine
from workbench.ui.widgets.basic import Button, ElidedLabel, label, named, set_tone, show_text, tooltip
from workbench.ui.widgets.formatting import plural
from workbench.ui.widgets.layouts import column, row

_USUAL_COUNTS = (1, 3, 5, 10)


class SeedsField(QWidget):
    edited = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.line = named(UnitLine(), tr("Seeds"), "seeds")
        self.line.textEdited.connect(self.edited)
        self.setToolTip(tooltip(tr("One run for each, such as 0-4. Several show how much is luck.")))
        self._error = label(role="error", wrap=True)
        self._counts = {
            count: Button(f"×{count}", partial(self._choose, count), role="tiny") for count in _USUAL_COUNTS
        }
        for count, button in self._counts.items():
            button.setAccessibleName(plural(count, "seed"))
            button.setCheckable(True)
        heading = row((ElidedLabel(tr("Seeds"), "muted"), 1), *self._counts.values(), spacing=0)
        heading.addStrut(20)
        self.setLayout(column(heading, self.line, self._error, spacing=2))

    def refresh(self, text: str, problems: list[Problem]) -> None:
        """Takes from `problems` those that are shown here."""
        if text != self.line.text():
            self.line.setText(text)
        try:
            count = len(parse_seeds(text))
        except InputError:
            count = 0
        self.line.show_unit(plural(count, "seed") if count else "")
        for usual, button in self._counts.items():
            button.setChecked(usual == count)
        mine = [problem for problem in problems if problem.setting == "seeds"]
        problems[:] = [problem for problem in problems if problem not in mine]
        show_text(self._error, mine[0].message if mine else "")
        set_tone(self.line, "danger" if mine else "")

    def _choose(self, count: int) -> None:
        self.edited.emit(format_seeds(range(count)))
