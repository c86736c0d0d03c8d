"""Choosing algorithms, with those that cannot train on the task greyed out."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.experiment.registry import algorithms_for
from workbench.system.errors import Problem
from workbench.system.translation import tr
from workbench.ui.setup.form import Binding
from workbench.ui.setup.questions.card import after_a_click, several_switch
from workbench.ui.setup.wrapping import Lines
from workbench.ui.widgets.basic import Button, label, show_text, tooltip
from workbench.ui.widgets.layouts import clear, column

_KEY = "algorithm.name"


class AlgorithmChoice(QWidget):
    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self._binding, self._kind = binding, ""
        self.chips: dict[str, Button] = {}
        self._lines, self._place = Lines([], 0), column()
        self.several = several_switch(tr("Compare several algorithms"))
        self.several.clicked.connect(lambda on: binding.picked.emit(_KEY, [binding.draft.value(_KEY)], on))
        self.error, self._note = label(role="error", wrap=True), label(role="caption", wrap=True)
        self.setLayout(column(self._place, self.error, self._note, spacing=6))

    def refresh(self, unfit: Mapping[str, str], problems: list[Problem]) -> None:
        """Takes from `problems` those that are shown here."""
        draft = self._binding.draft
        if draft.algorithm.kind != self._kind:
            self._build(draft.algorithm.kind)
        picked, is_varied = draft.picked(_KEY), _KEY in draft.varied
        for name, algorithm in algorithms_for(self._kind).items():
            chip = self.chips[name]
            chip.setChecked(name in picked)
            chip.setEnabled(name in picked or name not in unfit)
            chip.set_icon(("ticked" if name in picked else "unticked") if is_varied else "")
            chip.setToolTip(tooltip(tr(unfit.get(name) or algorithm.explanation)))
        self._lines.arrange()
        self.several.setChecked(is_varied)
        self.several.setVisible(len(self.chips) > 1)
        note = tr(
            "The settings below are for {title}. The others get their own, and any value that you type here.",
            title=tr(draft.algorithm.title),
        )
        show_text(self._note, note if len(picked) > 1 else "")
        mine = [problem for problem in problems if problem.setting == _KEY]
        problems[:] = [problem for problem in problems if problem not in mine]
        show_text(self.error, mine[0].message if mine else "")

    def _build(self, kind: str) -> None:
        self._kind, self.chips = kind, {}
        for name, algorithm in algorithms_for(kind).items():
            chip = self.chips[name] = Button(tr(algorithm.title), partial(self._click, name), role="chip")
            chip.setObjectName(f"{_KEY}:{name}")
            chip.setCheckable(True)
        clear(self._place)
        self._lines = Lines(list(self.chips.values()), 6)
        self._place.addWidget(self._lines)

    def _click(self, name: str) -> None:
        is_varied = self.several.isChecked()
        self._binding.picked.emit(
            _KEY, after_a_click(self._binding.draft.picked(_KEY), name, is_varied), is_varied
        )
