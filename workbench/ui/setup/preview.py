"""A preview of the task before training: the environment's picture, or the dataset's first row."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from workbench.control.envs.checks.findings import Report
from workbench.control.playback.records import EnvironmentInfo
from workbench.experiment.code import environment_code
from workbench.experiment.settings import Document
from workbench.system.errors import InputError, Problem
from workbench.system.translation import tr
from workbench.ui.background.calls import Service, no_call
from workbench.ui.setup.needs import NeedsLine
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Banner, Button, label, show_text
from workbench.ui.widgets.layouts import column
from workbench.ui.widgets.picture import Picture


class TaskPreview(QWidget):
    """What it finds stands in `problems`, `unfit` and `needs.problems`, for the form to show in place."""

    answered = Signal()
    data_requested = Signal()

    def __init__(self, runs: Path) -> None:
        super().__init__()
        self.problems: tuple[Problem, ...] = ()
        self.unfit: Mapping[str, str] = {}
        self._service = Service(self)
        self._ran_code = False
        self._call = no_call()
        self._document: Document = {}
        self._subject: object = None
        self._chosen: set[str] = set()
        self.picture = Picture()
        self.picture.setFixedHeight(180)
        self._excerpt = label(role="excerpt", wrap=True)
        self.facts = label(role="caption", wrap=True)
        self.needs = NeedsLine(self._service, runs)
        self.needs.answered.connect(self.answered)
        self._report: Report | None = None
        self.findings = Banner()
        self._load = Button(
            tr("Load this environment"), self._consent, tip=tr("This imports the module that it names.")
        )
        self._check = Button(tr("Check the data"), self.data_requested.emit, icon="data")
        parts = (self.picture, self._excerpt, self.facts, self.needs, self.findings, self._load, self._check)
        self.setLayout(column(*parts, spacing=6))
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._ask)

    def trust(self, name: str) -> None:
        """The user has typed or picked this environment or wrapper, so its code may run."""
        self._chosen.add(name)

    def may_make(self, document: Document) -> bool:
        """Whether the user has chosen all the code that making its environment runs."""
        return self._chosen.issuperset(environment_code(document))

    def show_task(self, document: Document) -> None:
        task = document["task"]
        is_control = task["kind"] == "control"
        subject = (task, None if is_control else document["algorithm"]["name"])
        self._document = document
        if subject != self._subject:
            self._report = None
        self._show_findings()  # Which of them matter depends on the algorithm's settings too.
        self.needs.follow(document if self._report else None)
        if subject == self._subject:
            return
        self._subject, self.problems, self.unfit = subject, (), {}
        self._call.cancel()
        code = environment_code(document)
        held_back = not self.may_make(document)
        self.picture.setVisible(is_control)
        self.picture.show_message(tr("This environment runs custom code.") if held_back else tr("Loading…"))
        show_text(self._excerpt, "" if is_control else tr("Reading…"))
        show_text(self.facts, "")
        self._load.setText(tr("Load this environment") if held_back else tr("Load it again"))
        self._load.setVisible(bool(code))
        self._check.setVisible(not is_control)
        self._pause.stop() if held_back else self._pause.start()

    def _consent(self) -> None:
        self._chosen.update(environment_code(self._document))
        self._subject = None
        self.show_task(self._document)

    def _ask(self) -> None:
        # The user's code gets a new process each time, because it may have been edited, or may hang.
        runs_code = bool(environment_code(self._document))
        if runs_code or self._ran_code:
            self._service.stop()
        self._ran_code = runs_code
        if self._document["task"]["kind"] == "control":
            self._call = self._service.call(
                "workbench.control.envs.inspection:describe_environment", self._document
            )
            self._call.done.connect(self._show_environment)
        else:
            self._call = self._service.call("workbench.experiment.editing.excerpt:first_row", self._document)
            self._call.done.connect(self._excerpt.setText)
        self._call.failed.connect(self._show_refusal)

    def _show_environment(self, info: EnvironmentInfo) -> None:
        if info.picture is None:
            self.picture.show_message(info.no_picture)
        else:
            self.picture.show_pixels(info.picture)
        limit = tr("Up to {limit:,} steps", limit=info.episode_limit)
        if info.solved_at is not None:
            limit += tr(", solved at {solved_at}", solved_at=formatting.number(info.solved_at))
        spaces = tr(
            "Observation: {observation}\nAction: {action}", observation=info.observation, action=info.action
        )
        show_text(self.facts, f"{spaces}\n{limit}")
        self.unfit, self._report = info.unfit, info.report
        self._show_findings()
        self.needs.follow(self._document)
        self.answered.emit()

    def _show_findings(self) -> None:
        found = self._report.concerning(self._document) if self._report else []
        if self._report and self._report.episodes and not found:
            self.findings.say(tr("Random play showed nothing wrong."), "success")
        else:
            has_fault = any(finding.kind == "fault" for finding in found)
            self.findings.say("\n\n".join(each.text for each in found), "warning" if has_fault else "accent")

    def _show_refusal(self, error: InputError) -> None:
        self.picture.show_message(tr("No preview"))
        show_text(self._excerpt, "")
        setting = "task.env" if self._document["task"]["kind"] == "control" else "task.dataset"
        self.problems = tuple(
            Problem(problem.message, problem.setting or setting) for problem in error.problems
        )
        self.answered.emit()
