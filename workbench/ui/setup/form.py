"""Forms made from settings classes, so that a new algorithm needs no change here."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from workbench.experiment.defaults import defaults_of
from workbench.experiment.editing.draft import Draft
from workbench.experiment.editing.typed_text import to_text
from workbench.experiment.settings import Description, describe
from workbench.system.errors import Problem
from workbench.system.translation import tr
from workbench.ui.setup.arguments import Arguments
from workbench.ui.setup.editors import ChoiceEditor, Editor, NameEditor, ProseEditor, SwitchEditor, TextEditor
from workbench.ui.setup.sources import Sources
from workbench.ui.setup.variation import Variation
from workbench.ui.widgets.basic import Button, ElidedLabel, card, label, set_tone, show_text, tooltip
from workbench.ui.widgets.layouts import clear, column, holding, row

_HEADING_HEIGHT = 20
_PROSE = ("system_prompt", "rubric")


class Binding(QObject):
    """Joins a form's fields to the draft."""

    edited = Signal(str, object)
    varied = Signal(str, str)
    reward_requested = Signal()

    def __init__(self, owner: QObject, draft: Draft, sources: Sources, in_set_up: bool = False) -> None:
        """Only in Set up can a setting be varied, or a reward be taken elsewhere to be tried."""
        super().__init__(owner)
        self.in_set_up = in_set_up
        self.draft = draft
        self.sources = sources


class Part(QWidget):
    """One setting or group in a form."""

    def __init__(self, binding: Binding, key: str, description: Description) -> None:
        super().__init__()
        self.binding, self.key, self.description = binding, key, description
        self.error = label(role="error", wrap=True)

    def refresh(self, problems: list[Problem]) -> None:
        """Show the draft's values, and take from `problems` those that are shown here."""
        applies = self.binding.draft.applies(self.key, self.description)
        self.setVisible(applies)
        if applies:
            self._show(problems)
            mine = [problem for problem in problems if f"{problem.setting}.".startswith(f"{self.key}.")]
            problems[:] = [problem for problem in problems if problem not in mine]
            self._complain("\n".join(dict.fromkeys(problem.message for problem in mine)))

    def _show(self, problems: list[Problem]) -> None:
        raise NotImplementedError

    def _complain(self, message: str) -> None:
        show_text(self.error, message)

    def _edit(self, value: Any) -> None:
        self.binding.edited.emit(self.key, value)


