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
        self.is_wanted = False
        self._layout = column(
            label(tr("How the values are tried"), "heading"), self._error, margins=(16, 12, 16, 6)
        )
        self.setLayout(self._layout)
        self.hide()

    def refresh(self, problems: list[Problem]) -> None:
        """Takes from `problems` those that are shown here."""
        draft, is_wrong = self._binding.draft, any(each.setting.startswith("sweep") for each in problems)
        # A benchmark asks no fourth question, but a search finds these settings.
        self.is_wanted = draft.is_sweep and (not draft.is_benchmark or is_wrong or bool(self._binding.search))
        self.setVisible(self.is_wanted)
        if not self.is_wanted:
            return
        if self.form is None:
            self.form = Form(self._binding, [("sweep", SweepSettings)], is_searched=True)
            self._layout.addWidget(self.form)
        self.form.refresh(problems)
        show_text(self._error, "\n".join(each.message for each in problems if each.setting == "sweep"))
        problems[:] = [problem for problem in problems if problem.setting != "sweep"]
