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
from workbench.ui.setup.searching import matches
from workbench.ui.setup.sources import Sources
from workbench.ui.setup.variation import Variation
from workbench.ui.setup.wrapping import WHOLE_ROW, Columns
from workbench.ui.widgets.basic import Button, ElidedLabel, card, label, set_tone, show_text, tooltip
from workbench.ui.widgets.layouts import clear, column, holding, row

_HEADING_HEIGHT, _FIELD_WIDTH = 20, 200
_PROSE = ("system_prompt", "rubric")


class Binding(QObject):
    """Joins a form's fields to the draft."""

    edited = Signal(str, object)
    varied = Signal(str, str)
    picked = Signal(str, list, bool)
    """Carries a key, its tasks or algorithms, and whether it is varied."""
    reward_requested = Signal()

    def __init__(self, owner: QObject, draft: Draft, sources: Sources, in_set_up: bool = False) -> None:
        """Only in Set up can a setting be varied, or a reward be taken elsewhere to be tried."""
        super().__init__(owner)
        self.in_set_up = in_set_up
        self.draft = draft
        self.sources = sources
        self.search = ""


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

    def __init__(self, binding: Binding, key: str, description: Description, is_bare: bool = False) -> None:
        """One that `is_bare` has no heading, since the question above it serves as one."""
        super().__init__(binding, key, description)
        can_vary = binding.in_set_up and not key.startswith("sweep.")
        self.editor = self._make_editor(can_vary)
        self.variation = (
            Variation(binding, key, description, self.editor, self._choices, is_bare) if can_vary else None
        )
        self.editor.input.setObjectName(key)
        self.editor.input.setAccessibleName(tr(description.label))
        self.editor.input.setAccessibleDescription(tr(description.help))
        self.editor.edited.connect(self._edit)
        self.setToolTip(tooltip(f"{tr(description.help)}\n\n{key}"))
        self.reset = Button(tr("Reset"), self._restore, icon="reset", role="tiny")
        self.reset.setAccessibleName(tr("Reset {label}", label=tr(description.label)))
        self.reset.setProperty("tone", "accent")
        toggle, values = ([self.variation.toggle], [self.variation]) if self.variation else ([], [])
        if is_bare:
            unused = holding(row(self.reset, *toggle))
            self.setLayout(column(unused, self.editor, *values, self.error, spacing=2))
            unused.hide()
        elif isinstance(self.editor, SwitchEditor):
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
        self.reset.setVisible(not is_varied and value != original)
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

    def __init__(
        self, binding: Binding, tables: Iterable[tuple[str, type[BaseModel]]], is_searched: bool = False
    ) -> None:
        """One that `is_searched` shows only what matches. A group within it shows whole, or not at all."""
        super().__init__()
        self._binding, self._is_searched = binding, is_searched
        # What is not declared with `setting`, such as an algorithm's name, is not the form's to edit.
        self._settings = {
            f"{table}.{name}": description
            for table, model in tables
            for name, description in describe(model).items()
            if description.help
        }
        self._parts: dict[str, Part] = {}
        """Each is built when it is first shown."""
        self._inserted: list[tuple[int, QWidget, tuple[str, ...]]] = []
        self._is_open = False
        self._problems: list[Problem] = []
        self.is_empty = False
        self._basic, self._drawer = (Columns(_FIELD_WIDTH, (16, 7)) for _ in range(2))
        self.fold = Button(tr("Advanced"), self._toggle, icon="right", role="fold")
        self._layout = column(self._basic, self.fold, self._drawer, spacing=4)
        self.setLayout(self._layout)

    def leave_out(self, *keys: str) -> None:
        self._settings = {key: each for key, each in self._settings.items() if key not in keys}

    def insert(self, place: int, field: QWidget, *names: str) -> None:
        """A field that is no setting, among the basic ones. A search finds it by its `names`."""
        field.setParent(self._basic)
        field.hide()
        self._inserted.append((place, field, names))

    def refresh(self, problems: list[Problem]) -> None:
        draft, search, self._problems = self._binding.draft, self._binding.search, list(problems)
        settings = {key: each for key, each in self._settings.items() if draft.applies(key, each)}
        # Groups go last, so that the fields stand in whole rows.
        settings = dict(sorted(settings.items(), key=lambda item: item[1].group is not None))
        folded = [key for key, each in settings.items() if not self._is_basic(key, each)]
        wrong = {
            key for key in settings for problem in problems if f"{problem.setting}.".startswith(f"{key}.")
        }
        found = {key for key, each in settings.items() if search and _is_found(search, key, each)}
        is_narrowed = bool(search) and self._is_searched
        is_newly_varied = any(key in draft.varied and key not in self._parts for key in folded)
        self._is_open |= is_newly_varied or not wrong.isdisjoint(folded)
        if is_narrowed:
            first, rest = [key for key in settings if key in found | wrong], []
        else:
            first = [key for key in settings if key not in folded]
            rest = folded if self._is_open or not found.isdisjoint(folded) else []
        cells = [self._cell(key) for key in first]
        for place, field, names in self._inserted:
            if matches(search, *names):
                cells.insert(place, (field, 1))
        self.is_empty = not cells
        for grid, shown in ((self._basic, cells), (self._drawer, [self._cell(key) for key in rest])):
            grid.show_cells(dict(shown))
            grid.setVisible(bool(shown))
        for key in (*first, *rest):
            self._parts[key].refresh(problems)
        changed = sum(
            key in draft.varied or draft.value(key) != draft.original(key, settings[key]) for key in folded
        )
        self.fold.setText(tr("Advanced · {changed} changed", changed=changed) if changed else tr("Advanced"))
        self.fold.setVisible(bool(folded) and not is_narrowed)
        self.fold.set_icon("down" if rest else "right")
        self._layout.setContentsMargins(0, 0, 0, 8 * self._is_searched * (bool(rest) or self.fold.isHidden()))

    def _is_basic(self, key: str, description: Description) -> bool:
        """Where to train is no question for someone who has one machine."""
        if description.picker == "host":
            return self._binding.sources.has_hosts or self._binding.draft.value(key) is not None
        return description.basic

    def _cell(self, key: str) -> tuple[QWidget, int]:
        description = self._settings[key]
        if key not in self._parts:
            kind = Field if description.group is None else GroupList if description.many else OptionalGroup
            self._parts[key] = kind(self._binding, key, description)
        if description.name in _PROSE or (description.group and self._binding.draft.value(key)):
            return self._parts[key], WHOLE_ROW
        return self._parts[key], 2 if description.picker == "model" else 1

    def _toggle(self) -> None:
        self._is_open = not self._is_open
        self.refresh(list(self._problems))


def _is_found(search: str, key: str, description: Description) -> bool:
    within = describe(description.group).items() if description.group else ()
    return matches(search, key, description.label, tr(description.label), tr(description.help)) or any(
        _is_found(search, f"{key}.{name}", each) for name, each in within if each.help
    )