class Field(Part):
    """A setting's label, editor, mark of change, reset and error."""

    def __init__(self, binding: Binding, key: str, description: Description) -> None:
        super().__init__(binding, key, description)
        can_vary = binding.in_set_up and not key.startswith("sweep.")
        self.editor = self._make_editor(can_vary)
        self.variation = (
            Variation(binding, key, description, self.editor, self._choices) if can_vary else None
        )
        self.editor.input.setObjectName(key)
        self.editor.input.setAccessibleName(tr(description.label))
        self.editor.input.setAccessibleDescription(tr(description.help))
        self.editor.edited.connect(self._edit)
        self.setToolTip(tooltip(f"{tr(description.help)}\n\n{key}"))
        self.reset = Button(tr("Changed"), self._restore, icon="reset", role="tiny")
        self.reset.setAccessibleName(tr("Reset {label}", label=tr(description.label)))
        self.reset.setProperty("tone", "accent")
        toggle, values = ([self.variation.toggle], [self.variation]) if self.variation else ([], [])
        if isinstance(self.editor, SwitchEditor):
            self.reset.setText("")
            heading = row((self.editor, 1), self.reset, *toggle, spacing=2)
            self.setLayout(column(heading, *values, self.error, spacing=2, margins=(0, 4, 0, 2)))
        else:
            heading = row((ElidedLabel(tr(description.label), "muted"), 1), self.reset, *toggle, spacing=2)
            # As tall without the mark as with it, so that the form does not move while the user types.
            heading.addStrut(_HEADING_HEIGHT)
            self.setLayout(column(heading, self.editor, *values, self.error, spacing=2))
        binding.sources.changed.connect(self._offer_choices)
        self._offer_choices()

    def _offer_choices(self) -> None:
        if self.description.picker and isinstance(self.editor, NameEditor | ChoiceEditor):
            self.editor.offer(self._choices())

    def _choices(self) -> Mapping[Any, str]:
        description = self.description
        if description.picker:
            return self.binding.sources.choices(description.picker, self.binding.draft.algorithm.kind)
        if description.type is bool:
            return {True: tr("on"), False: tr("off")}
        return {} if description.many else {choice: str(choice) for choice in description.choices}

    def _make_editor(self, can_vary: bool) -> Editor:
        description = self.description
        if description.type is bool and not description.optional:
            return SwitchEditor(tr(description.label))
        if (description.choices and not description.many) or description.picker in ("device", "host"):
            return ChoiceEditor(description)
        if description.picker:
            return NameEditor(description, self.binding.sources.browser(description))
        return ProseEditor(description) if description.name in _PROSE else TextEditor(description, can_vary)

    def _original(self) -> Any:
        return self.binding.draft.original(self.key, self.description)

    def _restore(self) -> None:
        self.editor.input.setFocus()
        self._edit(self._original())
        self.binding.draft.unchoose(self.key)

    def _show(self, problems: list[Problem]) -> None:
        value, original = self.binding.draft.value(self.key), self._original()
        is_varied = bool(self.variation and self.variation.refresh())
        if self.description.picker == "host":
            self.binding.sources.use_host(value)
        if not is_varied:
            self.editor.show_value(value)
        self.reset.setVisible(is_varied or value != original)
        self.reset.setToolTip(tooltip(tr("Reset to {value}", value=to_text(original) or tr("empty"))))

    def _complain(self, message: str) -> None:
        super()._complain(message)
        set_tone(self.editor.input, "danger" if message else "")
        if self.variation:
            self.variation.show_fault(bool(message))


class OptionalGroup(Part):
    """A switch that unfolds a group of settings, such as an earlier stage."""

    def __init__(self, binding: Binding, key: str, description: Description) -> None:
        super().__init__(binding, key, description)
        self._switch = SwitchEditor(tr(description.label))
        self._switch.input.setObjectName(key)
        self._switch.setToolTip(tooltip(tr(description.help)))
        self._switch.edited.connect(lambda on: self._edit(defaults_of(description.type) if on else None))
        self._form: Form | None = None
        self._body = card(column(margins=8), "inset")
        self.setLayout(column(self._switch, self._body, self.error, spacing=6, margins=(0, 4, 0, 2)))

    def _show(self, problems: list[Problem]) -> None:
        is_on = self.binding.draft.value(self.key) is not None
        self._switch.show_value(is_on)
        self._body.setVisible(is_on)
        if is_on and self._form is None and (layout := self._body.layout()):
            self._form = Form(self.binding, [(self.key, self.description.type)])
            layout.addWidget(self._form)
        if is_on and self._form:
            self._form.refresh(problems)


