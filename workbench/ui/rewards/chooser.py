"""The reward's settings, edited with the same form as in Set up."""

from typing import Any, cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.experiment.editing.draft import Draft
from workbench.experiment.language.experiment import LanguageTask
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.settings import Document, describe
from workbench.experiment.validation import validate
from workbench.system.errors import InputError, Problem
from workbench.system.translation import marked, tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.setup.form import Binding, GroupList
from workbench.ui.setup.sources import Sources
from workbench.ui.widgets.basic import label
from workbench.ui.widgets.layouts import column
from workbench.ui.widgets.sandbox_notice import SandboxNotice

_KEY = "task.reward"
_RULES = {
    "numeric": marked(
        "The final number is the one in \\boxed, after #### or “the answer is”, or else the last. "
        "It scores 1 if it equals the gold one. A part of an expression or of a list is no answer."
    ),
    "math": marked(
        "The answer is what stands in \\boxed, after “the answer is”, or else the last formula. It scores 1 "
        "if it equals the gold one as a number, an expression, a tuple, a set or an interval."
    ),
    "choice": marked(
        "The response names one option, by its letter or its text. Naming several is no answer. "
        "The gold answer is a letter, an index or the option's text."
    ),
    "qa": marked(
        "The answer is what stands in <answer> tags, after “Answer:”, or else the whole response. "
        "It is compared with each gold answer without case, punctuation or articles."
    ),
    "agent": marked(
        "A turn is well formed if it is a <think> and then a <tool_call> or the <answer>. Format is 0.5 for "
        "each, up to 1. The score is -1 + format, plus the answer's score once a turn is well formed."
    ),
    "code": marked("The response's program is run against the row's tests."),
    "by-source": marked(
        "A row that has a score keeps it. Otherwise its data source picks the scorer: numeric for gsm8k, "
        "qa for hotpotqa and the like, code for mbpp, and your function for any other."
    ),
    "llm-judge": marked(
        "A language model grades the response by your rubric, and the grade is scaled to between 0 and 1. "
        "A server's key is read from the environment. A call that fails gives no score."
    ),
    "function": marked(
        "Your function takes any of prompt, response, source, ground_truth and extra. "
        "It returns a number, or a dictionary with a score and other parts. "
        "One written for TRL or verl works too."
    ),
}


class RewardChooser(QWidget):
    changed = Signal()

    def __init__(self, runs_model: RunsModel, when_empty: str = "") -> None:
        """With `when_empty`, which says what no reward stands for, it begins with none and explains none."""
        super().__init__()
        self.parts: tuple[RewardPart, ...] = ()
        """Empty while a setting is wrong."""
        self.problems: list[Problem] = []
        reward = [] if when_empty else "numeric"
        start = {"task": {"kind": "language", "reward": reward}, "algorithm": {"name": "ppo"}}
        self._draft = Draft(validate(start))
        binding = Binding(self, self._draft, Sources(self, runs_model))
        binding.edited.connect(self._edit)
        self._form = GroupList(binding, _KEY, describe(LanguageTask)["reward"])
        self._sandbox = SandboxNotice()
        self._sandbox.changed.connect(self.changed)
        self._rules = label(role="muted", wrap=True)
        self.setLayout(column(self._form, self._sandbox, self._rules, spacing=10))
        if when_empty:
            self._form.none.setText(when_empty)
            self._rules.hide()
        self._resolve()

    def tables(self) -> list[Document]:
        return [part.model_dump(mode="json", exclude_none=True) for part in self.parts]

    def show_tables(self, tables: list[Document]) -> None:
        self._edit(_KEY, tables)

    def focus_on_adding(self) -> None:
        self._form.add.setFocus(Qt.FocusReason.TabFocusReason)

    def complain(self, error: InputError) -> list[Problem]:
        """Show each problem beside its setting. Returns those that are about the row instead."""
        # One about a part as a whole, such as a missing gold answer, has no field here.
        self._form.refresh([problem for problem in error.problems if problem.setting.count(".") > 2])
        return [problem for problem in error.problems if problem.setting.count(".") <= 2]

    def clear_complaints(self) -> None:
        if self.parts:
            self._form.refresh([])

    def _edit(self, key: str, value: Any) -> None:
        self._draft.set(key, value)
        self._resolve()
        self.changed.emit()

    def _resolve(self) -> None:
        try:
            self.parts, self.problems = cast(LanguageTask, self._draft.resolve().experiment.task).reward, []
        except InputError as error:
            self.parts, self.problems = (), list(error.problems)
        self._form.refresh(list(self.problems))
        self._sandbox.show_for(self.parts)
        kinds = dict.fromkeys(table.get("kind") for table in self._draft.value(_KEY))
        self._rules.setText("\n\n".join(tr(_RULES[kind]) for kind in kinds if kind in _RULES))
