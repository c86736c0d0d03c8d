"""Q-learning step by step: the grid, its table, and the last update worked out."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QDoubleSpinBox, QHeaderView, QLayout, QTableWidget, QTableWidgetItem, QWidget

from workbench.control.worked_table import WorkedTable
from workbench.system.translation import marked, tr
from workbench.ui.learn.equation import Equation
from workbench.ui.learn.grid import WorldGrid
from workbench.ui.learn.working import ARROWS, RULE, figure, narration, worked_lines
from workbench.ui.widgets.basic import Button, card, label, named
from workbench.ui.widgets.layouts import column, holding, row, scrolling
from workbench.ui.widgets.painting import CENTRE
from workbench.ui.widgets.theme import theme

TITLE = marked("Q-learning, step by step")

_ROW_HEIGHT = 22


class StepByStep(QWidget):
    def __init__(self, onward: Button) -> None:
        super().__init__()
        self.table = table = WorkedTable()
        self.grid, self.entries = WorldGrid(table), _entries(table)
        self.working = Equation([RULE], pixels=18)
        self.working.setFixedHeight(112)
        self._count, self._narration = label(role="section"), label(wrap=True)
        self._narration.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._narration.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._undo = Button(tr("Undo"), partial(self._do, table.undo), icon="undo", role="quiet")
        self._reset = Button(tr("Reset"), partial(self._do, table.reset), icon="reset", role="quiet")
        self.grid.action_chosen.connect(lambda action: self._do(partial(table.step, action)))
        theme().changed.connect(self._show)

        introduction = tr(
            "The table holds a value Q(s, a) for each cell s and move a: the total reward that the agent "
            "expects after that move. Each step costs 1, and updates one entry. Watch the goal's reward "
            "spread back towards the start."
        )
        numbers = row(
            self._number(tr("Learning rate α"), "rate", 0.05),
            self._number(tr("Discount γ"), "gamma", 0.0),
            self._number(tr("Exploration ε"), "epsilon", 0.0),
            spacing=14,
        )
        content = column(
            label(tr(TITLE), "hero"),
            label(introduction, "muted", wrap=True),
            (card(row((self.grid, 3), (self.entries, 2), spacing=12, margins=8)), 1),
            card(
                column(
                    row(self._count, None, numbers),
                    self._narration,
                    self.working,
                    spacing=4,
                    margins=(14, 8, 14, 6),
                )
            ),
        )
        step = Button(tr("Take a step"), partial(self._do, table.step), icon="play", role="primary")
        finish = Button(tr("Finish the episode"), partial(self._do, table.finish_episode))
        actions = row(step, finish, self._undo, self._reset, None, onward)
        self.setLayout(column((scrolling(holding(content)), 1), actions, spacing=10))
        self._show()

    def _number(self, title: str, setting: str, least: float) -> QLayout:
        box = named(QDoubleSpinBox(minimum=least, maximum=1.0, singleStep=0.05, decimals=2), title, setting)
        box.setLocale(QLocale.c())
        box.setFixedWidth(54)
        box.setValue(getattr(self.table, setting))
        box.valueChanged.connect(partial(setattr, self.table, setting))
        return row(label(title, "caption"), box, spacing=6)

    def _do(self, change: Callable[[], object]) -> None:
        change()
        self._show()

    def _show(self) -> None:
        table = self.table
        if table.updates:
            count = tr(
                "Update {update:,} · episode {episode:,}", update=len(table.updates), episode=table.episode
            )
            said, lines = narration(table.updates[-1]), worked_lines(table.updates[-1])
        else:
            count, lines = tr("No update yet"), [RULE]
            said = tr(
                "Take a step to let the agent choose. To choose for it, click a neighbouring cell, and then "
                "use the arrow keys if you like."
            )
        self._count.setText(count)
        self._narration.setText(said)
        self.working.show_lines(lines)
        for button in (self._undo, self._reset):
            button.setEnabled(bool(table.updates))
        self._fill_entries()
        self.grid.update()

    def _fill_entries(self) -> None:
        """The entry that changed is marked, and so is the row that gave the next value."""
        colours, last = theme().colours, self.table.updates[-1] if self.table.updates else None
        for place, (cell, values) in enumerate(self.table.values.items()):
            for action, value in enumerate(values):
                item = QTableWidgetItem(figure(value))
                item.setTextAlignment(CENTRE)
                item.setForeground(QColor(colours.text if value else colours.hint))
                if last and (cell, action) == (last.state, last.action):
                    item.setBackground(QColor(colours.accent))
                    item.setForeground(QBrush(Qt.GlobalColor.white))
                elif last and cell == last.next_state:
                    item.setBackground(QColor(colours.accent_wash))
                self.entries.setItem(place, action, item)


def _entries(table: WorkedTable) -> QTableWidget:
    view = named(QTableWidget(len(table.values), len(ARROWS)), tr("The table of values"))
    view.setHorizontalHeaderLabels(list(ARROWS))
    view.setVerticalHeaderLabels([cell.name for cell in table.values])
    view.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    view.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
    view.setTabKeyNavigation(False)
    for header in (view.horizontalHeader(), view.verticalHeader()):
        header.setMinimumSectionSize(_ROW_HEIGHT)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    view.setStyleSheet("QTableView::item { padding: 0 }")
    view.setMinimumSize(270, _ROW_HEIGHT * len(table.values) + 38)
    return view
