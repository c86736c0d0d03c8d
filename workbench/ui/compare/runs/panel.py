"""The card that lists the runs: filtering them, and watching, cloning or deleting those that are selected."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from workbench.analysis.comparison.labels import group_labels
from workbench.experiment.editing.draft import Draft
from workbench.runs.disk_use import DiskUse
from workbench.runs.groups import Group, merge_seeds
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.runs.store import TRASH_DAYS, dependants
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.compare.latest import Latest
from workbench.ui.compare.runs.details import Details
from workbench.ui.compare.runs.rows import COLUMNS
from workbench.ui.compare.runs.run_list import RunList
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import Banner, Button, Card, ElidedLabel, confirmed, named, shortcut
from workbench.ui.widgets.consent import has_consent
from workbench.ui.widgets.layouts import column, row

_MEASURING_MILLISECONDS = 3000


class RunsPanel(Card):
    monitor_requested = Signal(str)
    clone_requested = Signal(object)
    """Carries a Draft."""

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model = runs_model
        self._deleted: list[list[Run]] = []
        self.list, self.details = RunList(), Details(runs_model)
        self.search = QLineEdit(
            placeholderText=tr("Filter by name, task, tag or status"), clearButtonEnabled=True
        )
        named(self.search, tr("Filter the runs"))
        self.undo = Button(tr("Undo"), self._undo, icon="undo", role="quiet")
        dismiss = Button(clicked=lambda: self.banner.say(""), icon="close", role="quiet", tip=tr("Dismiss"))
        self.banner = Banner(self.undo, dismiss)
        """For the owner to place."""
        self._unreadable, self.totals = Banner(), ElidedLabel(role="caption")
        self._tick_all = Button(tr("Tick all"), self._tick_or_untick, role="tiny")
        self._disk_use, self._measuring, self._naming = DiskUse(), Latest(self), Latest(self)
        self._named: object = None
        self._measure_soon = QTimer(self, singleShot=True)
        self._connect()
        footing = row((self.totals, 1), self._tick_all, margins=(4, 0, 0, 0))
        self.setLayout(
            column(self.search, (self.list, 1), footing, self._unreadable, self.details, margins=10)
        )

    def ticked(self) -> set[str]:
        return self.list.ticked() & self._runs_model.entries.keys()

    def show_groups(self) -> None:
        groups, unreadable = merge_seeds(list(self._runs_model.groups.values())), self._runs_model.unreadable
        self.list.show_groups(groups)
        if (named := [(it.id, it.name, it.entries[0].config_hash) for it in groups]) != self._named:
            self._named = named
            self._naming.ask(partial(group_labels, groups))
        if not self._measure_soon.isActive():
            self._measure_soon.start(_MEASURING_MILLISECONDS if self.totals.text() else 0)
        self._show_details()
        self._show_ticks()
        count, first = formatting.plural(len(unreadable), "run"), next(iter(unreadable), "")
        self._unreadable.say(
            first and tr("{count} did not open. {unreadable}", count=count, unreadable=first), "warning"
        )

    def context_menu(self) -> QMenu:
        """For the selected rows."""
        menu, details, ids = QMenu(self), self.details, self.list.selected_ids()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if group := self.list.selected_group():
            menu.addAction(tr("Compare only these"), partial(self.list.tick, ids))
            is_ticked = self.list.ticked().issuperset(ids)
            menu.addAction(tr("Untick") if is_ticked else tr("Tick"), self.list.toggle_selected)
            menu.addSeparator()
            for button in (
                details.watch,
                details.clone,
                details.resume_actions.resume,
                details.resume_actions.fork,
            ):
                menu.addAction(button.text(), button.click).setEnabled(button.isEnabled())
            menu.addAction(tr("Rename"), self._rename).setEnabled(details.name.isEnabled())
            menu.addSeparator()
            menu.addAction(tr("Copy"), self.list.copy_selected)
            menu.addAction(tr("Copy the ids"), lambda: QApplication.clipboard().setText(" ".join(ids)))
            folder = QUrl.fromLocalFile(group.entries[0].run.path)
            menu.addAction(tr("Open the folder"), partial(QDesktopServices.openUrl, folder))
            menu.addAction(tr("Delete"), self._delete)
            menu.addSeparator()
        menu.addAction(tr("Select all"), self.list.selectAll)
        sorting = menu.addMenu(tr("Sort by"))
        for index, heading in enumerate(COLUMNS):
            action = sorting.addAction(tr(heading), partial(self.list.sort_by, index))
            action.setCheckable(True)
            action.setChecked(index == self.list.header().sortIndicatorSection())
        return menu

    def _connect(self) -> None:
        self.search.textChanged.connect(self.list.set_filter)
        self.list.ticks_changed.connect(self._show_ticks)
        self.list.opened.connect(self.monitor_requested)
        self.list.itemSelectionChanged.connect(self._show_details)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._pop_up)
        self.details.relabelled.connect(self._runs_model.refresh)
        self.details.failed.connect(self._complain)
        self.details.watch.clicked.connect(self._open)
        self.details.clone.clicked.connect(self._clone)
        self.details.delete.clicked.connect(self._delete)
        self._naming.done.connect(self.list.show_labels)
        self._measure_soon.timeout.connect(self._measure)
        self._measuring.done.connect(self._show_sizes)
        shortcut(QKeySequence.StandardKey.Delete, self.list, self._delete)
        shortcut("F2", self.list, self._rename)

    def _pop_up(self, place: QPoint) -> None:
        self.context_menu().popup(self.list.viewport().mapToGlobal(place))

    def _measure(self) -> None:
        self._measuring.ask(partial(self._disk_use.measure, list(self._runs_model.entries.values())))

    def _show_sizes(self, sizes: dict[str, int]) -> None:
        self.list.show_sizes(sizes)
        runs, size = formatting.plural(len(sizes), "run"), formatting.size(sum(sizes.values()))
        self.totals.setText(tr("{runs}, {size} on disk", runs=runs, size=size) if sizes else "")
        self._show_details()

    def _show_ticks(self) -> None:
        self._tick_all.setText(tr("Untick all") if self.ticked() else tr("Tick all"))

    def _tick_or_untick(self) -> None:
        self.list.tick(() if self.ticked() else self.list.passing_filter())

    def _show_details(self) -> None:
        self.details.show_rows(self.list.selected_rows(), self.list.selected_group())

    def _rename(self) -> None:
        self.details.name.setFocus()
        self.details.name.selectAll()

    def _open(self) -> None:
        if group := self.list.selected_group():
            self.monitor_requested.emit(group.entries[0].run.id)

    def _clone(self) -> None:
        if (group := self.list.selected_group()) and has_consent(self, [group.entries[0].run]):
            try:
                experiment = group.entries[0].run.experiment().model_copy(update={"name": group.name})
            except InputError as error:
                self._complain(str(error))
                return
            self.clone_requested.emit(Draft(experiment, [entry.record.seed for entry in group.entries]))

    def _delete(self) -> None:
        if (group := self.list.selected_group()) is None:
            return
        self.details.save()
        store, count = self._runs_model.store, len(group.entries)
        name = formatting.plural(count, "run") if self.list.selected_rows()[1:] else f"“{group.name}”"
        if not self._may_delete(group, name):
            return
        deleted: list[Run] = []
        try:
            for entry in sorted(group.entries, key=lambda entry: entry.record.status not in ACTIVE):
                store.delete(entry.run)
                deleted.append(entry.run)
            if all(map(store.is_linked, deleted)):
                message = tr("Took {name} off the list. The folders stay where they are.", name=name)
            else:
                message = tr(
                    "Deleted {name}. The trash folder keeps runs for {days} days.", name=name, days=TRASH_DAYS
                )
            self.banner.say(message)
        except (InputError, OSError) as error:
            self._complain(str(error))
        if deleted:
            self._deleted.append(deleted)
            self.undo.show()
        self._runs_model.refresh()

    def _may_delete(self, group: Group, name: str) -> bool:
        runs = [entry.run for entry in group.entries]
        if not (needing := dependants(runs, self._runs_model.entries.values())):
            return True
        names = list(dict.fromkeys(entry.name for entry in needing))
        consequence = tr(
            "These runs start from it, and without it they may not open their model or resume:\n{names}",
            names="\n".join([*names[:10], *["…"] * (len(names) > 10)]),
        )
        return confirmed(self, tr("Delete {name}?", name=name), consequence, tr("Delete"), tr("Cancel"))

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
