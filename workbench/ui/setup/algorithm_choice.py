"""The choice of algorithm, with those that do not fit the task greyed out beside the reason."""

import textwrap
from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QWidget

from workbench.experiment.base import Algorithm, AlgorithmSettings
from workbench.experiment.registry import algorithms_for
from workbench.experiment.settings import describe
from workbench.system.errors import Problem
from workbench.system.translation import marked, tr
from workbench.ui.setup.form import Binding
from workbench.ui.setup.variation import Variation
from workbench.ui.widgets.basic import ComboBox, label, set_tone, show_text, tooltip
from workbench.ui.widgets.layouts import column, row


class AlgorithmChoice(QWidget):
    chosen = Signal(str)

    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self.box = ComboBox(tr("Algorithm"))
        self.box.setObjectName("algorithm.name")
        self.box.activated.connect(lambda index: self.chosen.emit(self.box.itemData(index)))
        self.error = label(role="error", wrap=True)
        self._shown: object = None
        self._fitting: dict[str, str] = {}
        name = replace(describe(AlgorithmSettings)["name"], label=marked("Algorithm"))
        self.variation = Variation(binding, "algorithm.name", name, None, lambda: self._fitting)
        choice = row((self.box, 1), self.variation.toggle, spacing=2)
        self.setLayout(column(choice, self.variation, self.error, spacing=2))

    def refresh(self, current: Algorithm, unfit: Mapping[str, str], problems: list[Problem]) -> None:
        if self._shown != (current, unfit):
            self._shown = (current, unfit)
            self.box.clear()
            for index, (name, algorithm) in enumerate(algorithms_for(current.kind).items()):
                reason = "" if name == current.name else tr(unfit.get(name, ""))
                self.box.addItem("\n".join([tr(algorithm.title), *textwrap.wrap(reason, 72)]), name)
                item = cast(QStandardItemModel, self.box.model()).item(index)
                item.setEnabled(not reason)
                item.setToolTip(tooltip(reason or tr(algorithm.explanation)))
            self.box.setCurrentIndex(self.box.findData(current.name))
        self._fitting = {
            name: tr(algorithm.title)
            for name, algorithm in algorithms_for(current.kind).items()
            if name not in unfit
        }
        self.variation.refresh()
        mine = [problem for problem in problems if problem.setting == "algorithm.name"]
        problems[:] = [problem for problem in problems if problem not in mine]
        show_text(self.error, mine[0].message if mine else "")
        set_tone(self.box, "danger" if mine else "")
