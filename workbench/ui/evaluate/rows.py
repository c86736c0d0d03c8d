"""An evaluation's rows: listed by what became of them, searched, and read with the responses side by side."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QLineEdit, QTextEdit

from workbench.evaluation.dataset.browsing import Group, RowIndex
from workbench.evaluation.dataset.records import LETTERS, Answer
from workbench.evaluation.dataset.results import RowResult
from workbench.system.translation import marked, tr
from workbench.ui.data.parts import text_pane
from workbench.ui.data.tables import ItemTable
from workbench.ui.widgets.basic import Card, Segments, named, rule
from workbench.ui.widgets.formatting import number
from workbench.ui.widgets.layouts import column, holding, row, split
from workbench.ui.widgets.painting import text_style
from workbench.ui.widgets.theme import theme

_GROUPS: dict[Group, str] = {
    "fixed": marked("Fixed"),
    "broken": marked("Broken"),
    "correct": marked("Correct"),
    "wrong": marked("Wrong"),
    "all": marked("All"),
    "unscored": marked("Not scored"),
    "left out": marked("Left out"),
}
_ALWAYS_OFFERED = ("fixed", "broken", "all")
_PAUSE_MS = 150
_LONGEST_SHOWN, _SAMPLES_SHOWN = 10_000, 16

Section = tuple[str, str, str]
"""A heading, its colour, and the text under it."""


class RowsView(Card):
    def __init__(self) -> None:
        super().__init__()
        self._index: RowIndex | None = None
        self.tabs, self.table = Segments([tr(title) for title in _GROUPS.values()]), ItemTable(tr("Rows"))
        self.search = named(QLineEdit(placeholderText=tr("Search")), tr("Search the rows"))
        self.prompt = text_pane(tr("Prompt"))
        self.responses = [
            text_pane(tr("The first model's response")),
            text_pane(tr("The second model's response")),
        ]
        pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        pause.timeout.connect(self._list)
        self.search.textChanged.connect(lambda: pause.start())
        self.tabs.chosen.connect(self._list)
        self.table.picked.connect(self._show_row)
        theme().changed.connect(self._show_row)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        panes = holding(
            row(*((pane, 1) for pane in (self.prompt, *self.responses)), spacing=14, margins=(8, 0, 4, 2))
        )
        both = split("evaluation-rows", self.table, holding(column(rule(), (panes, 1))), (1, 1))
        both.setOrientation(Qt.Orientation.Vertical)
        both.setSizes((600, 400))  # as shares of the height
        for part in (self.table, panes):
            part.setMinimumHeight(56)
        header = row(self.tabs, (self.search, 1), spacing=12, margins=(4, 4, 4, 0))
        self.setLayout(column(header, (both, 1), spacing=4, margins=6))

    def show_index(self, index: RowIndex | None) -> None:
        """It opens on the first group that has rows."""
        self._index = index
        if index:
            self.responses[1].setVisible(len(index.models) > 1)
            first = next(group for group, rows in index.find().items() if rows)
            self.tabs.select(list(_GROUPS).index(first))
        self._list()

    def _list(self) -> None:
        found = self._index.find(self.search.text()) if self._index else {}
        current = list(_GROUPS)[self.tabs.current()]
        for button, (group, title) in zip(self.tabs.buttons, _GROUPS.items(), strict=True):
            button.setText(f"{tr(title)}  {len(found.get(group, ())):,}")
            button.setVisible(group in found and bool(found[group] or group in (current, *_ALWAYS_OFFERED)))
        columns = {tr("Row"): lambda each: str(each.row.number), tr("Prompt"): lambda each: each.row.prompt}
        if current == "left out":
            columns[tr("Cause")] = lambda each: each.row.left_out
        elif self._index:
            columns |= {LETTERS[model]: partial(_first_response, model) for model in self._index.models}
        self.table.restart(columns, (56,))
        self.table.extend(found.get(current, []))
        self._show_row()

    def _show_row(self) -> None:
        result: RowResult | None = self.table.current()
        for pane in (self.prompt, *self.responses):
            pane.clear()
        if result is None or self._index is None:
            return
        muted, asked = theme().colours.muted, result.row
        _write(self.prompt, (tr("Prompt"), muted, asked.prompt), (tr("Expected"), muted, asked.expected))
        if asked.left_out:
            _write(self.responses[0], (tr("Left out"), muted, asked.left_out))
            return
        for pane, model in zip(self.responses, self._index.models, strict=False):
            answers = result.answers[model][:_SAMPLES_SHOWN]
            _write(pane, *(part for each in answers for part in _sections(each, model in asked.trained)))


def _first_response(model: int, result: RowResult) -> str:
    return result.answers[model][0].text


def _sections(answer: Answer, was_trained: bool) -> Iterator[Section]:
    colours = theme().colours
    facts = [LETTERS[answer.model], tr("Not scored") if answer.score is None else number(answer.score)]
    facts += [] if answer.correct is None else [tr("Correct") if answer.correct else tr("Wrong")]
    facts += [tr("cut off")] * answer.cut_off + [tr("in its training data")] * was_trained
    colour = {True: colours.success, False: colours.danger, None: colours.muted}[answer.correct]
    yield " · ".join(facts), colour, answer.text.strip() or " "
    if answer.note:
        yield answer.note, colours.muted, " "


def _write(pane: QTextEdit, *sections: Section) -> None:
    """All of it as plain text, whatever a model or a dataset has put in it."""
    cursor, plain = QTextCursor(pane.document()), text_style(theme().colours.text)
    for heading, colour, text in sections:
        if text:
            cursor.insertText(heading[:_LONGEST_SHOWN] + "\n", text_style(colour, 12))
            half = _LONGEST_SHOWN // 2
            shown = text if len(text) <= _LONGEST_SHOWN else f"{text[:half]}\n…\n{text[-half:]}"
            cursor.insertText(f"{shown}\n" if text.strip() else "", plain)
    pane.moveCursor(QTextCursor.MoveOperation.Start)
