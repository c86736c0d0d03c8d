"""The Queue page: what trains, what waits, and where."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.jobs.queue.entries import QueueState
from workbench.jobs.queue.queue import Queue
from workbench.jobs.queue.status import Item, describe_place, read_items
from workbench.jobs.remote.ssh.addresses import list_hosts
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.ui.background.calls import in_thread
from workbench.ui.background.polling import Poll
from workbench.ui.background.runs_model import RunsModel
from workbench.ui.doctor import DoctorDialog
from workbench.ui.queue.hosts import HostsCard
from workbench.ui.queue.job_list import JobList
from workbench.ui.queue.resources import ResourcesCard
from workbench.ui.widgets.basic import (
    Banner,
    Button,
    ElidedLabel,
    EmptyState,
    card,
    confirmed,
    page_header,
    shortcut,
    show_text,
)
from workbench.ui.widgets.layouts import PAGE_MARGINS, column, holding, row, stacked


class QueuePage(QWidget):
    setup_requested = Signal()
    monitor_requested = Signal(str)
    sweep_requested = Signal(str)

    def __init__(self, runs_model: RunsModel) -> None:
        super().__init__()
        self._runs_model, self._queue = runs_model, Queue(runs_model.store.folder)
        self._poll = Poll(self, partial(_read, self._queue))
        self._poll.arrived.connect(self._show)
        self.banner, self._trouble, self._where = Banner(), Banner(), ElidedLabel(role="muted")
        self._poll.failed.connect(self.banner.show_error)
        self.list = JobList()
        self.list.itemSelectionChanged.connect(self._enable)
        self.list.itemActivated.connect(self._open)
        self.list.moved.connect(lambda id, place: self._change(partial(self._queue.move, id, place)))
        self.resources = ResourcesCard()
        self.resources.limits_chosen.connect(
            lambda *limits: self._set_resources(partial(self._queue.limit, *limits))
        )
        self.resources.cluster_chosen.connect(
            lambda address: self._set_resources(partial(self._queue.use_cluster, address))
        )
        self.hosts, self._hosts_poll = HostsCard(), Poll(self, list_hosts, 2000)
        self.hosts.setFixedWidth(self.resources.width())
        self.hosts.changed.connect(self._hosts_poll.now)
        self._hosts_poll.arrived.connect(self.hosts.show_hosts)
        for failed in (self.hosts.failed, self._hosts_poll.failed):
            failed.connect(self.banner.show_error)
        self._show_it = Button(tr("Watch"), self._open, icon="monitor", role="quiet")
        self._up = Button(tr("Move up"), partial(self._shift, -1), icon="up", role="quiet", tip="Alt+↑")
        self._down = Button(tr("Move down"), partial(self._shift, 1), icon="down", role="quiet", tip="Alt+↓")
        self._front = Button(tr("Move to top"), partial(self._shift, -(10**6)), role="quiet")
        self._now = Button(
            tr("Start now"),
            self._start_now,
            icon="play",
            role="quiet",
            tip=tr("Train it now, on this machine or its host, even if that is busy"),
        )
        self._cancel = Button(
            tr("Cancel"),
            self._cancel_chosen,
            icon="close",
            role="quiet",
            tip=tr("Remove it from the queue. If it is training, it saves a checkpoint and stops."),
        )
        self._force = Button(
            tr("Force stop"),
            self._force_chosen,
            icon="stop",
            role="quiet",
            tip=tr("End it at once, without saving, even if it hangs"),
        )
        self._all = Button(tr("Cancel all…"), self._cancel_all, icon="stop")
        for keys, button in (("Alt+Up", self._up), ("Alt+Down", self._down), ("Del", self._cancel)):
            shortcut(keys, self.list, button.click)
        actions = row(
            self._up,
            self._down,
            self._front,
            None,
            self._show_it,
            self._now,
            self._force,
            self._cancel,
            spacing=0,
        )
        advice = tr("Whatever you start joins this queue, and trains as soon as there is room for it.")
        to_setup = Button(tr("Pick a preset"), self.setup_requested.emit, role="primary")
        empty = EmptyState(tr("Nothing is training or waiting"), advice, to_setup, icon="queue")
        self._views = stacked(empty, holding(column(actions, self.list, spacing=4)))
        doctor = Button(tr("Check this machine…"), lambda: DoctorDialog(self).open(), icon="machine")
        header = page_header(tr("Queue"), self._where, doctor, self._all)
        machines = column(self.resources, (self.hosts, 1), spacing=12)
        body = row((card(column(self._views, margins=12)), 1), machines, spacing=12)
        self.setLayout(
            column(header, self._trouble, self.banner, (body, 1), spacing=12, margins=PAGE_MARGINS)
        )
        self._enable()

    def _show(self, reading: tuple[QueueState, list[Item], str]) -> None:
        state, jobs, where = reading
        self._where.setText(where)
        self._trouble.say(tr(state.trouble), "warning")
        self._views.setCurrentIndex(int(bool(jobs)))
        self.list.show_jobs(jobs)
        self.resources.show_state(state)
        self._enable()

    def _enable(self) -> None:
        item = self.list.chosen()
        place = (item and item.place) or 0
        self._up.setEnabled(place > 1)
        self._front.setEnabled(place > 1)
        self._down.setEnabled(0 < place < max((each.place or 0 for each in self.list.jobs), default=0))
        self._now.setEnabled(bool(item and place and not item.is_sweep))
        self._show_it.setEnabled(item is not None)
        is_stopping = bool(item and item.status == "stopping")
        self._cancel.setEnabled(item is not None and not is_stopping)
        self._force.setVisible(is_stopping)
        self._all.setEnabled(bool(self.list.jobs))

    def _open(self) -> None:
        if (item := self.list.chosen()) and item.is_sweep:
            self.sweep_requested.emit(item.id)
        elif item and item.runs:
            self.monitor_requested.emit(item.runs[0])

    def _shift(self, places: int) -> None:
        if (item := self.list.chosen()) and item.place:
            self._change(partial(self._queue.move, item.id, item.place + places))

    def _start_now(self) -> None:
        if item := self.list.chosen():
            self._change(partial(self._queue.start_now, item.id))

    def _cancel_chosen(self) -> None:
        if item := self.list.chosen():
            self._change(partial(self._queue.cancel, item.id))

    def _force_chosen(self) -> None:
        if item := self.list.chosen():
            self._change(partial(self._queue.cancel, item.id, force=True))

    def _cancel_all(self) -> None:
        question = tr("Cancel everything in the queue?")
        consequence = tr("Running jobs save a checkpoint and stop. No run is deleted.")
        if confirmed(self, question, consequence, tr("Cancel everything"), tr("Keep the queue")):
            self._change(self._queue.cancel_all)

    def _change(self, change: Callable[[], None]) -> None:
        self.banner.say("")
        call = in_thread(change)
        call.done.connect(self._changed)
        call.failed.connect(self.banner.show_error)

    def _set_resources(self, change: Callable[[], None]) -> None:
        """As `_change`, for what the card beside the list sets."""
        show_text(self.resources.error, "")
        call = in_thread(change)
        call.done.connect(self._changed)
        call.failed.connect(self._refuse_resources)

    def _changed(self) -> None:
        self._poll.now()
        self._runs_model.refresh()

    def _refuse_resources(self, error: InputError) -> None:
        show_text(self.resources.error, error.problems[0].message)


def _read(queue: Queue) -> tuple[QueueState, list[Item], str]:
    queue.keep_moving()
    state = queue.read()
    return state, read_items(queue, state), describe_place(state)
