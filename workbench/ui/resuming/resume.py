"""The dialog that resumes runs, or trains finished ones further."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from workbench.jobs.resuming import can_change, left_to_train, prepare_resume
from workbench.runs.store import Entry
from workbench.system.translation import marked, tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.resuming.dialog import Prepare, RestartDialog


class ResumeDialog(RestartDialog):
    def __init__(self, page: QWidget, runs_model: RunsModel, entries: Sequence[Entry]) -> None:
        self._is_finished = all(entry.record.status == "finished" for entry in entries)
        verb = tr("Train further") if self._is_finished else tr("Resume")
        super().__init__(page, runs_model, entries, verb)
        text = (
            marked("It finished at step {step:,}. Enter the new total. Schedules are stretched to fit it.")
            if self._is_finished
            else marked("It reached step {step:,}, and resumes from its last checkpoint.")
        )
        steps = [entry.record.step for entry in entries]
        if not self._is_finished and min(steps) < max(steps):
            text = marked(
                "The seeds reached steps {step:,} to {most:,}. Each resumes from its last checkpoint."
            )
        if all(entry.record.reached_target for entry in entries):
            text = marked("It reached its score at step {step:,}. Enter a better score to stop at, or none.")
        self.explanation.setText(tr(text, step=min(steps), most=max(steps)))
        self.resize(520, 380)
        self.load(can_change, ["training"])

    def suggest(self) -> None:
        if self._is_finished and self.draft:
            self.draft.go_past(max(entry.record.step for entry in self.entries))

    def prepare(self, changes: dict[str, Any], trusted: bool) -> Prepare:
        runs = [entry.run for entry in self.entries]
        return lambda: prepare_resume(left_to_train(runs, changes), changes, trusted)
