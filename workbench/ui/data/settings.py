"""How a dataset is to be read, and for which model: the Data page's left column."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QGridLayout, QLineEdit, QWidget

from workbench.data.browsing import Outline, Sheets
from workbench.data.layouts.columns import ROLES
from workbench.data.prompting import Prompting
from workbench.data.reading import SUFFIXES
from workbench.data.rows import KINDS, Kind
from workbench.data.source import DataSource
from workbench.experiment.editing.typed_text import to_text
from workbench.system.translation import marked, tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.data.parts import named, whole_number
from workbench.ui.models.picker import ModelBox
from workbench.ui.widgets.basic import Button, ComboBox, card, label, show_text, tooltip
from workbench.ui.widgets.choices import refill
from workbench.ui.widgets.layouts import clear, column, row

_KINDS: dict[Kind, str] = {
    "text": marked("Text or chats to imitate"),
    "prompt": marked("Prompts"),
    "preference": marked("Preference pairs"),
    "feedback": marked("Answers labelled good or bad"),
    "qa": marked("Questions and answers"),
    "code": marked("Code tasks with tests"),
}
_RARE_ROLES = (
    "input",
    "system",
    "history",
    "setup",
    "entry_point",
    "outputs",
    "passage",
    "options",
    "label",
    "tools",
    "split",
)
_ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "gb18030",
    "big5",
    "shift_jis",
    "euc_kr",
    "mac_roman",
)
_MARGINS = (14, 12, 14, 14)


def ask_for_file(parent: QWidget) -> str:
    patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, ".gz"))
    return QFileDialog.getOpenFileName(
        parent, tr("Open a dataset"), "", tr("Datasets ({patterns});;All files (*)", patterns=patterns)
    )[0]


class ReadingSettings(QWidget):
    reading_changed = Signal()
    model_changed = Signal()
    sheet_chosen = Signal(str)

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self.corrections: dict[str, str] = {}
        self.roles: dict[str, ComboBox] = {}
        self.format = label("", "caption", wrap=True)
        self.sheet = ComboBox(tr("Sheet"))
        self.sheet.setPlaceholderText(tr("Choose a sheet"))
        self.sheet.activated.connect(lambda: self.sheet_chosen.emit(self.sheet.currentData()))
        self.kind = ComboBox(tr("Row type"))
        self.kind.addItems([tr(_KINDS[kind]) for kind in KINDS])
        self.kind.activated.connect(self._change_kind)
        self._outline: Outline | None = None
        self.more_roles = QCheckBox(tr("Show all roles"))
        self.more_roles.toggled.connect(lambda: self._outline and self.present(self._outline))
        self._grid = QGridLayout()
        self._grid.setColumnStretch(1, 1)
        self._grid.setColumnMinimumWidth(0, 72)
        self.encoding = ComboBox(tr("Text encoding"))
        refill(self.encoding, {"": tr("Detect")} | {name: name for name in _ENCODINGS})
        self.encoding.activated.connect(self.reading_changed)
        self.held_out = QLineEdit(placeholderText=tr("A share of these rows"))
        self.held_out.setAccessibleName(tr("Held-out dataset"))
        self.held_out.setToolTip(
            tooltip(tr("A second dataset to evaluate on. Rows that share its prompts are left out."))
        )
        self.held_out.editingFinished.connect(self._change_held_out)
        self.model = ModelBox(runs_model, tr("Model"))
        self.model.changed.connect(self.model_changed)
        self.max_length = whole_number(512, 8, 1_000_000)
        self.max_length.setSuffix(" " + tr("tokens"))
        self.max_length.valueChanged.connect(self.model_changed)
        self.chat_template = QCheckBox(tr("Use its chat template"))
        self.chat_template.setChecked(True)
        self.chat_template.clicked.connect(self.model_changed)
        self.system_prompt = QLineEdit(placeholderText=tr("The model's own"))
        self.system_prompt.editingFinished.connect(self._change_system_prompt)
        self._template_args, self._prompting = label("", "caption", wrap=True), Prompting()
        self._template_args.hide()
        browse = Button(clicked=self._browse_held_out, icon="open", tip=tr("Choose a held-out file"))
        reading = column(
            label(tr("Read as"), "heading"),
            self.format,
            self.sheet,
            self.kind,
            self._grid,
            self.more_roles,
            named(tr("Text encoding"), self.encoding),
            column(label(tr("Held out"), "caption"), row((self.held_out, 1), browse, spacing=6), spacing=3),
            margins=_MARGINS,
        )
        model = column(
            label(tr("Tokenizer"), "heading"),
            self.model,
            named(tr("Maximum length"), self.max_length),
            self.chat_template,
            named(tr("System prompt"), self.system_prompt),
            self._template_args,
            margins=_MARGINS,
        )
        self.setLayout(column(card(reading), card(model), None, spacing=12))

    def chosen_kind(self) -> Kind:
        return KINDS[self.kind.currentIndex()]

    def prompting(self) -> Prompting:
        return replace(self._prompting, chat_template=self.chat_template.isChecked())

    def show_prompting(self, prompting: Prompting) -> None:
        self._prompting = prompting
        self.chat_template.setChecked(prompting.chat_template)
        self.system_prompt.setText(prompting.system_prompt or "")
        self.system_prompt.setCursorPosition(0)
        values = to_text(dict(prompting.template_args))
        show_text(self._template_args, values and tr("Template arguments: {values}", values=values))

    def _change_system_prompt(self) -> None:
        if self.system_prompt.isModified():
            self.system_prompt.setModified(False)
            self._prompting = replace(self._prompting, system_prompt=self.system_prompt.text() or None)
            self.model_changed.emit()

    def source(self, name: str) -> tuple[DataSource, str]:
        """How to read this dataset, and the name of the held-out one."""
        source = DataSource(name, self.chosen_kind(), self.corrections, encoding=self.encoding.currentData())
        return source, self.held_out.text().strip()

    def reset(self, kind: Kind, corrections: dict[str, str], encoding: str, held_out: str) -> None:
        self.kind.setCurrentIndex(KINDS.index(kind))
        self.corrections = dict(corrections)
        if self.encoding.findData(encoding) < 0:
            self.encoding.addItem(encoding, encoding)
        self.encoding.setCurrentIndex(self.encoding.findData(encoding))
        self.held_out.setText(held_out)
        self.roles, self._outline = {}, None
        clear(self._grid)
        self.more_roles.hide()
        show_text(self.format, "")
        self.sheet.hide()

    def offer_sheets(self, sheets: Sheets) -> None:
        refill(self.sheet, {name: tr("Sheet: {name}", name=name) for name in sheets.names})
        self.sheet.setCurrentIndex(self.sheet.findData(sheets.read))
        self.sheet.show()

    def present(self, outline: Outline) -> None:
        self.kind.setCurrentIndex(KINDS.index(outline.kind))
        self.corrections = outline.corrections
        show_text(self.format, outline.format)
        self._outline = outline
        self.more_roles.setVisible(bool(set(outline.names) - set(outline.columns.values())))
        rare = set(_RARE_ROLES)
        if outline.kind == "feedback":
            rare = rare - {"label"} | {"messages", "chosen", "rejected"}
        offered = (*outline.columns, *self.corrections, *(rare if self.more_roles.isChecked() else ()))
        roles = [role for role in ROLES[outline.kind] if role in offered or role not in rare]
        if roles != list(self.roles):  # else the boxes stay, and the keyboard's focus with them
            clear(self._grid)
            self.roles = {role: ComboBox(tr("Column for {role}", role=role)) for role in roles}
            previous: QWidget = self.kind
            for place, (role, box) in enumerate(self.roles.items()):
                box.activated.connect(lambda _, role=role: self._correct(role))
                self._grid.addWidget(label(tr(role.capitalize().replace("_", " ")), "muted"), place, 0)
                self._grid.addWidget(box, place, 1)
                self.setTabOrder(previous, box)
                previous = box
        titles = {"": "–"} | {name: " ".join(name[:80].split()) for name in outline.names[:500] if name}
        for role, box in self.roles.items():
            refill(box, titles, outline.columns.get(role, ""))

    def _correct(self, role: str) -> None:
        name = self.roles[role].currentData()
        # A column plays one role, so the role that had it is guessed again.
        kept = {other: taken for other, taken in self.corrections.items() if not taken or taken != name}
        self.corrections = kept | {role: name}
        self.reading_changed.emit()

    def _change_kind(self) -> None:
        self.corrections = {}
        self.reading_changed.emit()

    def _change_held_out(self) -> None:
        if self.held_out.isModified():
            self.held_out.setModified(False)
            self.reading_changed.emit()

    def _browse_held_out(self) -> None:
        if name := ask_for_file(self):
            self.held_out.setText(name)
            self.reading_changed.emit()
