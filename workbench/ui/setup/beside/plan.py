"""What Start will do: how many runs, for how long, and whether they fit."""

from PySide6.QtWidgets import QWidget

from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.search.sweep import Sweep
from workbench.jobs.duration import rough_time
from workbench.jobs.sweeps.wording import describe_size
from workbench.system.translation import tr
from workbench.ui.widgets.basic import Button, Card, ElidedLabel, label, show_text
from workbench.ui.widgets.formatting import plural
from workbench.ui.widgets.layouts import column, row


class PlanCard(Card):
    def __init__(self, *needs: QWidget) -> None:
        super().__init__()
        self.headline = ElidedLabel(role="figure")
        self._details, self._trouble = label(role="caption", wrap=True), label(role="error", wrap=True)
        self.start = Button(tr("Start"), icon="play", role="primary", tip=tr("Start training (Ctrl+Enter)"))
        tip = tr("Try the untrained model on a few dozen prompts, before hours are spent")
        self.check = Button(tr("Will it learn?"), icon="search", tip=tip)
        for button in (self.check, self.start):
            button.setMinimumHeight(36)
        buttons = row(self.check, (self.start, 1), margins=(0, 4, 0, 0))
        self.setLayout(
            column(
                self.headline,
                self._details,
                self._trouble,
                *needs,
                buttons,
                spacing=4,
                margins=(14, 12, 14, 14),
            )
        )

    def refresh(self, resolved: ExperimentFile | Sweep | None, seconds: float | None, trouble: str) -> None:
        if resolved is None:
            headline = tr("Fix the settings marked in red first.").removesuffix(".")
        else:
            runs = plural(resolved.run_count if isinstance(resolved, Sweep) else len(resolved.seeds), "run")
            headline = runs if seconds is None else f"{runs} · {rough_time(seconds)}"
        self.headline.setText(headline)
        show_text(self._details, " ".join(describe_size(resolved)) if isinstance(resolved, Sweep) else "")
        show_text(self._trouble, trouble)
