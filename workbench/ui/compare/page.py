"""The Compare page: the list of runs beside the comparison of those that are ticked."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.experiment.editing.draft import Draft
from workbench.runs.disk_use import DiskUse
from workbench.runs.groups import Group, merge_seeds
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.runs.store import TRASH_DAYS, dependants
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import in_thread
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.compare.details import Details
from workbench.ui.compare.run_list import RunList
from workbench.ui.compare.view import ComparisonView
from workbench.ui.importing import Importer
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import (
    Banner,
    Button,
    ElidedLabel,
    EmptyState,
    Segments,
    card,
    confirmed,
    label,
    shortcut,
)
from workbench.ui.widgets.consent import has_consent
from workbench.ui.widgets.layouts import PAGE_MARGINS, column, row, split, stacked
from workbench.ui.widgets.theme import theme

if TYPE_CHECKING:
    from workbench.ui.sweeps.page import SweepsPage

_MEASURING_MILLISECONDS = 3000


class ComparePage(QWidget):
    setup_requested = Signal()
    monitor_requested = Signal(str)
    clone_requested = Signal(object)
    """Carries a Draft."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model = runs_model
        self._deleted: list[list[Run]] = []
        self.list, self.details, self.view = RunList(), Details(runs_model), ComparisonView(runs_model)
        self.search = QLineEdit(
            placeholderText=tr("Filter by name, task, tag or status"), clearButtonEnabled=True
        )
        self.search.setAccessibleName(tr("Filter the runs"))
        self.search.textChanged.connect(self.list.set_filter)
        self.undo = Button(tr("Undo"), self._undo, icon="undo", role="quiet")
        self.banner = Banner(
            self.undo,
            Button(clicked=lambda: self.banner.say(""), icon="close", role="quiet", tip=tr("Dismiss")),
        )
        self._unreadable = Banner()
        self.importer = Importer(runs_model)
        self.importer.imported.connect(self.show_runs)
        self.totals = ElidedLabel(role="caption")
        self._tick_all = Button(tr("Tick all"), self._tick_or_untick, role="tiny")
        self._disk_use, self._is_measuring = DiskUse(), False
        self._measure_soon = QTimer(self, singleShot=True)
        self._measure_soon.timeout.connect(self._measure)
        # Ticking a group ticks each of its seeds, and one comparison serves them all.
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._compare)
        self.list.ticks_changed.connect(self._soon.start)
        self.list.opened.connect(self.monitor_requested)
        self.list.currentItemChanged.connect(self._show_details)
        self.details.relabelled.connect(runs_model.refresh)
        self.details.resume_actions.started.connect(self._show_beside_parents)
        self.details.failed.connect(self._complain)
        self.details.watch.clicked.connect(self._open)
        self.details.clone.clicked.connect(self._clone)
        self.details.delete.clicked.connect(self._delete)
        shortcut(QKeySequence.StandardKey.Delete, self.list, self._delete)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)

        advice = tr("Their curves, scores and differing settings appear here.")
        self._comparison = stacked(EmptyState(tr("Tick the runs to compare"), advice), self.view)
        self.parts = Segments([tr("Runs"), tr("Sweeps")])
        self.parts.chosen.connect(self._turn)
        heading = row(label(tr("Compare"), "title"), self.parts, None, self._import_button(), spacing=14)
        footing = row((self.totals, 1), self._tick_all)
        runs = card(column(self.search, (self.list, 1), footing, self._unreadable, self.details, margins=10))
        listing = runs
        self.splitter = split("compare", listing, self._comparison, (396, 760))
        to_setup = Button(tr("Pick a preset"), self.setup_requested.emit, role="primary")
        advice = tr("Every run is saved, and is listed here to compare. Other tools' logs can be imported.")
        empty = EmptyState(tr("No runs yet"), advice, to_setup)
        self._views = stacked(empty, self.splitter)
        self._parts = stacked(self._views)
        self.setLayout(column(heading, (self._parts, 1), self.importer, self.banner, margins=PAGE_MARGINS))
        runs_model.listed.connect(self._list)
        runs_model.read.connect(self._compare)
        theme().changed.connect(self._list)

    @cached_property
    def sweeps(self) -> "SweepsPage":
        from workbench.ui.sweeps.page import SweepsPage

        page = SweepsPage(self._runs_model)
        page.setup_requested.connect(self.setup_requested)
        page.edit_requested.connect(self.clone_requested)
        page.compare_requested.connect(self.show_runs)
        page.monitor_requested.connect(self.monitor_requested)
        self._parts.addWidget(page)
        return page

    def show_sweep(self, id: str) -> None:
        self.sweeps.show_sweep(id)
        self._turn(1)

    def _turn(self, index: int) -> None:
        self.parts.select(index)
        self._parts.setCurrentWidget(self.sweeps if index else self._views)

    def show_runs(self, run_ids: Iterable[str], keep_others: bool = False) -> None:
        self._turn(0)
        self._show_groups()
        self.list.tick({*run_ids, *(self.list.ticked() if keep_others else ())})

    def showEvent(self, event: QShowEvent) -> None:
        self._list()

    def hideEvent(self, event: QHideEvent) -> None:
        self._runs_model.follow(self, ())

    def _list(self) -> None:
        if not self.isVisible():
            return
        runs_model = self._runs_model
        self._views.setCurrentIndex(1 if runs_model.groups or runs_model.unreadable else 0)
        self._show_groups()
        if not self._measure_soon.isActive():
            self._measure_soon.start(_MEASURING_MILLISECONDS if self.totals.text() else 0)
        self._show_details()
        count, first = (
            formatting.plural(len(runs_model.unreadable), "run"),
            next(iter(runs_model.unreadable), ""),
        )
        self._unreadable.say(
            first and tr("{count} did not open. {unreadable}", count=count, unreadable=first), "warning"
        )
        self._soon.start()

    def _show_beside_parents(self, runs: list[Run]) -> None:
        """A fork's curve then branches from the run that it came from."""
        entries = [self._runs_model.entries[run.id] for run in runs if run.id in self._runs_model.entries]
        parents = [entry.record.fork.run for entry in entries if entry.record.fork]
        self.show_runs([*parents, *(run.id for run in runs)], keep_others=True)

    def _import_button(self) -> Button:
        tip = tr("Open other tools' logs, or run folders that are copied or synced from another machine")
        return Button(tr("Import"), icon="open", tip=tip, menu=self.importer.menu(self))

    def _show_groups(self) -> None:
        self.list.show_groups(merge_seeds(list(self._runs_model.groups.values())))

    def _measure(self) -> None:
        if self._is_measuring:
            self._measure_soon.start(_MEASURING_MILLISECONDS)
            return
        self._is_measuring = True
        call = in_thread(partial(self._disk_use.measure, list(self._runs_model.entries.values())))
        call.done.connect(self._show_sizes)
        call.failed.connect(lambda: self._show_sizes({}))

    def _show_sizes(self, sizes: dict[str, int]) -> None:
        self._is_measuring = False
        self.list.show_sizes(sizes)
        runs, size = formatting.plural(len(sizes), "run"), formatting.size(sum(sizes.values()))
        self.totals.setText(tr("{runs}, {size} on disk", runs=runs, size=size) if sizes else "")
        self._show_details()

    def _tick_or_untick(self) -> None:
        self.list.tick(() if self._ticked() else self.list.passing_filter())

    def _ticked(self) -> set[str]:
        return {id for id in self.list.ticked() if id in self._runs_model.entries}

    def _current_group(self) -> Group | None:
        return current.group if (current := self.list.current_row()) else None

    def _show_details(self) -> None:
        self.details.show_row(self.list.current_row())

    def _compare(self) -> None:
        if self.isVisible():
            ticked = self._ticked()
            self._tick_all.setText(tr("Untick all") if ticked else tr("Tick all"))
            self._runs_model.follow(self, [self._runs_model.entries[id].run for id in ticked])
            self._comparison.setCurrentIndex(1 if ticked else 0)
            self.view.show_runs(ticked)

    def _open(self) -> None:
        if group := self._current_group():
            self.monitor_requested.emit(group.entries[0].run.id)

    def _clone(self) -> None:
        if (group := self._current_group()) and has_consent(self, [group.entries[0].run]):
            try:
                experiment = group.entries[0].run.experiment().model_copy(update={"name": group.name})
            except InputError as error:
                self._complain(str(error))
                return
            self.clone_requested.emit(Draft(experiment, [entry.record.seed for entry in group.entries]))

    def _delete(self) -> None:
        if (group := self._current_group()) is None:
            return
        self.details.save()
        if not self._may_delete(group):
            return
        deleted: list[Run] = []
        try:
            for entry in sorted(group.entries, key=lambda entry: entry.record.status not in ACTIVE):
                self._runs_model.store.delete(entry.run)
                deleted.append(entry.run)
            if all(map(self._runs_model.store.is_linked, deleted)):
                message = tr("“{name}” is no longer listed. Its folder stays where it is.", name=group.name)
            else:
                message = tr(
                    "Deleted “{name}”. It stays in the trash folder for {days} days.",
                    name=group.name,
                    days=TRASH_DAYS,
                )
            self.banner.say(message)
        except (InputError, OSError) as error:
            self._complain(str(error))
        if deleted:
            self._deleted.append(deleted)
            self.undo.show()
        self._runs_model.refresh()

    def _may_delete(self, group: Group) -> bool:
        runs = [entry.run for entry in group.entries]
        if not (needing := dependants(runs, self._runs_model.entries.values())):
            return True
        names = list(dict.fromkeys(entry.name for entry in needing))
        consequence = tr(
            "These runs start from it, and without it they may not open their model or resume:\n{names}",
            names="\n".join([*names[:10], *["…"] * (len(names) > 10)]),
        )
        return confirmed(
            self, tr("Delete “{name}”?", name=group.name), consequence, tr("Delete"), tr("Cancel")
        )

    def _undo(self) -> None:
        try:
            for run in self._deleted.pop():
                self._runs_model.store.restore(run)
            self.banner.say(
                tr("Restored. Press Undo again to restore the previous one.") if self._deleted else ""
            )
        except OSError as error:
            self._complain(tr("The run could not be restored: {error}", error=error))
        self._runs_model.refresh()

    def _complain(self, message: str) -> None:
        self.undo.setVisible(bool(self._deleted))
        self.banner.say(message, "danger")
