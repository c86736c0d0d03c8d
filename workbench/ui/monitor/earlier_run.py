"""Choosing another experiment to draw behind the one on show, and keeping up with its curves."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QActionGroup, QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu

from workbench.runs.groups import Group
from workbench.runs.store import Entry
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.plots.panels import Curves
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Button, popup_menu, set_tone, tooltip

_MOST_IN_MENU = 25


class EarlierRunButton(Button):
    changed = Signal()

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__(tr("Earlier run"), icon="layers", role="quiet")
        self.setMenu(popup_menu(self, self._fill_menu))
        self._runs_model = runs_model
        self._shown: Group | None = None
        self._chosen = ""

    def offer(self, shown: Group) -> None:
        """The choice lasts from one run to the next, as long as the task is the same."""
        before, self._shown = self._shown, shown
        if shown.id == self._chosen or (before and before.record.task != shown.record.task):
            self._chosen = ""
        self.setVisible(len(self._runs_model.groups) > 1)
        self._follow()

    def seeds(self) -> list[tuple[Entry, Curves]]:
        group = self._runs_model.groups.get(self._chosen)
        return [(each, self._runs_model.contents(each.run).curves) for each in group.entries] if group else []

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._runs_model.follow(self, ())

    def _follow(self) -> None:
        entries = [entry for entry, _ in self.seeds()]
        self._runs_model.follow(self, [entry.run for entry in entries])
        set_tone(self, "accent" if entries else "")
        self.setToolTip(
            tooltip(entries[0].name if entries else tr("Draw another run in grey behind this one"))
        )

    def _choose(self, id: str) -> None:
        self._chosen = id
        self._follow()
        self.changed.emit()

    def _fill_menu(self, menu: QMenu) -> None:
        """Runs on the same task come first."""
        if (shown := self._shown) is None:
            return
        others = [each for each in self._runs_model.groups.values() if each.id != shown.id]
        others.sort(key=lambda each: each.record.task != shown.record.task)
        titles = {"": tr("No other run")}
        for group in others[:_MOST_IN_MENU]:
            score = formatting.number(group.median(group.record.score))
            titles[group.id] = (
                f"{group.name[:60].replace('&', '&&')}\t{score} · {formatting.moment(group.record.created)}"
            )
        one_of = QActionGroup(menu)
        menu.aboutToHide.connect(one_of.deleteLater)
        for id, title in titles.items():
            action = one_of.addAction(menu.addAction(title, partial(self._choose, id)))
            action.setCheckable(True)
            action.setChecked(id == self._chosen)
