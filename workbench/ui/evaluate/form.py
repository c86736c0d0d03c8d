"""Choosing an evaluation's models, dataset, reward and settings."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QLayout, QLineEdit, QWidget

from workbench.evaluation.chat.records import ChatModel
from workbench.evaluation.dataset.records import LETTERS
from workbench.evaluation.dataset.request import (
    EvaluationSettings,
    Request,
    model_text,
    read_model,
    read_settings,
)
from workbench.experiment.files.paths import anchored
from workbench.experiment.settings import Description, describe
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.playground.choosers import ChatModelBox, model_name
from workbench.ui.rewards.chooser import RewardChooser
from workbench.ui.setup.editors import ChoiceEditor, Editor, SwitchEditor, TextEditor
from workbench.ui.widgets.basic import Button, ElidedLabel, label, named, set_tone, tooltip
from workbench.ui.widgets.layouts import clear, column, holding, lattice, row


class RequestForm(QWidget):
    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self.models, self.settings = ModelList(runs_model), SettingsFields()
        self._runs_model = runs_model
        self.dataset = named(
            QLineEdit(placeholderText=tr("The run's held-out rows")), tr("Dataset"), "dataset"
        )
        self.dataset.setToolTip(tooltip(tr("A file, a folder, a hub id or a starter set.")))
        browse = Button(clicked=self._browse, icon="open", tip=tr("Choose a test file"))
        browse.setFixedWidth(32)
        dataset = column(label(tr("Dataset"), "muted"), row((self.dataset, 1), browse, spacing=4), spacing=3)
        self.reward = RewardChooser(runs_model, when_empty=tr("The run's own, or from the data"))
        self.setLayout(column(self.models, dataset, self.reward, self.settings, None, spacing=12, margins=12))

    def request(self) -> Request:
        """Raises InputError."""
        if self.reward.problems:
            raise InputError.of(self.reward.problems)
        return Request(
            models=tuple(model_text(box.chat_model()) for box in self.models.boxes),
            dataset=anchored(self.dataset.text().strip(), "dataset", [Path.cwd()]),
            reward=self.reward.parts,
            settings=self.settings.read(),
        )

    def show_request(self, request: Request) -> None:
        store, models = self._runs_model.store, []
        for model in (read_model(store, name) for name in request.models):
            run = store.lookup(model.model)
            models.append(ChatModel(model_name(self._runs_model, run), model.checkpoint) if run else model)
        self.models.show_models(models)
        self.dataset.setText(request.dataset)
        self.reward.show_tables([part.model_dump(mode="json") for part in request.reward])
        self.settings.show_settings(request.settings)

    def complain(self, error: InputError) -> None:
        self.reward.complain(error)
        self.settings.mark({problem.setting.rpartition(".")[2] for problem in error.problems})

    def _browse(self) -> None:
        if file := QFileDialog.getOpenFileName(self, tr("Choose a test file"), self.dataset.text())[0]:
            self.dataset.setText(file)


class ModelList(QWidget):
    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model, self._rows = runs_model, column(spacing=6)
        self.boxes: list[ChatModelBox] = []
        self._add = Button(tr("Add"), self._append, icon="plus", role="tiny")
        self._add.setAccessibleName(tr("Add a model"))
        self.setLayout(column(row(label(tr("Models"), "muted"), None, self._add), self._rows, spacing=3))
        self.show_models([ChatModel("starter")])

    def show_models(self, models: list[ChatModel]) -> None:
        clear(self._rows)
        self.boxes = [
            ChatModelBox(self._runs_model, letter, is_narrow=True) for letter in LETTERS[: len(models)]
        ]
        for place, (box, model) in enumerate(zip(self.boxes, models, strict=True)):
            tip = tr("Remove model {letter}", letter=LETTERS[place])
            remove = Button(clicked=partial(self._remove, place), icon="close", role="tiny", tip=tip)
            remove.setEnabled(len(models) > 1)
            self._rows.addWidget(
                holding(row((box, 1), column(remove, None, margins=(0, 7, 0, 0)), spacing=2))
            )
            box.choose(model)
        self._add.setEnabled(len(models) < len(LETTERS))

    def _append(self) -> None:
        models = [box.chat_model() for box in self.boxes]
        self.show_models([*models, ChatModel(models[-1].model)])
        self.boxes[-1].model.setFocus()

    def _remove(self, place: int) -> None:
        self.show_models([box.chat_model() for at, box in enumerate(self.boxes) if at != place])
        self._add.setFocus()


class SettingsFields(QWidget):
    """The basic settings two to a line, with the advanced ones folded beneath."""

    def __init__(self) -> None:
        super().__init__()
        self._values: dict[str, Any] = {}
        self._editors: dict[str, Editor] = {}
        basic, advanced = lattice(7), column(spacing=7)
        for description in describe(EvaluationSettings).values():
            if description.basic:
                basic.addLayout(self._field(description), *divmod(basic.count(), 2))
            else:
                advanced.addLayout(self._field(description))
        self._drawer = holding(advanced)
        self._fold = Button(tr("Advanced"), lambda: self._open(self._drawer.isHidden()), role="fold")
        self.setLayout(column(basic, self._fold, self._drawer, spacing=7))
        self.show_settings(EvaluationSettings())

    def read(self) -> EvaluationSettings:
        self.mark(set())
        return read_settings(self._values)

    def show_settings(self, settings: EvaluationSettings) -> None:
        self._values, changed = settings.model_dump(mode="json"), settings.model_dump(exclude_defaults=True)
        for name, editor in self._editors.items():
            editor.show_value(self._values[name])
        self.mark(set())
        self._open(any(self._drawer.isAncestorOf(self._editors[name]) for name in changed))

    def mark(self, wrong: set[str]) -> None:
        for name, editor in self._editors.items():
            set_tone(editor.input, "danger" if name in wrong else "")
            if name in wrong and self._drawer.isAncestorOf(editor):
                self._open(True)

    def _field(self, description: Description) -> QLayout:
        editor = self._editors[description.name] = _editor(description)
        named(editor.input, tr(description.label), description.name)
        editor.setToolTip(tooltip(f"{tr(description.help)}\n\n{description.name}"))
        editor.edited.connect(partial(self._edit, description.name))
        if isinstance(editor, SwitchEditor):
            return column(editor)
        return column(ElidedLabel(tr(description.label), "muted"), editor, spacing=2)

    def _edit(self, name: str, value: Any) -> None:
        self._values[name] = value

    def _open(self, is_open: bool) -> None:
        self._drawer.setVisible(is_open)
        self._fold.set_icon("down" if is_open else "right")


def _editor(description: Description) -> Editor:
    if description.type is bool and description.optional:
        editor = ChoiceEditor(description)
        editor.offer({None: tr(description.unset), True: tr("on"), False: tr("off")})
        return editor
    if description.type is bool:
        return SwitchEditor(tr(description.label))
    return ChoiceEditor(description) if description.choices else TextEditor(description)
