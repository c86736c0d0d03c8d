"""The card that appears once a setting is varied: how its values are tried."""

from workbench.experiment.search.settings import SweepSettings
from workbench.system.errors import Problem
from workbench.system.translation import tr
from workbench.ui.setup.form import Binding, Form
from workbench.ui.widgets.basic import Card, label, show_text
from workbench.ui.widgets.layouts import column


class SweepCard(Card):
    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self._binding = binding
        self._error = label(role="error", wrap=True)
        self.form: Form | None = None
        self._layout = column(
            label(tr("How the values are tried"), "heading"), self._error, margins=(16, 12, 16, 6)
        )
        self.setLayout(self._layout)
        self.hide()

    def refresh(self, problems: list[Problem]) -> None:
        """Takes from `problems` those that are shown here."""
        self.setVisible(is_sweep := self._binding.draft.is_sweep)
        if not is_sweep:
            return
        if self.form is None:
            self.form = Form(self._binding, [("sweep", SweepSettings)], is_searched=True)
            self._layout.addWidget(self.form)
        self.form.refresh(problems)
        show_text(self._error, "\n".join(each.message for each in problems if each.setting == "sweep"))
        problems[:] = [problem for problem in problems if problem.setting != "sweep"]
