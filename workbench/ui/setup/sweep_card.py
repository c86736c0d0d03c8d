"""The card that appears once a setting is varied: how many runs that makes, and how they are chosen."""

from workbench.experiment.search.settings import SweepSettings
from workbench.experiment.search.sweep import Sweep
from workbench.jobs.sweeps.wording import describe_size
from workbench.system.errors import Problem
from workbench.system.translation import tr
from workbench.ui.setup.form import Binding, Form
from workbench.ui.widgets.basic import Card, label, show_text
from workbench.ui.widgets.layouts import column


class SweepCard(Card):
    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self._binding = binding
        self.size_label, self._notes = label(role="strong", wrap=True), label(role="caption", wrap=True)
        self._error = label(role="error", wrap=True)
        self._form: Form | None = None
        parts = (label(tr("Sweep"), "heading"), self.size_label, self._notes, self._error)
        self._layout = column(*parts, spacing=6, margins=(14, 12, 14, 10))
        self.setLayout(self._layout)
        self.hide()

    def refresh(self, sweep: Sweep | None, problems: list[Problem]) -> None:
        """Takes from `problems` those that are shown here."""
        self.setVisible(is_sweep := self._binding.draft.is_sweep)
        if not is_sweep:
            return
        if self._form is None:
            self._form = Form(self._binding, [("sweep", SweepSettings)])
            self._layout.addWidget(self._form)
        self._form.refresh(problems)
        size, *notes = describe_size(sweep) if sweep else [""]
        show_text(self.size_label, size.removesuffix("."))
        show_text(self._notes, " ".join(notes))
        show_text(self._error, "\n".join(each.message for each in problems if each.setting == "sweep"))
        problems[:] = [problem for problem in problems if problem.setting != "sweep"]
