"""The three panels that edit a draft: Task, Algorithm and Training."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from workbench.experiment.code import is_environment_code
from workbench.experiment.editing.draft import Draft
from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.registry import KINDS
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.settings import describe
from workbench.jobs.sweeps.starting import objective
from workbench.system.errors import InputError, Problem
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.setup.advice_card import AdviceCard
from workbench.ui.setup.algorithm_choice import AlgorithmChoice
from workbench.ui.setup.editors import NameEditor
from workbench.ui.setup.explainer import Explainer
from workbench.ui.setup.form import Binding, Form
from workbench.ui.setup.preview import TaskPreview
from workbench.ui.setup.sources import Sources
from workbench.ui.setup.sweep_card import SweepCard
from workbench.ui.widgets.basic import Segments, card, label, named, set_tone, show_text
from workbench.ui.widgets.layouts import clear, column, holding, lattice, row, scrolling
from workbench.ui.widgets.sandbox_notice import SandboxNotice

_ROOM_FOR_FOUR_COLUMNS = 1120


class Panels(QWidget):
    changed = Signal()
    """The draft, or what is known to be wrong with it, has changed."""
    reward_requested = Signal(object)
    """Carries the document whose reward the user wants to try."""

    def __init__(self, runs_model: RunsModel, draft: Draft) -> None:
        super().__init__()
        self.problems: list[Problem] = []
        self.resolved: ExperimentFile | Sweep | None = None
        """What Start would start. None while there are problems."""
        self.unplaced: list[Problem] = []
        """Problems that no field on show is the place for."""
        self._refusal: Sequence[Problem] = ()
        self._drafts: dict[str, Draft] = {}
        self._forms: list[Form] = []
        self._sources = Sources(self, runs_model)
        self._binding = Binding(self, draft, self._sources, in_set_up=True)
        self._binding.edited.connect(self.edit)
        self._binding.varied.connect(self._vary)
        self._binding.reward_requested.connect(self._try_reward)

        self.kinds = Segments([tr(kind.title) for kind in KINDS.values()])
        self.kinds.chosen.connect(self._choose_kind)
        self.preview = TaskPreview(runs_model.store.folder)
        self.preview.data_requested.connect(self.commit)
        self.preview.answered.connect(self.refresh)
        self.algorithm = AlgorithmChoice(self._binding)
        self.algorithm.chosen.connect(self._choose_algorithm)
        self.seeds = named(QLineEdit(), tr("Seeds"), "seeds")
        self.seeds.textEdited.connect(self._edit_seeds)
        self._seeds_error = label(role="error", wrap=True)
        advice = label(tr("One run for each, such as 0-4."), "caption", wrap=True)
        seeds = column(label(tr("Seeds"), "muted"), self.seeds, self._seeds_error, advice, spacing=3)
        self._explainer = Explainer()
        self.sweep = SweepCard(self._binding)
        self.advice = AdviceCard()
        self.advice.accepted.connect(self._accept_offer)
        self._sandbox = SandboxNotice()
        self._sandbox.changed.connect(lambda: self.show_refusal(()))
        self._slots = [column(), column(), column()]
        task = _panel(tr("Task"), self.kinds, self.preview, self._slots[0])
        algorithm = _panel(tr("Algorithm"), self.algorithm, self._slots[1])
        self._training = _panel(tr("Training"), seeds, self._slots[2])
        self._notes = scrolling(holding(column(self.sweep, self.advice, self._sandbox, (self._explainer, 1))))
        self._grid = lattice(12)
        self._grid.addWidget(task, 0, 0, 2, 1)
        self._grid.addWidget(algorithm, 0, 1, 2, 1)
        self.setLayout(self._grid)
        self._is_wide: bool | None = None
        self._arrange(is_wide=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(self.width() >= _ROOM_FOR_FOUR_COLUMNS)

    def _arrange(self, is_wide: bool) -> None:
        """In a narrow window the notes go under Training, so that no form is cut off."""
        if is_wide != self._is_wide:
            self._is_wide, grid = is_wide, self._grid
            for part in (self._training, self._notes):
                grid.removeWidget(part)
            grid.addWidget(self._training, 0, 2, 1 + is_wide, 1)
            grid.addWidget(self._notes, *((0, 3, 2, 1) if is_wide else (1, 2, 1, 1)))
            for index, share in enumerate((11, 10, 10, 10) if is_wide else (10, 10, 10, 0)):
                grid.setColumnStretch(index, share)
            for index, share in enumerate((3, 2)):
                grid.setRowStretch(index, share)

    @property
    def draft(self) -> Draft:
        return self._binding.draft

    def show_draft(self, draft: Draft) -> None:
        self.commit()
        self._binding.draft = self._drafts[draft.algorithm.kind] = draft
        self.kinds.select(list(KINDS).index(draft.algorithm.kind))
        self.seeds.setText(draft.seeds)
        self._rebuild()
        self._sources.discover()

    def edit(self, key: str, value: Any) -> None:
        # Going back to what a file named is not the user's own choice of code.
        if is_environment_code(key) and value not in (self.draft.value(key), self.draft.first_value(key)):
            self.preview.trust(value)
        self.draft.set(key, value)
        self.show_refusal(())

    def commit(self) -> None:
        """Take in a name that is still being typed."""
        for editor in self.findChildren(NameEditor):
            if editor.isVisible():
                editor.commit()

    def show_refusal(self, problems: Sequence[Problem]) -> None:
        self._refusal = problems
        self.refresh()

    def focus_on(self, key: str) -> None:
        """On a setting's field, or on the first field within it."""
        for widget in self.findChildren(QWidget):
            if widget.isVisible() and f"{widget.objectName()}.".startswith(f"{key}."):
                widget.setFocus()
                return

    def _accept_offer(self) -> None:
        self.commit()
        self.draft.accept_offer()
        self.algorithm.box.setFocus()  # The button that had the focus goes.
        self.show_refusal(())

    def _vary(self, key: str, text: str) -> None:
        self.draft.vary(key, text)
        self.show_refusal(())

    def _try_reward(self) -> None:
        self.commit()
        self.reward_requested.emit(self.draft.document)

    def _choose_kind(self, index: int) -> None:
        kind = list(KINDS)[index]
        self.show_draft(self._drafts.get(kind) or Draft.blank(kind))

    def _choose_algorithm(self, name: str) -> None:
        if name != self.draft.algorithm.name:
            self.commit()
            self.draft.choose_algorithm(name)
            self._rebuild()

    def _edit_seeds(self, text: str) -> None:
        self.draft.seeds, self._refusal = text, ()
        self.refresh()

    def _rebuild(self) -> None:
        tables = describe(self.draft.model)
        self._forms = [
            Form(self._binding, [(name, tables[name].type) for name in names])
            for names in (["task"], ["algorithm"], ["training", "stages"])
        ]
        for slot, form in zip(self._slots, self._forms, strict=True):
            clear(slot)
            slot.addWidget(form)
        self._explainer.show_algorithm(self.draft.algorithm)
        self.show_refusal(())

    def refresh(self) -> None:
        draft = self.draft
        try:
            self.resolved, self.problems = draft.resolve_whole(), []
            if isinstance(self.resolved, Sweep):
                objective(self.resolved)
        except InputError as error:
            self.resolved, self.problems = None, list(error.problems)
        if self.resolved:
            self._sandbox.show_for(_reward_in_use(self.resolved))
        if not any(problem.setting.startswith("task") for problem in self.problems):
            self.preview.show_task(draft.document)
        unfit = self.preview.unfit.get(draft.algorithm.name)
        found = [*self.preview.problems, *([Problem(unfit, "algorithm.name")] if unfit else [])]
        found += self.preview.needs.problems
        left = self.problems + list(self._refusal or found)
        seeds = [problem for problem in left if problem.setting == "seeds"]
        show_text(self._seeds_error, seeds[0].message if seeds else "")
        set_tone(self.seeds, "danger" if seeds else "")
        self.algorithm.refresh(draft.algorithm, self.preview.unfit, left)
        for form in self._forms:
            form.refresh(left)
        self.sweep.refresh(self.resolved if isinstance(self.resolved, Sweep) else None, left)
        self.unplaced = [problem for problem in left if problem not in seeds]
        self.changed.emit()


def _reward_in_use(resolved: ExperimentFile | Sweep) -> Sequence[RewardPart]:
    experiment = resolved.base if isinstance(resolved, Sweep) else resolved.experiment
    is_scored = getattr(experiment.algorithm, "data_kind", "") in ("prompt", "text")
    return getattr(experiment.task, "reward", ()) if is_scored else ()


def _panel(title: str, *parts: QWidget | QLayout) -> QWidget:
    body = scrolling(holding(column(*parts, None, margins=(14, 0, 14, 10))))
    return card(column(row(label(title, "heading"), margins=(14, 0, 0, 0)), body, margins=(0, 12, 2, 6)))