class GroupList(Part):
    """Any number of groups of one kind, such as the parts of a reward."""

    def __init__(self, binding: Binding, key: str, description: Description) -> None:
        super().__init__(binding, key, description)
        self._forms: list[Form] = []
        self._arguments: list[Arguments] = []
        self._items: QVBoxLayout = column(spacing=6)
        self.add = Button(tr("Add"), self._add, icon="plus", role="tiny", tip=tr(description.help))
        self.add.setAccessibleName(tr("Add to {label}", label=tr(description.label)))
        heading = row((ElidedLabel(tr(description.label), "muted"), 1), self.add, spacing=2)
        if binding.in_set_up and key == "task.reward":
            tip = tr("Score some responses with this reward before training on it")
            heading.insertWidget(
                1, Button(tr("Try"), binding.reward_requested.emit, icon="play", role="tiny", tip=tip)
            )
        self.none = label(
            tr("From the data") if binding.in_set_up and key == "task.reward" else tr("None"), "excerpt"
        )
        self.setLayout(column(heading, self.none, self._items, self.error, spacing=2))

    def _tables(self) -> list[Any]:
        return list(self.binding.draft.value(self.key) or [])

    def _add(self) -> None:
        self._edit([*self._tables(), defaults_of(self.description.type)])

    def _remove(self, index: int) -> None:
        self._edit([table for at, table in enumerate(self._tables()) if at != index])

    def _arguments_of(self, index: int) -> Arguments:
        arguments = Arguments(key := f"{self.key}.{index}")
        arguments.edited.connect(partial(self.binding.edited.emit, key))
        return arguments

    def _show(self, problems: list[Problem]) -> None:
        if (count := len(self._tables())) != len(self._forms):
            clear(self._items)
            may_remove = count > 1 or not self.description.default
            self._forms = [
                Form(self.binding, [(f"{self.key}.{at}", self.description.type)]) for at in range(count)
            ]
            takes_arguments = self.description.type.model_config["extra"] == "allow"
            self._arguments = [self._arguments_of(at) for at in range(count if takes_arguments else 0)]
            for index, form in enumerate(self._forms):
                fields = (form, *self._arguments[index : index + 1])
                remove = Button(tr("Remove"), partial(self._remove, index), icon="close", role="tiny")
                body = column(*fields, *([row(None, remove)] if may_remove else []), spacing=2, margins=8)
                self._items.addWidget(card(body, "inset"))
        self.none.setVisible(not count)
        for arguments, table in zip(self._arguments, self._tables(), strict=False):
            arguments.show_table(table)
        for form in self._forms:
            form.refresh(problems)


class Form(QWidget):
    """The basic settings of some tables, with the advanced ones folded beneath."""

    def __init__(self, binding: Binding, tables: Iterable[tuple[str, type[BaseModel]]]) -> None:
        super().__init__()
        self._binding = binding
        # What is not declared with `setting`, such as an algorithm's name, is not the form's to edit.
        settings = [
            (f"{table}.{name}", description)
            for table, model in tables
            for name, description in describe(model).items()
            if description.help
        ]
        self._basic = [self._make_part(*item) for item in settings if item[1].basic]
        self._folded = [item for item in settings if not item[1].basic]
        self._advanced: list[Part] = []
        self.fold = Button(tr("Advanced"), self._toggle, icon="right", role="fold")
        self._drawer = holding(column(spacing=7))
        self.setLayout(column(*self._basic, self.fold, self._drawer, spacing=7))
        self._drawer.hide()

    def refresh(self, problems: list[Problem]) -> None:
        draft = self._binding.draft
        keys = tuple(f"{key}." for key, _ in self._folded)
        has_problem = any(f"{problem.setting}.".startswith(keys) for problem in problems)
        if has_problem or (not self._advanced and any(key in draft.varied for key, _ in self._folded)):
            self._open(True)
        changed = sum(
            key in draft.varied or draft.value(key) != draft.original(key, description)
            for key, description in self._folded
        )
        self.fold.setText(tr("Advanced · {changed} changed", changed=changed) if changed else tr("Advanced"))
        has_any = any(draft.applies(key, description) for key, description in self._folded)
        self.fold.setVisible(has_any)
        for part in (*self._basic, *self._advanced):
            part.refresh(problems)

    def _make_part(self, key: str, description: Description) -> Part:
        kind = Field if description.group is None else GroupList if description.many else OptionalGroup
        return kind(self._binding, key, description)

    def _toggle(self) -> None:
        self._open(self._drawer.isHidden())

    def _open(self, is_open: bool) -> None:
        if is_open and not self._advanced and (layout := self._drawer.layout()):
            self._advanced = [self._make_part(*item) for item in self._folded]
            for part in self._advanced:
                layout.addWidget(part)
                part.refresh([])
        self._drawer.setVisible(is_open)
        self.fold.set_icon("down" if is_open else "right")
