"""A preview of the task before training: its picture and its spaces, or the dataset's first row."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent

from workbench.analysis.reference_scores import stored_scores
from workbench.control.envs.checks.findings import Report
from workbench.control.playback.records import EnvironmentInfo
from workbench.experiment.catalogue import known_tasks
from workbench.experiment.code import environment_code
from workbench.experiment.files.presets import task_of
from workbench.experiment.settings import Document
from workbench.system.errors import InputError, Problem
from workbench.system.translation import tr
from workbench.ui.background.calls import Service, no_call
from workbench.ui.setup.beside.needs import NeedsLine
from workbench.ui.setup.beside.random_play import RandomPlay
from workbench.ui.setup.tiles.framing import framed
from workbench.ui.setup.tiles.pictures import TaskPicture, short_name
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Banner, Button, Card, ElidedLabel, label
from workbench.ui.widgets.layouts import clear, column, lattice, row


class TaskPreview(Card):
    """What it finds stands in `problems`, `unfit` and `needs.problems`, for the form to show in place."""

    answered = Signal()
    data_requested = Signal()

    def __init__(self, runs: Path) -> None:
        super().__init__()
        self.problems: tuple[Problem, ...] = ()
        self.unfit: Mapping[str, str] = {}
        self.facts: dict[str, str] = {}
        """What it shows, by label."""
        self.service = Service(self)
        self._ran_code = False
        self._call = no_call()
        self._document: Document = {}
        self._subject: object = None
        self._chosen: set[str] = set()
        self._report: Report | None = None
        self.picture = TaskPicture(160, round_below=False)
        self._title, self._facts = ElidedLabel(role="heading"), column(spacing=4)
        self._play = RandomPlay(self.service, self.picture)
        self.needs = NeedsLine(self.service, runs)
        """For the plan to place."""
        self.needs.answered.connect(self.answered)
        self.findings = Banner()
        tip = tr("This imports the module that it names.")
        self._load = Button(tr("Load this environment"), self._consent, tip=tip)
        self._check = Button(tr("Check the data"), self.data_requested.emit, icon="data")
        parts = (row((self._title, 1), self._play), self._facts, self.findings, self._load, self._check)
        self.setLayout(column(self.picture, column(*parts, margins=(13, 10, 13, 12)), spacing=0))
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._ask)

    @property
    def is_ready(self) -> bool:
        """Whether it has made the environment, if the task has one."""
        return self._report is not None or self._kind != "control"

    @property
    def _kind(self) -> str:
        return str(self._document["task"]["kind"]) if self._document else "control"

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.picture.setFixedHeight(self.width() // 2)

    def trust(self, name: str) -> None:
        """The user has typed or picked this environment or wrapper, so its code may run."""
        self._chosen.add(name)

    def may_make(self, document: Document) -> bool:
        """Whether the user has chosen all the code that making its environment runs."""
        return self._chosen.issuperset(environment_code(document))

    def show_task(self, document: Document) -> None:
        self._document = document
        kind = self._kind
        subject = (document["task"], document["algorithm"]["name"] if kind == "language" else None)
        if subject != self._subject:
            self._report = None
        self._show_findings()  # Which of them matter depends on the algorithm's settings too.
        self.needs.follow(document if self._report else None)
        if subject == self._subject:
            return
        self._subject, self.problems, self.unfit = subject, (), {}
        self._call.cancel()
        self._pause.stop()
        self._play.offer(None)
        self._title.setText(
            tr("The first row of the data") if kind == "language" else short_name(task_of(document))
        )
        self.picture.show_task(document)
        self.picture.setVisible(kind != "language")
        self._check.setVisible(kind == "language")
        self._load.setVisible(kind == "control" and bool(environment_code(document)))
        if kind == "game":
            self._show_game()
        elif self.may_make(document):
            self._load.setText(tr("Load it again"))
            self._show_facts({"": tr("Reading…") if kind == "language" else tr("Loading…")})
            self._pause.start()
        else:
            self._load.setText(tr("Load this environment"))
            self._show_facts({"": tr("This environment runs custom code.")})

    def _consent(self) -> None:
        self._chosen.update(environment_code(self._document))
        self._subject = None
        self.show_task(self._document)
        self.answered.emit()

    def _ask(self) -> None:
        # The user's code gets a new process each time, because it may have been edited, or may hang.
        runs_code = bool(environment_code(self._document))
        if runs_code or self._ran_code:
            self.service.stop()
        self._ran_code = runs_code
        if self._kind == "control":
            self._call = self.service.call(
                "workbench.control.envs.inspection:describe_environment", self._document
            )
            self._call.done.connect(self._show_environment)
        else:
            self._call = self.service.call("workbench.experiment.editing.excerpt:first_row", self._document)
            self._call.done.connect(self._show_row)
        self._call.failed.connect(self._show_refusal)

    def _show_game(self) -> None:
        if task_of(self._document) in known_tasks():
            self._show_facts(
                {tr("Players"): tr("Two, who take turns"), tr("Reward"): tr("1 for a win, −1 for a loss")}
            )
        else:
            self._show_facts({"": tr("Your own game is checked when you press Start.")})

    def _show_environment(self, info: EnvironmentInfo) -> None:
        task = self._document["task"]
        facts = {tr("Observation"): info.observation, tr("Action"): info.action}
        facts[tr("Episode")] = tr("up to {limit:,} steps", limit=info.episode_limit)
        scores = {tr("Solved at"): info.solved_at, tr("Random play"): stored_scores(self._document).random}
        for name, score in scores.items():
            if score is not None:
                facts[name] = tr("a return of {score}", score=formatting.number(score))
        if info.picture is None:
            self.picture.show_message(info.no_picture)
        else:
            self.picture.show_image(framed(info.picture, task["env"], close_up=True))
            self._play.offer(task)
        self._show_facts(facts)
        self.unfit, self._report = info.unfit, info.report
        self._show_findings()
        self.needs.follow(self._document)
        self.answered.emit()

    def _show_facts(self, facts: dict[str, str]) -> None:
        self.facts, grid = facts, lattice(4)
        grid.setHorizontalSpacing(12)
        grid.setColumnStretch(1, 1)
        for line, (name, text) in enumerate(facts.items()):
            if name:
                grid.addWidget(label(name, "muted"), line, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(
                label(text, "" if name else "muted", wrap=True), line, int(bool(name)), 1, 1 + (not name)
            )
        clear(self._facts)
        self._facts.addLayout(grid)

    def _show_row(self, texts: dict[str, str]) -> None:
        self.facts = texts
        clear(self._facts)
        for role, text in texts.items():
            if role:
                self._facts.addWidget(label(tr(role), "section"))
            self._facts.addWidget(label(text, "excerpt", wrap=True))

    def _show_findings(self) -> None:
        found = self._report.concerning(self._document) if self._report else []
        # That a library's own environment works is no news.
        if self._report and self._report.episodes and not found and environment_code(self._document):
            self.findings.say(tr("Random play showed nothing wrong."), "success")
        else:
            has_fault = any(finding.kind == "fault" for finding in found)
            self.findings.say("\n\n".join(each.text for each in found), "warning" if has_fault else "accent")

    def _show_refusal(self, error: InputError) -> None:
        self._show_facts({"": tr("No preview")})
        setting = "task.env" if self._kind == "control" else "task.dataset"
        self.problems = tuple(
            Problem(problem.message, problem.setting or setting) for problem in error.problems
        )
        self.answered.emit()
