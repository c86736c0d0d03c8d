"""The three questions that edit a draft, and what stands beside them."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.experiment.code import is_environment_code
from workbench.experiment.editing.draft import Draft
from workbench.experiment.files.presets import TASK_SETTINGS
from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.registry import KINDS
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.settings import describe
from workbench.jobs.sweeps.starting import objective
from workbench.system.errors import InputError, Problem
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.setup.beside.benchmark import BenchmarkTable
from workbench.ui.setup.beside.notes import Notes
from workbench.ui.setup.beside.preview import TaskPreview
from workbench.ui.setup.editors import NameEditor
from workbench.ui.setup.form import Binding, Form
from workbench.ui.setup.questions.algorithm import AlgorithmChoice
from workbench.ui.setup.questions.card import Question
from workbench.ui.setup.questions.offer import Offer
from workbench.ui.setup.questions.seeds import SeedsField
from workbench.ui.setup.questions.sweep import SweepCard
from workbench.ui.setup.questions.task import TaskChoice
from workbench.ui.setup.sources import Sources
from workbench.ui.widgets.basic import EmptyState, Segments
from workbench.ui.widgets.layouts import clear, column, holding, row, scrolling
from workbench.ui.widgets.sandbox_notice import SandboxNotice

_SIDE_SHARE, _SIDE_WIDTHS = 0.3, (290, 420)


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
        self._forms: dict[int, Form] = {}
        """By the place of their questions."""
        self._sources = Sources(self, runs_model)
        self._sources.hosts_changed.connect(self.refresh)
        self._binding = Binding(self, draft, self._sources, in_set_up=True)
        self._binding.edited.connect(self.edit)
        self._binding.varied.connect(self._vary)
        self._binding.picked.connect(self._pick)
        self._binding.reward_requested.connect(self._try_reward)

        self.kinds = Segments([tr(kind.title) for kind in KINDS.values()])
        self.kinds.chosen.connect(self._choose_kind)
        self.task: TaskChoice | None = None
        self.algorithm, self.offer = AlgorithmChoice(self._binding), Offer()
        self.offer.accepted.connect(self._accept_offer)
        self._seeds: SeedsField | None = None
        self._task_place = column()
        self._questions = (
            Question(1, tr("What should it learn?"), self.kinds),
            Question(2, tr("With which algorithm?"), self.algorithm.several),
            Question(3, tr("For how long?")),
        )
        self._questions[0].add(self._task_place)
        self._questions[1].add(self.algorithm, self.offer)
        self.sweep = SweepCard(self._binding)
        advice = tr("A setting that the other choices leave without effect is not shown.")
        self._nothing = EmptyState(tr("No setting matches"), advice, icon="search")
        asked = column(*self._questions, self.sweep, self._nothing, None, spacing=10, margins=(0, 0, 4, 0))

        self.preview = TaskPreview(runs_model.store.folder)
        self.preview.data_requested.connect(self.commit)
        self.preview.answered.connect(self.refresh)
        self.benchmark, self.notes, self._sandbox = BenchmarkTable(), Notes(), SandboxNotice()
        self._sandbox.changed.connect(lambda: self.show_refusal(()))
        beside = column(self._sandbox, self.benchmark, self.preview, self.notes, None, spacing=10)
        self.side = column((scrolling(holding(beside)), 1), spacing=10)
        """The editor adds the plan at its foot."""
        self._side = holding(self.side)
        self.setLayout(row((scrolling(holding(asked)), 1), self._side))

    def resizeEvent(self, event: QResizeEvent) -> None:
        least, most = _SIDE_WIDTHS
        self._side.setFixedWidth(max(least, min(most, round(_SIDE_SHARE * self.width()))))

    @property
    def draft(self) -> Draft:
        return self._binding.draft

    def show_draft(self, draft: Draft) -> None:
        self.commit()
        is_built = bool(self._forms) and draft.algorithm.kind == self.draft.algorithm.kind
        self._binding.draft = self._drafts[draft.algorithm.kind] = draft
        self.kinds.select(list(KINDS).index(draft.algorithm.kind))
        if not is_built:
            self._build_for_the_kind()
        self._show_algorithm()
        self._sources.discover()

    def edit(self, key: str, value: Any) -> None:
        # Going back to what a file named is not the user's own choice of code.
        if is_environment_code(key) and value not in (self.draft.value(key), self.draft.first_value(key)):
            self.preview.trust(value)
        self.draft.set(key, value)
        self.show_refusal(())

    def search(self, text: str) -> None:
        # One Latin letter would match everything.
        self._binding.search = text.strip() if len(text.strip().encode()) > 1 else ""
        self.refresh()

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
        self.algorithm.chips[self.draft.algorithm.name].setFocus()  # The button that had the focus goes.
        self.show_refusal(())

    def _vary(self, key: str, text: str) -> None:
        self.draft.vary(key, text)
        self.show_refusal(())

    def _pick(self, key: str, values: list[str], is_varied: bool) -> None:
        self.commit()
        before = self.draft.algorithm
        self.draft.pick(key, values, is_varied)
        if self.draft.algorithm is before:
            self.show_refusal(())
        else:
            self._show_algorithm()

    def _try_reward(self) -> None:
        self.commit()
        self.reward_requested.emit(self.draft.document)

    def _choose_kind(self, index: int) -> None:
        kind = list(KINDS)[index]
        self.show_draft(self._drafts.get(kind) or Draft.blank(kind))

    def _edit_seeds(self, text: str) -> None:
        self.draft.seeds = text
        self.show_refusal(())

    def _build_for_the_kind(self) -> None:
        clear(self._task_place)
        key = TASK_SETTINGS.get(self.draft.algorithm.kind)
        self.task = TaskChoice(self._binding, key) if key else None
        if self.task:
            self._task_place.addWidget(self.task)
        self._forms = {0: self._new_form(0, "task"), 2: self._new_form(2, "training", "stages")}
        self._seeds = SeedsField()
        self._seeds.edited.connect(self._edit_seeds)
        self._forms[0].leave_out(*TASK_SETTINGS.values())
        self._forms[2].insert(1, self._seeds, "seeds", tr("Seeds"))

    def _new_form(self, question: int, *names: str) -> Form:
        tables = describe(self.draft.model)
        form = Form(self._binding, [(name, tables[name].type) for name in names], is_searched=True)
        self._questions[question].show_form(form)
        return form

    def _show_algorithm(self) -> None:
        self._forms[1] = self._new_form(1, "algorithm")
        self.notes.show_algorithm(self.draft.algorithm)
        self.show_refusal(())

    def refresh(self) -> None:
        if not self._seeds:
            return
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
        # Among several tasks, an algorithm is left out only of those that it does not fit.
        unfit = {} if draft.varied.keys() & TASK_SETTINGS.values() else self.preview.unfit
        found = [*self.preview.problems, *self.preview.needs.problems]
        found += [
            Problem(unfit[name], "algorithm.name") for name in draft.picked("algorithm.name") if name in unfit
        ]
        left = self.problems + list(self._refusal or found)
        self._seeds.refresh(draft.seeds, left)
        if self.task:
            self.task.refresh(left)
        self.algorithm.refresh(unfit, left)
        for form in self._forms.values():
            form.refresh(left)
        self.sweep.refresh(left)
        self.benchmark.refresh(self.resolved if isinstance(self.resolved, Sweep) else None)
        self.unplaced = left
        self._narrow_to_the_search()
        self.changed.emit()

    def _narrow_to_the_search(self) -> None:
        is_searching = bool(self._binding.search)
        for choice in filter(None, (self.task, self.algorithm)):
            choice.setVisible(not is_searching)
        cards: list[tuple[QWidget, Form]] = [(self._questions[at], form) for at, form in self._forms.items()]
        if self.sweep.form and self.sweep.is_wanted:
            cards.append((self.sweep, self.sweep.form))
        for card, form in cards:
            card.setVisible(not (is_searching and form.is_empty))
        self._nothing.setVisible(all(card.isHidden() for card, _ in cards))


def _reward_in_use(resolved: ExperimentFile | Sweep) -> Sequence[RewardPart]:
    experiment = resolved.base if isinstance(resolved, Sweep) else resolved.experiment
    is_scored = getattr(experiment.algorithm, "data_kind", "") in ("prompt", "text")
    return getattr(experiment.task, "reward", ()) if is_scored else ()
